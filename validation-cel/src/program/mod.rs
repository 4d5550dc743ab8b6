//! Runs a rule. Its tree is compiled once into closures, with every name looked up.

mod code;
mod compile;
mod macros;

use std::fmt;

use code::{Code, Frame};
use compile::Compiler;

use crate::rule::Rule;
use crate::value::{Budget, Fault, Value};

/// A rule that is ready to run, on any thread.
pub struct Program {
    rule: Rule,
    code: Code,
}

impl Program {
    /// Compiles a rule, and its literal regular expressions.
    pub fn new(rule: Rule) -> Self {
        Self { code: Compiler::default().compile(&rule.expr), rule }
    }

    /// The rule that it runs.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The rule's result, with `this` as `self` and `old` as `oldSelf`. Where `oldSelf` is
    /// optional, `old` is always some [`Value::Optional`].
    pub fn evaluate(
        &self,
        this: Value,
        old: Option<Value>,
        budget: &Budget,
    ) -> Result<Value, Fault> {
        match self.code.run(&mut Frame { this, old, locals: Vec::new(), budget: *budget })? {
            Value::Zero => Ok(Value::Int(0)),
            value => Ok(value),
        }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.rule.source).finish()
    }
}

//! A compiled expression, and what it runs on.

use crate::value::{Budget, Fault, Result, Value};

/// The state of one run.
pub(super) struct Frame<'a> {
    pub this: Value,
    pub old: Option<Value>,
    /// The values of the macros' variables. The innermost is last.
    pub locals: Vec<Value>,
    pub budget: Budget<'a>,
}

/// Where a variable's value is.
#[derive(Clone, Copy)]
pub(super) enum Variable {
    This,
    Old,
    Local(usize),
}

impl Frame<'_> {
    #[inline]
    pub fn get(&self, variable: Variable) -> Result<&Value> {
        match variable {
            Variable::This => Ok(&self.this),
            Variable::Old => self.old.as_ref().ok_or_else(|| Fault::NotSet("oldSelf".into())),
            Variable::Local(slot) => Ok(&self.locals[slot]),
        }
    }
}

type Closure = dyn Fn(&mut Frame) -> Result<Value> + Send + Sync;

pub(super) struct Code(Box<Closure>);

impl Code {
    pub fn new(run: impl Fn(&mut Frame) -> Result<Value> + Send + Sync + 'static) -> Self {
        Self(Box::new(run))
    }

    /// For a part of a tree that no checked rule has.
    pub fn failing(fault: Fault) -> Self {
        Self::new(move |_| Err(fault.clone()))
    }

    #[inline]
    pub fn run(&self, frame: &mut Frame) -> Result<Value> {
        frame.budget.spend(1)?;
        self.0(frame)
    }

    #[inline]
    pub fn test(&self, frame: &mut Frame) -> Result<bool> {
        self.run(frame)?.bool()
    }
}

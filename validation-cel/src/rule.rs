//! A rule that has been parsed and checked.

use std::sync::Arc;

use crate::check::check;
use crate::flaw::Flaw;
use crate::reads::Reads;
use crate::syntax::parse;
use crate::tree::Expr;
use crate::types::Type;

/// A rule in which no mistake can be found without knowing the type of `self`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// As it is written.
    pub source: Arc<str>,
    /// Its tree.
    pub expr: Expr,
    /// What it reads of `self` and of `oldSelf`, taken together.
    pub reads: Reads,
    /// Whether it names `oldSelf`.
    pub is_transition: bool,
}

impl Rule {
    /// Parses a rule, and checks it for any type of `self` and any result.
    pub fn new(source: &str) -> Result<Self, Flaw> {
        let expr = parse(source).map_err(|flaw| flaw.within(source))?;
        let (reads, is_transition) = Reads::of(&expr);
        let rule = Self { source: source.into(), expr, reads, is_transition };
        rule.check(&Type::Unknown, false, &Type::Unknown).map(|()| rule)
    }

    /// Checks it as the API server does when `self` has the type `this`, but for what the crate's
    /// front page lists. A `result` of `Dyn` or `Unknown` means any.
    pub fn check(&self, this: &Type, old_is_optional: bool, result: &Type) -> Result<(), Flaw> {
        let old = if old_is_optional { &this.clone().optional() } else { this };
        check(&self.expr, this, old, result).map_err(|flaw| flaw.within(&self.source))
    }
}

//! A `cel` rule, rewritten so that it sees values as the runtime shows them: strings parsed,
//! defaults filled in, and equality semantic.

mod rewrite;
mod term;

use rewrite::Rewriter;
use term::Term;
use validation_cel::Rule;

use super::Value;
use crate::export::cel::{Expr, FALSE};

pub(super) fn convert<'a>(
    rule: &Rule,
    old_is_optional: bool,
    new: &Value<'a>,
    old: Option<&Value<'a>>,
) -> Expr {
    let old = old.cloned().unwrap_or_else(|| Value { reached: FALSE, ..new.clone() });
    let old = if old_is_optional { Term::Maybe(old) } else { Term::Value(old) };
    Rewriter(vec![("self", Term::Value(new.clone())), ("oldSelf", old)]).expr(&rule.expr)
}

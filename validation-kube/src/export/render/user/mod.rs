//! A `cel` rule, rewritten so that it sees values as the runtime shows them: strings parsed,
//! defaults filled in, and equality semantic.

mod inputs;
mod rewrite;
mod term;

use cel::common::ast::operators::OPT_SELECT;
use cel::common::ast::{CallExpr, EntryExpr, Expr as Ast, LiteralValue};
use cel::parser::{Expression, Parser};

use super::Value;
use crate::export::cel::Expr;
use crate::export::cel::print::names;
use crate::export::check::Input;
use crate::export::place::Place;
use crate::export::shape::Shape;
use inputs::reads;
use rewrite::Rewriter;
use term::Term;

pub(in crate::export) struct UserRule(Expression);

impl UserRule {
    pub fn parse(text: &str) -> Option<Self> {
        Parser::new().enable_optional_syntax(true).parse(text).ok().map(Self)
    }

    pub fn is_transition(&self) -> bool {
        self.0.references().has_variable("oldSelf")
    }

    /// The values at or below `place` that the rule reads.
    pub fn inputs(&self, place: &Place) -> Vec<Input> {
        let mut read = Vec::new();
        reads(&self.0, place, &mut read);
        read
    }

    pub fn convert<'a>(&self, new: &Value<'a>, old: Option<&Value<'a>>) -> Expr {
        let variables = [("self", new), ("oldSelf", old.unwrap_or(new))];
        Rewriter(variables.map(|(name, value)| (name, Term::Value(value.clone()))).into())
            .expr(&self.0)
    }
}

fn optional_selection(call: &CallExpr) -> Option<(&Expression, &str)> {
    match (call.func_name.as_str(), call.args.as_slice()) {
        (
            OPT_SELECT,
            [parent, Expression { expr: Ast::Literal(LiteralValue::String(name)), .. }],
        ) => Some((parent, name.inner())),
        _ => None,
    }
}

fn entry_parts(entry: &EntryExpr) -> Option<[&Expression; 2]> {
    match entry {
        EntryExpr::MapEntry(entry) if !entry.optional => Some([&entry.key, &entry.value]),
        _ => None,
    }
}

/// The name on the wire of the field that a rule calls `name`.
fn field_named<'s>(shape: &'s Shape, name: &str) -> Option<&'s str> {
    shape.members().iter().find_map(|member| match member.step.field() {
        Some(field) => names(name, field).then_some(field),
        None => field_named(&member.shape, name),
    })
}

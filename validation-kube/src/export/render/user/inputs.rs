//! What a rule reads, and so ratchets on.

use cel::common::ast::Expr as Ast;
use cel::parser::Expression;

use super::{entry_parts, field_named, optional_selection};
use crate::export::check::Input;
use crate::export::place::Place;

pub(super) fn reads(ast: &Expression, root: &Place, read: &mut Vec<Input>) {
    if let Some(place) = place_of(ast, root) {
        let is_test = matches!(&ast.expr, Ast::Select(select) if select.test);
        let input = if is_test { Input::IsThere(place) } else { Input::Value(place) };
        return read.extend((!read.contains(&input)).then_some(input));
    }
    let parts: Vec<&Expression> = match &ast.expr {
        Ast::Select(select) => vec![&select.operand],
        Ast::Call(call) => call.target.as_deref().into_iter().chain(&call.args).collect(),
        Ast::Comprehension(it) => vec![&it.iter_range, &it.loop_step],
        Ast::List(list) => list.elements.iter().collect(),
        Ast::Map(map) => {
            map.entries.iter().flat_map(|entry| entry_parts(&entry.expr)).flatten().collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter().for_each(|part| reads(part, root, read));
}

/// The field that a chain of selections from `self` or `oldSelf` ends at.
fn place_of(ast: &Expression, root: &Place) -> Option<Place> {
    let (parent, name) = match &ast.expr {
        Ast::Ident(name) => {
            return matches!(name.as_str(), "self" | "oldSelf").then(|| root.clone());
        }
        Ast::Select(select) => (&*select.operand, select.field.as_str()),
        Ast::Call(call) => optional_selection(call)?,
        _ => return None,
    };
    let parent = place_of(parent, root)?;
    parent.field(&[field_named(parent.shape(), name)?.to_owned()])
}

//! The walk over a rule.

use std::sync::Arc;

use validation_language::parse::Unit;

use super::Value;
use super::term::{Term, converted};
use crate::export::cel::{Expr, Infix, Macro, Op, word};

/// The variables in scope, innermost last.
pub(super) struct Rewriter<'r, 'a>(pub Vec<(&'r str, Term<'a>)>);

impl<'r, 'a> Rewriter<'r, 'a> {
    pub fn expr(&self, expr: &'r Expr) -> Expr {
        self.term(expr).done()
    }

    fn term(&self, expr: &'r Expr) -> Term<'a> {
        match expr {
            Expr::Name(name, _)
                if let Some((_, term)) = self.0.iter().rfind(|it| it.0 == &**name) =>
            {
                term.clone()
            }
            Expr::Apply(Op::Loop(kind, variables), operands, _) => {
                self.repeat(*kind, variables, operands)
            }
            Expr::Apply(op, operands, _) => {
                operation(op, &Vec::from_iter(operands.iter().map(|it| self.term(it))))
            }
            _ => Term::Done(expr.clone()),
        }
    }

    fn repeat(&self, kind: Macro, variables: &'r [Arc<str>], operands: &'r [Expr]) -> Term<'a> {
        let names: Arc<[_]> = variables.iter().map(unshadowing).collect();
        let over = |range: Expr, element: &dyn Fn(Expr) -> Term<'a>| {
            let mut terms = Vec::from_iter(names.iter().map(|name| Term::Done(word(name))));
            terms[names.len() - 1] = element(word(&names[names.len() - 1]));
            let inside = Self(
                self.0.iter().cloned().chain(variables.iter().map(|it| &**it).zip(terms)).collect(),
            );
            Op::Loop(kind, names.clone())
                .of([range].into_iter().chain(operands[1..].iter().map(|it| inside.expr(it))))
        };
        let range = self.term(&operands[0]);
        let Term::Value(collection) = &range else {
            return Term::Done(over(range.done(), &Term::Done));
        };
        let Some(shape) = collection.shape.element() else {
            return Term::Done(over(range.done(), &Term::Done));
        };
        let is_list = collection.shape.list().is_some();
        let wire = collection.read(|it| match is_list || names.len() == 2 {
            true => over(it.wire.clone(), &|element| Term::Value(it.element(shape, element))),
            false => over(it.wire.clone(), &Term::Done),
        });
        if is_list && matches!(kind, Macro::Filter | Macro::SortBy) {
            Term::Value(collection.named(wire))
        } else {
            Term::Done(wire)
        }
    }
}

/// A name for a rule's variable that hides none of those that the export uses.
fn unshadowing(name: &Arc<str>) -> Arc<str> {
    let is_numbered = name.strip_prefix('v').is_some_and(|number| number.parse::<usize>().is_ok());
    let is_taken =
        is_numbered || ["self", "oldSelf", "object", "oldObject", "request"].contains(&&**name);
    if is_taken { format!("{name}_").into() } else { name.clone() }
}

fn operation<'a>(op: &Op, terms: &[Term<'a>]) -> Term<'a> {
    let name = if let Op::Function(name) | Op::Method(name) = op { name } else { "" };
    Term::Done(match (op, name, terms) {
        (Op::Select(member), _, [parent]) => return parent.clone().select(member),
        (Op::MaybeSelect(member), _, [parent]) if !matches!(parent, Term::Done(_)) => {
            return parent.clone().maybe().select(member);
        }
        (Op::Has(member), _, [parent]) => parent.clone().has(member),
        (Op::Index, _, [parent, key]) => return parent.clone().index(key),
        (Op::MaybeIndex, _, [parent, key]) if !matches!(parent, Term::Done(_)) => {
            return parent.clone().maybe().index(key);
        }
        (_, "value", [Term::Maybe(value)]) => return Term::Value(value.clone()),
        (_, "hasValue", [Term::Maybe(value)]) => value.is_there(),
        (_, "orValue", [Term::Maybe(value), other]) => {
            value.is_there().choose(converted(value), other.done())
        }
        (_, "size", [Term::Value(value)]) if value.shape.is_collection() => {
            value.read(|it| it.wire.clone().size())
        }
        (_, "size", [Term::Value(value)]) if value.shape.unit() == Some(Unit::Bytes) => {
            value.read(Value::decoded_size)
        }
        (Op::Infix(Infix::Equal), _, [a, b]) => a.equals(b),
        (Op::Infix(Infix::NotEqual), _, [a, b]) => !a.equals(b),
        (Op::Infix(Infix::Add), _, [Term::Value(list), other])
            if list.shape.list().is_some_and(|it| !it.ordered) =>
        {
            return Term::Value(list.named(other.merged_into(list)));
        }
        (Op::Infix(Infix::In), _, [item, Term::Value(list)])
            if list.shape.element().is_some_and(|it| {
                list.shape.list().is_some() && !list.element(it, word("item")).is_plain()
            }) =>
        {
            list.each(Macro::Exists, |other| item.equals(&Term::Value(other)))
        }
        (Op::Infix(Infix::In), _, [key, Term::Value(map)]) if map.shape.is_collection() => {
            map.read(|it| it.holds(key.done()))
        }
        _ => op.clone().of(terms.iter().map(Term::done)),
    })
}

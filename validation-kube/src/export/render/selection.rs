//! What `matching` and `total` make of a list.

use std::rc::Rc;

use validation_language::parse::Unit;
use validation_runtime::describe::Condition;

use super::{Renderer, Scope, Value};
use crate::export::Obstacle;
use crate::export::cel::{Expr, Macro, TRUE, constant};
use crate::model::{Guard, Place, Scalar, ShapeRef};

/// The items of a list that meet a condition.
pub(in crate::export) struct Selection<'a> {
    list: Value<'a>,
    condition: Rc<Condition>,
}

impl<'a> Selection<'a> {
    /// Loops over the whole list, since the cost estimator loses the bounds of what `filter` gives.
    pub(super) fn each(&self, kind: Macro, body: &dyn Fn(Value<'a>) -> Expr) -> Expr {
        self.list.each(kind, |item| match kind {
            Macro::All => !item.meets(&self.condition) | body(item),
            Macro::Exists | Macro::ExistsOne | Macro::Filter => {
                item.meets(&self.condition) & body(item)
            }
            _ => Obstacle::Unsupported.into(),
        })
    }
}

impl Value<'_> {
    /// Whether this item meets a condition whose paths start at it.
    pub(super) fn meets(&self, condition: &Condition) -> Expr {
        let (root, item) =
            (Place::root(self.shape.clone()), Self { reached: TRUE, ..self.clone() });
        let guard = Guard::of(condition, &root);
        guard.map_or(Obstacle::Unsupported.into(), |guard| {
            Renderer::CREATE.guard(&guard, &Scope::new(root, item))
        })
    }

    pub(super) fn matching(&self, condition: &Rc<Condition>, shape: &ShapeRef) -> Self {
        let wire = self.each(Macro::Filter, |item| item.meets(condition));
        let selection =
            Some(Rc::new(Selection { list: self.clone(), condition: condition.clone() }));
        Self {
            shape: shape.clone(),
            wire,
            present: TRUE,
            defaulted: false,
            selection,
            ..self.clone()
        }
    }

    pub(super) fn total(&self, path: &[String], shape: &ShapeRef) -> Self {
        let zero = match shape.scalar() {
            Some(Scalar::Integer) => constant(0),
            Some(Scalar::Float) => constant(0.0),
            Some(Scalar::Typed(Unit::Duration)) => constant("0s").through("duration"),
            _ => Obstacle::Arithmetic.into(),
        };
        let selection = self.selection.as_deref();
        let shares = selection.map_or(self, |it| &it.list).each(Macro::Map, |item| {
            let addend = Self { reached: TRUE, ..item.clone() }.at(path);
            let share = addend.read(|it| match it.shape.is_collection() {
                true => it.wire.clone().size(),
                false => it.parses().choose(it.parsed(), zero.clone()),
            });
            (selection.map_or(TRUE, |it| item.meets(&it.condition)) & addend.is_some())
                .choose(share, zero.clone())
        });
        let wire = if matches!(zero, Expr::Gap(_)) { zero } else { shares.call("sum", []) };
        Self { reached: self.reached.clone(), ..self.computed(shape, wire) }
    }
}

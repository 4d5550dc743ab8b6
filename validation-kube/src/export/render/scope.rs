//! Walks from the value that an expression starts at to a constraint's subject, in both objects.

use super::Value;
use crate::export::Obstacle;
use crate::export::cel::{Expr, FALSE, Macro, TRUE};
use crate::model::{Kind, Place, Step};

/// The values on the way to a place in one object, from some depth on.
#[derive(Clone)]
pub(in crate::export) struct Scope<'a> {
    place: Place,
    values: Vec<Bound<'a>>,
}

#[derive(Clone)]
struct Bound<'a> {
    value: Value<'a>,
    /// The key, if it was reached through a map.
    key: Option<Expr>,
}

/// Whether two items are equal, for lists that have no keys to pair them by.
pub(super) type Same<'s, 'a> = &'s dyn Fn(&Value<'a>, &Value<'a>) -> Expr;

type Body<'b, 'a> = &'b dyn Fn(&Scope<'a>) -> Expr;

impl<'a> Scope<'a> {
    pub fn new(place: Place, value: Value<'a>) -> Self {
        Self { place, values: vec![Bound { value, key: None }] }
    }

    /// The same, for an object that exists only if `condition` holds.
    pub fn given(mut self, condition: Expr) -> Self {
        self.values[0].value.reached = condition;
        self
    }

    pub fn value(&self) -> &Value<'a> {
        &self.values[self.values.len() - 1].value
    }

    /// Where it has got to.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The value at a place that no further loop leads to.
    pub fn get(&self, place: &Place) -> Value<'a> {
        let Some(scope) = self.toward(place) else {
            let out_of_reach = || Obstacle::OutOfReach.into();
            let (shape, wire, present) = (place.shape().clone(), out_of_reach(), out_of_reach());
            return Value {
                shape,
                wire,
                present,
                defaulted: false,
                selection: None,
                ..self.value().clone()
            };
        };
        let rest = &place.0[scope.place.depth()..];
        rest.iter().fold(scope.value().clone(), |value, (step, shape)| value.step(step, shape))
    }

    /// As much of this scope as is on the way to `place`, with the shapes that `place` gives it.
    fn toward(&self, place: &Place) -> Option<Self> {
        let depth = self.place.steps().zip(place.steps()).take_while(|(a, b)| a == b).count();
        let kept =
            self.values.len().checked_sub(self.place.depth() - depth).filter(|kept| *kept > 0)?;
        let mut values = self.values[..kept].to_vec();
        values[kept - 1].value.shape = place.0[depth - 1].1.clone();
        Some(Self { place: place.prefix(depth), values })
    }

    fn then(&self, place: &Place, value: Value<'a>, key: Option<Expr>) -> Self {
        let values = self.values.iter().cloned().chain([Bound { value, key }]).collect();
        Self { place: place.prefix(self.place.depth() + 1), values }
    }

    /// Whether `body` holds for every value at `place`.
    pub fn for_all(&self, place: &Place, body: Body<'_, 'a>) -> Expr {
        let Some(scope) = self.toward(place) else { return Obstacle::OutOfReach.into() };
        let Some((step, shape)) = place.0.get(scope.place.depth()) else { return body(&scope) };
        let on = |value, key| scope.then(place, value, key).for_all(place, body);
        let value = scope.value();
        let each = match step {
            Step::Items(key) => value.each(Macro::All, |item| {
                !item.has_key(key) | on(Value { shape: shape.clone(), ..item }, None)
            }),
            Step::Values | Step::Keys => value.read(|map| {
                map.wire.clone().each(Macro::All, |key| match step {
                    Step::Keys => on(map.key(shape, key.clone()), Some(key)),
                    _ => on(map.element(shape, map.wire.clone().index(key.clone())), Some(key)),
                })
            }),
            _ => return on(value.step(step, shape), None),
        };
        !value.reached.clone() | each
    }

    /// Whether `body` holds for a counterpart, in this stored object, of what `new` has reached
    /// on its way to `place`. Without `same`, only items with keys have counterparts.
    pub fn for_counterpart(
        &self,
        new: &Self,
        place: &Place,
        same: Option<Same<'_, 'a>>,
        body: Body<'_, 'a>,
    ) -> Expr {
        let Some(new) = new.toward(place) else { return Obstacle::OutOfReach.into() };
        let (depth, old) = (self.place.depth(), self.value());
        let Some((step, shape)) = new.place.0.get(depth) else {
            return old.reached.clone() & body(self);
        };
        let mine = &new.values[self.values.len()];
        let on = |value| self.then(place, value, None).for_counterpart(&new, place, same, body);
        let paired = match (step, &mine.key, &new.place.0[depth - 1].1.kind) {
            (Step::Items(_), _, Kind::List(list)) => old.each(Macro::Exists, |item| {
                let item = Value { shape: shape.clone(), ..item };
                let is_it = match same {
                    _ if !list.keys.is_empty() => mine.value.identifies(&item, list),
                    Some(same) => same(&mine.value, &item),
                    None => FALSE,
                };
                is_it & on(item)
            }),
            (Step::Keys, Some(key), _) => old.holds(key.clone()) & on(mine.value.clone()),
            (Step::Values, Some(key), _) => {
                let entry = old.element(shape, old.wire.clone().index(key.clone()));
                old.holds(key.clone()) & on(Value { reached: TRUE, ..entry })
            }
            _ => return on(old.step(step, shape)),
        };
        old.reached.clone() & paired
    }
}

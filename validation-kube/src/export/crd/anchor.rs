//! The nodes of a schema that a constraint can stand on.
//!
//! The API server runs a rule only where its node is present, gives it a stored value only where
//! it can pair the two, and runs it on the schema's defaults too. A constraint goes as deep as it can
//! without any of that changing its verdict.

use serde_json::Value as Json;
use validation_runtime::describe::Representation;

use crate::export::Obstacle;
use crate::export::cel::{Dialect, Expr, FALSE, TRUE, constant, cost, word};
use crate::export::render::{Ratchet, Renderer, Scope, Value};
use crate::export::site::Site;
use crate::model::{Constraint, Missing, Place, Schema, Step};

#[derive(Clone)]
pub(super) struct Anchor<'a> {
    pub place: Place,
    pub value: Value<'a>,
    /// Whether a rule here may name `oldSelf`.
    pub paired: bool,
    /// How many such values an object can hold, if every collection above has a bound.
    count: Option<f64>,
}

/// The anchors for a constraint, from the object down.
pub(super) fn anchors<'a>(
    schema: &'a Json,
    constraint: &Constraint,
    dialect: Dialect,
) -> Vec<Anchor<'a>> {
    let place = constraint.subject.prefix(1);
    let value = Value::new(dialect, place.shape().clone(), Schema(schema), word("self"));
    let root = Anchor { place, value, paired: true, count: Some(1.0) };
    std::iter::successors(Some(root), |anchor| anchor.deeper(constraint)).collect()
}

impl<'a> Anchor<'a> {
    pub fn scope(&self, wire: Expr) -> Scope<'a> {
        Scope::new(self.place.clone(), self.value.named(wire))
    }

    /// How many times a rule here may run, as the cost estimator counts.
    pub fn runs(&self) -> f64 {
        self.count.unwrap_or_else(|| cost::most_per_request(self.value.schema))
    }

    pub fn site(&self) -> Site<'a> {
        Site { new: self.scope(word("self")), old: self.scope(word("oldSelf")) }
    }

    fn deeper(&self, constraint: &Constraint) -> Option<Self> {
        let (step, shape) = constraint.subject.0.get(self.place.depth())?;
        let (parent, schema) = (self.value.named(word("self")), self.value.schema);
        let each = |keyword| {
            (
                parent.element(shape, word("self")),
                self.count.zip(schema.get(keyword).and_then(Json::as_f64)).map(|(a, b)| a * b),
            )
        };
        let has_own_field = || {
            parent
                .shape
                .variants()
                .iter()
                .all(|it| it.representation == Representation::External && !it.is_unit)
        };
        let (value, count) = match step {
            Step::Items(key) if key.is_empty() => each("maxItems"),
            Step::Values => each("maxProperties"),
            Step::Inner | Step::Flattened(_) | Step::Field(_) => {
                (parent.step(step, shape), self.count)
            }
            Step::Variant { .. } if has_own_field() => (
                Value {
                    present: parent.wire.clone().has(step.field()?),
                    ..parent.step(step, shape)
                },
                self.count,
            ),
            _ => return None,
        };
        let paired = self.paired
            && (!matches!(step, Step::Items(_))
                || (schema.list_type() == "map" && parent.is_identified_by_server()));
        let anchor =
            Self { place: constraint.subject.prefix(self.place.depth() + 1), value, paired, count };
        let is_visible = anchor.value.schema.is_typed()
            && shape.hidden.is_none()
            && !(self.place.steps().all(Step::stays) && step.field() == Some("metadata"));
        // A type can read its own default, whatever that is.
        let suits = || {
            constraint.source.is_type()
                || anchor.is_on_the_way(constraint)
                || anchor.suits(constraint)
        };
        (is_visible && suits()).then_some(anchor)
    }

    /// Whether it plainly suits, which spares rendering a deep rule at every level above it: the
    /// rule reads only the new values inside it, and nothing takes its place when it is missing.
    fn is_on_the_way(&self, constraint: &Constraint) -> bool {
        let is_inside =
            |place: &Place| place.is_within(&self.place) && !self.place.is_within(place);
        let is_plain = |step: &Step| !step.picks() && !matches!(step, Step::Variant { .. });
        let is_then_empty =
            self.value.shape.is_collection() && self.value.shape.missing() == Missing::Unset;
        (!self.value.defaulted || is_then_empty)
            && self.value.schema.default().is_none()
            && !self.value.has_unknown_default()
            && !constraint.test.is_transition()
            && !constraint.is_approximate
            && constraint.conditions.is_empty()
            && constraint.gates.iter().all(|gate| gate.conditions.is_empty())
            && constraint.subject.steps().all(is_plain)
            && constraint.places().into_iter().chain([&constraint.subject]).all(is_inside)
    }

    fn suits(&self, constraint: &Constraint) -> bool {
        let render = |new: &Scope<'a>, old: Option<&Scope<'a>>| {
            Renderer { old, ratchet: Ratchet::Off }.check(constraint, new)
        };
        let (new, old) = (self.scope(word("self")), self.scope(word("oldSelf")));
        let absent = Scope::new(
            self.place.clone(),
            Value { present: FALSE, ..self.value.named(word("self")) },
        );
        let on_create = || render(&new, None);
        // Where items are not paired, ratcheting is left to the API server.
        let ratchet = if self.paired { Ratchet::Verbatim } else { Ratchet::Off };
        let in_reach =
            !self.site().render(constraint, ratchet).contains(&Obstacle::OutOfReach.into());
        let needs_no_pairing = || render(&new, Some(&old)) == on_create();
        let ignores_absence =
            || render(&absent, Some(&old)) == TRUE && render(&new, Some(&absent)) == on_create();
        let accepts = |default: &Json| {
            let default = self.scope(constant(default.clone()));
            render(&default, Some(&default).filter(|_| constraint.test.is_transition())) == TRUE
        };
        // A default that is not known goes unchecked, but what is written in its place need not.
        let is_about_value = || {
            !(constraint.test.is_transition()
                || (constraint.test.sees_none() && self.place == constraint.subject))
        };
        in_reach
            && (self.paired || needs_no_pairing())
            && match self.value.has_unknown_default() {
                true => is_about_value(),
                false => self.value.present == TRUE || ignores_absence(),
            }
            && self.value.schema.default().is_none_or(accepts)
    }
}

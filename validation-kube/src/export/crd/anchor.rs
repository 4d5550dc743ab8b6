//! The nodes of a schema that a check can stand on.
//!
//! The API server runs a rule only where its node is present, gives it a stored value only where
//! it can pair the two, and runs it on the schema's defaults too. A check goes as deep as it can
//! without any of that changing its verdict.

use serde_json::Value as Json;

use crate::export::Obstacle;
use crate::export::cel::{Dialect, Expr, FALSE, TRUE, constant, cost, word};
use crate::export::check::Check;
use crate::export::place::{Place, Step};
use crate::export::render::{Ratchet, Renderer, Scope, Value};
use crate::export::schema::Schema;
use crate::export::shape::Kind;

#[derive(Clone)]
pub(super) struct Anchor<'a> {
    pub place: Place,
    /// The node, as a JSON pointer into the schema.
    pub pointer: String,
    pub value: Value<'a>,
    /// Whether a rule here may name `oldSelf`.
    pub paired: bool,
    /// How many such values an object can hold, if every collection above has a bound.
    count: Option<f64>,
}

/// The anchors for a check, from the object down.
pub(super) fn anchors<'a>(schema: &'a Json, check: &Check) -> Vec<Anchor<'a>> {
    let place = check.subject.prefix(1);
    let value = Value::new(Dialect::Crd, place.shape().clone(), Schema(schema), word("self"));
    let root = Anchor { place, pointer: String::new(), value, paired: true, count: Some(1.0) };
    std::iter::successors(Some(root), |anchor| anchor.deeper(check)).collect()
}

impl<'a> Anchor<'a> {
    pub fn scope(&self, wire: Expr) -> Scope<'a> {
        Scope::new(self.place.clone(), self.value.named(wire))
    }

    /// How many times a rule here may run, as the cost estimator counts.
    pub fn runs(&self) -> f64 {
        self.count.unwrap_or_else(|| cost::most_per_request(self.value.schema))
    }

    /// The check as it stands here on an update.
    pub fn render(&self, check: &Check, ratchet: Ratchet) -> Expr {
        Renderer { old: Some(&self.scope(word("oldSelf"))), ratchet }
            .check(check, &self.scope(word("self")))
    }

    fn deeper(&self, check: &Check) -> Option<Self> {
        let (step, shape) = check.subject.0.get(self.place.depth())?;
        let (parent, schema) = (self.value.named(word("self")), self.value.schema);
        let bound = |keyword| Some(self.count? * schema.get(keyword)?.as_f64()?);
        let (value, path, count) = match step {
            Step::Items(key) if key.is_empty() => {
                (parent.element(shape, word("self")), "/items".into(), bound("maxItems"))
            }
            Step::Values => (
                parent.element(shape, word("self")),
                "/additionalProperties".into(),
                bound("maxProperties"),
            ),
            Step::Inner | Step::Flattened(_) => {
                (parent.step(step, shape), String::new(), self.count)
            }
            Step::Field(name) => (parent.step(step, shape), property(name), self.count),
            _ => return None,
        };
        let paired = self.paired && (!matches!(step, Step::Items(_)) || self.pairs_items());
        let place = check.subject.prefix(self.place.depth() + 1);
        let anchor =
            Self { place, pointer: format!("{}{path}", self.pointer), value, paired, count };
        let is_visible = anchor.value.schema.is_typed()
            && shape.hidden.is_none()
            && !anchor.value.has_unknown_default()
            && anchor.pointer != "/properties/metadata";
        (is_visible && anchor.suits(check)).then_some(anchor)
    }

    /// Whether the API server pairs the items of this list as we do.
    fn pairs_items(&self) -> bool {
        let (Kind::List(list), schema) = (&self.value.shape.kind, self.value.schema) else {
            return false;
        };
        schema.list_type() == "map"
            && schema.list_map_keys().count() == list.keys.len()
            && schema.list_map_keys().all(|key| list.keys.iter().any(|ours| ours == key))
    }

    fn suits(&self, check: &Check) -> bool {
        let render = |new: &Scope<'a>, old: Option<&Scope<'a>>| {
            Renderer { old, ratchet: Ratchet::Off }.check(check, new)
        };
        let (new, old) = (self.scope(word("self")), self.scope(word("oldSelf")));
        let absent = Scope::new(
            self.place.clone(),
            Value { present: FALSE, ..self.value.named(word("self")) },
        );
        let on_create = || render(&new, None);
        let in_reach =
            !self.render(check, Ratchet::Verbatim).contains(&Obstacle::OutOfReach.into());
        let needs_no_pairing = || render(&new, Some(&old)) == on_create();
        let ignores_absence =
            || render(&absent, Some(&old)) == TRUE && render(&new, Some(&absent)) == on_create();
        let accepts = |default: &Json| {
            let default = self.scope(constant(default.clone()));
            render(&default, Some(&default).filter(|_| check.test.is_transition())) == TRUE
        };
        in_reach
            && (self.paired || needs_no_pairing())
            && (self.value.present == TRUE || ignores_absence())
            && self.value.schema.default().is_none_or(accepts)
    }
}

pub(super) fn property(name: &str) -> String {
    format!("/properties/{}", name.replace('~', "~0").replace('/', "~1"))
}

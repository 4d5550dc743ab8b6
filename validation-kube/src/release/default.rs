//! What an object that lacks a field is taken to hold, and which rules may refuse that.

use serde_json::Value as Json;
use validation_language::tags::ValueTag;
use validation_runtime::describe::{DefaultValue, Literal};

use super::claim::{Claim, Zero};
use super::demand::{Demand, is_zero};
use crate::model::{Kind, Node, Presence, Schema, Step, literal};

/// The value of a field that is left out. `None` if it is not known.
pub(super) fn of(node: &Node, schema: Schema) -> Option<DefaultValue> {
    match (schema.default(), &node.shape().default) {
        (Some(Json::Array(items)), _) if items.is_empty() => Some(DefaultValue::Unset),
        (Some(Json::Object(entries)), _) if entries.is_empty() && node.shape().is_collection() => {
            Some(DefaultValue::Unset)
        }
        (Some(value), _) => {
            Some(literal(value).map_or(DefaultValue::Composite, DefaultValue::Single))
        }
        (None, Some(default)) => default.clone(),
        (None, None) => (node.presence == Presence::Optional).then_some(DefaultValue::Unset),
    }
}

/// For people, and to tell whether it changed.
pub(super) fn spelled(default: &DefaultValue, schema: Schema) -> String {
    match default {
        DefaultValue::Unset => "unset".into(),
        DefaultValue::Single(value) => value.to_string(),
        _ => schema.default().map_or("a composite value".into(), Json::to_string),
    }
}

/// Whether the default of `parent` may have something at `child`.
pub(super) fn may_hold(default: Option<&DefaultValue>, parent: &Node, child: &Node) -> bool {
    match (default, child.step()) {
        (Some(DefaultValue::Single(Literal::String(value))), Step::Variant { name, .. }) => {
            value == name
        }
        (Some(DefaultValue::Composite), _) => true,
        (None, _) => matches!(parent.shape().kind, Kind::Struct(_)),
        _ => false,
    }
}

/// Whether the claim is not known to accept the default.
pub(super) fn may_break(default: Option<&DefaultValue>, claim: &Claim) -> bool {
    let is_skipped = claim.zero == Zero::Skipped;
    match (default, &claim.demand) {
        (Some(DefaultValue::Unset), demand) => demand.refuses_absence() && !is_skipped,
        (_, demand) if demand.always_holds() || demand.is_transition() => false,
        (Some(DefaultValue::Single(value)), demand) => {
            !(demand.accepts(value) || (is_skipped && is_zero(value)))
        }
        (Some(DefaultValue::Composite), Demand::Present | Demand::Tag(ValueTag::Required, _)) => {
            !claim.target.is_empty()
        }
        _ => true,
    }
}

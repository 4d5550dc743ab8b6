//! `format: date-time` takes `t` and `z`, but the API server then fails every rule that reads the
//! time, before the rule can convert it. Once stored, such a time could never be changed.

use serde_json::Value as Json;

use crate::export::check::{Check, Input};
use crate::export::schema::node_at;

/// Makes the times that `check` reads refuse those letters.
pub(super) fn keep_readable(schema: &mut Json, check: &Check) {
    for input in &check.inputs {
        if let Input::Value(place) = input
            && let Some(node) = node_at(schema, place)
        {
            restrict(node);
        }
    }
}

fn restrict(node: &mut Json) {
    if node["format"] == "date-time" && node["pattern"].is_null() {
        node["pattern"] = "^[^tz]*$".into();
    }
    for (keyword, inner) in node.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), inner) {
            ("properties", Json::Object(fields)) => fields.values_mut().for_each(restrict),
            ("items" | "additionalProperties", inner) => restrict(inner),
            _ => {}
        }
    }
}

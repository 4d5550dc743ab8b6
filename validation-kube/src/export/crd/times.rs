//! `format: date-time` takes `t` and `z`, but the API server then fails every rule that reads the
//! time, before the rule can convert it. Once stored, such a time could never be changed.

use serde_json::Value as Json;

use crate::model::schema::{each_node, node_at};
use crate::model::{Constraint, Input};

/// Makes the times that `constraint` reads refuse those letters.
pub(super) fn keep_readable(schema: &mut Json, constraint: &Constraint) {
    for input in &constraint.inputs {
        if let Input::Value(place) | Input::Parts(place, _) = input
            && let Some(node) = node_at(schema, place)
        {
            each_node(node, &mut restrict);
        }
    }
}

fn restrict(node: &mut Json) {
    if node["format"] == "date-time" && node["pattern"].is_null() {
        node["pattern"] = "^[^tz]*$".into();
    }
}

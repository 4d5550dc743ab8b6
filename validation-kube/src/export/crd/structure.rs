//! What schemars writes for some Rust types, and the API server refuses in a CRD.

use serde_json::Value as Json;

use crate::export::cel::print::one_line;

/// The first such place at or below `path`, and what stands there.
pub(in crate::export) fn flaw(node: &Json, path: &str) -> Option<(String, &'static str)> {
    if let Some(cause) = own_flaw(node) {
        return Some((one_line(path.trim_start_matches('.')), cause));
    }
    let fields = node["properties"].as_object().into_iter().flatten();
    let fields = fields.map(|(name, field)| (field, format!("{path}.{name}")));
    let elements = ["items", "additionalProperties"].into_iter().filter_map(|it| node.get(it));
    let branches = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|it| node[it].as_array());
    fields
        .chain(elements.map(|element| (element, format!("{path}[*]"))))
        .chain(branches.flatten().map(|branch| (branch, path.to_owned())))
        .find_map(|(inner, path)| flaw(inner, &path))
}

fn own_flaw(node: &Json) -> Option<&'static str> {
    if node["$ref"].is_string() {
        Some("a recursive type (`$ref`)")
    } else if node["patternProperties"].is_object() {
        Some("a map whose keys are not plain strings (`patternProperties`)")
    } else if node["type"] == "array" && !node["items"].is_object() {
        Some("a tuple (no single schema under `items`)")
    } else {
        None
    }
}

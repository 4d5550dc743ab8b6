//! What schemars and `x_kube` may write, and the API server refuses in a CRD.

use serde_json::Value as Json;
use validation_cel::{Rule, Type};

use crate::export::cel::{Dialect, printable};
use crate::model::{self, Schema, Step};

const BRANCHES: [&str; 3] = ["allOf", "anyOf", "oneOf"];
const MIXED: &str = "an enum whose variants have no one type (a schema that is not structural)";

/// The first such place at or below `path`, and what stands there.
pub(in crate::export) fn flaw(node: &Json, path: &str) -> Option<(String, &'static str)> {
    let inner = Schema(node).parts().find_map(|(step, part)| {
        flaw(part.0, &step.field().map_or(format!("{path}[*]"), |name| format!("{path}.{name}")))
    });
    let is_free = ["x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields"]
        .iter()
        .any(|it| node[it] == true);
    let is_mixed = (Schema(node).type_name().is_empty() && !is_free)
        || (node["x-kubernetes-int-or-string"] != true && !branches_fit(node, node));
    let own =
        own_flaw(node).or_else(|| branches(node).find_map(own_flaw)).or(is_mixed.then_some(MIXED));
    own.map(|cause| (printable(path.trim_start_matches('.')), cause)).or(inner)
}

fn own_flaw(node: &Json) -> Option<&'static str> {
    let has_fields = node["properties"].as_object().is_some_and(|it| !it.is_empty());
    if node["$ref"].is_string() {
        Some("a recursive type (`$ref`)")
    } else if node["patternProperties"].is_object() {
        Some("a map whose keys are not plain strings (`patternProperties`)")
    } else if node["type"] == "array" && !node["items"].is_object() {
        Some("a tuple (no single schema under `items`)")
    } else if node["type"] == "null" {
        Some("a unit type (`type: null`)")
    } else if node["uniqueItems"] == true {
        Some("a set (`uniqueItems`)")
    } else if has_fields && Schema(node).get("additionalProperties").is_some_and(|it| *it != true) {
        Some(
            "a struct with a flattened map or `deny_unknown_fields` (`additionalProperties` beside `properties`)",
        )
    } else if node["pattern"]
        .as_str()
        .is_some_and(|it| validation_language::pattern::check(it).is_err())
    {
        Some("a string whose `pattern` is not in RE2's syntax")
    } else {
        None
    }
}

fn branches(node: &Json) -> impl Iterator<Item = &Json> {
    BRANCHES.iter().filter_map(|it| node[it].as_array()).flatten().chain(node.get("not"))
}

/// Whether the branches of `node` only narrow what `outline` describes.
fn branches_fit(node: &Json, outline: &Json) -> bool {
    fn fits(branch: &Json, outline: &Json) -> bool {
        let shapes =
            ["type", "description", "title", "default", "additionalProperties", "nullable"];
        let is_shaping = |(keyword, value): (&String, &Json)| {
            *value != false
                && (shapes.contains(&keyword.as_str()) || keyword.starts_with("x-kubernetes-"))
        };
        let counterpart = |step: Step| {
            step.field().map_or(Schema(outline).items(), |name| Schema(outline).property(name)).0
        };
        outline.is_object()
            && !branch.as_object().into_iter().flatten().any(is_shaping)
            && Schema(branch).parts().all(|(step, part)| fits(part.0, counterpart(step)))
            && branches_fit(branch, outline)
    }
    branches(node).all(|branch| fits(branch, outline))
}

/// The first rule from `x_kube` at or below `path` that would not compile, with its flaw.
pub(in crate::export) fn bad_rule(node: Schema, path: &[Step], dialect: Dialect) -> Option<String> {
    let flaw = |entry: &Json| {
        // At the root a rule also sees fields that the schema need not list.
        let (text, this) = (
            entry["rule"].as_str()?,
            if path.is_empty() { Type::Unknown } else { node.cel_type() },
        );
        let flaw = match Rule::new(text).and_then(|rule| {
            rule.check(&this, entry["optionalOldSelf"] == true, &Type::Bool).map(|()| rule)
        }) {
            Ok(rule) if dialect.takes(&rule.expr) => return None,
            Ok(_) => format!("needs a later Kubernetes than 1.{}", dialect.minor),
            Err(flaw) => format!("is wrong at {flaw}"),
        };
        Some(format!(
            "{}: the rule {text:?} {flaw}",
            if path.is_empty() { "(root)".into() } else { model::path(path.iter()) }
        ))
    };
    node.rules().find_map(flaw).or_else(|| {
        node.parts().find_map(|(step, part)| bad_rule(part, &[path, &[step]].concat(), dialect))
    })
}

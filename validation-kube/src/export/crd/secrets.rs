//! The API server quotes a value that fails a keyword, or a rule on its own node. What the schema
//! demands of a `sensitive` value therefore becomes rules on its parent.

use serde_json::Value as Json;
use validation_cel::Rule;

use super::enums::as_pattern;
use crate::export::cel::Dialect;
use crate::model::schema::{RULES, each_node, node_at};
use crate::model::{Constraint, Place, Schema, Source, Step, Test};

const LIST_TYPE: [&str; 2] = ["x-kubernetes-list-map-keys", "x-kubernetes-list-type"];
const QUOTING: [&str; 12] = [
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maximum",
    "minLength",
    "minimum",
    "multipleOf",
    "pattern",
    LIST_TYPE[0],
    LIST_TYPE[1],
    RULES,
];

/// Whether the error of a keyword for `constraint` would show a secret.
pub(super) fn is_quoted(Constraint { subject, test, .. }: &Constraint) -> bool {
    subject.has_secret_path() || (subject.is_sensitive() && !test.is_size_bound())
}

/// Takes what would quote a secret out of `schema`, and gives it as constraints.
pub(super) fn take_keywords(schema: &mut Json, places: &[Place]) -> Vec<Constraint> {
    let mut taken = Vec::new();
    // Children come first, so that what is left below a place is what the model cannot name.
    for place in places.iter().rev().filter(|it| it.is_sensitive() || it.shape().holds_secret()) {
        // A variant without a field shares the node of its enum, whose keywords are about them all.
        let is_own = !matches!(place.step(), Step::Variant { field: None, .. });
        let Some(node) = node_at(schema, place).filter(|_| is_own) else { continue };
        if !place.is_sensitive() {
            node.get_mut(RULES)
                .and_then(Json::as_array_mut)
                .into_iter()
                .flatten()
                .for_each(quote_nothing);
            if has_secret_identity(place, Schema(node)) {
                LIST_TYPE.iter().for_each(|keyword| node[keyword] = Json::Null);
                taken.push(unnamed(place));
            }
            continue;
        }
        if node["maxLength"].is_null()
            && let Some(keywords) = as_pattern(&node["enum"])
        {
            node["maxLength"] = keywords["maxLength"].clone();
        }
        let own = Vec::from_iter(Schema(node).constraints(place).into_iter().filter(is_quoted));
        own.iter().for_each(|it| node[&it.source.name] = Json::Null);
        strip(node);
        let mut has_unnamed = false;
        each_node(node, &mut |inner| has_unnamed |= strip(inner));
        taken.extend(own.into_iter().chain(has_unnamed.then(|| unnamed(place))));
    }
    taken
}

/// Stands for keywords that were taken out and have no rule in their place, so that they are listed.
fn unnamed(place: &Place) -> Constraint {
    Constraint::new(&Source::of_type(place), Test::Readable, String::new())
}

/// Whether the error for a repeated item of this list would show a secret.
fn has_secret_identity(list: &Place, schema: Schema) -> bool {
    let key = |name: &str| list.elements()?.field(&[name.to_owned()]);
    schema.list_type() == "set"
        || schema.list_map_keys().filter_map(key).any(|it| it.is_sensitive())
}

/// Whether there was anything to remove.
fn strip(node: &mut Json) -> bool {
    let removed = QUOTING.iter().filter_map(|keyword| node.as_object_mut()?.remove(*keyword));
    removed.filter(|it| !it.is_null()).count() > 0
}

/// Changes a rule from `x_kube`, which may read a secret below it.
fn quote_nothing(entry: &mut Json) {
    entry["messageExpression"] = Json::Null;
    if let Some(rule) = entry["rule"].as_str().and_then(|text| Rule::new(text).ok())
        && let discreet = Dialect::discreet(rule.expr.clone(), true)
        && discreet != rule.expr
    {
        if entry["message"].is_null() {
            entry["message"] = validation_language::wording::failed_rule(&rule.source).into();
        }
        entry["rule"] = discreet.to_string().into();
    }
}

//! The API server quotes a value that fails a keyword, or a rule on its own node. What the schema
//! demands of a `sensitive` value therefore becomes rules on its parent.

use serde_json::Value as Json;
use validation_cel::Rule;

use super::enums::as_pattern;
use crate::export::cel::Dialect;
use crate::model::schema::{RULES, each_node, node_at};
use crate::model::{Constraint, Place, Schema, Source, Test};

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
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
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
        let Some(node) = node_at(schema, place) else { continue };
        if !place.is_sensitive() {
            node.get_mut(RULES)
                .and_then(Json::as_array_mut)
                .into_iter()
                .flatten()
                .for_each(quote_nothing);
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
        let unnamed = has_unnamed.then(|| {
            Constraint::new(&Source::of_type(place), Test::Custom(String::new()), String::new())
        });
        taken.extend(own.into_iter().chain(unnamed));
    }
    taken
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
        && let discreet = Dialect::discreet(rule.expr.clone())
        && discreet != rule.expr
    {
        if entry["message"].is_null() {
            entry["message"] = validation_language::wording::failed_rule(&rule.source).into();
        }
        entry["rule"] = discreet.to_string().into();
    }
}

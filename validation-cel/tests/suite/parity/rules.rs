//! Each rule must be refused by both, fail in both, or give both the same value.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use validation_cel::{Identity, Rule, Type, Value};

use super::grammar::Generator;
use super::server::{Server, number_after};
use crate::support::{evaluate, list_of, object, object_type};

const BATCHES: usize = 5;
const RULES_PER_BATCH: usize = 400;

#[derive(Clone, Debug, PartialEq)]
enum Outcome {
    Refused,
    Failed,
    Gave(String),
}

/// A rule that is false unless `expr` fails, and a message that shows its value.
fn probe(expr: &str) -> (String, String) {
    (format!("[{expr}].size() == 0"), format!("'%s'.format([dyn([{expr}])])"))
}

fn schema() -> Json {
    let (text, int) = (json!({"type": "string", "maxLength": 40}), json!({"type": "integer"}));
    let item =
        json!({"type": "object", "required": ["key"], "properties": {"key": text, "value": int}});
    json!({
        "count": int, "absent": int, "a-b": int, "ratio": {"type": "number"}, "name": text, "if": text,
        "either": {"x-kubernetes-int-or-string": true},
        "timeout": {"type": "string", "format": "duration"},
        "at": {"type": "string", "format": "date-time"},
        "numbers": {"type": "array", "maxItems": 4, "items": int},
        "empty": {"type": "array", "maxItems": 4, "items": {"type": "number"}},
        "zones": {"type": "array", "maxItems": 4, "items": text, "x-kubernetes-list-type": "set"},
        "item": item,
        "items": {
            "type": "array", "maxItems": 4, "items": item,
            "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["key"],
        },
        "labels": {"type": "object", "maxProperties": 4, "additionalProperties": text},
    })
}

fn sample() -> Json {
    json!({
        "count": 3, "a-b": -7, "ratio": 0.1, "name": "aXé", "if": "b", "either": 80, "timeout": "90s",
        "at": "1969-12-31T23:30:00.25+01:00", "numbers": [2, 1, 2], "empty": [], "zones": ["b", "a"],
        "item": {"key": "k"}, "items": [{"key": "a", "value": 1}, {"key": "b"}], "labels": {"a": "x"},
    })
}

/// The type that a CRD gives to a schema.
fn type_of(schema: &Json, path: &str) -> Type {
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (_, Some("duration")) => Type::Duration,
        (_, Some("date-time")) => Type::Timestamp,
        (Some("string"), _) => Type::String,
        (Some("integer"), _) => Type::Int,
        (Some("number"), _) => Type::Double,
        (Some("array"), _) => type_of(&schema["items"], path).list(),
        (Some(_), _) => match schema["properties"].as_object() {
            Some(all) => {
                object_type(path, all.iter().map(|(name, it)| (&**name, type_of(it, name))))
            }
            None => Type::String.map_to(type_of(&schema["additionalProperties"], path)),
        },
        (None, _) => Type::Dyn,
    }
}

fn value_of(json: &Json, schema: &Json) -> Value {
    match (json, schema["format"].as_str()) {
        (Json::String(text), Some("date-time")) => Value::timestamp(text).unwrap(),
        (Json::String(text), Some(_)) => evaluate("duration(self)", text.as_str().into()).unwrap(),
        (Json::Array(items), _) => {
            let identity = match schema["x-kubernetes-list-type"].as_str() {
                Some("set") => Identity::Set,
                Some(_) => Identity::Keys(["key".into()].into()),
                None => Identity::Ordered,
            };
            list_of(identity, items.iter().map(|item| value_of(item, &schema["items"])))
        }
        (Json::Object(fields), _) if schema["properties"].is_object() => object(
            fields.iter().map(|(name, it)| (&**name, value_of(it, &schema["properties"][name]))),
        ),
        _ => crate::support::value(json),
    }
}

fn ours(expr: &str, this: &Type, value: &Value) -> Outcome {
    let (rule, message) = probe(expr);
    let check = |source: &str| Rule::new(source)?.check(this, false, &Type::Dyn);
    if check(&rule).and(check(&message)).is_err() {
        return Outcome::Refused;
    }
    match (evaluate(&rule, value.clone()), evaluate(&message, value.clone())) {
        (Err(_), _) => Outcome::Failed,
        (_, Ok(Value::String(text))) => Outcome::Gave(text.to_string()),
        _ => Outcome::Gave("unprintable".into()),
    }
}

/// A rule that is over the server's estimate of cost has no outcome.
fn theirs(server: &Server, exprs: &[String]) -> BTreeMap<usize, Outcome> {
    let (mut outcomes, mut left) = (BTreeMap::new(), BTreeMap::from_iter(exprs.iter().enumerate()));
    let property = |(index, expr): (&usize, &&String)| {
        let (rule, message) = probe(expr);
        let rules = [json!({"rule": rule, "messageExpression": message, "message": "unprintable"})];
        let fields = if expr.contains("self") { schema() } else { json!({}) };
        let schema =
            json!({"type": "object", "properties": fields, "x-kubernetes-validations": rules});
        (format!("rule{index}"), schema)
    };
    let kind = loop {
        let causes = match server.define(left.iter().map(property).collect()) {
            Ok(kind) => break kind,
            Err(causes) => causes,
        };
        let before = left.len();
        for (field, message) in &causes {
            let Some(index) = number_after("[rule", field) else { continue };
            left.remove(&index);
            if !message.starts_with("Forbidden") {
                outcomes.insert(index, Outcome::Refused);
            }
        }
        assert!(left.len() < before, "{causes:?}");
    };
    let object = left.keys().map(|index| (format!("rule{index}"), sample())).collect();
    for (field, message) in kind.judge(object) {
        let message =
            message.trim_start_matches("Invalid value: ").trim_start_matches("\"object\": ");
        let outcome = match message.starts_with('[') || message == "unprintable" {
            true => Outcome::Gave(message.to_owned()),
            false => Outcome::Failed,
        };
        outcomes.insert(number_after("rule", &field).unwrap(), outcome);
    }
    outcomes
}

#[test]
#[ignore = "needs an API server"]
fn rules_mean_what_they_mean_in_the_api_server() {
    let (server, mut generator) = (Server::connect(), Generator::new());
    let root = json!({"type": "object", "properties": schema()});
    let (this, value) = (type_of(&root, "Self"), value_of(&sample(), &root));
    let (mut differences, mut values) = (String::new(), 0);
    for _ in 0..BATCHES {
        let exprs = Vec::from_iter((0..RULES_PER_BATCH).map(|_| generator.expand("rule", 0)));
        for (index, theirs) in theirs(&server, &exprs) {
            let (expr, ours) = (&exprs[index], ours(&exprs[index], &this, &value));
            values += usize::from(matches!(theirs, Outcome::Gave(_)));
            if ours != theirs {
                differences += &format!("\n{expr}\n    here {ours:?}, there {theirs:?}");
            }
        }
    }
    assert!(differences.is_empty(), "with PARITY_SEED={}:{differences}", generator.seed);
    assert!(values > BATCHES * RULES_PER_BATCH / 2, "only {values} rules gave a value");
}

//! The object that generated rules have as `self`.

use serde_json::{Value as Json, json};
use validation_cel::{Identity, Type, Value};

use crate::support::{evaluate, list_of, object, object_type};

pub fn fields() -> Json {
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

pub fn json() -> Json {
    json!({
        "count": 3, "a-b": -7, "ratio": 0.1, "name": "aXé", "if": "b", "either": 80, "timeout": "90s",
        "at": "1969-12-31T23:30:00.25+01:00", "numbers": [2, 1, 2], "empty": [], "zones": ["b", "a"],
        "item": {"key": "k"}, "items": [{"key": "a", "value": 1}, {"key": "b"}], "labels": {"a": "x"},
    })
}

pub fn of_type() -> Type {
    type_of(&json!({"type": "object", "properties": fields()}), "Self")
}

pub fn value() -> Value {
    value_of(&json(), &json!({"properties": fields()}))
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

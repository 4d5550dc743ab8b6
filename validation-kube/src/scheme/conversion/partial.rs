//! Objects that lack required fields.
//!
//! To work out who owns what, server-side apply converts an object from which it has removed one
//! manager's fields. No Rust value stands for that. So the gaps are filled in two ways, and what
//! differs between the two results is left out again.

use serde_json::{Map, Value, json};
use validation_runtime::Error;

use crate::{Kind, Object};

/// `None` if more is wrong with the object than its gaps, or the function refuses what fills them.
pub(super) fn convert(
    from: &Kind,
    mut object: Value,
    convert: impl Fn(Object) -> Result<Value, Error>,
) -> Option<Value> {
    let schema = from.schema();
    // The Rust type requires it, though the schema does not.
    object.as_object_mut()?.entry("metadata").or_insert(json!({}));
    let convert_with = |filler| {
        let mut object = object.clone();
        fill(&mut object, &schema, filler);
        from.deserialize(object).and_then(&convert).ok()
    };
    let converted = convert_with(1).and_then(|first| in_common(first, convert_with(2)?));
    // A CRD requires `spec`, so an object without one is never stored or shown.
    converted.or_else(|| object.get("spec").is_none().then_some(object))
}

fn fill(value: &mut Value, schema: &Value, filler: u8) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| fill(it, &schema["items"], filler)),
        Value::Object(fields) => {
            let schema_of = |name: &str| {
                schema["properties"].get(name).unwrap_or(&schema["additionalProperties"])
            };
            for name in schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str)
            {
                let field = fields.entry(name).or_insert(Value::Null);
                if field.is_null() {
                    *field = placeholder(schema_of(name), filler);
                }
            }
            fields.iter_mut().for_each(|(name, it)| fill(it, schema_of(name), filler));
        }
        _ => {}
    }
}

fn placeholder(schema: &Value, filler: u8) -> Value {
    if let Some(allowed) = schema["enum"].as_array().filter(|it| !it.is_empty()) {
        return allowed[usize::from(filler) % allowed.len()].clone();
    }
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("object"), _) => json!({}),
        (Some("array"), _) => json!([]),
        (Some("boolean"), _) => json!(filler == 1),
        (Some("integer" | "number"), _) => json!(filler),
        (_, Some("date-time")) => json!(format!("2000-01-0{filler}T00:00:00Z")),
        _ => json!(filler.to_string()),
    }
}

fn in_common(first: Value, second: Value) -> Option<Value> {
    match (first, second) {
        (Value::Object(first), Value::Object(mut second)) => {
            let common = first.into_iter().filter_map(|(name, value)| {
                in_common(value, second.remove(&name)?).map(|value| (name, value))
            });
            Some(common.collect::<Map<_, _>>().into())
        }
        (Value::Array(first), Value::Array(second)) if first.len() == second.len() => {
            first.into_iter().zip(second).map(|(first, second)| in_common(first, second)).collect()
        }
        (first, second) => (first == second).then_some(first),
    }
}

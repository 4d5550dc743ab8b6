//! Structural schemas for the conformance types, which do not derive `JsonSchema`.

use serde_json::{Map, Value, json};
use validation_runtime::describe::{Body, Description, Field, Type};

/// One of the schemas that a type could have been given.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Whether serde's defaults are in the schema, as they are without `skip_serializing_if`.
    pub defaults: bool,
    /// Whether every string, list and map has a maximum size.
    pub bounded: bool,
}

impl Style {
    pub(crate) fn schema(self, description: &Description) -> Value {
        Writer { style: self, description, open: Vec::new() }.schema(&description.root)
    }
}

struct Writer<'a> {
    style: Style,
    description: &'a Description,
    open: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    fn schema(&mut self, ty: &'a Type) -> Value {
        match ty {
            Type::Bool => json!({"type": "boolean"}),
            Type::Integer => json!({"type": "integer"}),
            Type::String => json!({"type": "string"}),
            Type::List(item) => json!({"type": "array", "items": self.schema(item)}),
            Type::Map { value, .. } => {
                json!({"type": "object", "additionalProperties": self.schema(value)})
            }
            Type::Optional(inner) => {
                let mut schema = self.schema(inner);
                schema["nullable"] = json!(true);
                schema
            }
            Type::Named(name) => self.named(name),
            other => unimplemented!("no conformance type has a {other:?}"),
        }
    }

    fn named(&mut self, name: &'a str) -> Value {
        if self.open.contains(&name) {
            return json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
        }
        self.open.push(name);
        let schema = match &self.description.definitions[name].body {
            Body::Newtype(inner) => self.schema(inner),
            Body::Struct(fields) => {
                let required: Vec<_> = fields
                    .iter()
                    .filter(|it| !it.defaulted && !it.flatten)
                    .map(|it| &it.name)
                    .collect();
                let properties: Map<_, _> =
                    fields.iter().flat_map(|field| self.properties(field)).collect();
                let required = Some(required).filter(|it| !it.is_empty());
                json!({"type": "object", "properties": properties, "required": required})
            }
            other => unimplemented!("no conformance type is a {other:?}"),
        };
        self.open.pop();
        schema
    }

    fn properties(&mut self, field: &'a Field) -> Map<String, Value> {
        let mut schema = self.schema(&field.ty);
        if field.flatten {
            return schema["properties"].as_object().unwrap().clone();
        }
        if field.defaulted && self.style.defaults {
            schema["default"] = zero(&schema);
        }
        Map::from_iter([(field.name.clone(), schema)])
    }
}

/// What a derived `Default` serialises as.
fn zero(schema: &Value) -> Value {
    match schema["type"].as_str() {
        _ if schema["nullable"] == true => Value::Null,
        Some("boolean") => json!(false),
        Some("integer") => json!(0),
        Some("string") => json!(""),
        Some("array") => json!([]),
        _ => {
            let properties = schema["properties"].as_object().into_iter().flatten();
            Value::Object(properties.map(|(name, field)| (name.clone(), zero(field))).collect())
        }
    }
}

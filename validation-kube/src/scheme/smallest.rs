//! The smallest JSON of a type, for where a real value is out of reach.

use serde_json::{Map, Value, json};
use validation_runtime::describe::{Body, Description, Field, Representation, Type, Variant};

/// Ends the search in a type that holds itself.
const MAX_DEPTH: usize = 32;

/// The smallest JSON of one of the description's definitions. A custom `Deserialize` may refuse it.
pub(crate) fn smallest(description: &Description, body: &Body) -> Option<Value> {
    Smallest { description, depth: 0 }.body(body)
}

#[derive(Clone, Copy)]
struct Smallest<'a> {
    description: &'a Description,
    depth: usize,
}

impl Smallest<'_> {
    fn value(self, ty: &Type) -> Option<Value> {
        Some(match ty {
            Type::Optional(_) => Value::Null,
            Type::Bool => false.into(),
            Type::Integer | Type::Float | Type::IntOrString => 1.into(),
            Type::String | Type::Bytes => "".into(),
            Type::Quantity => "1".into(),
            Type::Duration => json!({"secs": 1, "nanos": 0}),
            Type::Time => "1970-01-01T00:00:00Z".into(),
            Type::Date => "1970-01-01".into(),
            Type::List(_) | Type::Set(_) => json!([]),
            Type::Map { .. } | Type::Any => json!({}),
            Type::Tuple(items) => items.iter().map(|it| self.value(it)).collect::<Option<_>>()?,
            Type::Named(name) if self.depth < MAX_DEPTH => {
                let deeper = Self { depth: self.depth + 1, ..self };
                deeper.body(&self.description.definitions.get(name)?.body)?
            }
            Type::Named(_) => return None,
        })
    }

    fn body(self, body: &Body) -> Option<Value> {
        match body {
            Body::Unit => Some(Value::Null),
            Body::Newtype(inner) => self.value(inner),
            Body::Tuple(fields) => fields.iter().map(|field| self.value(&field.ty)).collect(),
            Body::Struct(fields) => self.fields(fields),
            Body::Enum(variants) => self.variant(variants.first()?),
        }
    }

    fn fields(self, fields: &[Field]) -> Option<Value> {
        let mut object = Map::new();
        for field in fields.iter().filter(|field| !field.defaulted) {
            match self.value(&field.ty)? {
                Value::Null => {}
                Value::Object(inner) if field.flatten => object.extend(inner),
                value => _ = object.insert(field.name.clone(), value),
            }
        }
        Some(object.into())
    }

    fn variant(self, variant: &Variant) -> Option<Value> {
        let (name, contents) = (variant.name.as_str(), self.body(&variant.body)?);
        Some(match &variant.representation {
            Representation::External if variant.body == Body::Unit => name.into(),
            Representation::External => json!({name: contents}),
            Representation::Adjacent { tag, content } => json!({tag: name, content: contents}),
            Representation::Untagged => contents,
            Representation::Internal { tag } => {
                let mut object = contents.as_object().cloned().unwrap_or_default();
                object.insert(tag.clone(), name.into());
                object.into()
            }
        })
    }
}

//! The smallest JSON of a shape, for where a real value is out of reach.

use serde_json::{Map, Value as Json, json};
use validation_language::parse::Unit;
use validation_runtime::describe::Representation;

use super::{Kind, Scalar, Shape, Variant};

/// Ends the search in a type that holds itself.
const MAX_DEPTH: usize = 32;

impl Shape {
    /// The smallest JSON of what it holds. A custom `Deserialize` may refuse it.
    pub fn smallest(&self) -> Option<Json> {
        self.smallest_within(MAX_DEPTH)
    }

    fn smallest_within(&self, depth: usize) -> Option<Json> {
        let inside = |shape: &Self| {
            if shape.optional {
                Some(Json::Null)
            } else {
                shape.smallest_within(depth.checked_sub(1)?)
            }
        };
        Some(match &self.kind {
            Kind::Unit => Json::Null,
            Kind::Scalar(Scalar::Bool) => false.into(),
            Kind::Scalar(Scalar::Integer | Scalar::Float | Scalar::IntOrString) => 1.into(),
            Kind::Scalar(Scalar::Text | Scalar::Formatted(_) | Scalar::Typed(Unit::Bytes)) => {
                "".into()
            }
            Kind::Scalar(Scalar::Span) => json!({"secs": 1, "nanos": 0}),
            Kind::Scalar(Scalar::Typed(Unit::Quantity)) => "1".into(),
            Kind::Scalar(Scalar::Typed(Unit::Duration)) => "1s".into(),
            Kind::Scalar(Scalar::Typed(Unit::Time)) => "1970-01-01T00:00:00Z".into(),
            Kind::Scalar(Scalar::Typed(Unit::Date)) => "1970-01-01".into(),
            Kind::List(_) => json!([]),
            Kind::Map { .. } | Kind::Unknown => json!({}),
            Kind::Tuple(members) => {
                members.iter().map(|it| inside(&it.shape)).collect::<Option<_>>()?
            }
            Kind::Enum(variants) => tagged(variants.first()?, inside(&variants[0].content.shape)?),
            Kind::Struct(members) => {
                let mut object = Map::new();
                for member in members.iter().filter(|it| it.shape.default.is_none()) {
                    match (inside(&member.shape)?, member.step.field()) {
                        (Json::Null, _) => {}
                        (value, Some(name)) => _ = object.insert(name.to_owned(), value),
                        (flattened, None) => {
                            object.extend(flattened.as_object().cloned().unwrap_or_default())
                        }
                    }
                }
                object.into()
            }
        })
    }
}

fn tagged(variant: &Variant, contents: Json) -> Json {
    let name = variant.name.as_str();
    match &variant.representation {
        Representation::External if variant.is_unit => name.into(),
        Representation::External => json!({name: contents}),
        Representation::Adjacent { tag, content } => json!({tag: name, content: contents}),
        Representation::Internal { tag } => {
            let mut object = contents.as_object().cloned().unwrap_or_default();
            object.insert(tag.clone(), name.into());
            object.into()
        }
        _ => contents,
    }
}

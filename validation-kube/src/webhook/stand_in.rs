//! An object to judge a scale on when the stored one is out of reach.
//!
//! Ratcheting skips whatever an update leaves alone. So if no rule reads the replicas together
//! with another field, any object that deserialises gives the verdict of the real one.

use serde_json::{Map, Value, json};
use validation_runtime::describe::{
    Body, Definition, Description, Field, Representation, Rule, Tag, Type, Variant,
};

use crate::Kind;
use crate::scheme::tags::{nested, other_input};

/// Ends the search in a type that holds itself.
const MAX_DEPTH: usize = 32;

/// The smallest object that has the field at `path`, unless that field's rules need the real one.
pub(super) fn object(kind: &Kind, path: &[&str]) -> Option<Value> {
    let description = kind.description();
    let object = Smallest { description, depth: 0 }.around(&description.root, path)?;
    (!kind.has_hand_written_rules() && kind.deserialize(&object).is_ok()).then_some(object)
}

/// Whether no rule of a struct reads `field` and something else. `is_leaf` if it is the replicas.
fn stands_alone(holder: &Definition, fields: &[Field], field: &Field, is_leaf: bool) -> bool {
    let names_it = |path: &[String]| path.contains(&field.name);
    let on_holder = |tag: &&Tag| match &tag.rule {
        Rule::Custom { fields, .. } => fields.is_empty() || fields.iter().any(|it| names_it(it)),
        Rule::Cel { rule, .. } => rule.contains(&field.name) || rule.contains("oldSelf"),
        Rule::Tightened(_) | Rule::Relaxed { .. } => true,
        rule => other_input(rule).is_some(),
    };
    let on_field = |tag: &&Tag| match &tag.rule {
        // These look at the whole value that they stand on.
        Rule::Custom { .. } | Rule::Cel { .. } | Rule::Tightened(_) | Rule::Relaxed { .. } => {
            !is_leaf
        }
        rule => other_input(rule).is_some(),
    };
    let on_sibling = |tag: &&Tag| other_input(&tag.rule).is_some_and(names_it);
    !nested(&holder.tags).iter().any(on_holder)
        && !nested(&field.tags).iter().any(on_field)
        && !nested(fields.iter().flat_map(|it| &it.tags)).iter().any(on_sibling)
}

/// Makes the smallest JSON of a type.
#[derive(Clone, Copy)]
struct Smallest<'a> {
    description: &'a Description,
    depth: usize,
}

impl Smallest<'_> {
    fn around(self, ty: &Type, path: &[&str]) -> Option<Value> {
        let Some((name, rest)) = path.split_first() else { return Some(1.into()) };
        let holder = match ty {
            Type::Optional(inner) => return self.around(inner, path),
            Type::Named(holder) => self.description.definitions.get(holder)?,
            _ => return None,
        };
        let Body::Struct(fields) = &holder.body else { return None };
        let field = fields.iter().find(|field| field.name == *name && !field.flatten)?;
        let mut object = self.body(&holder.body)?;
        object[name] = self.around(&field.ty, rest)?;
        stands_alone(holder, fields, field, rest.is_empty()).then_some(object)
    }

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

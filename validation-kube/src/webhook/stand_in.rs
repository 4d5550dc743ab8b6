//! An object to judge a scale on when the stored one is out of reach.
//!
//! Ratcheting skips whatever an update leaves alone. So if no rule reads the replicas together
//! with another field, any object that deserialises gives the verdict of the real one.

use serde_json::Value;
use validation_runtime::describe::{Body, Definition, Description, Field, Rule, Tag, Type};

use crate::Kind;
use crate::scheme::smallest::smallest;
use crate::scheme::tags::{nested, other_input};

/// The smallest object that has the field at `path`, unless that field's rules need the real one.
pub(super) fn object(kind: &Kind, path: &[&str]) -> Option<Value> {
    let description = kind.description();
    let object = around(description, &description.root, path)?;
    (!kind.has_hand_written_rules() && kind.deserialize(&object).is_ok()).then_some(object)
}

fn around(description: &Description, ty: &Type, path: &[&str]) -> Option<Value> {
    let Some((name, rest)) = path.split_first() else { return Some(1.into()) };
    let holder = match ty {
        Type::Optional(inner) => return around(description, inner, path),
        Type::Named(holder) => description.definitions.get(holder)?,
        _ => return None,
    };
    let Body::Struct(fields) = &holder.body else { return None };
    let field = fields.iter().find(|field| field.name == *name && !field.flatten)?;
    let mut object = smallest(description, &holder.body)?;
    object[name] = around(description, &field.ty, rest)?;
    stands_alone(holder, fields, field, rest.is_empty()).then_some(object)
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

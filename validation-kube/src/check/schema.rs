//! What a CRD's own schema refuses although serde reads it.

use std::collections::HashMap;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    JSONSchemaProps as Schema, JSONSchemaPropsOrArray as Items, JSONSchemaPropsOrBool as Values,
};
use serde_json::{Map, Value as Json};
use validation_language::parse;
use validation_runtime::{Error, FieldPath};

use super::conform::Turn;
use super::excerpt::MASK;
use super::layout::Layout;
use super::problem::MAX_PROBLEMS;
use crate::Kind;

/// Like the API server, it passes whatever is the same in `old`. No error quotes a value.
pub(super) fn check(kind: &Kind, layout: &Layout, new: &Json, old: Option<&Json>) -> Vec<Error> {
    let mut walk = Walk { errors: Vec::new(), path: Vec::new(), has_secrets: kind.has_secrets };
    let mut versions = kind.crd().into_iter().flat_map(|crd| &crd.spec.versions);
    if let Some(schema) = versions.find_map(|it| it.schema.as_ref()?.open_api_v3_schema.as_ref()) {
        walk.value(schema, Some(layout), new, old);
    }
    walk.errors
}

struct Walk<'j> {
    errors: Vec<Error>,
    path: Vec<Turn<'j>>,
    has_secrets: bool,
}

impl<'j> Walk<'j> {
    /// There is no layout inside a value that is, or may be, sensitive.
    fn value(
        &mut self,
        schema: &Schema,
        layout: Option<&Layout>,
        new: &'j Json,
        old: Option<&Json>,
    ) {
        if old == Some(new) {
            return;
        }
        match (new, &schema.items) {
            (Json::Object(fields), _) => self.object(schema, layout, fields, old),
            (Json::Array(items), Some(Items::Schema(item))) => {
                let keys = list_keys(schema, layout);
                let identity =
                    |item| keys.iter().map(|key| Json::get(item, key)).collect::<Vec<_>>();
                let stored = old.and_then(Json::as_array).filter(|_| !keys.is_empty());
                let stored: HashMap<_, _> =
                    stored.into_iter().flatten().map(|it| (identity(it), it)).collect();
                for (index, new) in items.iter().enumerate() {
                    self.path.push(Turn::Index(index));
                    let old = stored.get(&identity(new)).copied();
                    self.value(item, inside(layout.and_then(Layout::elements)), new, old);
                    self.path.pop();
                }
            }
            _ => flaw(schema, new).into_iter().for_each(|error| self.refuse(error)),
        }
    }

    fn object(
        &mut self,
        schema: &Schema,
        layout: Option<&Layout>,
        fields: &'j Map<String, Json>,
        old: Option<&Json>,
    ) {
        for name in missing(schema, schema, fields) {
            self.refuse(Error::required(FieldPath::root().child(name.clone()), ""));
        }
        let is_chosen =
            |it: &&Schema| it.required.is_some() && missing(it, schema, fields).count() == 0;
        let chosen: Vec<_> = schema.one_of.iter().flatten().filter(is_chosen).collect();
        if chosen.len() > 1 && chosen.iter().all(|it| it.properties.is_none()) {
            let names = chosen.iter().flat_map(|it| it.required.iter().flatten());
            let names: Vec<_> = names.map(String::as_str).collect();
            self.refuse(Error::invalid("", format!("only one may be set: {}", names.join(", "))));
        }
        for (name, new) in fields {
            let (inner, turn, child) = match (property(schema, name), &schema.additional_properties)
            {
                (Some(inner), _) => {
                    (inner, Turn::Field(name), layout.and_then(|it| it.field(name)))
                }
                (None, Some(Values::Schema(inner))) => {
                    let key = if self.has_secrets && layout.is_none() { MASK } else { name };
                    (&**inner, Turn::Key(key), layout.and_then(Layout::elements))
                }
                _ => continue,
            };
            if !is_pruned(inner, new) {
                self.path.push(turn);
                self.value(inner, inside(child), new, old.and_then(|old| old.get(name)));
                self.path.pop();
            }
        }
    }

    fn refuse(&mut self, error: Error) {
        if self.errors.len() <= MAX_PROBLEMS {
            self.errors.push(error.under(&self.path.iter().map(Turn::segment).collect()));
        }
    }
}

/// What is wrong with a single value.
fn flaw(schema: &Schema, value: &Json) -> Option<Error> {
    let is_listed = schema.enum_.as_ref().map(|all| all.iter().any(|it| it.0 == *value));
    match value {
        // The API server matches null with no value of an enum, not even with null.
        Json::Null if is_listed.is_some() => {
            Some(Error::not_supported("", "null is not a supported value: leave the field out"))
        }
        Json::String(_) if is_listed == Some(false) => {
            let all: Vec<_> = schema.enum_.iter().flatten().filter(|it| !it.0.is_null()).collect();
            let all: Vec<_> = all.iter().map(|it| it.0.to_string()).collect();
            Some(Error::not_supported("", format!("supported values: {}", all.join(", "))))
        }
        Json::String(text) if schema.format.as_deref() == Some("date-time") => {
            let detail = "expected a time like 2024-12-31T23:59:00Z or 2024-12-31T23:59:00+01:00";
            let time = parse::date_time(&text.to_ascii_uppercase());
            time.is_none().then(|| Error::type_invalid("", detail))
        }
        Json::Number(number) if schema.type_.as_deref() == Some("integer") && !number.is_i64() => {
            Some(Error::type_invalid("", format!("expected an integer of at most {}", i64::MAX)))
        }
        _ => None,
    }
}

/// The fields that `demand` requires, and that neither `fields` nor a default of `schema` supplies.
fn missing<'s>(
    demand: &'s Schema,
    schema: &Schema,
    fields: &Map<String, Json>,
) -> impl Iterator<Item = &'s String> {
    demand.required.iter().flatten().filter(|name| {
        let (value, Some(field)) = (fields.get(*name), property(schema, name)) else {
            return !fields.contains_key(*name);
        };
        field.default.is_none() && value.is_none_or(|value| is_pruned(field, value))
    })
}

fn property<'s>(schema: &'s Schema, name: &str) -> Option<&'s Schema> {
    schema.properties.as_ref()?.get(name)
}

fn is_pruned(schema: &Schema, value: &Json) -> bool {
    value.is_null() && schema.nullable != Some(true)
}

fn inside(child: Option<&Layout>) -> Option<&Layout> {
    child.filter(|it| !it.node.sensitive && !it.is_any())
}

/// The fields by which the API server pairs a list's items with the stored ones.
fn list_keys<'a>(schema: &'a Schema, layout: Option<&'a Layout>) -> Vec<&'a str> {
    let tagged =
        layout.and_then(|it| it.node.shape().list()).into_iter().flat_map(|list| &list.keys);
    schema.x_kubernetes_list_map_keys.iter().flatten().chain(tagged).map(String::as_str).collect()
}

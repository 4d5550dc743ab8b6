//! Changes, removes, repeats and adds fields, as the API server's schemas allow.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::values;

/// They address the request, or are the server's to write.
const FIXED: &[&str] = &[
    "/apiVersion",
    "/kind",
    "/status",
    "/metadata/namespace",
    "/metadata/resourceVersion",
    "/metadata/uid",
    "/metadata/generation",
    "/metadata/managedFields",
    "/metadata/deletionTimestamp",
    "/metadata/deletionGracePeriodSeconds",
];

/// A value in an object, or a field that could be there.
struct Site<'a> {
    parent: String,
    step: String,
    /// The nearest field's name.
    field: &'a str,
    schema: &'a Value,
    value: Option<&'a Value>,
}

struct Schemas(Map<String, Value>);

impl Schemas {
    fn resolve<'a>(&'a self, schema: &'a Value) -> &'a Value {
        match schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str()) {
            Some(reference) => &self.0[reference.rsplit('/').next().unwrap()],
            None => schema,
        }
    }

    fn sites<'a>(&'a self, object: &'a Value) -> Vec<Site<'a>> {
        let is_its = |schema: &&Value| {
            schema["x-kubernetes-group-version-kind"][0]["kind"] == object["kind"]
        };
        let mut sites = Vec::new();
        self.walk("", "", self.0.values().find(is_its).unwrap(), object, &mut sites);
        sites
    }

    fn walk<'a>(
        &'a self,
        at: &str,
        field: &'a str,
        schema: &'a Value,
        value: &'a Value,
        sites: &mut Vec<Site<'a>>,
    ) {
        let mut visit = |step: &str, field, schema, value: Option<&'a Value>| {
            let (path, schema) = (pointer(at, step), self.resolve(schema));
            if !FIXED.contains(&path.as_str()) {
                sites.push(Site { parent: at.into(), step: step.into(), field, schema, value });
                value.into_iter().for_each(|value| self.walk(&path, field, schema, value, sites));
            }
        };
        match (value, schema["properties"].as_object()) {
            (Value::Object(_), Some(fields)) => {
                fields.iter().for_each(|(name, it)| visit(name, name, it, value.get(name)))
            }
            (Value::Object(entries), None) => {
                entries.iter().for_each(|(key, it)| {
                    visit(key, field, &schema["additionalProperties"], Some(it))
                });
            }
            (Value::Array(items), _) => {
                items.iter().enumerate().for_each(|(index, it)| {
                    visit(&index.to_string(), field, &schema["items"], Some(it))
                });
            }
            _ => {}
        }
    }
}

fn pointer(parent: &str, step: &str) -> String {
    format!("{parent}/{}", step.replace('~', "~0").replace('/', "~1"))
}

pub struct Mutator {
    schemas: Schemas,
    /// What the starting objects have in each field, by its name and schema.
    known: BTreeMap<(String, String), Vec<Value>>,
    random: Rng,
}

fn likeness(field: &str, schema: &Value) -> (String, String) {
    let fields = schema["properties"].as_object().into_iter().flat_map(Map::keys);
    (field.into(), format!("{} {} {:?}", schema["type"], schema["items"], Vec::from_iter(fields)))
}

impl Mutator {
    pub fn new(schemas: Map<String, Value>, objects: &[Value], random: Rng) -> Self {
        let (schemas, mut known) = (Schemas(schemas), BTreeMap::<_, Vec<_>>::new());
        for site in objects.iter().flat_map(|it| schemas.sites(it)) {
            known.entry(likeness(site.field, site.schema)).or_default().extend(site.value.cloned());
        }
        Self { schemas, known, random }
    }

    /// The object after one to three edits, and what those are.
    pub fn mutate(&mut self, object: &Value) -> (Value, String) {
        let (mut object, mut edits) = (object.clone(), String::new());
        for _ in 0..self.random.choice([1, 1, 1, 1, 2, 3]).unwrap() {
            let mut random = self.random.fork();
            let sites = self.schemas.sites(&object);
            let adds = random.u8(..3) == 0;
            let choices = Vec::from_iter(sites.iter().filter(|it| it.value.is_none() == adds));
            let Some(site) = random.choice(choices) else { continue };
            let value = self.edit(site, &sites, &mut random);
            let (parent, step) = (site.parent.clone(), site.step.clone());
            edits += &format!("{} = {:.300}; ", pointer(&parent, &step), json!(value).to_string());
            match (object.pointer_mut(&parent).unwrap(), value) {
                (Value::Array(items), Some(value)) => items[step.parse::<usize>().unwrap()] = value,
                (Value::Array(items), None) => _ = items.remove(step.parse().unwrap()),
                (fields, Some(value)) => fields[step] = value,
                (fields, None) => _ = fields.as_object_mut().unwrap().remove(&step),
            }
        }
        (object, edits)
    }

    /// The site's next value, or `None` to remove it.
    fn edit(&self, site: &Site, all: &[Site], random: &mut Rng) -> Option<Value> {
        let made = self.make(site.field, site.schema, 0, random);
        let is_alike = |other: &&Site| {
            other.schema["type"] == site.schema["type"]
                && other.schema["format"] == site.schema["format"]
        };
        Some(match (site.value, random.u8(..8)) {
            (Some(_), 0) if !site.parent.is_empty() || site.step != "metadata" => return None,
            (Some(Value::Array(items)), 1..4) if !items.is_empty() => {
                let copies = random.choice([1, 1, 1, 1, 3, 33]).unwrap();
                let item = random.choice(items).unwrap();
                items
                    .iter()
                    .chain(vec![item; if item.is_string() { copies } else { 1 }])
                    .cloned()
                    .collect()
            }
            (Some(Value::Array(items)), 4..7) => {
                items.iter().chain(made.as_array()?).cloned().collect()
            }
            (Some(Value::Object(entries)), 1..7) if site.schema["properties"].is_null() => {
                entries.clone().into_iter().chain(made.as_object()?.clone()).collect()
            }
            (Some(Value::Object(_)), _) if site.parent.is_empty() => site.value?.clone(),
            (Some(Value::String(text)), 1 | 2) => values::tweak(text, random).into(),
            (Some(Value::Number(number)), 1) => {
                json!(number.as_i64()?.saturating_add(random.i64(-1..=1)))
            }
            // Another value of the object makes references, and clashes.
            (_, 3) if site.schema["type"] == "string" || site.schema["type"] == "integer" => {
                let others = Vec::from_iter(all.iter().filter(is_alike).filter_map(|it| it.value));
                random.choice(others).cloned().unwrap_or(made)
            }
            _ => made,
        })
    }

    /// Deeper down it takes more of what is known, so that a made value is often nearly valid.
    fn make(&self, field: &str, schema: &Value, depth: u8, random: &mut Rng) -> Value {
        let schema = self.schemas.resolve(schema);
        let known = self.known.get(&likeness(field, schema)).and_then(|it| random.choice(it));
        if let Some(known) = known.filter(|_| random.u8(..10) < if depth == 0 { 3 } else { 7 }) {
            return known.clone();
        }
        let count = random.choice([0, 1, 1, 1, 2]).unwrap();
        match (schema["type"].as_str(), schema["properties"].as_object()) {
            (_, Some(fields)) => {
                let is_required = |name: &str| {
                    schema["required"].as_array().is_some_and(|it| it.contains(&name.into()))
                };
                let mut made = Map::new();
                for (name, field) in fields.iter().filter(|(name, _)| {
                    !matches!(name.as_str(), "kind" | "apiVersion")
                        || fields.get("metadata").is_none()
                }) {
                    let chance =
                        if is_required(name) { 0.9 } else { 1.0 / (fields.len() + 1) as f64 };
                    if random.f64() < chance {
                        made.insert(name.clone(), self.make(name, field, depth + 1, random));
                    }
                }
                made.into()
            }
            (Some("array"), _) => {
                (0..count).map(|_| self.make(field, &schema["items"], depth + 1, random)).collect()
            }
            (Some("object"), _) => {
                let entry = |_| {
                    (
                        values::key(random),
                        self.make(field, &schema["additionalProperties"], depth + 1, random),
                    )
                };
                (0..count).map(entry).collect()
            }
            _ => values::scalar(schema, random),
        }
    }
}

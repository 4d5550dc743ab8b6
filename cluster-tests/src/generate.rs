//! Seeded edits that keep an object within its plain schema.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Map, Value, json};

const MAX_ITEMS: usize = 6;

/// Values near the edges of the formats, with pairs that are equal but spelled differently.
const WORDS: &[&str] = &[
    "",
    "a",
    "b",
    "ab",
    "abc",
    "db-1",
    "UP",
    "a_b",
    "a.b",
    "é",
    "日本語",
    "a'b\\",
    "a\n",
    "example.com/a",
    "1h",
    "60m",
    "2h",
    "90m",
    "1d",
    "1Gi",
    "1024Mi",
    "2Gi",
    "500m",
    "50%",
    "2030-01-01",
    "2030-02-30",
    "2030-01-01T00:00:00Z",
    "2030-01-01T01:00:00+01:00",
    "2020-06-01T00:00:00Z",
    "YWI=",
    "YWJ=",
    "+/+/",
    "10.0.0.1",
    "10.0.0.0/8",
    "::1",
];

pub(crate) struct Generator {
    pub rng: Rng,
    /// The values that the seeds have, by field name.
    seen: BTreeMap<String, Vec<Value>>,
    /// The constants in the tags, and their neighbours.
    constants: Vec<Value>,
}

impl Generator {
    /// Set `PARITY_SEED` to a number for other edits.
    pub fn new(name: &str, seeds: &[Value], description: &Value) -> Self {
        let seed = std::env::var("PARITY_SEED").map_or(1, |seed| seed.parse().unwrap());
        let seed =
            name.bytes().fold(seed, |seed: u64, byte| seed.wrapping_mul(31) ^ u64::from(byte));
        let mut generator =
            Self { rng: Rng::with_seed(seed), seen: BTreeMap::new(), constants: Vec::new() };
        seeds.iter().for_each(|seed| generator.learn("", seed));
        generator.learn_constants("", description);
        generator
    }

    fn learn(&mut self, name: &str, value: &Value) {
        let seen = self.seen.entry(name.to_owned()).or_default();
        if !seen.contains(value) {
            seen.push(value.clone());
        }
        match value {
            Value::Object(fields) => fields.iter().for_each(|(key, value)| {
                self.learn(&format!("{name} key"), &json!(key));
                self.learn(key, value);
            }),
            Value::Array(items) => {
                items.iter().for_each(|item| self.learn(&format!("{name} item"), item))
            }
            _ => {}
        }
    }

    fn learn_constants(&mut self, key: &str, value: &Value) {
        match value {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, value)| self.learn_constants(key, value))
            }
            Value::Array(items) => items.iter().for_each(|item| self.learn_constants(key, item)),
            Value::Number(_) if key == "size" => {
                let size = value.as_u64().unwrap().min(399) as usize;
                self.constants.extend([size, size + 1].map(|size| json!("x".repeat(size))));
            }
            Value::Number(number) if key == "integer" => {
                self.constants.extend(
                    [-1, 0, 1].map(|step| json!(number.as_i64().unwrap_or(0).saturating_add(step))),
                );
            }
            _ if matches!(key, "string" | "float") => self.constants.push(value.clone()),
            _ => {}
        }
    }

    /// Makes one edit somewhere in `value`.
    pub fn edit(&mut self, name: &str, value: &mut Value, schema: &Value) {
        let deeper = self.rng.u8(..10) > 0 || matches!(name, "spec" | "status");
        match value {
            Value::Object(fields) if deeper && schema["oneOf"].is_array() && !fields.is_empty() => {
                let (key, value) = self.rng.choice(fields).unwrap();
                self.edit(key, value, &schema["properties"][key])
            }
            Value::Object(fields) if deeper && schema["examples"].is_null() => {
                self.edit_object(name, fields, schema)
            }
            Value::Array(items) if deeper => {
                self.edit_list(&format!("{name} item"), items, &schema["items"])
            }
            _ => *value = self.value(name, schema),
        }
    }

    fn edit_object(&mut self, name: &str, fields: &mut Map<String, Value>, schema: &Value) {
        let (key, inner) = match schema["properties"].as_object() {
            Some(properties) => {
                self.rng.choice(properties).map(|(key, inner)| (key.clone(), inner)).unwrap()
            }
            None if schema["additionalProperties"].is_null() => return,
            None => {
                let old = self
                    .rng
                    .choice(fields.keys())
                    .filter(|_| self.rng.bool() || fields.len() >= MAX_ITEMS)
                    .cloned();
                let text = json!({"type": "string"});
                let new = self
                    .value(&format!("{name} key"), schema.get("propertyNames").unwrap_or(&text));
                (old.unwrap_or(new.as_str().unwrap().to_owned()), &schema["additionalProperties"])
            }
        };
        match fields.get_mut(&key) {
            Some(_) if self.rng.u8(..6) == 0 && !requires(schema, &key) => {
                drop(fields.remove(&key))
            }
            Some(value) => self.edit(&key, value, inner),
            None => drop(fields.insert(key.clone(), self.value(&key, inner))),
        }
    }

    fn edit_list(&mut self, name: &str, items: &mut Vec<Value>, schema: &Value) {
        let index = self.rng.usize(..items.len().max(1));
        match self.rng.u8(..8) {
            _ if items.is_empty() => items.push(self.value(name, schema)),
            0 => drop(items.remove(index)),
            1 => items.reverse(),
            2 if items.len() < MAX_ITEMS => items.push(items[index].clone()),
            3 | 4 if items.len() < MAX_ITEMS => items.insert(index, self.value(name, schema)),
            _ => self.edit(name, &mut items[index], schema),
        }
    }

    pub fn value(&mut self, name: &str, schema: &Value) -> Value {
        if schema["nullable"] == true && self.rng.u8(..8) == 0 {
            return Value::Null;
        }
        if let Some(example) = schema["examples"].as_array().and_then(|it| self.rng.choice(it)) {
            return example.clone();
        }
        let pools =
            [schema["enum"].as_array(), self.seen.get(name).filter(|_| self.rng.u8(..3) > 0)];
        let pools =
            pools.into_iter().flatten().chain(Some(&self.constants).filter(|_| self.rng.bool()));
        for pool in pools {
            let fitting: Vec<_> = pool.iter().filter(|value| fits(value, schema)).collect();
            if let Some(value) = self.rng.choice(fitting) {
                return value.clone();
            }
        }
        match schema["type"].as_str() {
            Some("boolean") => json!(self.rng.bool()),
            Some("integer") => {
                json!(self.rng.i64(schema["minimum"].as_f64().map_or(-2, |least| least as i64)..12))
            }
            Some("number") => json!(f64::from(self.rng.i8(-2..12)) / 4.0),
            Some("array") => (0..self.rng.u8(..3))
                .map(|_| self.value(&format!("{name} item"), &schema["items"]))
                .collect(),
            Some("object") => self.object(name, schema),
            None if self.rng.u8(..4) == 0 => json!(self.rng.u8(..4)),
            _ => json!(self.rng.choice(WORDS)),
        }
    }

    fn object(&mut self, name: &str, schema: &Value) -> Value {
        let mut fields = Map::new();
        let variant = schema["oneOf"].as_array().and_then(|variants| self.rng.choice(variants));
        for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
            let wanted =
                variant.map_or_else(|| self.rng.u8(..2) == 0, |variant| requires(variant, key));
            if wanted || requires(schema, key) {
                fields.insert(key.clone(), self.value(key, inner));
            }
        }
        if schema["properties"].is_null() {
            (0..self.rng.u8(..3)).for_each(|_| self.edit_object(name, &mut fields, schema));
        }
        Value::Object(fields)
    }
}

fn requires(schema: &Value, key: &str) -> bool {
    schema["required"].as_array().is_some_and(|names| names.contains(&json!(key)))
}

fn fits(value: &Value, schema: &Value) -> bool {
    match (schema["type"].as_str(), value) {
        _ if let Some(examples) = schema["examples"].as_array() => examples.contains(value),
        (Some("object"), Value::Object(fields)) => fields.iter().all(|(key, value)| {
            let inner = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            schema["x-kubernetes-preserve-unknown-fields"] == true
                || (inner.is_object() && fits(value, inner))
        }),
        (Some("array"), Value::Array(items)) => {
            items.iter().all(|item| fits(item, &schema["items"]))
        }
        (Some("integer") | None, Value::Number(number)) => number.is_i64(),
        (Some("string") | None, Value::String(_))
        | (Some("number"), Value::Number(_))
        | (Some("boolean"), Value::Bool(_)) => true,
        _ => value.is_null() && schema["nullable"] == true,
    }
}

//! Objects to write, found by editing others.

use serde_json::{Value, json};
use validation_runtime::{ErrorList, Segment};

use crate::Resource;
use crate::generate::Generator;

pub(crate) struct Writes<'a> {
    resource: &'a Resource,
    pub generator: Generator,
    valid: Vec<Value>,
}

/// Some valid objects, made by repairing random ones. There are none if the rules leave no room.
pub fn invent(resource: &Resource) -> Vec<Value> {
    let mut writes = Writes::new(resource, &[]);
    (0..24).filter_map(|_| writes.repaired()).take(8).collect()
}

impl<'a> Writes<'a> {
    pub fn new(resource: &'a Resource, seeds: &[Value]) -> Self {
        let generator = Generator::new(&resource.name, seeds, &json!(resource.description));
        let mut writes = Self { resource, generator, valid: Vec::new() };
        writes.valid = seeds.iter().filter(|seed| writes.is_valid(seed)).cloned().collect();
        writes
    }

    fn menu(&self) -> &'a Value {
        self.resource.menu.as_ref().unwrap_or(self.resource.schema())
    }

    /// `None` if the type cannot read the object.
    fn errors(&self, object: &Value) -> Option<ErrorList> {
        Some(self.resource.judge(object, None, "").ok()?.into_parts().0)
    }

    pub fn is_valid(&self, object: &Value) -> bool {
        self.errors(object).is_some_and(|errors| errors.is_empty())
    }

    /// Wanders from a valid object to another, and then to an invalid one unless `valid`.
    pub fn object(&mut self, valid: bool) -> Value {
        let mut object = self.generator.rng.choice(&self.valid).expect("a valid seed").clone();
        for step in 0..100_000 {
            let on_status = self.resource.has_status() && self.generator.rng.u8(..5) == 0;
            let edited = self.edited(&object, on_status);
            match self.errors(&edited).map(|errors| errors.is_empty()) {
                Some(is_valid) if step >= 40 && is_valid == valid => return edited,
                Some(true) => object = edited,
                _ => {}
            }
        }
        panic!("{}: the edits are one-sided", self.resource.name)
    }

    pub fn edited(&mut self, object: &Value, on_status: bool) -> Value {
        let (mut object, part) = (object.clone(), if on_status { "status" } else { "spec" });
        for _ in 0..self.generator.rng.u8(1..3) {
            self.generator.edit(part, &mut object[part], &self.menu()["properties"][part]);
        }
        object
    }

    /// Grows an object, and then edits it near its errors until it has none.
    fn repaired(&mut self) -> Option<Value> {
        let menu = &self.menu()["properties"]["spec"];
        let (mut object, mut errors) = (0..2000).find_map(|_| {
            let object = json!({"spec": self.generator.value("spec", menu)});
            self.errors(&object).map(|errors| (object, errors))
        })?;
        for step in 0..1500 {
            let (mut edited, is_growing) = (object.clone(), step < 60);
            let path = match self.generator.rng.choice(errors.iter()) {
                _ if is_growing => &[],
                Some(error) => &error.field().segments()[1..],
                None => return Some(object),
            };
            let above = self.generator.rng.choice([0, 0, 0, 0, 1, 1, 2, 9])?;
            self.edit_at(&mut edited["spec"], menu, &path[..path.len().saturating_sub(above)]);
            let is_better = |now: &ErrorList| match is_growing {
                true => edited.to_string().len() > object.to_string().len(),
                false => now.len() <= errors.len(),
            };
            if let Some(now) = self.errors(&edited).filter(is_better) {
                (object, errors) = (edited, now);
            }
        }
        None
    }

    fn edit_at(&mut self, value: &mut Value, schema: &Value, path: &[Segment]) {
        let (inner, inner_schema) = match path.first() {
            Some(Segment::Field(name)) => (value.get_mut(&**name), &schema["properties"][&**name]),
            Some(Segment::Index(index)) => (value.get_mut(index), &schema["items"]),
            Some(Segment::Key(key)) => (value.get_mut(key), &schema["additionalProperties"]),
            None => (None, schema),
        };
        match inner.filter(|_| inner_schema.is_object()) {
            Some(inner) => self.edit_at(inner, inner_schema, &path[1..]),
            None => self.generator.edit("", value, schema),
        }
    }
}

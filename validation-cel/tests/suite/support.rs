//! Short ways to make types and values, and to run rules.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value as Json;
use validation_cel::{Budget, Fault, Flaw, Identity, Object, Program, Rule, Type, Value};

struct Fields(String, BTreeMap<String, Type>);

impl Object for Fields {
    fn name(&self) -> String {
        self.0.clone()
    }

    fn field(&self, name: &str) -> Option<Type> {
        self.1.get(name).cloned()
    }

    fn field_names(&self) -> Vec<String> {
        self.1.keys().cloned().collect()
    }
}

pub fn object_type<'a>(name: &str, fields: impl IntoIterator<Item = (&'a str, Type)>) -> Type {
    let fields = fields.into_iter().map(|(name, it)| (name.to_owned(), it));
    Type::Object(Rc::new(Fields(name.to_owned(), fields.collect())))
}

pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Object(Rc::new(
        fields.into_iter().map(|(name, it)| (name.to_owned().into(), it)).collect(),
    ))
}

pub fn list_of(identity: Identity, items: impl IntoIterator<Item = Value>) -> Value {
    Value::List(Rc::new(items.into_iter().collect()), identity)
}

/// JSON's objects become maps.
pub fn value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => number.as_i64().map_or(number.as_f64().unwrap().into(), Value::Int),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::list(items.iter().map(value).collect()),
        Json::Object(all) => {
            Value::map(all.iter().map(|(key, it)| (key.as_str().into(), value(it))))
        }
    }
}

pub fn run(program: &Program, this: Value, old: Option<Value>) -> Result<Value, Fault> {
    program.evaluate(this, old, &Budget::new(&Cell::new(0)))
}

pub fn evaluate(source: &str, this: Value) -> Result<Value, Fault> {
    let rule = Rule::new(source).unwrap_or_else(|flaw| panic!("{source}: {flaw}"));
    run(&Program::new(rule), this, None)
}

/// Asserts that each line is a rule that gives `true`. After ` => ` a line has instead a part of
/// the fault that the rule must end in.
#[track_caller]
pub fn assert_rules(this: &Value, lines: &str) {
    for line in lines.trim().lines().map(str::trim) {
        let (source, fault) = line.split_once(" => ").map_or((line, None), |(a, b)| (a, Some(b)));
        match (evaluate(source, this.clone()), fault) {
            (Ok(Value::Bool(true)), None) => {}
            (Err(found), Some(fault)) if found.to_string().contains(fault) => {}
            (outcome, _) => panic!("{line}\ngave {outcome:?}"),
        }
    }
}

/// Asserts that each line is a rule, ` => `, and a part of why `judge` refuses it.
#[track_caller]
pub fn assert_refused(judge: impl Fn(&str) -> Result<(), Flaw>, lines: &str) {
    for line in lines.trim().lines().map(str::trim) {
        let (source, expected) = line.split_once(" => ").unwrap();
        let found = judge(source).map_err(|flaw| flaw.to_string());
        assert!(found.as_ref().is_err_and(|it| it.contains(expected)), "{line}\ngave {found:?}");
    }
}

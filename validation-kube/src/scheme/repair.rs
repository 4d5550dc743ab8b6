//! Updates of a stored object that no longer deserialises.
//!
//! The new object can be read, so the stored values are grafted onto it wherever it stays
//! readable. The result is the old object as far as today's types can hold it. This asks serde
//! only yes-or-no questions, so it sees through `flatten`, tagged enums and custom impls.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::Value;
use serde_json::value::RawValue;
use validation_runtime::{Error, ErrorList, FieldPath, Report, Segment};

use super::{Kind, Object, internal, tags};

/// How many bytes one repair may read. Each graft reads the whole object again.
const MAX_WORK: usize = 256 << 20;

pub(super) fn differ_only_in_metadata(new: &str, old: &str) -> bool {
    let (Some(new), Some(old)) = (without_metadata(new), without_metadata(old)) else {
        return false;
    };
    // Comparing the text first also covers values that are nested too deeply to parse.
    let same = |(new, old): (&&RawValue, &&RawValue)| {
        new.get() == old.get() || parse(new.get()).is_ok_and(|new| Ok(new) == parse(old.get()))
    };
    new.keys().eq(old.keys()) && new.values().zip(old.values()).all(same)
}

fn without_metadata(json: &str) -> Option<BTreeMap<String, &RawValue>> {
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
    fields.remove("metadata");
    Some(fields)
}

fn parse(json: &str) -> Result<Value, Error> {
    serde_json::from_str(json)
        .map_err(|error| internal(format_args!("the stored object cannot be compared: {error}")))
}

/// What can still be read of a stored object.
pub(super) struct Salvage {
    /// The stored object, with the new value in place of each unreadable one.
    pub old: Object,
    /// Where those are.
    repaired: Vec<Vec<String>>,
}

impl Salvage {
    pub fn new(kind: &Kind, new: &str, old: &str) -> Result<Self, Error> {
        let mut grafter = Grafter {
            kind,
            object: parse(new)?,
            path: Vec::new(),
            repaired: Vec::new(),
            attempts_left: MAX_WORK / (new.len() + old.len()),
        };
        grafter.graft_parts(&parse(old)?)?;
        Ok(Self { old: kind.deserialize(&grafter.object)?, repaired: grafter.repaired })
    }

    /// To the update, a repaired value looks unchanged. So whatever it may have caused is taken
    /// from the create: errors on it, inside it or around it, and those of cross-field rules.
    pub fn combine(&self, kind: &Kind, as_update: Report, as_create: Report) -> Report {
        let cross_field = tags::cross_field_rules(kind.description());
        let concerns_repair = |error: &Error| {
            let path = steps(error.field());
            error.rule().is_none_or(|rule| cross_field.contains(&rule))
                || self.repaired.iter().any(|it| it.starts_with(&path) || path.starts_with(it))
        };
        let merge = |list: fn(&Report) -> &ErrorList| {
            let known: HashSet<_> = list(&as_update).iter().collect();
            let more = list(&as_create).iter().filter(|it| !known.contains(it));
            list(&as_update).iter().chain(more.filter(|it| concerns_repair(it))).cloned().collect()
        };
        Report::new(merge(Report::errors), merge(Report::warnings), merge(Report::shadowed))
    }
}

fn steps(path: &FieldPath) -> Vec<String> {
    let step = |segment: &Segment| match segment {
        Segment::Field(name) => name.to_string(),
        Segment::Index(index) => index.to_string(),
        Segment::Key(key) => key.clone(),
    };
    path.segments().iter().map(step).collect()
}

struct Grafter<'a> {
    kind: &'a Kind,
    /// Always readable. It starts as the new object and moves towards the old one.
    object: Value,
    /// The place in `object` that is being worked on.
    path: Vec<String>,
    repaired: Vec<Vec<String>>,
    attempts_left: usize,
}

impl Grafter<'_> {
    /// Grafts as much as possible of a value that is unreadable as a whole.
    fn graft_parts(&mut self, old: &Value) -> Result<(), Error> {
        match (self.here(), old) {
            (Some(Value::Object(new)), Value::Object(old)) => {
                let names: BTreeSet<_> = new.keys().chain(old.keys()).cloned().collect();
                names.iter().try_for_each(|name| self.graft(name, old.get(name)))
            }
            (Some(Value::Array(new)), Value::Array(old)) => {
                let surplus = old.len()..new.len();
                surplus.rev().try_for_each(|index| self.graft(&index.to_string(), None))?;
                (old.iter().enumerate())
                    .try_for_each(|(index, item)| self.graft(&index.to_string(), Some(item)))
            }
            _ => {
                self.repaired.push(self.path.clone());
                Ok(())
            }
        }
    }

    /// Gives one part of the current place its old value, or removes it if it had none.
    fn graft(&mut self, part: &str, old: Option<&Value>) -> Result<(), Error> {
        let Some(parent) = self.here() else { return Ok(()) };
        let part = within(parent, part);
        let new = replace(parent, &part, old.cloned());
        if new.as_ref() == old || self.is_readable()? {
            return Ok(());
        }
        self.here().map(|parent| replace(parent, &part, new));
        self.path.push(part);
        self.graft_parts(old.unwrap_or(&Value::Null))?;
        self.path.pop();
        Ok(())
    }

    fn here(&mut self) -> Option<&mut Value> {
        self.path.iter().try_fold(&mut self.object, |value, step| match value {
            Value::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
            value => value.get_mut(step),
        })
    }

    fn is_readable(&mut self) -> Result<bool, Error> {
        self.attempts_left = self.attempts_left.checked_sub(1).ok_or_else(|| {
            internal("the stored object cannot be read, and this update changes too much of it")
        })?;
        Ok(self.kind.deserialize(&self.object).is_ok())
    }
}

/// An index past the end of a list stands for its end.
fn within(parent: &Value, part: &str) -> String {
    match (parent, part.parse::<usize>()) {
        (Value::Array(items), Ok(index)) => index.min(items.len()).to_string(),
        _ => part.to_owned(),
    }
}

/// Sets or removes a field or an item, and returns what was there.
fn replace(parent: &mut Value, part: &str, value: Option<Value>) -> Option<Value> {
    match (parent, value) {
        (Value::Object(fields), Some(value)) => fields.insert(part.to_owned(), value),
        (Value::Object(fields), None) => fields.remove(part),
        (Value::Array(items), value) => {
            let index: usize = part.parse().ok()?;
            items.splice(index..items.len().min(index + 1), value).next()
        }
        _ => None,
    }
}

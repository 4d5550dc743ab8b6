//! Updates of a stored object that no longer deserialises.
//!
//! The new object can be read, so the stored values are grafted onto it wherever it stays
//! readable. The result is the old object as far as today's types can hold it. This asks serde
//! only yes-or-no questions, so it sees through `flatten`, tagged enums and custom impls.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::discriminant;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use validation_runtime::{Error, ErrorList, Report, Segment};

use super::{Kind, Object, internal};
use crate::model::Node;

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
    /// The stored object, with a value from the new one in place of each unreadable one.
    pub old: Object,
    /// Where those are.
    repaired: BTreeSet<Spot>,
}

/// A path with `None` for each index, because an item may move while it is repaired.
type Spot = Vec<Option<String>>;

impl Salvage {
    pub fn new(kind: &Kind, new: &str, old: &str) -> Result<Self, Error> {
        let mut grafter = Grafter {
            kind,
            object: parse(new)?,
            blanks: &blanks(kind),
            path: Vec::new(),
            repaired: BTreeSet::new(),
            attempts_left: MAX_WORK / (new.len() + old.len()),
        };
        grafter.graft_parts(&parse(old)?)?;
        Ok(Self { old: kind.deserialize(&grafter.object)?, repaired: grafter.repaired })
    }

    /// To the update, a repaired value looks unchanged. So whatever it may have caused is taken
    /// from the create: errors on it, inside it or around it, and those of cross-field rules.
    pub fn combine(&self, kind: &Kind, as_update: Report, as_create: Report) -> Report {
        let cross_field = &kind.survey.cross_field;
        let concerns_repair = |error: &Error| {
            let path = spot(error.field().segments());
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

fn spot(path: &[Segment]) -> Spot {
    let name = |segment: &Segment| match segment {
        Segment::Field(name) => Some(name.to_string()),
        Segment::Key(key) => Some(key.clone()),
        Segment::Index(_) => None,
    };
    path.iter().map(name).collect()
}

/// An empty list, an empty map, and the smallest object of each type of the kind.
fn blanks(kind: &Kind) -> Vec<Value> {
    let nodes = Node::all(kind.description()).into_iter().filter(|(_, first)| first.is_none());
    let of_types = nodes.filter_map(|(node, _)| node.shape().smallest());
    let objects = of_types.filter(|it| it.as_object().is_some_and(|fields| !fields.is_empty()));
    [json!([]), json!({})].into_iter().chain(objects).collect()
}

struct Grafter<'a> {
    kind: &'a Kind,
    /// Always readable. It starts as the new object and moves towards the old one.
    object: Value,
    blanks: &'a [Value],
    /// The part of `object` that is being worked on.
    path: Vec<Segment>,
    repaired: BTreeSet<Spot>,
    attempts_left: usize,
}

impl Grafter<'_> {
    /// Grafts as much as possible of a value that is unreadable as a whole.
    fn graft_parts(&mut self, old: &Value) -> Result<(), Error> {
        match (self.here(), old) {
            (Some(Value::Object(new)), Value::Object(old)) => {
                let names: BTreeSet<_> = new.keys().chain(old.keys()).cloned().collect();
                names.iter().try_for_each(|it| self.graft(Segment::Key(it.clone()), old.get(it)))
            }
            (Some(Value::Array(new)), Value::Array(old)) => {
                let mut surplus = (old.len()..new.len()).rev();
                surplus.try_for_each(|index| self.graft(Segment::Index(index), None))?;
                old.iter().enumerate().try_for_each(|(index, item)| self.graft_item(index, item))
            }
            _ => {
                self.repaired.insert(spot(&self.path));
                Ok(())
            }
        }
    }

    /// Past the end of the list, a copy of the last item serves to graft onto.
    fn graft_item(&mut self, index: usize, old: &Value) -> Result<(), Error> {
        let Some(Value::Array(items)) = self.here() else { return Ok(()) };
        let part = Segment::Index(index.min(items.len()));
        if let Some(last) = items.last().filter(|_| index >= items.len()).cloned() {
            self.try_replace(&part, Some(&last))?;
        }
        self.graft(part, Some(old))
    }

    /// Gives one part of the current place its old value, or removes it if it had none.
    fn graft(&mut self, part: Segment, old: Option<&Value>) -> Result<(), Error> {
        if !self.try_replace(&part, old)? {
            let old = old.unwrap_or(&Value::Null);
            self.restore_removed(&part, old)?;
            self.path.push(part);
            self.graft_parts(old)?;
            self.path.pop();
        }
        Ok(())
    }

    /// Where the update removes a list or an object, the first blank that fits serves to graft
    /// onto. Otherwise it would seem never to have been there, and no rule would miss it.
    fn restore_removed(&mut self, part: &Segment, old: &Value) -> Result<(), Error> {
        if self.here().and_then(|it| child(it, part)).is_some_and(|new| !new.is_null()) {
            return Ok(());
        }
        let is_alike = |blank: &&Value| discriminant(*blank) == discriminant(old);
        for blank in self.blanks.iter().filter(is_alike) {
            if self.try_replace(part, Some(blank))? {
                break;
            }
        }
        Ok(())
    }

    /// Replaces a part, unless that makes the object unreadable.
    fn try_replace(&mut self, part: &Segment, value: Option<&Value>) -> Result<bool, Error> {
        let before = self.replace(part, value.cloned());
        if before.as_ref() == value {
            return Ok(true);
        }
        self.attempts_left = self.attempts_left.checked_sub(1).ok_or_else(|| {
            internal("the stored object cannot be read, and this update changes too much of it")
        })?;
        let is_readable = self.kind.deserialize(&self.object).is_ok();
        if !is_readable {
            self.replace(part, before);
        }
        Ok(is_readable)
    }

    /// Sets or removes a field or an item, and returns what was there.
    fn replace(&mut self, part: &Segment, value: Option<Value>) -> Option<Value> {
        match (self.here()?, part, value) {
            (Value::Object(fields), Segment::Key(name), Some(it)) => {
                fields.insert(name.clone(), it)
            }
            (Value::Object(fields), Segment::Key(name), None) => fields.remove(name),
            (Value::Array(items), &Segment::Index(index), value) => {
                items.splice(index.min(items.len())..items.len().min(index + 1), value).next()
            }
            _ => None,
        }
    }

    fn here(&mut self) -> Option<&mut Value> {
        self.path.iter().try_fold(&mut self.object, child)
    }
}

fn child<'v>(value: &'v mut Value, part: &Segment) -> Option<&'v mut Value> {
    match part {
        Segment::Index(index) => value.get_mut(index),
        Segment::Key(name) => value.get_mut(name),
        Segment::Field(name) => value.get_mut(&**name),
    }
}

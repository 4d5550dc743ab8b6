//! Finds equal values among many, in constant time.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::RandomState;
use validation_language::parse::quantity;

use super::{Equality, Result, Value};

/// Values, each with a note. It may hold equal ones.
pub(crate) struct Index<'a, T> {
    equality: Equality<'a>,
    by_digest: HashMap<u64, Alike<'a, T>, RandomState>,
}

impl<'a, T: Copy> Index<'a, T> {
    pub fn new(equality: Equality<'a>) -> Self {
        Self { equality, by_digest: HashMap::default() }
    }

    pub fn insert(&mut self, value: &'a Value, note: T) -> Result<()> {
        self.alike(value).map(|alike| alike.push((value, note)))
    }

    /// The note of the last value that equals this one.
    pub fn get(&mut self, value: &Value) -> Result<Option<T>> {
        let (alike, found) = self.find(value)?;
        Ok(found.map(|index| alike[index].1))
    }

    /// Takes out one value that equals this one, if there is any.
    pub fn remove(&mut self, value: &Value) -> Result<bool> {
        let (alike, found) = self.find(value)?;
        Ok(found.map(|index| alike.remove(index)).is_some())
    }

    fn find(&mut self, value: &Value) -> Result<(&mut Alike<'a, T>, Option<usize>)> {
        let (equality, alike) = (self.equality, self.alike(value)?);
        let from_end = equality.position(value, alike.iter().rev().map(|it| it.0))?;
        let found = from_end.map(|index| alike.len() - 1 - index);
        Ok((alike, found))
    }

    fn alike(&mut self, value: &Value) -> Result<&mut Alike<'a, T>> {
        let digest = self.digest(value)?;
        Ok(self.by_digest.entry(digest).or_default())
    }

    /// Equal values have equal digests.
    fn digest(&self, value: &Value) -> Result<u64> {
        self.equality.budget.spend(1)?;
        self.equality.budget.spend_bytes(value.bytes())?;
        Ok(match value {
            // A quantity equals its own text too.
            Value::String(text) | Value::Quantity(text) => self.hash(quantity(text).ok_or(text)),
            Value::Malformed(text) => self.hash(text),
            Value::Bool(value) => self.hash(value),
            Value::Bytes(bytes) => self.hash(bytes),
            Value::Duration(0) => self.digest(&Value::Zero)?,
            Value::Duration(time) | Value::Timestamp(time) => self.hash(time),
            Value::LocalTime(time) => self.hash(time.0),
            Value::List(items, _) => self.sum(items.iter())?,
            Value::Map(entries) => self.sum(entries.values())?,
            Value::Object(fields) => self.sum(fields.values())?,
            // Adding zero makes -0.0 positive.
            _ => self.hash(value.double().filter(|it| !it.is_nan()).map(|it| (it + 0.0).to_bits())),
        })
    }

    /// Neither the order nor the empty parts count.
    fn sum<'v>(&self, parts: impl ExactSizeIterator<Item = &'v Value>) -> Result<u64> {
        self.equality.budget.spend(parts.len())?;
        let mut filled = parts.filter(|part| !part.is_empty());
        filled.try_fold(0_u64, |sum, part| Ok(sum.wrapping_add(self.hash(self.digest(part)?))))
    }

    fn hash(&self, value: impl Hash) -> u64 {
        self.by_digest.hasher().hash_one(value)
    }
}

type Alike<'a, T> = Vec<(&'a Value, T)>;

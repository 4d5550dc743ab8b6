//! `==`, which agrees with the engine's equality on the values that were converted.

use std::collections::HashMap;
use std::hash::Hash;

use cel::Value;

use super::data::{Data, Members};
use super::fault::{Budget, Fault, Result};
use crate::engine::equality::{Hasher, finish, random_hasher};

impl Data {
    /// As in the API server, the left side decides whether the order of a list counts.
    pub(super) fn equals(&self, other: &Self, budget: &Budget) -> Result<bool> {
        budget.spend(1)?;
        budget.spend_bytes(self.bytes().min(other.bytes()))?;
        Ok(match (self, other) {
            (Self::Opaque, _) | (_, Self::Opaque) => return Err(Fault::Opaque),
            (Self::Single(Value::Float(a)), Self::Single(Value::Float(b))) if a.is_nan() => {
                b.is_nan()
            }
            (Self::Single(a), Self::Single(b)) => a == b,
            (Self::Quantity(_, a), Self::Quantity(_, b)) => a == b,
            (Self::Quantity(a, _), Self::Single(Value::String(b)))
            | (Self::Single(Value::String(b)), Self::Quantity(a, _)) => a == b,
            (Self::Malformed(a), Self::Malformed(b)) => a == b,
            (Self::Type(a), Self::Type(b)) => a == b,
            (Self::Optional(Some(a)), Self::Optional(Some(b))) => a.equals(b, budget)?,
            (Self::Optional(None), Self::Optional(None)) => true,
            (Self::List { items: a, ordered }, Self::List { items: b, .. }) => {
                a.len() == b.len()
                    && (all_equal(a.iter().zip(b.iter()), budget)?
                        || (!ordered && is_permutation(a, b, budget)?))
            }
            (Self::Map(a), Self::Map(b)) => {
                a.keys().try_for_each(|key| budget.spend_name(Self::from(key).bytes()))?;
                a.keys().eq(b.keys()) && all_equal(a.values().zip(b.values()), budget)?
            }
            (Self::Object(a), Self::Object(b)) => {
                a.keys().chain(b.keys()).try_for_each(|name| budget.spend_name(name.len()))?;
                filled(a).map(|(name, _)| name).eq(filled(b).map(|(name, _)| name))
                    && all_equal(filled(a).zip(filled(b)).map(|(a, b)| (a.1, b.1)), budget)?
            }
            _ => false,
        })
    }

    /// Where the first of `items` that equals it stands.
    pub(super) fn position_in<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Self>,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        for (index, item) in items.into_iter().enumerate() {
            if self.equals(item, budget)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Equal values have equal digests.
    fn digest(&self, seed: &Hasher, budget: &Budget) -> Result<u64> {
        budget.spend(1)?;
        budget.spend_bytes(self.bytes())?;
        let sum = |parts: &mut dyn Iterator<Item = &Self>| {
            Iterator::try_fold(&mut &mut *parts, 0_u64, |sum, part| {
                Ok(sum.wrapping_add(digest_of(part.digest(seed, budget)?, seed)))
            })
        };
        let number =
            |number: f64| digest_of((!number.is_nan()).then_some((number + 0.0).to_bits()), seed);
        Ok(match self {
            Self::Single(Value::Int(value)) => number(*value as f64),
            Self::Single(Value::UInt(value)) => number(*value as f64),
            Self::Single(Value::Float(value)) => number(*value),
            // A quantity equals its own text too.
            Self::Single(Value::String(text)) | Self::Quantity(text, _) => {
                digest_of(crate::parse::quantity(text).ok_or(text), seed)
            }
            Self::Single(Value::Bytes(bytes)) => digest_of(bytes, seed),
            Self::Single(Value::Duration(span)) => digest_of(span, seed),
            Self::Single(Value::Timestamp(time)) => digest_of(time, seed),
            Self::List { items, .. } => sum(&mut items.iter())?,
            Self::Map(entries) => sum(&mut entries.values())?,
            Self::Object(fields) => sum(&mut filled(fields).map(|(_, value)| value))?,
            _ => 0,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::List { items, .. } => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            Self::Single(value) => *value == Value::Null,
            _ => false,
        }
    }
}

fn digest_of(value: impl Hash, seed: &Hasher) -> u64 {
    finish(seed, |state| value.hash(state))
}

/// An empty list or map equals one that is not set.
fn filled(fields: &Members) -> impl Iterator<Item = (&str, &Data)> {
    fields.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (&**name, value))
}

fn all_equal<'a>(
    pairs: impl Iterator<Item = (&'a Data, &'a Data)>,
    budget: &Budget,
) -> Result<bool> {
    for (a, b) in pairs {
        if !a.equals(b, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_permutation(a: &[Data], b: &[Data], budget: &Budget) -> Result<bool> {
    let seed = random_hasher();
    let mut unmatched = HashMap::<u64, Vec<&Data>>::new();
    for item in b {
        unmatched.entry(item.digest(&seed, budget)?).or_default().push(item);
    }
    for item in a {
        let alike = unmatched.entry(item.digest(&seed, budget)?).or_default();
        let Some(index) = item.position_in(alike.iter().copied(), budget)? else {
            return Ok(false);
        };
        alike.swap_remove(index);
    }
    Ok(true)
}

//! When two values are equal, and when they are the same.

use std::borrow::Cow;
use std::collections::BTreeMap;

use validation_language::parse::quantity;

use super::{Budget, Fault, Identity, Index, Key, Result, Value};

impl Value {
    /// The equality of every other tag. As in the API server, the left side decides whether the
    /// order of a list counts. Quantities compare by value, and NaN equals NaN. In an object, a
    /// null or an empty list or map equals a field that is not set.
    ///
    /// A rule's `==` is the same, except that outside of objects NaN equals nothing.
    pub fn equals(&self, other: &Self, budget: &Budget) -> Result<bool> {
        Equality { budget: *budget, nan_is_equal: true }.holds(self, other)
    }

    /// Whether no rule could tell the two apart. An opaque value is identical to nothing.
    pub fn is_identical(&self, other: &Self) -> bool {
        fn all<'a>(a: impl Iterator<Item = &'a Value>, b: impl Iterator<Item = &'a Value>) -> bool {
            a.zip(b).all(|(a, b)| a.is_identical(b))
        }
        match (self, other) {
            (Self::List(a, a_identity), Self::List(b, b_identity)) => {
                a.len() == b.len() && a_identity == b_identity && all(a.iter(), b.iter())
            }
            (Self::Map(a), Self::Map(b)) => a.keys().eq(b.keys()) && all(a.values(), b.values()),
            (Self::Object(a), Self::Object(b)) => {
                a.keys().eq(b.keys()) && all(a.values(), b.values())
            }
            (Self::Optional(Some(a)), Self::Optional(Some(b))) => a.is_identical(b),
            (Self::Double(a), Self::Double(b)) => {
                a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
            }
            (Self::Quantity(a), Self::Quantity(b)) => a == b,
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && self.instant() == other.instant()
                    && are_equal_singles(self, other)
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::List(items, _) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            _ => matches!(self, Self::Null),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Equality<'a> {
    pub budget: Budget<'a>,
    nan_is_equal: bool,
}

impl<'a> Equality<'a> {
    /// A rule's `==`.
    pub fn of_rules(budget: &Budget<'a>) -> Self {
        Self { budget: *budget, nan_is_equal: false }
    }

    pub fn holds(self, a: &Value, b: &Value) -> Result<bool> {
        self.budget.spend(1)?;
        self.budget.spend_bytes(a.bytes().max(b.bytes()))?;
        Ok(match (a, b) {
            (Value::Opaque, _) | (_, Value::Opaque) => return Err(Fault::Opaque),
            (Value::Double(a), Value::Double(b)) if a.is_nan() => self.nan_is_equal && b.is_nan(),
            (Value::Optional(Some(a)), Value::Optional(Some(b))) => self.holds(a, b)?,
            (Value::List(a, identity), Value::List(b, _)) => {
                a.len() == b.len()
                    && (self.all(a.iter().zip(b.iter()))?
                        || (*identity != Identity::Ordered && self.is_permutation(a, b)?))
            }
            (Value::Object(a), Value::Object(b)) => {
                Self { nan_is_equal: true, ..self }.objects(a, b)?
            }
            (Value::Map(_) | Value::Object(_), Value::Map(_) | Value::Object(_)) => {
                self.maps(&*a.entries(&self.budget)?, b)?
            }
            _ => are_equal_singles(a, b),
        })
    }

    /// Where the first of `items` that equals `wanted` stands.
    pub fn position<'v>(
        self,
        wanted: &Value,
        items: impl IntoIterator<Item = &'v Value>,
    ) -> Result<Option<usize>> {
        for (index, item) in items.into_iter().enumerate() {
            if self.holds(wanted, item)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn all<'v>(self, pairs: impl Iterator<Item = (&'v Value, &'v Value)>) -> Result<bool> {
        for (a, b) in pairs {
            if !self.holds(a, b)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn objects(self, a: &Fields, b: &Fields) -> Result<bool> {
        fn filled(fields: &Fields) -> impl Iterator<Item = (&Cow<'static, str>, &Value)> {
            fields.iter().filter(|(_, value)| !value.is_empty())
        }
        self.budget.spend(a.len() + b.len())?;
        self.budget.spend_bytes(a.keys().map(|name| name.len()).sum())?;
        Ok(filled(a).map(|(name, _)| name).eq(filled(b).map(|(name, _)| name))
            && self.all(filled(a).zip(filled(b)).map(|(a, b)| (a.1, b.1)))?)
    }

    fn maps(self, a: &BTreeMap<Key, Value>, b: &Value) -> Result<bool> {
        let entries = b.entries(&self.budget)?;
        if a.len() != entries.len() {
            return Ok(false);
        }
        for ((key, value), beside) in a.iter().zip(entries.iter()) {
            self.budget.spend_bytes(if let Key::String(text) = key { text.len() } else { 0 })?;
            // An int key equals a uint key, which stands elsewhere.
            let other = match beside {
                (same, other) if same == key => Some(other),
                _ => b.item(&key.clone().into(), &self.budget)?,
            };
            if !other.map_or(Ok(false), |other| self.holds(value, other))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_permutation(self, a: &[Value], b: &[Value]) -> Result<bool> {
        let mut unmatched = Index::new(self);
        b.iter().try_for_each(|item| unmatched.insert(item, ()))?;
        for item in a {
            if !unmatched.remove(item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

type Fields = BTreeMap<Cow<'static, str>, Value>;

/// For values that hold no others.
fn are_equal_singles(a: &Value, b: &Value) -> bool {
    use Value::{Abstract, Malformed, Null, Optional, Quantity, Sealed, String, Type};
    match (a, b) {
        (Quantity(a), Quantity(b)) => a == b || quantity(a).is_some_and(|a| Some(a) == quantity(b)),
        (String(a) | Quantity(a), String(b) | Quantity(b)) | (Malformed(a), Malformed(b)) => a == b,
        (Null, Null) | (Optional(None), Optional(None)) => true,
        (Type(a), Type(b)) => a == b,
        (Sealed(a), Sealed(b)) => a.1(&*a.0, &*b.0),
        (Abstract(a), Abstract(b)) => a == b,
        _ => a.compare(b).is_ok_and(|order| order.is_eq()),
    }
}

//! The values that a rule works on.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use cel::Value;
use cel::objects::Key;
use chrono::{DateTime, TimeDelta};

use super::fault::{Budget, Fault, Result};
use super::program::Name;
use crate::parse::Quantity;

const NANOSECONDS: i128 = 1_000_000_000;

pub(super) type Members = BTreeMap<std::borrow::Cow<'static, str>, Data>;

/// Cloning one takes constant time.
#[derive(Clone)]
pub enum Data {
    /// A single value, or one that a function made, such as a URL.
    Single(Value),
    List {
        items: Rc<Vec<Data>>,
        ordered: bool,
    },
    Map(Rc<BTreeMap<Key, Data>>),
    /// A struct's fields by their names on the wire, without those that are `None`.
    Object(Rc<Members>),
    Optional(Option<Rc<Data>>),
    Type(&'static str),
    /// A string to the rule, but what holds it compares it by value.
    Quantity(Arc<String>, Box<Quantity>),
    /// A string that its format cannot read. It equals only itself.
    Malformed(Rc<str>),
    Opaque,
}

impl<T: Into<Value>> From<T> for Data {
    fn from(value: T) -> Self {
        Self::Single(value.into())
    }
}

impl Data {
    pub(crate) const NULL: Self = Self::Single(Value::Null);

    pub(super) fn list(items: Vec<Self>) -> Self {
        Self::List { items: Rc::new(items), ordered: true }
    }

    pub(super) fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    pub(super) fn count(count: usize) -> Self {
        i64::try_from(count).unwrap_or(i64::MAX).into()
    }

    pub(super) fn duration(nanoseconds: i128) -> Option<Self> {
        let (seconds, fraction) = split_seconds(nanoseconds)?;
        TimeDelta::new(seconds, fraction).map(Self::from)
    }

    pub(super) fn timestamp(nanoseconds: i128) -> Option<Self> {
        let (seconds, fraction) = split_seconds(nanoseconds)?;
        DateTime::from_timestamp(seconds, fraction).map(|time| time.fixed_offset().into())
    }

    /// The value as a rule gets it out of a variable or a container.
    pub(super) fn read(&self) -> Result<Self> {
        match self {
            Self::Quantity(text, _) => Ok(Value::String(text.clone()).into()),
            Self::Malformed(_) => Err(Fault::Malformed),
            Self::Opaque => Err(Fault::Opaque),
            _ => Ok(self.clone()),
        }
    }

    pub(super) fn field(&self, name: Name) -> Result<Option<&Self>> {
        match self {
            Self::Object(fields) => Ok(fields.get(name.field)),
            Self::Map(entries) => Ok(entries.get(&Key::from(name.written))),
            // A unit variant, where others have fields.
            Self::Single(_) => Ok(None),
            _ => Err(self.is_not("an object")),
        }
    }

    pub(super) fn item(&self, index: &Self, budget: &Budget) -> Result<Option<&Self>> {
        budget.spend_bytes(index.bytes())?;
        match (self, index) {
            (Self::List { items, .. }, Self::Single(Value::Int(index))) => {
                Ok(usize::try_from(*index).ok().and_then(|index| items.get(index)))
            }
            (Self::Map(entries), _) => Ok(entries.get(&index.key()?)),
            (Self::Object(fields), _) => Ok(fields.get(index.text()?)),
            _ => Err(Fault::Operands(self.type_name(), index.type_name())),
        }
    }

    pub(super) fn bool(&self) -> Result<bool> {
        match self {
            Self::Single(Value::Bool(value)) => Ok(*value),
            _ => Err(self.is_not("a bool")),
        }
    }

    pub(super) fn text(&self) -> Result<&str> {
        match self {
            Self::Single(Value::String(text)) => Ok(text),
            _ => Err(self.is_not("a string")),
        }
    }

    pub(super) fn items(&self) -> Result<&[Self]> {
        match self {
            Self::List { items, .. } => Ok(items),
            _ => Err(self.is_not("a list")),
        }
    }

    pub(super) fn option(&self) -> Result<Option<Self>> {
        match self {
            Self::Optional(value) => Ok(value.as_deref().cloned()),
            _ => Err(self.is_not("an optional")),
        }
    }

    pub(super) fn key(&self) -> Result<Key> {
        match self {
            Self::Single(value) => value.clone().try_into().ok(),
            _ => None,
        }
        .ok_or_else(|| self.is_not("a key"))
    }

    /// The length of a string or of bytes, which is what using it costs.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Single(Value::String(text)) | Self::Quantity(text, _) => text.len(),
            Self::Single(Value::Bytes(bytes)) => bytes.len(),
            Self::Malformed(text) => text.len(),
            _ => 0,
        }
    }

    pub(super) fn is_not(&self, wanted: &'static str) -> Fault {
        Fault::Expected { wanted, found: self.type_name() }
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Single(Value::Null) => "null_type",
            Self::Single(Value::Bool(_)) => "bool",
            Self::Single(Value::Int(_)) => "int",
            Self::Single(Value::UInt(_)) => "uint",
            Self::Single(Value::Float(_)) => "double",
            Self::Single(Value::String(_)) | Self::Quantity(..) | Self::Malformed(_) => "string",
            Self::Single(Value::Bytes(_)) => "bytes",
            Self::Single(Value::Duration(_)) => "duration",
            Self::Single(Value::Timestamp(_)) => "timestamp",
            Self::Single(_) | Self::Opaque => "opaque",
            Self::List { .. } => "list",
            Self::Map(_) => "map",
            Self::Object(_) => "object",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
        }
    }
}

fn split_seconds(nanoseconds: i128) -> Option<(i64, u32)> {
    let (seconds, fraction) =
        (nanoseconds.div_euclid(NANOSECONDS), nanoseconds.rem_euclid(NANOSECONDS));
    Some((seconds.try_into().ok()?, fraction.try_into().ok()?))
}

//! The values that a rule works on.

mod abstracts;
mod access;
mod equality;
mod fault;
mod index;
mod order;

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use abstracts::{Abstract, Amount, Url, Version};
pub(crate) use equality::Equality;
pub(crate) use fault::Result;
pub use fault::{Budget, Fault};
pub(crate) use index::Index;

use crate::constant::time;
use crate::tree::Literal;

type AreEqual = fn(&dyn Any, &dyn Any) -> bool;

/// A value. Cloning one takes constant time.
#[derive(Clone, Debug)]
pub enum Value {
    /// `null`
    Null,
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `uint`.
    Uint(u64),
    /// A `double`.
    Double(f64),
    /// A `string`.
    String(Arc<str>),
    /// `bytes`.
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i128),
    /// In nanoseconds since the Unix epoch.
    Timestamp(i128),
    /// A timestamp, and the seconds by which it was written ahead of UTC. Only its text shows them.
    LocalTime(Rc<(i128, i32)>),
    /// A list, and what tells its items apart.
    List(Rc<Vec<Value>>, Identity),
    /// A map. An entry whose value is null counts.
    Map(Rc<BTreeMap<Key, Value>>),
    /// An object's fields by their names on the wire, without those that are not set.
    Object(Rc<BTreeMap<Cow<'static, str>, Value>>),
    /// A value, or none.
    Optional(Option<Rc<Value>>),
    /// A string to the rule, but what holds it compares it as a quantity.
    Quantity(Arc<str>),
    /// A string that its format cannot read. It equals only itself, and reading it is a fault.
    Malformed(Arc<str>),
    /// What a rule cannot look at. Reading or comparing it is a fault.
    Opaque,
    /// A Rust value that a rule cannot look at, and the function that compares it with another.
    Sealed(Rc<(Box<dyn Any>, AreEqual)>),
    /// What one of Kubernetes' libraries makes, such as a URL.
    Abstract(Abstract),
    /// The type of this name.
    Type(&'static str),
    /// The sum of an empty list. It is the zero of whatever it is used with.
    Zero,
}

/// What makes two items of a list the same one.
#[derive(Clone, Debug, PartialEq)]
pub enum Identity {
    /// Their place. The order counts, and `+` appends.
    Ordered,
    /// Their value. The order does not count, and `+` unites.
    Set,
    /// These fields. The order does not count, and `+` replaces the items with the same keys.
    Keys(Arc<[Cow<'static, str>]>),
}

/// The key of an entry in a map.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
#[expect(missing_docs, reason = "each is CEL's type of that name")]
pub enum Key {
    Bool(bool),
    Int(i64),
    Uint(u64),
    String(Arc<str>),
}

impl Value {
    /// A list whose order counts.
    pub fn list(items: Vec<Self>) -> Self {
        Self::List(Rc::new(items), Identity::Ordered)
    }

    /// A map whose keys are strings.
    pub fn map(entries: impl IntoIterator<Item = (Arc<str>, Self)>) -> Self {
        Self::Map(Rc::new(entries.into_iter().map(|(key, it)| (Key::String(key), it)).collect()))
    }

    /// An optional.
    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    /// What `timestamp(text)` gives.
    pub fn timestamp(text: &str) -> Option<Self> {
        time::timestamp(text).and_then(|(instant, offset)| Self::time(instant, offset))
    }

    /// `None` if it is out of range.
    pub(crate) fn time(instant: i128, offset: i32) -> Option<Self> {
        time::TIMESTAMPS.contains(&instant).then(|| match offset {
            0 => Self::Timestamp(instant),
            _ => Self::LocalTime(Rc::new((instant, offset))),
        })
    }

    pub(crate) fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    /// What `type(value)` is called.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Zero => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) | Self::Quantity(_) | Self::Malformed(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) | Self::LocalTime(..) => "google.protobuf.Timestamp",
            Self::List(..) => "list",
            Self::Map(_) | Self::Object(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Opaque | Self::Sealed(_) => "opaque",
            Self::Abstract(value) => value.type_name(),
            Self::Type(_) => "type",
        }
    }
}

macro_rules! from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from! {
    bool => Bool,
    i64 => Int,
    u64 => Uint,
    f64 => Double,
    &str => String,
    String => String,
}

impl From<Literal> for Value {
    fn from(literal: Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(value) => Self::Bool(value),
            Literal::Int(value) => Self::Int(value),
            Literal::Uint(value) => Self::Uint(value),
            Literal::Double(value) => Self::Double(value),
            Literal::String(text) => Self::String(text),
            Literal::Bytes(bytes) => Self::Bytes(bytes),
        }
    }
}

impl From<Key> for Value {
    fn from(key: Key) -> Self {
        match key {
            Key::Bool(value) => Self::Bool(value),
            Key::Int(value) => Self::Int(value),
            Key::Uint(value) => Self::Uint(value),
            Key::String(text) => Self::String(text),
        }
    }
}

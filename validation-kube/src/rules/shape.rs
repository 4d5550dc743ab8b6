//! The words for what a place is.

use std::fmt;

use validation_runtime::describe::{Representation, Type};

/// How a place is reached from its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step<'a> {
    Root,
    Field(&'a str),
    /// The items of a list or the values of a map.
    Values,
    Keys,
    Variant(&'a str, &'a Representation),
    /// An item of a tuple, or a variant whose name is not on the wire.
    Position(usize),
}

/// The kind of value that a place holds, seen through `Option` and newtypes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape<'a> {
    /// A type with no parts.
    Plain(&'a Type),
    Unit,
    Object,
    Tuple,
    Enum,
    List,
    Map,
}

/// What serde does when the value is missing.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Presence {
    Mandatory,
    Defaulted,
    Optional,
}

impl fmt::Display for Shape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Plain(Type::Bool) => "boolean",
            Self::Plain(Type::Integer) => "integer",
            Self::Plain(Type::Float) => "number",
            Self::Plain(Type::String) => "string",
            Self::Plain(Type::Quantity) => "quantity",
            Self::Plain(Type::Duration) => "duration",
            Self::Plain(Type::Time) => "time",
            Self::Plain(Type::Date) => "date",
            Self::Plain(Type::Bytes) => "bytes",
            Self::Plain(Type::IntOrString) => "integer or string",
            Self::Plain(_) => "any",
            Self::Unit => "no content",
            Self::Object => "object",
            Self::Tuple => "tuple",
            Self::Enum => "enum",
            Self::List => "list",
            Self::Map => "map",
        })
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => f.write_str("root"),
            Self::Field(name) => write!(f, "field {name:?}"),
            Self::Values => f.write_str("map values"),
            Self::Keys => f.write_str("map keys"),
            Self::Variant(name, _) => write!(f, "enum value {name:?}"),
            Self::Position(position) => write!(f, "alternative or item {position}"),
        }
    }
}

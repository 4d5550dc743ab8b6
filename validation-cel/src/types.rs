//! The types that the checker knows.

use std::fmt;
use std::rc::Rc;

/// The type of a value in a rule.
#[derive(Clone)]
pub enum Type {
    /// Any type, in the API server too, as for an `IntOrString`. The server refuses a rule whose
    /// result is `dyn`, and a list literal that mixes it with other types.
    Dyn,
    /// A type that the API server will know and the caller does not. Nothing is refused for it.
    Unknown,
    /// `null_type`
    Null,
    /// `bool`
    Bool,
    /// `int`
    Int,
    /// `uint`
    Uint,
    /// `double`
    Double,
    /// `string`
    String,
    /// `bytes`
    Bytes,
    /// `google.protobuf.Duration`
    Duration,
    /// `google.protobuf.Timestamp`
    Timestamp,
    /// A list of this.
    List(Rc<Type>),
    /// A map from the first to the second.
    Map(Rc<Type>, Rc<Type>),
    /// An object with named fields.
    Object(Rc<dyn Object>),
    /// This, or nothing.
    Optional(Rc<Type>),
    /// The type of a type's name, and of `type(value)`.
    Type(Rc<Type>),
    /// What a library makes, such as `url` or `quantity`.
    Abstract(Rc<str>),
    /// One that the checker has yet to infer, such as that of the items of `[]`.
    Variable(usize),
}

/// The type of an object. It is asked lazily, as types can be recursive.
pub trait Object {
    /// Two objects are one type if their names are equal.
    fn name(&self) -> String;
    /// The type of the field with this name on the wire.
    fn field(&self, name: &str) -> Option<Type>;
    /// The names of its fields on the wire.
    fn field_names(&self) -> Vec<String>;
}

impl Type {
    /// A list of this.
    pub fn list(self) -> Self {
        Self::List(Rc::new(self))
    }

    /// A map from this to `value`.
    pub fn map_to(self, value: Self) -> Self {
        Self::Map(Rc::new(self), Rc::new(value))
    }

    /// This, or nothing.
    pub fn optional(self) -> Self {
        Self::Optional(Rc::new(self))
    }

    /// Its name, without its parameters.
    pub(crate) fn kind(&self) -> &str {
        match self {
            Self::Dyn | Self::Unknown | Self::Variable(_) => "dyn",
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "duration",
            Self::Timestamp => "timestamp",
            Self::List(_) => "list",
            Self::Map(..) => "map",
            Self::Object(_) => "object",
            Self::Optional(_) => "optional",
            Self::Type(_) => "type",
            Self::Abstract(name) => name,
        }
    }

    /// Whether it may be anything at run time.
    pub(crate) fn is_open(&self) -> bool {
        matches!(self, Self::Dyn | Self::Unknown | Self::Variable(_))
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = &Self> {
        let parameters = match self {
            Self::List(only) | Self::Optional(only) | Self::Type(only) => [Some(only), None],
            Self::Map(key, value) => [Some(key), Some(value)],
            _ => [None, None],
        };
        parameters.into_iter().flatten().map(|it| &**it)
    }

    pub(crate) fn map_parameters(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::List(item) => change(item).list(),
            Self::Map(key, value) => change(key).map_to(change(value)),
            Self::Optional(value) => change(value).optional(),
            Self::Type(of) => Self::Type(Rc::new(change(of))),
            _ => self.clone(),
        }
    }

    /// Whether the two are the same but for their parameters, and `agree` holds for those.
    pub(crate) fn matches(
        &self,
        other: &Self,
        mut agree: impl FnMut(&Self, &Self) -> bool,
    ) -> bool {
        match (self, other) {
            (Self::Object(a), Self::Object(b)) => a.name() == b.name(),
            (Self::Abstract(a), Self::Abstract(b)) => a == b,
            (Self::Variable(a), Self::Variable(b)) => a == b,
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && self.parameters().zip(other.parameters()).all(|(a, b)| agree(a, b))
            }
        }
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.matches(other, Self::eq)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.parameters().next()) {
            (Self::Object(object), _) => f.write_str(&object.name()),
            (Self::Map(key, value), _) => write!(f, "map({key}, {value})"),
            (_, Some(only)) => write!(f, "{}({only})", self.kind()),
            (_, None) => f.write_str(self.kind()),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

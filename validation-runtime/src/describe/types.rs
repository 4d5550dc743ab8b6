use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Literal, Tag};

/// The type of a value. `Box`, `Rc`, references and aliases leave no trace.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Type {
    /// Any JSON, or an `opaque` type that we know nothing about.
    Any,
    /// `true` or `false`.
    Bool,
    /// An integer of any width.
    Integer,
    /// A floating-point number.
    Float,
    /// A string, compared as text unless a `format` tag gives it a type.
    String,
    /// A Kubernetes quantity, compared by value.
    Quantity,
    /// A `std` or `jiff` duration. Its form on the wire is serde's, not Go's.
    Duration,
    /// A duration in Go's form on the wire, such as `1h30m`, compared by value.
    GoDuration,
    /// An RFC 3339 instant, compared by value.
    Time,
    /// A calendar date.
    Date,
    /// Bytes, in base64 on the wire.
    Bytes,
    /// An integer or a string.
    IntOrString,
    /// An `Option`.
    Optional(Box<Type>),
    /// A list. Tags give it an identity.
    List(Box<Type>),
    /// A Rust set: a list without order, whose repeats vanish when it is read.
    Set(Box<Type>),
    /// A map.
    Map {
        /// The type of the keys.
        key: Box<Type>,
        /// The type of the values.
        value: Box<Type>,
    },
    /// A tuple.
    Tuple(Vec<Type>),
    /// A struct or enum: a key of [`Description::definitions`](super::Description::definitions).
    Named(String),
}

/// A struct, newtype or enum.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// The tags on the type itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<Tag>,
    /// What it holds.
    pub body: Body,
    /// For a newtype, see [`Field::readers`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub readers: Vec<String>,
    /// Whether serde makes it by way of `from` or `try_from`, so that it may not be what was sent.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub converted: bool,
    /// Whether it is a stand-in, for a type whose other fields are not known.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub has_unlisted_fields: bool,
}

/// The contents of a type or of a variant.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Body {
    /// Nothing.
    Unit,
    /// One value, with no path segment of its own. The tags of its holder apply to that value.
    Newtype(Type),
    /// Positional fields, named `0`, `1` and so on.
    Tuple(Vec<Field>),
    /// Named fields.
    Struct(Vec<Field>),
    /// One of several variants.
    Enum(Vec<Variant>),
}

/// A field that is not `#[serde(skip)]`.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// The name on the wire. A flattened field has none, and is known by its Rust name.
    pub name: String,
    /// The type of its value.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Whether its own fields stand directly in the parent.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub flatten: bool,
    /// Whether serde fills in a default when it is missing.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub defaulted: bool,
    /// That default, if it is known. Snapshots leave it out, as it may differ from run to run.
    #[serde(skip)]
    pub default: Unrecorded<Option<DefaultValue>>,
    /// That default as snapshots record it: unless it is a time, or was seen to vary.
    #[serde(default, rename = "default", skip_serializing_if = "Option::is_none")]
    pub steady_default: Option<DefaultValue>,
    /// The other names that serde reads it under.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Whether serde makes it by way of `with` or `deserialize_with`, so that it may not be what was sent.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub converted: bool,
    /// The Rust types, such as `u8` or `IpAddr`, that read less than `ty` says. There is an entry
    /// for each part of `ty` but options and named types, outermost first. An empty or missing one
    /// stands for a part that reads all that it says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub readers: Vec<String>,
    /// Its tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<Tag>,
    /// The name that tags use in the source. Snapshots leave it out.
    #[serde(skip)]
    pub rust_name: Unrecorded<&'static str>,
}

/// What serde fills in for a missing field.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DefaultValue {
    /// `None`, or an empty list or map.
    Unset,
    /// A string, a number, a bool or a unit variant.
    Single(Literal),
    /// A struct, or a list or map with items.
    Composite,
}

/// A variant of an enum.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Variant {
    /// The name on the wire.
    pub name: String,
    /// How serde writes it.
    pub representation: Representation,
    /// Whether it is `#[serde(other)]`, and so stands for every unknown name.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub other: bool,
    /// The other names that serde reads it under.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Whether serde makes it by way of `with` or `deserialize_with`, so that it may not be what was sent.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub converted: bool,
    /// For a newtype, see [`Field::readers`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub readers: Vec<String>,
    /// Its tags. They apply to what it holds, except `enum_exclude`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<Tag>,
    /// What it holds.
    pub body: Body,
    /// The name that tags use in the source. Snapshots leave it out.
    #[serde(skip)]
    pub rust_name: Unrecorded<&'static str>,
}

/// One of serde's four enum representations.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Representation {
    /// `"name"` for a unit variant, otherwise `{"name": …}`.
    External,
    /// `{"tag": "name", …}`.
    Internal {
        /// The field that holds the variant's name.
        tag: String,
    },
    /// `{"tag": "name", "content": …}`.
    Adjacent {
        /// The field that holds the variant's name.
        tag: String,
        /// The field that holds its contents.
        content: String,
    },
    /// The contents alone.
    Untagged,
}

/// A fact about the source code. It is neither stored nor compared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unrecorded<T>(pub T);

impl<T> PartialEq for Unrecorded<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

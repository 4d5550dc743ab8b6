//! A type's rules as data: the one source for export, reference pages, release diffs and coverage.
//!
//! Every name in a description is the one on the wire, so renaming a Rust field changes nothing.

mod builder;
mod float;
mod names;
mod spelling;
mod tag;
mod types;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

pub use builder::{At, Builder, Complete, Describe};
pub use tag::{
    Argument, Cel, Condition, GroupKind, KeyPart, Limit, ListType, Literal, Operand, Rule, Tag,
    Transition,
};
pub use types::{Body, DefaultValue, Definition, Field, Representation, Type, Unrecorded, Variant};

/// The version of the JSON form that this release writes.
pub const FORMAT_VERSION: u32 = 2;

/// A type and every type that it holds.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    #[serde(deserialize_with = "known_version")]
    format_version: u32,
    /// The described type.
    pub root: Type,
    /// See [`Field::readers`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub readers: Vec<String>,
    /// What each [`Type::Named`] stands for. The key is the Rust type's name, with a number
    /// after it if several types share one.
    pub definitions: BTreeMap<String, Definition>,
}

impl Description {
    /// Whether it says how serde reads its values: readers, aliases, defaults and conversions.
    /// Format 1 does not.
    pub fn records_reading(&self) -> bool {
        self.format_version > 1
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        version @ 1..=FORMAT_VERSION => Ok(version),
        other => Err(serde::de::Error::custom(format_args!(
            "the rules are in format version {other} and this release reads up to {FORMAT_VERSION}: \
             upgrade validation-runtime"
        ))),
    }
}

//! A type's rules as data: the one source for export, reference pages, release diffs and coverage.
//!
//! Every name in a description is the one on the wire, so renaming a Rust field changes nothing.

mod builder;
mod float;
mod names;
mod tag;
mod types;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

pub use builder::Builder;
pub use tag::{Condition, GroupKind, Limit, ListType, Literal, Operand, Rule, Tag, Transition};
pub use types::{Body, DefaultValue, Definition, Field, Representation, Type, Unrecorded, Variant};

/// The version of the JSON form that this release writes.
pub const FORMAT_VERSION: u32 = 1;

/// A type and every type that it holds.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    #[serde(deserialize_with = "known_version")]
    format_version: u32,
    /// The described type.
    pub root: Type,
    /// What each [`Type::Named`] stands for. The key is the Rust type's name, with a number
    /// after it if several types share one.
    pub definitions: BTreeMap<String, Definition>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT_VERSION => Ok(FORMAT_VERSION),
        other => Err(serde::de::Error::custom(format_args!(
            "the rules are in format version {other} and this release reads {FORMAT_VERSION}: \
             upgrade validation-runtime"
        ))),
    }
}

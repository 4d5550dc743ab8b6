//! The rules, one family to a module.
//!
//! A tag that judges one value is a [`Rule`](crate::value::Rule), named as in the table of
//! `validation-language`. Tags that take the user's code, or other fields, are methods of
//! [`Slot`](crate::value::Slot). Each tests inline, and leaves its error to a plain function.

pub mod bounds;
pub mod condition;
pub mod custom;
pub mod group;
pub mod key_of;
pub mod matching;
pub mod operand;
#[cfg(feature = "regex")]
pub mod pattern;
pub mod presence;
pub mod reach;
pub mod reference;
pub mod size;
pub mod text;
pub mod total;
pub mod transition;
pub mod unique;
pub mod wrapper;

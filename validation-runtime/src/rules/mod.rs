//! The rules, one family to a module. Each is a method of [`Slot`](crate::engine::slot::Slot),
//! and its `where` clause is what refuses the tag on the wrong type.

pub mod bounds;
pub mod condition;
pub mod custom;
pub mod group;
pub mod key_of;
pub mod operand;
#[cfg(feature = "regex")]
pub mod pattern;
pub mod presence;
pub mod reach;
pub mod reference;
pub mod size;
pub mod text;
pub mod transition;
pub mod unique;
pub mod wrapper;

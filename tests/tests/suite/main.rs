//! Behaviour through the public API.

// Generated code must raise none of these in a user's crate.
#![warn(clippy::pedantic)]

mod allocation;
mod cel;
mod collections;
mod conditions;
mod conformance;
mod custom;
mod description;
mod equality;
mod errors;
mod everything;
mod groups;
mod kubernetes;
mod laws;
mod limits;
mod references;
mod rust_types;
mod serde_names;
mod stages;
mod values;

//! Behaviour through the public API.

// Generated code must raise none of these in a user's crate.
#![warn(clippy::pedantic)]
#![allow(
    clippy::items_after_statements,
    clippy::linkedlist,
    clippy::redundant_allocation,
    clippy::similar_names,
    clippy::semicolon_if_nothing_returned,
    reason = "these are about the tests' own types and names"
)]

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
mod messages;
mod references;
mod rust_types;
mod selections;
mod serde_names;
mod stages;
mod stand_ins;
mod transitions;
mod values;

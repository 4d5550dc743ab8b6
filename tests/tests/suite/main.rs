//! Behaviour through the public API.

mod conformance;

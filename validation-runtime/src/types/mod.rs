//! The types of the standard library and of other crates.

mod collections;
mod external;
#[cfg(feature = "serde_json")]
mod json;
#[cfg(feature = "k8s-openapi")]
mod k8s;
mod scalars;
mod tuples;
mod wrappers;

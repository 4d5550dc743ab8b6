//! Declarative validation for Kubernetes-style APIs.

#[cfg(feature = "describe")]
pub mod describe;
mod error;
mod operation;
mod report;

pub use error::{Error, ErrorList, FieldPath, Quoted, Reason, RuleId, Segment};
pub use operation::Operation;
pub use report::Report;

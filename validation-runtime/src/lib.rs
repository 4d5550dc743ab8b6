//! Declarative validation for Kubernetes-style APIs.

#[cfg(feature = "describe")]
pub mod describe;
mod error;
#[doc(hidden)]
pub mod formats;
mod operation;
#[doc(hidden)]
pub mod parse;
mod report;

pub use error::{Error, ErrorList, FieldPath, Quoted, Reason, RuleId, Segment};
pub use operation::Operation;
pub use report::Report;

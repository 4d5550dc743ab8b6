//! Declarative validation for Kubernetes-style APIs.

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[cfg(feature = "cel")]
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod cel;
#[cfg(feature = "describe")]
pub mod describe;
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod engine;
mod error;
mod formats;
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod kinds;
mod operation;
#[doc(hidden)]
pub mod parse;
mod report;
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod rules;
mod types;
mod validate;

pub use error::{Error, ErrorList, FieldPath, Quoted, Reason, RuleId, Segment};
pub use operation::Operation;
pub use report::Report;
pub use rules::custom::Context;
pub use validate::Validate;
pub use validation_derive::Validate;

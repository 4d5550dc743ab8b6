//! Declarative validation for Kubernetes-style APIs.
//!
//! Put `#[k8s(...)]` tags on your types and derive [`Validate`](trait@Validate). The
//! [derive's page](macro@Validate) lists every tag.
//!
//! Updates *ratchet*: data that did not change is never the reason for a refusal.
//!
//! ```
//! use validation_runtime::Validate;
//!
//! #[derive(Validate)]
//! struct Spec {
//!     #[k8s(format = "k8s-short-name")]
//!     name: &'static str,
//!     #[k8s(minimum = 1)]
//!     replicas: i32,
//! }
//!
//! let stored = Spec { name: "Old_Name", replicas: 1 };
//! let errors = Spec { replicas: 0, ..stored }.validate_update(&stored).unwrap_err();
//! assert_eq!(errors.to_string(), "replicas: Invalid value: 0: must be at least 1");
//! ```
//!
//! # What is here
//!
//! | To | Use |
//! |---|---|
//! | Check a create or an update | The trait [`Validate`](trait@Validate) |
//! | Set feature gates or a subresource, and get warnings | [`Operation`], [`Report`] |
//! | Read what is wrong | [`ErrorList`], [`Error`], [`Reason`], [`FieldPath`] |
//! | Write a rule in Rust | [`Context`], [`quantity_nanos`] |
//! | Check a type of yours without the derive | [`validate_as!`] |
//! | Give one name to your rules for other crates' types | [`Lens`] |
//! | Read a type's rules as data | The module `describe`, under the feature of that name |
//!
//! [`validation-kube`](https://docs.rs/validation-kube) serves the rules as a webhook, and exports
//! them to CRDs and admission policies. [`validation-builtin`](https://docs.rs/validation-builtin)
//! has the API server's own rules for pods and other built-in types.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `regex` (default) | The tags `pattern` and `not_pattern` |
//! | `cel` | The tag `cel` |
//! | `describe` | A type's rules as data, which `validation-kube` reads |
//! | `k8s-openapi` | Every type of that crate |
//! | `serde_json`, `indexmap`, `jiff`, `chrono`, `uuid`, `url`, `ipnet` | The types of those crates |
//! | `kube` | `kube::core::Duration` |

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[cfg(feature = "cel")]
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod cel;
#[cfg(feature = "describe")]
pub mod describe;
mod error;
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod kinds;
mod operation;
mod report;
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod rules;
mod types;
mod validate;
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod value;
#[allow(missing_docs, reason = "only generated code names what is public here")]
mod walk;

pub use error::{Error, ErrorList, FieldPath, RuleId, Segment};
pub use operation::Operation;
pub use report::Report;
pub use rules::custom::{Context, quantity_nanos};
pub use validate::Validate;
#[doc(inline)]
pub use validation_derive::Validate;
pub use validation_language::Reason;
pub use validation_language::wording::Quoted;
pub use value::Lens;

//! Takes the rules of types that derive [`Validate`](validation_runtime::Validate) to a Kubernetes
//! cluster: into a CRD or admission policies, behind a webhook, and onto a command line.
//!
//! Register your types in a [`Scheme`], which everything else reads.
//!
//! ```
//! use kube::CustomResource;
//! use schemars::JsonSchema;
//! use serde::{Deserialize, Serialize};
//! use validation_kube::{GroupVersionKind, Kind, Scheme};
//! use validation_runtime::{Operation, Validate};
//!
//! #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
//! #[kube(group = "example.com", version = "v1", kind = "Cache", derive = "Validate")]
//! struct CacheSpec {
//!     #[k8s(minimum = 1)]
//!     replicas: i32,
//! }
//!
//! let scheme = Scheme::builder().register(Kind::custom_resource::<Cache>()).build()?;
//!
//! let kind = GroupVersionKind::gvk("example.com", "v1", "Cache");
//! let cache = Cache::new("sessions", CacheSpec { replicas: 0 });
//! let report = scheme.validate(&kind, &Operation::new(), &cache, None);
//! assert_eq!(report.errors().to_string(), "spec.replicas: Invalid value: 0: must be at least 1");
//! # Ok::<(), validation_kube::SetupError>(())
//! ```
//!
//! # Modules
//!
//! | Module | Feature | What it is for |
//! |---|---|---|
//! | The root | | [`Scheme`] and [`Kind`] hold an API's types. [`valid_condition`] turns a result into a status condition. |
//! | [`cli`] | `cli` | Subcommands for your operator's binary, such as `check`, `crd` and `serve` |
//! | [`export`] | `export` | The rules in a CRD's schema, or as admission policies |
//! | [`webhook`] | `webhook` | Admission, conversion between versions, and checks that read the cluster |
//! | [`release`] | | Whether a change to the rules is safe for stored objects and for a rollback |
//! | [`testing`] | | Assertions on errors, and a list of the rules that no test makes fail |
//!
//! # Features
//!
//! None is on by default. Most operators want `cli`.
//!
//! | Feature | Adds | Includes |
//! |---|---|---|
//! | `export` | The module `export` | |
//! | `webhook` | Functions that answer admission and conversion reviews, async checks, and their configuration | |
//! | `router` | Those functions as an axum router | `webhook` |
//! | `server` | That router behind TLS, with `/healthz` and `/metrics` | `router` |
//! | `cli` | The module `cli` | `export`, `server` |
//! | `builtin` | `check --builtin`, for Kubernetes' own kinds | `cli` |
#![cfg_attr(not(feature = "cli"), allow(rustdoc::broken_intra_doc_links))]

#[cfg(feature = "webhook")]
mod admission;
#[cfg(feature = "cli")]
mod audit;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod cluster;
mod condition;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "cli")]
mod manifest;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "each feature reads its own part"))]
mod model;
#[cfg(feature = "cli")]
mod reference;
pub mod release;
mod scheme;
pub mod testing;
mod text;
#[cfg(feature = "webhook")]
pub mod webhook;

pub use condition::valid_condition;
pub use kube::core::GroupVersionKind;
pub use scheme::{HandWritten, Kind, Object, Registration, Scheme, SchemeBuilder, SetupError};

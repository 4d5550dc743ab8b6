//! Serves and publishes the rules of types that derive `Validate`.
//!
//! Register your types in a [`Scheme`]. Everything else reads it:
//!
//! | Feature | Adds |
//! |---|---|
//! | `webhook` | Functions that answer admission and conversion reviews, async checks, and their configuration |
//! | `router` | Those functions as an axum router |
//! | `server` | That router behind TLS, with `/healthz` and `/metrics` |
//! | `export` | The rules in a CRD's schema, and as admission policies |
//! | `cli` | Subcommands for your operator's binary |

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

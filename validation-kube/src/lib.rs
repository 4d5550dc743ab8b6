//! Serves and publishes the rules of types that derive `Validate`.
//!
//! Register your types in a [`Scheme`]. Everything else reads it:
//!
//! | Feature | Adds |
//! |---|---|
//! | `webhook` | One function from an `AdmissionReview` to its response, and its configuration |
//! | `router` | That function as an axum router |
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
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "cli")]
mod manifest;
#[cfg(feature = "cli")]
mod reference;
pub mod release;
mod rules;
mod scheme;
pub mod testing;
mod text;
#[cfg(feature = "webhook")]
pub mod webhook;

pub use kube::core::GroupVersionKind;
pub use scheme::{HandWritten, Kind, Object, Registration, Scheme, SchemeBuilder, SetupError};

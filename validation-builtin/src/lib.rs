//! The API server's rules for Kubernetes' own types, written as tags.
//!
//! Put `#[k8s(with = Builtin)]` on a field that holds a type of `k8s-openapi`, with `partial` if it
//! is an override. For a whole object, call [`validate`] or [`validate_update`].
//!
//! ```
//! use k8s_openapi::api::core::v1::ContainerPort;
//! use validation_builtin::Builtin;
//! use validation_runtime::Validate;
//!
//! #[derive(Validate)]
//! struct Spec {
//!     #[k8s(with = Builtin)]
//!     port: ContainerPort,
//! }
//!
//! let spec = Spec { port: ContainerPort { container_port: 70000, ..Default::default() } };
//! let errors = spec.validate().unwrap_err();
//! assert_eq!(errors.to_string(), "port.containerPort: Invalid value: 70000: must be at most 65535");
//! ```
//!
//! The rules are those of the Kubernetes version that the program chose, with its default feature
//! gates. Nothing that depends on the cluster is checked.

mod autoscaler;
mod config;
mod disruption_budget;
mod metadata;
mod network;
mod object;
mod pod;
mod rbac;
mod support;
mod volumes;
mod workloads;

pub use object::{Object, validate, validate_update, validate_with};

/// The API server's rules for a type of `k8s-openapi`: write `#[k8s(with = Builtin)]` on a field.
pub struct Builtin;

impl validation_runtime::Lens for Builtin {}

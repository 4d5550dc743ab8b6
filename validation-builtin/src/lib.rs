//! The API server's rules for Kubernetes' own types, written as tags.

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

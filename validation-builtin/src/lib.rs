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
//! # What is here
//!
//! The crate has no public modules.
//!
//! | Item | What it is for |
//! |---|---|
//! | [`Builtin`] | A field of your own type, such as a pod template, a container or a claim |
//! | [`validate`] | Whether the API server would create an object |
//! | [`validate_update`] | Whether it would take a change to one |
//! | [`validate_with`] | Either of those, in a cluster that turns on more of Kubernetes' feature gates |
//! | [`Object`] | The kinds that those functions take |
//!
//! | Topic | Kinds |
//! |---|---|
//! | Workloads | Pod, Deployment, StatefulSet, DaemonSet, Job, CronJob |
//! | Scaling and disruption | HorizontalPodAutoscaler (v2), PodDisruptionBudget |
//! | Network | Service, Ingress, NetworkPolicy |
//! | Storage and configuration | PersistentVolumeClaim, ConfigMap, Secret |
//! | Access | ServiceAccount, Role, RoleBinding |
//!
//! The rules are those of the Kubernetes version that your feature of [`k8s_openapi`] names, with
//! that version's default feature gates. Nothing that depends on the cluster is checked, such as
//! quotas or admission plugins. Your own rules are written with [`validation_runtime`].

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

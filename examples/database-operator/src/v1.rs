//! The stored version.

use k8s_openapi::api::core::v1::{PersistentVolumeClaimSpec, PodTemplateSpec};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use validation_builtin::Builtin;
use validation_runtime::Validate;

use crate::CONNECTION_POOLING;
use crate::parts::{Backup, DatabaseStatus, Engine, Pooler, Storage, User};

/// A replicated SQL database.
#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[kube(group = "example.com", version = "v1", kind = "Database", namespaced)]
#[kube(derive = "Validate", status = "DatabaseStatus", shortname = "db")]
#[kube(scale(spec_replicas_path = ".spec.replicas", status_replicas_path = ".status.replicas"))]
#[serde(rename_all = "camelCase")]
pub struct DatabaseSpec {
    /// The database server to run.
    #[k8s(immutable)]
    pub engine: Engine,

    /// The engine's major version. Data files cannot be downgraded.
    #[k8s(minimum = 1, monotonic)]
    pub version: i32,

    /// How many instances to run.
    #[k8s(minimum = 1, maximum = 9)]
    pub replicas: i32,

    /// The volume of each instance.
    pub storage: Storage,

    /// A volume of its own for the write-ahead log.
    #[k8s(with = Builtin)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_claim: Option<PersistentVolumeClaimSpec>,

    /// Changes to the pods that the operator makes.
    #[k8s(with = Builtin, partial)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_template: Option<PodTemplateSpec>,

    /// The accounts to create.
    #[k8s(list_type = "map", list_map_key = name, max_items = 64)]
    #[k8s(message(
        "each user needs a Secret of its own",
        matching(set(password_secret), unique_by(password_secret))
    ))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<User>,

    /// The extensions to load.
    #[k8s(list_type = "set", max_items = 32, each_val(min_length = 1, max_length = 63))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extensions: Vec<String>,

    /// Scheduled backups. There are none without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backup: Option<Backup>,

    /// A connection pool in front of the database.
    #[k8s(if_disabled(CONNECTION_POOLING, forbidden))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pooler: Option<Pooler>,
}

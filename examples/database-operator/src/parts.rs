//! The types that both versions share.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use validation_runtime::Validate;

/// A database server.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, Serialize, Validate)]
pub enum Engine {
    Postgres,
    MySQL,
}

/// A persistent volume.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[serde(rename_all = "camelCase")]
pub struct Storage {
    /// Its size in GiB. A volume can grow but not shrink.
    #[k8s(minimum = 1, maximum = field(max_size_gib), monotonic)]
    pub size_gib: i32,

    /// The size in GiB up to which the operator grows a full volume.
    #[k8s(maximum = 65536)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_size_gib: Option<i32>,

    /// Its StorageClass.
    #[k8s(immutable, format = "k8s-long-name", max_length = 253)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_name: Option<String>,
}

/// An account. Its password is given in place or in a Secret.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[serde(rename_all = "camelCase")]
pub struct User {
    /// The name to log in with.
    #[k8s(required, format = "k8s-short-name", max_length = 63)]
    pub name: String,

    /// The password.
    #[k8s(union_member, sensitive, min_length = 12, max_length = 128)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,

    /// The Secret that holds the password.
    #[k8s(union_member, format = "k8s-long-name", max_length = 253)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password_secret: Option<String>,
}

/// When and where to back up.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[serde(rename_all = "camelCase")]
pub struct Backup {
    /// The time between backups, such as `6h`.
    #[k8s(required, format = "duration", minimum = "15m")]
    pub interval: String,

    /// For how many days a backup is kept. Less than a week is risky.
    #[k8s(minimum = 1, maximum = 365, warn(minimum = 7))]
    pub retention_days: i32,

    /// The bucket to write to.
    #[k8s(required, format = "k8s-long-name", max_length = 63)]
    pub bucket: String,
}

/// A connection pool.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[serde(rename_all = "camelCase")]
pub struct Pooler {
    /// How many connections stay open.
    #[k8s(minimum = 0, maximum = field(max_connections))]
    pub min_connections: i32,

    /// How many connections may be open.
    #[k8s(minimum = 1, maximum = 10000)]
    pub max_connections: i32,
}

/// What the operator last saw.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize, Validate)]
#[serde(default, rename_all = "camelCase")]
pub struct DatabaseStatus {
    /// The generation that this status describes.
    #[k8s(minimum = 0, monotonic)]
    pub observed_generation: i64,

    /// How many instances exist.
    #[k8s(minimum = 0)]
    pub replicas: i32,

    /// How many of them accept connections.
    #[k8s(minimum = 0, maximum = field(replicas))]
    pub ready_replicas: i32,

    /// The standard conditions, such as `Ready`.
    #[k8s(list_type = "map", list_map_key = type_, max_items = 16)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

//! The generic types and the enums, which do not fit a row.

use std::collections::BTreeMap;

use k8s_openapi::ListableResource;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1 as schema;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;

use crate::Validate;
use crate::value::Plain;

#[derive(Validate)]
#[k8s(crate = crate, family = Plain, remote = k8s_openapi::List)]
#[serde(default)]
struct List<T: ListableResource> {
    #[k8s(list_type = "atomic")]
    items: Vec<T>,
    metadata: meta::ListMeta,
}

#[derive(Validate)]
#[k8s(crate = crate, family = Plain, remote = meta::WatchEvent)]
#[serde(tag = "type", content = "object", rename_all = "UPPERCASE")]
#[expect(clippy::large_enum_variant, reason = "it has the shape of the real one")]
enum WatchEvent<T> {
    Added(T),
    Deleted(T),
    Modified(T),
    Bookmark {
        #[serde(rename = "metadata.annotations")]
        annotations: BTreeMap<String, String>,
        #[serde(rename = "metadata.resourceVersion")]
        resource_version: String,
    },
    #[serde(rename = "ERROR")]
    ErrorStatus(meta::Status),
    #[serde(rename = "ERROR")]
    ErrorOther(RawExtension),
}

#[derive(Validate)]
#[k8s(crate = crate, family = Plain, remote = meta::Patch)]
#[serde(untagged)]
enum Patch {
    Json(Vec<serde_json::Value>),
    Merge(serde_json::Value),
    StrategicMerge(serde_json::Value),
}

#[derive(Validate)]
#[k8s(crate = crate, family = Plain, remote = schema::JSONSchemaPropsOrArray)]
#[serde(untagged)]
enum JSONSchemaPropsOrArray {
    Schema(Box<schema::JSONSchemaProps>),
    Schemas(Vec<schema::JSONSchemaProps>),
}

#[derive(Validate)]
#[k8s(crate = crate, family = Plain, remote = schema::JSONSchemaPropsOrBool)]
#[serde(untagged)]
enum JSONSchemaPropsOrBool {
    Schema(Box<schema::JSONSchemaProps>),
    Bool(bool),
}

#[derive(Validate)]
#[k8s(crate = crate, family = Plain, remote = schema::JSONSchemaPropsOrStringArray)]
#[serde(untagged)]
enum JSONSchemaPropsOrStringArray {
    Schema(Box<schema::JSONSchemaProps>),
    Strings(Vec<String>),
}

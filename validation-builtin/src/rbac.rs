//! Accounts, roles and their bindings.

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::api::rbac::v1 as rbac;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use validation_runtime::Validate;

use crate::Builtin;
use crate::metadata::{LongNamed, standard_finalizer};

const GROUP: &str = "rbac.authorization.k8s.io";

#[derive(Validate)]
#[k8s(remote = core::ServiceAccount, family = Builtin)]
struct ServiceAccount {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
}

#[derive(Validate)]
#[k8s(remote = rbac::Role, family = Builtin)]
struct Role {
    #[k8s(with = Builtin, subfield(finalizers, each_val(custom = standard_finalizer)))]
    metadata: ObjectMeta,
    #[k8s(with = Builtin, each_val(subfield(non_resource_urls, message("may be set only in a ClusterRole", forbidden))))]
    rules: Option<Vec<rbac::PolicyRule>>,
}

#[derive(Validate)]
#[k8s(remote = rbac::PolicyRule, family = Builtin)]
struct PolicyRule {
    #[k8s(required)]
    verbs: Vec<String>,
    #[k8s(when(not(set(non_resource_urls)), required))]
    api_groups: Option<Vec<String>>,
    #[k8s(when(not(set(non_resource_urls)), required))]
    resources: Option<Vec<String>>,
    resource_names: Option<Vec<String>>,
    #[k8s(when(any(set(api_groups), set(resources), set(resource_names)), forbidden))]
    non_resource_urls: Option<Vec<String>>,
}

#[derive(Validate)]
#[k8s(remote = rbac::RoleBinding, family = Builtin)]
struct RoleBinding {
    #[k8s(with = Builtin, subfield(finalizers, each_val(custom = standard_finalizer)))]
    metadata: ObjectMeta,
    #[k8s(with = Builtin, subfield(kind, immutable), subfield(name, immutable))]
    role_ref: rbac::RoleRef,
    #[k8s(with = Builtin)]
    subjects: Option<Vec<rbac::Subject>>,
}

#[derive(Validate)]
#[k8s(remote = rbac::RoleRef, family = Builtin)]
struct RoleRef {
    #[cfg(not(k8s_since = "1.36"))]
    #[k8s(optional, enum_values(GROUP))]
    api_group: String,
    #[cfg(k8s_since = "1.36")]
    #[k8s(zero_is_none, enum_values(GROUP))]
    api_group: Option<String>,
    #[k8s(required, enum_values("Role", "ClusterRole"))]
    kind: String,
    #[k8s(required, format = "k8s-path-segment-name")]
    name: String,
}

#[derive(Validate)]
#[k8s(remote = rbac::Subject, family = Builtin)]
struct Subject {
    #[k8s(required, enum_values("ServiceAccount", "User", "Group"))]
    kind: String,
    #[k8s(zero_is_none, when(is(kind, "ServiceAccount"), forbidden))]
    #[k8s(when(is(kind, "User", "Group"), enum_values(GROUP)))]
    api_group: Option<String>,
    #[k8s(required, when(is(kind, "ServiceAccount"), optional, format = "k8s-long-name"))]
    name: String,
}

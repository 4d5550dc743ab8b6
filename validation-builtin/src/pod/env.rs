//! Environment variables, and the references that they share with volumes.

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use validation_runtime::{Context, Error, Validate};

use crate::Builtin;
use crate::support::text::{annotation_key, checked_by, label_key, long_name, name_prefix};
use crate::support::{millis, require};

#[derive(Validate)]
#[k8s(remote = core::EnvVar, family = Builtin)]
struct EnvVar {
    #[k8s(required)]
    #[cfg_attr(k8s_since = "1.32", k8s(format = "k8s-env-var-name-relaxed"))]
    #[cfg_attr(not(k8s_since = "1.32"), k8s(format = "k8s-env-var-name"))]
    name: String,
    #[k8s(zero_is_none)]
    value: Option<String>,
    #[k8s(with = Builtin, when(set(value), forbidden))]
    value_from: Option<core::EnvVarSource>,
}

#[derive(Validate)]
#[k8s(remote = core::EnvVarSource, family = Builtin)]
struct EnvVarSource {
    #[k8s(with = Builtin, union_member, subfield(field_path, custom = field_of_variable))]
    field_ref: Option<core::ObjectFieldSelector>,
    #[k8s(with = Builtin, union_member)]
    resource_field_ref: Option<core::ResourceFieldSelector>,
    #[k8s(with = Builtin, union_member)]
    config_map_key_ref: Option<core::ConfigMapKeySelector>,
    #[k8s(with = Builtin, union_member)]
    secret_key_ref: Option<core::SecretKeySelector>,
    #[cfg(k8s_since = "1.34")]
    #[cfg_attr(k8s_since = "1.35", k8s(union_member))]
    #[cfg_attr(not(k8s_since = "1.35"), k8s(if_enabled("EnvFiles", union_member)))]
    file_key_ref: Option<core::FileKeySelector>,
}

#[derive(Validate)]
#[k8s(remote = core::ConfigMapKeySelector, family = Builtin)]
struct ConfigMapKeySelector {
    #[k8s(required, format = "k8s-long-name")]
    name: String,
    #[k8s(required, format = "k8s-config-key")]
    key: String,
}

#[derive(Validate)]
#[k8s(remote = core::SecretKeySelector, family = Builtin)]
struct SecretKeySelector {
    #[k8s(required, format = "k8s-long-name")]
    name: String,
    #[k8s(required, format = "k8s-config-key")]
    key: String,
}

#[derive(Validate)]
#[k8s(remote = core::EnvFromSource, family = Builtin)]
struct EnvFromSource {
    #[k8s(zero_is_none)]
    #[cfg_attr(k8s_since = "1.32", k8s(format = "k8s-env-var-name-relaxed"))]
    #[cfg_attr(not(k8s_since = "1.32"), k8s(format = "k8s-env-var-name"))]
    prefix: Option<String>,
    #[k8s(union_member, subfield(name, required, custom = source_name))]
    config_map_ref: Option<core::ConfigMapEnvSource>,
    #[k8s(union_member, subfield(name, required, custom = source_name))]
    secret_ref: Option<core::SecretEnvSource>,
}

#[derive(Validate)]
#[k8s(remote = core::ObjectFieldSelector, family = Builtin)]
struct ObjectFieldSelector {
    #[k8s(zero_is_none, enum_values("v1"))]
    api_version: Option<String>,
    #[k8s(required)]
    field_path: String,
}

#[derive(Validate)]
#[k8s(remote = core::ResourceFieldSelector, family = Builtin)]
struct ResourceFieldSelector {
    #[k8s(zero_is_none)]
    container_name: Option<String>,
    #[k8s(required)]
    #[k8s(message(
        "must be 'limits.' or 'requests.', then cpu, memory, ephemeral-storage or hugepages-SIZE",
        pattern = r"^(limits|requests)\.(cpu$|memory$|ephemeral-storage$|hugepages-)"
    ))]
    resource: String,
    #[k8s(when(is(resource, "limits.cpu", "requests.cpu"), custom = unit_of_cpu))]
    #[k8s(when(not(is(resource, "limits.cpu", "requests.cpu", "")), custom = unit_of_bytes))]
    divisor: Option<Quantity>,
}

/// The API server reads it as the start of a name.
fn source_name(name: &str, _: Option<&str>, context: &Context) {
    checked_by(|name| name_prefix(name, long_name))(name, None, context);
}

fn field_of_variable(path: &str, _: Option<&str>, context: &Context) {
    const FIELDS: &[&str] = &[
        "metadata.name",
        "metadata.namespace",
        "metadata.uid",
        "spec.nodeName",
        "spec.serviceAccountName",
        "status.hostIP",
        "status.hostIPs",
        "status.podIP",
        "status.podIPs",
    ];
    // An old name for `spec.nodeName`.
    if path != "spec.host" {
        field_of_pod(path, FIELDS, context);
    }
}

pub fn field_of_file(path: &str, _: Option<&str>, context: &Context) {
    const FIELDS: &[&str] = &[
        "metadata.name",
        "metadata.namespace",
        "metadata.uid",
        "metadata.labels",
        "metadata.annotations",
    ];
    field_of_pod(path, FIELDS, context);
}

fn field_of_pod(path: &str, fields: &[&str], context: &Context) {
    match path.strip_suffix("']").and_then(|it| it.split_once("['")) {
        Some(("metadata.labels", key)) => checked_by(label_key)(key, None, context),
        Some(("metadata.annotations", key)) => checked_by(annotation_key)(key, None, context),
        _ if path.is_empty() || fields.contains(&path) => {}
        _ => {
            let detail = format!(
                "supported values: {}, metadata.labels['KEY'], metadata.annotations['KEY']",
                fields.join(", ")
            );
            context.report(Error::not_supported(context.path(), detail).with_value(path));
        }
    }
}

fn unit_of_cpu(divisor: &str, _: Option<&str>, context: &Context) {
    require(
        matches!(millis(divisor), None | Some(0 | 1 | 1000)),
        &divisor,
        "must be 1 or 1m for CPU",
        context,
    );
}

fn unit_of_bytes(divisor: &str, _: Option<&str>, context: &Context) {
    let is_unit = |millis| {
        (0..=6).any(|power| [1000, 1024_i128].map(|base| 1000 * base.pow(power)).contains(&millis))
    };
    let demand = "must be 1, or one of a unit, such as 1k, 1Mi or 1Gi";
    require(millis(divisor).is_none_or(|it| it == 0 || is_unit(it)), &divisor, demand, context);
}

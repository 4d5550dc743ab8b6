//! Volumes that a storage system provides.

use k8s_openapi::api::core::v1 as core;
use validation_runtime::{Context, Validate};

use crate::Builtin;
use crate::support::{Strings, require};

#[derive(Validate)]
#[k8s(remote = core::CSIVolumeSource, family = Builtin)]
struct CSIVolumeSource {
    #[k8s(required, max_length = 63, format = "k8s-long-name-caseless")]
    driver: String,
    #[k8s(subfield(name, required, format = "k8s-long-name"))]
    node_publish_secret_ref: Option<core::LocalObjectReference>,
}

#[derive(Validate)]
#[k8s(remote = core::NFSVolumeSource, family = Builtin)]
struct NFSVolumeSource {
    #[k8s(required)]
    server: String,
    #[k8s(required, message("must start with '/'", pattern = "^/"))]
    path: String,
}

#[derive(Validate)]
#[k8s(remote = core::ISCSIVolumeSource, family = Builtin)]
struct ISCSIVolumeSource {
    #[k8s(required)]
    target_portal: String,
    #[k8s(required, custom = iscsi_name)]
    iqn: String,
    #[k8s(custom = iscsi_name)]
    initiator_name: Option<String>,
    #[k8s(minimum = 0, maximum = 255)]
    lun: i32,
    #[k8s(when(any(is(chap_auth_discovery, true), is(chap_auth_session, true)), required))]
    secret_ref: Option<core::LocalObjectReference>,
    chap_auth_discovery: Option<bool>,
    chap_auth_session: Option<bool>,
}

#[derive(Validate)]
#[k8s(remote = core::FCVolumeSource, family = Builtin)]
struct FCVolumeSource {
    #[k8s(union_member)]
    target_wwns: Option<Vec<String>>,
    #[k8s(union_member)]
    wwids: Option<Vec<String>>,
    #[k8s(when(set(target_wwns), required, minimum = 0, maximum = 255))]
    lun: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = core::AWSElasticBlockStoreVolumeSource, family = Builtin)]
struct AWSElasticBlockStoreVolumeSource {
    #[k8s(required)]
    volume_id: String,
    #[k8s(minimum = 0, maximum = 255)]
    partition: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = core::GCEPersistentDiskVolumeSource, family = Builtin)]
struct GCEPersistentDiskVolumeSource {
    #[k8s(required)]
    pd_name: String,
    #[k8s(minimum = 0, maximum = 255)]
    partition: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = core::AzureDiskVolumeSource, family = Builtin)]
struct AzureDiskVolumeSource {
    #[k8s(required)]
    disk_name: String,
    #[k8s(required)]
    #[k8s(when(is(kind, "Managed"), optional, pattern = "^/subscriptions/"))]
    #[k8s(when(not(is(kind, "Managed")), optional, pattern = "^https://"))]
    disk_uri: String,
    #[k8s(enum_values("None", "ReadOnly", "ReadWrite"))]
    caching_mode: Option<String>,
    #[k8s(enum_values("Shared", "Dedicated", "Managed"))]
    kind: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::CinderVolumeSource, family = Builtin)]
struct CinderVolumeSource {
    #[k8s(required)]
    volume_id: String,
    #[k8s(subfield(name, required))]
    secret_ref: Option<core::LocalObjectReference>,
}

#[derive(Validate)]
#[k8s(remote = core::FlexVolumeSource, family = Builtin)]
struct FlexVolumeSource {
    #[k8s(required)]
    driver: String,
    #[k8s(each_key(message(
        "kubernetes.io and k8s.io are reserved",
        not_pattern = r"(?i)^([^/]*\.)?(kubernetes|k8s)\.io(/|$)"
    )))]
    options: Option<Strings>,
}

#[derive(Validate)]
#[k8s(remote = core::FlockerVolumeSource, family = Builtin)]
struct FlockerVolumeSource {
    #[k8s(zero_is_none, union_member, message("may not contain '/'", not_pattern = "/"))]
    dataset_name: Option<String>,
    #[k8s(zero_is_none, union_member)]
    dataset_uuid: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::GitRepoVolumeSource, family = Builtin)]
struct GitRepoVolumeSource {
    #[k8s(required)]
    repository: String,
    #[k8s(format = "k8s-relative-path")]
    directory: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::QuobyteVolumeSource, family = Builtin)]
struct QuobyteVolumeSource {
    #[k8s(required)]
    #[k8s(message(
        "must be HOST:PORT, or several joined by ','",
        pattern = r"^(\[[^\[\],]*\]|[^\[\]:,]*):[^\[\]:,]*(,(\[[^\[\],]*\]|[^\[\]:,]*):[^\[\]:,]*)*$"
    ))]
    registry: String,
    #[k8s(required)]
    volume: String,
    #[k8s(max_bytes = 64)]
    tenant: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::ScaleIOVolumeSource, family = Builtin)]
struct ScaleIOVolumeSource {
    #[k8s(required)]
    gateway: String,
    #[k8s(required)]
    system: String,
    #[k8s(zero_is_none, required)]
    volume_name: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::StorageOSVolumeSource, family = Builtin)]
struct StorageOSVolumeSource {
    #[k8s(zero_is_none, required, format = "k8s-short-name")]
    volume_name: Option<String>,
    #[k8s(zero_is_none, format = "k8s-short-name")]
    volume_namespace: Option<String>,
    #[k8s(subfield(name, required))]
    secret_ref: Option<core::LocalObjectReference>,
}

fn iscsi_name(name: &str, _: Option<&str>, context: &Context) {
    #[derive(Validate)]
    struct Name<'a>(
        #[k8s(pattern = r"^(iqn|eui|naa)")]
        #[k8s(
            pattern = r"iqn\.\d{4}-\d\d\.[-.a-zA-Z0-9]+:[^,;*&$|\s]+$|^eui.[a-zA-Z0-9]{16}$|^naa.[a-zA-Z0-9]{32}$"
        )]
        &'a str,
    );
    let demand = "must be an iSCSI name, such as iqn.2001-04.com.example:disk, or one that starts with eui. or naa.";
    require(Name(name).validate().is_ok(), &name, demand, context);
}

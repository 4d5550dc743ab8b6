//! Volumes whose files come from the API.

use std::collections::HashSet;

use k8s_openapi::api::core::v1 as core;
use validation_runtime::{Context, Error, Validate};

use crate::Builtin;
use crate::pod::env::field_of_file;
use crate::support::{Faults, items, ratcheted, require};

#[derive(Validate)]
#[k8s(remote = core::ConfigMapVolumeSource, family = Builtin)]
struct ConfigMapVolumeSource {
    #[k8s(required)]
    name: String,
    #[k8s(minimum = 0, maximum = 0o777)]
    default_mode: Option<i32>,
    #[k8s(with = Builtin)]
    items: Option<Vec<core::KeyToPath>>,
}

#[derive(Validate)]
#[k8s(remote = core::SecretVolumeSource, family = Builtin)]
struct SecretVolumeSource {
    #[k8s(zero_is_none, required)]
    secret_name: Option<String>,
    #[k8s(minimum = 0, maximum = 0o777)]
    default_mode: Option<i32>,
    #[k8s(with = Builtin)]
    items: Option<Vec<core::KeyToPath>>,
}

#[derive(Validate)]
#[k8s(remote = core::KeyToPath, family = Builtin)]
struct KeyToPath {
    #[k8s(required)]
    key: String,
    #[k8s(required, format = "k8s-relative-path", custom = unreserved)]
    path: String,
    #[k8s(minimum = 0, maximum = 0o777)]
    mode: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = core::DownwardAPIVolumeSource, family = Builtin)]
struct DownwardAPIVolumeSource {
    #[k8s(minimum = 0, maximum = 0o777)]
    default_mode: Option<i32>,
    #[k8s(with = Builtin)]
    items: Option<Vec<core::DownwardAPIVolumeFile>>,
}

#[derive(Validate)]
#[k8s(remote = core::DownwardAPIVolumeFile, family = Builtin)]
struct DownwardAPIVolumeFile {
    #[k8s(required, format = "k8s-relative-path", custom = unreserved)]
    path: String,
    #[k8s(minimum = 0, maximum = 0o777)]
    mode: Option<i32>,
    #[k8s(with = Builtin, union_member, subfield(field_path, custom = field_of_file))]
    field_ref: Option<core::ObjectFieldSelector>,
    #[k8s(with = Builtin, union_member, subfield(container_name, required))]
    resource_field_ref: Option<core::ResourceFieldSelector>,
}

#[derive(Validate)]
#[k8s(remote = core::ProjectedVolumeSource, family = Builtin)]
struct ProjectedVolumeSource {
    #[k8s(minimum = 0, maximum = 0o777)]
    default_mode: Option<i32>,
    #[k8s(with = Builtin, custom = ratcheted(paths_differ))]
    sources: Option<Vec<core::VolumeProjection>>,
}

#[derive(Validate)]
#[k8s(remote = core::VolumeProjection, family = Builtin)]
struct VolumeProjection {
    #[k8s(zero_or_one_of_member, subfield(name, required), subfield(items, with = Builtin))]
    config_map: Option<core::ConfigMapProjection>,
    #[k8s(zero_or_one_of_member, subfield(name, required), subfield(items, with = Builtin))]
    secret: Option<core::SecretProjection>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    downward_api: Option<core::DownwardAPIProjection>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    service_account_token: Option<core::ServiceAccountTokenProjection>,
    /// Dropped while its feature gate is off.
    #[k8s(opaque)]
    cluster_trust_bundle: Option<core::ClusterTrustBundleProjection>,
}

#[derive(Validate)]
#[k8s(remote = core::DownwardAPIProjection, family = Builtin)]
struct DownwardAPIProjection {
    #[k8s(with = Builtin)]
    items: Option<Vec<core::DownwardAPIVolumeFile>>,
}

#[derive(Validate)]
#[k8s(remote = core::ServiceAccountTokenProjection, family = Builtin)]
struct ServiceAccountTokenProjection {
    #[k8s(required, format = "k8s-relative-path", custom = unreserved)]
    path: String,
    #[k8s(minimum = 600, maximum = 4_294_967_296)]
    expiration_seconds: Option<i64>,
}

/// The kubelet keeps its own files in such a volume. The format refuses a whole step `..`.
fn unreserved(path: &str, _: Option<&str>, context: &Context) {
    let is_reserved = path.starts_with("..") && path.split('/').next() != Some("..");
    require(!is_reserved, &path, "may not start with '..'", context);
}

fn paths_differ(sources: &[core::VolumeProjection], faults: &mut Faults) {
    let mut seen = HashSet::new();
    for (index, source) in sources.iter().enumerate() {
        let mut note = |field, item, path| {
            if !seen.insert(path) && !String::is_empty(path) {
                let at = format!("[{index}].{field}.items[{item}].path");
                faults.add(
                    Error::duplicate(at, "another file of the volume has this path")
                        .with_value(path),
                );
            }
        };
        for (item, file) in source.secret.iter().flat_map(|it| items(&it.items)).enumerate() {
            note("secret", item, &file.path);
        }
        for (item, file) in source.config_map.iter().flat_map(|it| items(&it.items)).enumerate() {
            note("configMap", item, &file.path);
        }
        for (item, file) in source.downward_api.iter().flat_map(|it| items(&it.items)).enumerate() {
            note("downwardAPI", item, &file.path);
        }
    }
}

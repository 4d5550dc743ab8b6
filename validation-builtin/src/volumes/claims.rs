//! Claims of persistent volumes, and their templates.

use std::borrow::Cow;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use validation_runtime::{Context, Error, FieldPath, Validate};

use crate::Builtin;
use crate::metadata::{LongNamed, TemplateMeta};
use crate::pod::resources::Amounts;
use crate::support::changes::{is_applied, refuse_changes};
use crate::support::{Faults, entries, millis, ratcheted, text};

#[derive(Validate)]
#[k8s(remote = core::PersistentVolumeClaim, family = Builtin)]
#[k8s(custom(only_grows, fields(spec)))]
struct PersistentVolumeClaim {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[k8s(with = Builtin, required)]
    spec: Option<core::PersistentVolumeClaimSpec>,
    #[k8s(opaque)]
    status: Option<core::PersistentVolumeClaimStatus>,
}

#[derive(Validate)]
#[k8s(remote = core::PersistentVolumeClaimSpec, family = Builtin)]
#[k8s(custom = ratcheted(sources_agree))]
struct PersistentVolumeClaimSpec {
    #[k8s(
        required,
        each_val(enum_values(
            "ReadWriteOnce",
            "ReadOnlyMany",
            "ReadWriteMany",
            "ReadWriteOncePod"
        ))
    )]
    #[k8s(when(
        contains(access_modes, "ReadWriteOncePod"),
        each_val(enum_values("ReadWriteOncePod"))
    ))]
    access_modes: Option<Vec<String>>,
    #[k8s(with = Builtin, required)]
    resources: Option<core::VolumeResourceRequirements>,
    #[k8s(when(not(is(storage_class_name, "")), format = "k8s-long-name"))]
    storage_class_name: Option<String>,
    #[cfg(k8s_since = "1.34")]
    #[k8s(zero_is_none, format = "k8s-long-name")]
    volume_attributes_class_name: Option<String>,
    #[k8s(enum_values("Filesystem", "Block"))]
    volume_mode: Option<String>,
    #[k8s(with = DataSource)]
    data_source: Option<core::TypedLocalObjectReference>,
    #[k8s(with = DataSourceRef)]
    data_source_ref: Option<core::TypedObjectReference>,
}

#[derive(Validate)]
#[k8s(remote = core::VolumeResourceRequirements, family = Builtin)]
struct VolumeResourceRequirements {
    #[k8s(entry("storage", required, exclusive_minimum = 0))]
    requests: Option<Amounts>,
}

#[derive(Validate)]
#[k8s(remote = core::TypedLocalObjectReference)]
pub struct DataSource {
    #[k8s(zero_is_none, format = "k8s-long-name")]
    #[k8s(when(not(is(kind, "PersistentVolumeClaim", "")), required))]
    api_group: Option<String>,
    #[k8s(required)]
    kind: String,
    #[k8s(required)]
    name: String,
}

#[derive(Validate)]
#[k8s(remote = core::TypedObjectReference)]
pub struct DataSourceRef {
    #[k8s(zero_is_none, format = "k8s-long-name")]
    #[k8s(when(not(is(kind, "PersistentVolumeClaim", "")), required))]
    api_group: Option<String>,
    #[k8s(required)]
    kind: String,
    #[k8s(required)]
    name: String,
    #[k8s(zero_is_none, format = "k8s-short-name")]
    namespace: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::EphemeralVolumeSource, family = Builtin)]
struct EphemeralVolumeSource {
    #[k8s(with = Builtin, required)]
    volume_claim_template: Option<core::PersistentVolumeClaimTemplate>,
}

#[derive(Validate)]
#[k8s(remote = core::PersistentVolumeClaimTemplate, family = Builtin)]
struct PersistentVolumeClaimTemplate {
    #[k8s(with = TemplateMeta, custom = ratcheted(only_labels_and_annotations))]
    metadata: Option<ObjectMeta>,
    #[k8s(with = Builtin)]
    spec: core::PersistentVolumeClaimSpec,
}

/// A claim's `dataSource` once took two kinds only, and the API server still ignores the others.
/// It also ignores a source in another namespace, while that needs a feature gate.
#[inline]
pub fn drop_unknown_data_source(
    claim: &mut Cow<core::PersistentVolumeClaim>,
    old: Option<&core::PersistentVolumeClaim>,
) {
    let has_source = |claim: &core::PersistentVolumeClaim| {
        claim
            .spec
            .as_ref()
            .is_some_and(|it| it.data_source.is_some() || it.data_source_ref.is_some())
    };
    if has_source(claim)
        && !old.is_some_and(has_source)
        && let Some(spec) = &mut claim.to_mut().spec
    {
        spec.data_source_ref.take_if(|it| !text(&it.namespace).is_empty());
        spec.data_source.take_if(|it| {
            let kind = (text(&it.api_group), it.kind.as_str());
            spec.data_source_ref.is_none()
                && !matches!(
                    kind,
                    ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
                )
        });
    }
}

fn sources_agree(spec: &core::PersistentVolumeClaimSpec, faults: &mut Faults) {
    let (Some(source), Some(reference)) = (&spec.data_source, &spec.data_source_ref) else {
        return;
    };
    if !text(&reference.namespace).is_empty() {
        faults
            .add(Error::forbidden("dataSource", "may not be set when dataSourceRef.namespace is"));
    } else if (&source.api_group, &source.kind, &source.name)
        != (&reference.api_group, &reference.kind, &reference.name)
    {
        faults.add(Error::invalid("dataSource", "must equal dataSourceRef"));
    }
}

fn only_labels_and_annotations(metadata: &ObjectMeta, faults: &mut Faults) {
    let serde_json::Value::Object(fields) = serde_json::json!(metadata) else { return };
    for (name, value) in fields {
        let is_zero = value == "" || value == 0 || value.as_array().is_some_and(Vec::is_empty);
        if !is_zero && name != "labels" && name != "annotations" {
            faults.add(Error::forbidden(
                FieldPath::root().child(name),
                "a claim's template takes only labels and annotations",
            ));
        }
    }
}

/// A claim without a status is taken for one that is bound, as any that is in use is.
fn only_grows(
    new: &core::PersistentVolumeClaim,
    old: Option<&core::PersistentVolumeClaim>,
    context: &Context,
) {
    let Some(old) = old else { return };
    let (Some(mut spec), Some(mut stored)) = (new.spec.clone(), old.spec.clone()) else { return };
    let status = old.status.clone().unwrap_or_default();
    [&mut spec, &mut stored].into_iter().for_each(keep_one_source);
    if is_applied(&new.metadata, &old.metadata) {
        spec.data_source = spec.data_source.or(stored.data_source.clone());
        spec.volume_name = spec.volume_name.or(stored.volume_name.clone());
        spec.storage_class_name = spec.storage_class_name.or(stored.storage_class_name.clone());
    }
    // These can be set once.
    spec.volume_name.take_if(|_| text(&stored.volume_name).is_empty());
    spec.storage_class_name.take_if(|_| stored.storage_class_name.is_none());
    if matches!(text(&status.phase), "Bound" | "") {
        spec.volume_attributes_class_name.clone_from(&stored.volume_attributes_class_name);
        let [size, stored_size] = [&mut spec, &mut stored].map(take_size);
        // An expansion that failed can be taken back in part.
        let capacity = entries(&status.capacity).get("storage").and_then(|it| millis(&it.0));
        let recovers = cfg!(k8s_since = "1.32") && capacity.is_some() && size > capacity;
        if size.is_some() && size < stored_size && !recovers {
            let path = FieldPath::from("spec.resources.requests[storage]");
            context.report(Error::forbidden(path, "may not decrease").under(&context.path()));
        }
    }
    refuse_changes("spec", &spec, &stored, context);
}

fn take_size(spec: &mut core::PersistentVolumeClaimSpec) -> Option<i128> {
    millis(&spec.resources.as_mut()?.requests.as_mut()?.remove("storage")?.0)
}

/// The API server copies either source to the other.
fn keep_one_source(spec: &mut core::PersistentVolumeClaimSpec) {
    if let Some(core::TypedObjectReference { api_group, kind, name, .. }) =
        spec.data_source_ref.take()
    {
        spec.data_source = Some(core::TypedLocalObjectReference { api_group, kind, name });
    }
}

//! StatefulSets.

use k8s_openapi::api::apps::v1 as apps;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use validation_runtime::{Context, Validate};

use super::selector::selects_only;
use crate::Builtin;
use crate::metadata::ShortNamed;
use crate::support::changes::refuse_changes;
use crate::support::{Faults, ratcheted};

#[derive(Validate)]
#[k8s(remote = apps::StatefulSet, family = Builtin)]
#[k8s(subfield(spec, with = Builtin, custom = keeps_claims_and_order))]
#[k8s(subfield(spec, subfield(selector, immutable), subfield(service_name, immutable)))]
#[allow(clippy::duplicated_attributes, reason = "the tags are on two fields")]
#[cfg_attr(
    not(k8s_since = "1.33"),
    k8s(subfield(spec, subfield(revision_history_limit, update(no_modify))))
)]
struct StatefulSet {
    #[k8s(with = ShortNamed)]
    metadata: ObjectMeta,
    #[cfg(not(k8s_since = "1.37"))]
    #[k8s(required)]
    spec: Option<apps::StatefulSetSpec>,
    #[cfg(k8s_since = "1.37")]
    spec: apps::StatefulSetSpec,
}

/// Before 1.34 the API server reads neither the pods' spec nor the claims.
#[derive(Validate)]
#[k8s(remote = apps::StatefulSetSpec, family = Builtin)]
#[k8s(custom = ratcheted(selects_its_pods))]
#[cfg_attr(
    k8s_since = "1.34",
    k8s(custom(super::stateful_pods::are_valid, fields(template, volume_claim_templates)))
)]
struct StatefulSetSpec {
    selector: LabelSelector,
    #[k8s(opaque)]
    #[k8s(subfield(
        spec,
        subfield(restart_policy, message(r#"must be "Always""#, enum_values("Always", "")))
    ))]
    #[k8s(subfield(spec, subfield(active_deadline_seconds, forbidden)))]
    #[cfg_attr(not(k8s_since = "1.34"), k8s(subfield(metadata, with = crate::metadata::TemplateMeta)))]
    template: core::PodTemplateSpec,
    #[cfg_attr(k8s_since = "1.34", k8s(with = ClaimTemplate))]
    #[cfg_attr(not(k8s_since = "1.34"), k8s(opaque))]
    volume_claim_templates: Option<Vec<core::PersistentVolumeClaim>>,
    #[k8s(zero_is_none)]
    #[cfg_attr(k8s_since = "1.33", k8s(format = "k8s-short-name"))]
    service_name: Option<String>,
    #[k8s(minimum = 0)]
    replicas: Option<i32>,
    #[k8s(subfield(start, minimum = 0))]
    ordinals: Option<apps::StatefulSetOrdinals>,
    #[k8s(minimum = 0)]
    min_ready_seconds: Option<i32>,
    #[k8s(zero_is_none, enum_values("OrderedReady", "Parallel"))]
    pod_management_policy: Option<String>,
    #[k8s(with = Builtin)]
    update_strategy: Option<apps::StatefulSetUpdateStrategy>,
    #[k8s(with = Builtin)]
    persistent_volume_claim_retention_policy:
        Option<apps::StatefulSetPersistentVolumeClaimRetentionPolicy>,
}

/// Its name becomes that of a volume.
#[cfg(k8s_since = "1.34")]
#[derive(Validate)]
#[k8s(remote = core::PersistentVolumeClaim)]
pub struct ClaimTemplate {
    #[k8s(subfield(name, required, format = "k8s-short-name"))]
    metadata: ObjectMeta,
    #[k8s(with = Builtin, required)]
    spec: Option<core::PersistentVolumeClaimSpec>,
}

#[derive(Validate)]
#[k8s(remote = apps::StatefulSetUpdateStrategy, family = Builtin)]
struct StatefulSetUpdateStrategy {
    #[k8s(zero_is_none)]
    #[cfg_attr(k8s_since = "1.37", k8s(enum_values("RollingUpdate", "OnDelete", "Recreate")))]
    #[cfg_attr(not(k8s_since = "1.37"), k8s(enum_values("RollingUpdate", "OnDelete")))]
    type_: Option<String>,
    #[k8s(subfield(partition, minimum = 0), when(is(type_, "OnDelete"), forbidden))]
    rolling_update: Option<apps::RollingUpdateStatefulSetStrategy>,
}

#[derive(Validate)]
#[k8s(remote = apps::StatefulSetPersistentVolumeClaimRetentionPolicy, family = Builtin)]
struct StatefulSetPersistentVolumeClaimRetentionPolicy {
    #[k8s(zero_is_none, enum_values("Retain", "Delete"))]
    when_deleted: Option<String>,
    #[k8s(zero_is_none, enum_values("Retain", "Delete"))]
    when_scaled: Option<String>,
}

fn selects_its_pods(spec: &apps::StatefulSetSpec, faults: &mut Faults) {
    selects_only(&spec.selector, &spec.template, faults);
}

// Inline, so that only a program with StatefulSets compiles it.
#[inline]
fn keeps_claims_and_order(
    new: &apps::StatefulSetSpec,
    old: Option<&apps::StatefulSetSpec>,
    context: &Context,
) {
    let Some(old) = old else { return };
    refuse_changes(
        "podManagementPolicy",
        &new.pod_management_policy,
        &old.pod_management_policy,
        context,
    );
    refuse_changes(
        "volumeClaimTemplates",
        &new.volume_claim_templates,
        &old.volume_claim_templates,
        context,
    );
}

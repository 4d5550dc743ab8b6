//! DaemonSets.

use k8s_openapi::api::apps::v1 as apps;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use validation_runtime::Validate;

use super::selector::selects_only;
use crate::Builtin;
use crate::metadata::LongNamed;
use crate::support::text::at_most_100_percent;
use crate::support::{Faults, ratcheted};

#[derive(Validate)]
#[k8s(remote = apps::DaemonSet, family = Builtin)]
#[k8s(subfield(spec, with = Builtin, subfield(selector, immutable)))]
struct DaemonSet {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[cfg(not(k8s_since = "1.37"))]
    #[k8s(required)]
    spec: Option<apps::DaemonSetSpec>,
    #[cfg(k8s_since = "1.37")]
    spec: apps::DaemonSetSpec,
}

#[derive(Validate)]
#[k8s(remote = apps::DaemonSetSpec, family = Builtin)]
#[k8s(custom = ratcheted(selects_its_pods))]
struct DaemonSetSpec {
    selector: LabelSelector,
    #[k8s(with = Builtin)]
    #[k8s(subfield(spec, subfield(restart_policy, enum_values("Always"))))]
    #[k8s(subfield(spec, subfield(active_deadline_seconds, forbidden)))]
    template: PodTemplateSpec,
    #[k8s(with = Builtin)]
    update_strategy: Option<apps::DaemonSetUpdateStrategy>,
    #[k8s(minimum = 0)]
    min_ready_seconds: Option<i32>,
    #[k8s(minimum = 0)]
    revision_history_limit: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = apps::DaemonSetUpdateStrategy, family = Builtin)]
#[k8s(when(not(is(type_, "OnDelete")), subfield(rolling_update, with = Builtin)))]
struct DaemonSetUpdateStrategy {
    #[k8s(zero_is_none, enum_values("RollingUpdate", "OnDelete"))]
    type_: Option<String>,
    rolling_update: Option<apps::RollingUpdateDaemonSet>,
}

/// Exactly one of the two is 0. By default that is `maxSurge`.
#[derive(Validate)]
#[k8s(remote = apps::RollingUpdateDaemonSet, family = Builtin)]
struct RollingUpdateDaemonSet {
    #[k8s(if_int(minimum = 0), if_string(format = "k8s-percent", custom = at_most_100_percent))]
    #[k8s(when(is(max_unavailable, 0, "0%"), required, neq = 0, neq = "0%"))]
    max_surge: Option<IntOrString>,
    #[k8s(if_int(minimum = 0), if_string(format = "k8s-percent", custom = at_most_100_percent))]
    #[k8s(when(
        all(set(max_surge), not(is(max_surge, 0, "0%"))),
        message(
            "must be 0 unless maxSurge is",
            required,
            if_int(maximum = 0),
            if_string(pattern = "^0+%$")
        )
    ))]
    max_unavailable: Option<IntOrString>,
}

fn selects_its_pods(spec: &apps::DaemonSetSpec, faults: &mut Faults) {
    selects_only(&spec.selector, &spec.template, faults);
}

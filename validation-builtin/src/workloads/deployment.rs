//! Deployments.

use k8s_openapi::api::apps::v1 as apps;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use validation_runtime::{Error, Validate};

use super::selector::selects_only;
use crate::Builtin;
use crate::metadata::LongNamed;
use crate::support::text::at_most_100_percent;
use crate::support::{Faults, ratcheted};

const DEFAULT_DEADLINE_SECONDS: i32 = 600;

#[derive(Validate)]
#[k8s(remote = apps::Deployment, family = Builtin)]
#[k8s(subfield(spec, with = Builtin, subfield(selector, immutable)))]
struct Deployment {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[cfg(not(k8s_since = "1.37"))]
    #[k8s(required)]
    spec: Option<apps::DeploymentSpec>,
    #[cfg(k8s_since = "1.37")]
    spec: apps::DeploymentSpec,
}

#[derive(Validate)]
#[k8s(remote = apps::DeploymentSpec, family = Builtin)]
#[k8s(custom = ratcheted(selects_its_pods), custom = ratcheted(is_ready_before_default_deadline))]
struct DeploymentSpec {
    selector: LabelSelector,
    #[k8s(with = Builtin)]
    #[k8s(subfield(spec, subfield(restart_policy, enum_values("Always"))))]
    #[k8s(subfield(spec, subfield(active_deadline_seconds, forbidden)))]
    template: PodTemplateSpec,
    #[k8s(minimum = 0)]
    replicas: Option<i32>,
    #[k8s(with = Builtin)]
    strategy: Option<apps::DeploymentStrategy>,
    #[k8s(minimum = 0)]
    min_ready_seconds: Option<i32>,
    #[k8s(exclusive_minimum = field(min_ready_seconds, or = 0))]
    progress_deadline_seconds: Option<i32>,
    #[k8s(minimum = 0)]
    revision_history_limit: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = apps::DeploymentStrategy, family = Builtin)]
struct DeploymentStrategy {
    #[k8s(zero_is_none, enum_values("RollingUpdate", "Recreate"))]
    type_: Option<String>,
    #[k8s(with = Builtin, when(is(type_, "Recreate"), forbidden))]
    rolling_update: Option<apps::RollingUpdateDeployment>,
}

#[derive(Validate)]
#[k8s(remote = apps::RollingUpdateDeployment, family = Builtin)]
struct RollingUpdateDeployment {
    #[k8s(if_int(minimum = 0), if_string(format = "k8s-percent"))]
    max_surge: Option<IntOrString>,
    #[k8s(if_int(minimum = 0), if_string(format = "k8s-percent", custom = at_most_100_percent))]
    #[k8s(when(is(max_surge, 0, "0%"), neq = 0, neq = "0%"))]
    max_unavailable: Option<IntOrString>,
}

fn selects_its_pods(spec: &apps::DeploymentSpec, faults: &mut Faults) {
    selects_only(&spec.selector, &spec.template, faults);
}

fn is_ready_before_default_deadline(spec: &apps::DeploymentSpec, faults: &mut Faults) {
    if spec.progress_deadline_seconds.is_none()
        && spec.min_ready_seconds >= Some(DEFAULT_DEADLINE_SECONDS)
    {
        let demand = format!(
            "must be set above minReadySeconds, as it is {DEFAULT_DEADLINE_SECONDS} by default"
        );
        faults.add_unless_partial(Error::required("progressDeadlineSeconds", demand));
    }
}

//! PodDisruptionBudgets.

use k8s_openapi::api::policy::v1 as policy;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use validation_runtime::Validate;

use crate::Builtin;
use crate::support::text::at_most_100_percent;

#[derive(Validate)]
#[k8s(remote = policy::PodDisruptionBudget, family = Builtin)]
struct PodDisruptionBudget {
    #[k8s(with = Builtin)]
    metadata: ObjectMeta,
    #[k8s(with = Builtin)]
    spec: Option<policy::PodDisruptionBudgetSpec>,
    #[k8s(opaque)]
    status: Option<policy::PodDisruptionBudgetStatus>,
}

#[derive(Validate)]
#[k8s(remote = policy::PodDisruptionBudgetSpec, family = Builtin)]
struct PodDisruptionBudgetSpec {
    #[k8s(zero_or_one_of_member)]
    #[k8s(if_int(minimum = 0), if_string(format = "k8s-percent", custom = at_most_100_percent))]
    min_available: Option<IntOrString>,
    #[k8s(zero_or_one_of_member)]
    #[k8s(if_int(minimum = 0), if_string(format = "k8s-percent", custom = at_most_100_percent))]
    max_unavailable: Option<IntOrString>,
    #[k8s(enum_values("IfHealthyBudget", "AlwaysAllow"))]
    unhealthy_pod_eviction_policy: Option<String>,
}

//! HorizontalPodAutoscalers.

use k8s_openapi::api::autoscaling::v2 as autoscaling;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use validation_runtime::Validate;

use crate::Builtin;
use crate::metadata::LongNamed;
use crate::pod::resources::resource_name;
use crate::support::text::checked_by;

#[derive(Validate)]
#[k8s(remote = autoscaling::HorizontalPodAutoscaler, family = Builtin)]
#[k8s(subfield(spec, with = Builtin))]
struct HorizontalPodAutoscaler {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[cfg(not(k8s_since = "1.36"))]
    #[k8s(required)]
    spec: Option<autoscaling::HorizontalPodAutoscalerSpec>,
    #[cfg(k8s_since = "1.36")]
    spec: autoscaling::HorizontalPodAutoscalerSpec,
    #[k8s(opaque)]
    status: Option<autoscaling::HorizontalPodAutoscalerStatus>,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::HorizontalPodAutoscalerSpec, family = Builtin)]
struct HorizontalPodAutoscalerSpec {
    #[k8s(with = Builtin)]
    #[cfg_attr(k8s_since = "1.34", k8s(when(
        not(is(scale_target_ref.kind, "ReplicationController")),
        subfield(api_version, required, message("must have a group, as apps/v1 has", pattern = "^[^/]+/"))
    )))]
    scale_target_ref: autoscaling::CrossVersionObjectReference,
    #[k8s(minimum = 0)]
    #[k8s(when(not(some(metrics, is(type_, "Object", "External"))), neq = 0))]
    #[cfg_attr(
        not(k8s_since = "1.36"),
        k8s(if_disabled(
            "HPAScaleToZero",
            when(
                some(metrics, is(type_, "Object", "External")),
                message("may be 0 only with the feature gate HPAScaleToZero", neq = 0)
            )
        ))
    )]
    min_replicas: Option<i32>,
    #[k8s(required, minimum = 1, minimum = field(min_replicas))]
    max_replicas: i32,
    #[k8s(with = Builtin)]
    metrics: Option<Vec<autoscaling::MetricSpec>>,
    #[k8s(with = Builtin)]
    behavior: Option<autoscaling::HorizontalPodAutoscalerBehavior>,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::CrossVersionObjectReference, family = Builtin)]
struct CrossVersionObjectReference {
    #[k8s(zero_is_none)]
    #[cfg_attr(k8s_since = "1.34", k8s(message("may have only one '/'", not_pattern = "/[^/]*/")))]
    api_version: Option<String>,
    #[k8s(required, format = "k8s-path-segment-name")]
    kind: String,
    #[k8s(required, format = "k8s-path-segment-name")]
    name: String,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::MetricSpec, family = Builtin)]
struct MetricSpec {
    #[k8s(
        union_discriminator,
        required,
        enum_values("Resource", "ContainerResource", "Pods", "Object", "External")
    )]
    type_: String,
    #[k8s(with = Builtin, union_member)]
    resource: Option<autoscaling::ResourceMetricSource>,
    #[k8s(with = Builtin, union_member)]
    container_resource: Option<autoscaling::ContainerResourceMetricSource>,
    #[k8s(with = Builtin, union_member)]
    pods: Option<autoscaling::PodsMetricSource>,
    #[k8s(with = Builtin, union_member)]
    object: Option<autoscaling::ObjectMetricSource>,
    #[k8s(with = Builtin, union_member)]
    external: Option<autoscaling::ExternalMetricSource>,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::ResourceMetricSource, family = Builtin)]
struct ResourceMetricSource {
    #[k8s(required)]
    name: String,
    #[k8s(with = Builtin, subfield(average_utilization, union_member), subfield(average_value, union_member))]
    target: autoscaling::MetricTarget,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::ContainerResourceMetricSource, family = Builtin)]
struct ContainerResourceMetricSource {
    #[k8s(required, custom = checked_by(resource_name))]
    name: String,
    #[k8s(required, format = "k8s-short-name")]
    container: String,
    #[k8s(with = Builtin, subfield(average_utilization, union_member), subfield(average_value, union_member))]
    target: autoscaling::MetricTarget,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::PodsMetricSource, family = Builtin)]
struct PodsMetricSource {
    #[k8s(with = Builtin)]
    metric: autoscaling::MetricIdentifier,
    #[k8s(with = Builtin, subfield(average_value, required))]
    target: autoscaling::MetricTarget,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::ObjectMetricSource, family = Builtin)]
struct ObjectMetricSource {
    #[k8s(with = Builtin)]
    described_object: autoscaling::CrossVersionObjectReference,
    #[k8s(with = Builtin)]
    metric: autoscaling::MetricIdentifier,
    #[k8s(with = Builtin, subfield(value, at_least_one_of_member), subfield(average_value, at_least_one_of_member))]
    target: autoscaling::MetricTarget,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::ExternalMetricSource, family = Builtin)]
struct ExternalMetricSource {
    #[k8s(with = Builtin)]
    metric: autoscaling::MetricIdentifier,
    #[k8s(with = Builtin, subfield(value, union_member), subfield(average_value, union_member))]
    target: autoscaling::MetricTarget,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::MetricIdentifier, family = Builtin)]
struct MetricIdentifier {
    #[k8s(required, format = "k8s-path-segment-name")]
    name: String,
    /// Only the server of metrics reads it.
    #[k8s(opaque)]
    selector: Option<LabelSelector>,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::MetricTarget, family = Builtin)]
struct MetricTarget {
    #[k8s(required, enum_values("Utilization", "Value", "AverageValue"))]
    type_: String,
    #[k8s(exclusive_minimum = 0)]
    value: Option<Quantity>,
    #[k8s(exclusive_minimum = 0)]
    average_value: Option<Quantity>,
    #[k8s(minimum = 1)]
    average_utilization: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::HorizontalPodAutoscalerBehavior, family = Builtin)]
struct HorizontalPodAutoscalerBehavior {
    #[k8s(with = Builtin)]
    scale_up: Option<autoscaling::HPAScalingRules>,
    #[k8s(with = Builtin)]
    scale_down: Option<autoscaling::HPAScalingRules>,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::HPAScalingRules, family = Builtin)]
struct HPAScalingRules {
    #[k8s(minimum = 0, maximum = 3600)]
    stabilization_window_seconds: Option<i32>,
    #[k8s(enum_values("Max", "Min", "Disabled"))]
    select_policy: Option<String>,
    #[k8s(with = Builtin, min_items = 1)]
    policies: Option<Vec<autoscaling::HPAScalingPolicy>>,
    #[cfg(k8s_since = "1.35")]
    #[k8s(minimum = 0)]
    tolerance: Option<Quantity>,
}

#[derive(Validate)]
#[k8s(remote = autoscaling::HPAScalingPolicy, family = Builtin)]
struct HPAScalingPolicy {
    #[k8s(required, enum_values("Pods", "Percent"))]
    type_: String,
    #[k8s(required, minimum = 1)]
    value: i32,
    #[k8s(required, minimum = 1, maximum = 1800)]
    period_seconds: i32,
}

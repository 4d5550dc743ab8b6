//! Where a pod may run.

use std::collections::HashMap;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use validation_runtime::{Error, Validate};

use crate::Builtin;
use crate::support::{Faults, entries, items, ratcheted};

#[derive(Validate)]
#[k8s(remote = core::Affinity, family = Builtin)]
struct Affinity {
    #[k8s(with = Builtin)]
    node_affinity: Option<core::NodeAffinity>,
    #[k8s(with = Builtin)]
    pod_affinity: Option<core::PodAffinity>,
    #[k8s(with = Builtin)]
    pod_anti_affinity: Option<core::PodAntiAffinity>,
}

#[derive(Validate)]
#[k8s(remote = core::NodeAffinity, family = Builtin)]
struct NodeAffinity {
    #[k8s(with = Builtin)]
    required_during_scheduling_ignored_during_execution: Option<core::NodeSelector>,
    #[k8s(with = Builtin)]
    preferred_during_scheduling_ignored_during_execution:
        Option<Vec<core::PreferredSchedulingTerm>>,
}

#[derive(Validate)]
#[k8s(remote = core::NodeSelector, family = Builtin)]
struct NodeSelector {
    #[k8s(with = Builtin, required)]
    #[cfg_attr(
        k8s_since = "1.33",
        k8s(each_val(subfield(
            match_expressions,
            each_val(subfield(values, each_val(format = "k8s-label-value")))
        )))
    )]
    node_selector_terms: Vec<core::NodeSelectorTerm>,
}

#[derive(Validate)]
#[k8s(remote = core::PreferredSchedulingTerm, family = Builtin)]
struct PreferredSchedulingTerm {
    #[k8s(required, minimum = 1, maximum = 100)]
    weight: i32,
    #[k8s(with = Builtin)]
    preference: core::NodeSelectorTerm,
}

#[derive(Validate)]
#[k8s(remote = core::NodeSelectorTerm, family = Builtin)]
struct NodeSelectorTerm {
    #[k8s(with = Builtin)]
    match_expressions: Option<Vec<core::NodeSelectorRequirement>>,
    #[k8s(with = NodeFieldRequirement)]
    match_fields: Option<Vec<core::NodeSelectorRequirement>>,
}

#[derive(Validate)]
#[k8s(remote = core::NodeSelectorRequirement, family = Builtin)]
struct NodeSelectorRequirement {
    #[k8s(required, format = "k8s-label-key")]
    key: String,
    #[k8s(required, enum_values("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"))]
    operator: String,
    #[k8s(when(is(operator, "In", "NotIn"), required))]
    #[k8s(when(is(operator, "Gt", "Lt"), required, max_items = 1))]
    #[k8s(when(is(operator, "Exists", "DoesNotExist"), forbidden))]
    values: Option<Vec<String>>,
}

#[derive(Validate)]
#[k8s(remote = core::NodeSelectorRequirement)]
pub struct NodeFieldRequirement {
    #[k8s(required, enum_values("metadata.name"))]
    key: String,
    #[k8s(required, enum_values("In", "NotIn"))]
    operator: String,
    #[k8s(required, max_items = 1, each_val(format = "k8s-long-name"))]
    values: Option<Vec<String>>,
}

#[derive(Validate)]
#[k8s(remote = core::PodAffinity, family = Builtin)]
struct PodAffinity {
    #[k8s(with = Builtin)]
    required_during_scheduling_ignored_during_execution: Option<Vec<core::PodAffinityTerm>>,
    #[k8s(with = Builtin)]
    preferred_during_scheduling_ignored_during_execution:
        Option<Vec<core::WeightedPodAffinityTerm>>,
}

#[derive(Validate)]
#[k8s(remote = core::PodAntiAffinity, family = Builtin)]
struct PodAntiAffinity {
    #[k8s(with = Builtin)]
    required_during_scheduling_ignored_during_execution: Option<Vec<core::PodAffinityTerm>>,
    #[k8s(with = Builtin)]
    preferred_during_scheduling_ignored_during_execution:
        Option<Vec<core::WeightedPodAffinityTerm>>,
}

#[derive(Validate)]
#[k8s(remote = core::WeightedPodAffinityTerm, family = Builtin)]
struct WeightedPodAffinityTerm {
    #[k8s(required, minimum = 1, maximum = 100)]
    weight: i32,
    #[k8s(with = Builtin)]
    pod_affinity_term: core::PodAffinityTerm,
}

#[derive(Validate)]
#[k8s(remote = core::PodAffinityTerm, family = Builtin)]
#[k8s(custom = ratcheted(affinity_keys_are_new))]
struct PodAffinityTerm {
    #[k8s(required, format = "k8s-label-key")]
    topology_key: String,
    #[k8s(each_val(format = "k8s-short-name"))]
    namespaces: Option<Vec<String>>,
    #[k8s(when(any(set(match_label_keys), set(mismatch_label_keys)), required))]
    label_selector: Option<LabelSelector>,
    #[k8s(each_val(format = "k8s-label-key", not_key_of = field(mismatch_label_keys)))]
    match_label_keys: Option<Vec<String>>,
    #[k8s(unique = "set", custom_unique, each_val(format = "k8s-label-key"))]
    mismatch_label_keys: Option<Vec<String>>,
}

#[derive(Validate)]
#[k8s(remote = core::TopologySpreadConstraint, family = Builtin)]
#[k8s(custom = ratcheted(spread_keys_are_new))]
struct TopologySpreadConstraint {
    #[k8s(required, minimum = 1)]
    max_skew: i32,
    #[k8s(required)]
    topology_key: String,
    #[k8s(required, enum_values("DoNotSchedule", "ScheduleAnyway"))]
    when_unsatisfiable: String,
    #[k8s(minimum = 1, when(is(when_unsatisfiable, "ScheduleAnyway"), forbidden))]
    min_domains: Option<i32>,
    #[k8s(enum_values("Honor", "Ignore"))]
    node_affinity_policy: Option<String>,
    #[k8s(enum_values("Honor", "Ignore"))]
    node_taints_policy: Option<String>,
    #[k8s(when(set(match_label_keys), required))]
    label_selector: Option<LabelSelector>,
    #[k8s(each_val(format = "k8s-label-key"))]
    match_label_keys: Option<Vec<String>>,
}

#[derive(Validate)]
#[k8s(remote = core::Toleration, family = Builtin)]
struct Toleration {
    #[k8s(zero_is_none, format = "k8s-label-key", when(not(is(operator, "Exists")), required))]
    key: Option<String>,
    #[k8s(zero_is_none)]
    #[cfg_attr(k8s_since = "1.35", k8s(enum_values("Equal", "Exists", "Lt", "Gt")))]
    #[cfg_attr(not(k8s_since = "1.35"), k8s(enum_values("Equal", "Exists")))]
    operator: Option<String>,
    #[k8s(zero_is_none, when(is(operator, "Exists"), forbidden))]
    #[k8s(when(not(is(operator, "Exists", "Lt", "Gt")), format = "k8s-label-value"))]
    value: Option<String>,
    #[k8s(zero_is_none, enum_values("NoSchedule", "PreferNoSchedule", "NoExecute"))]
    #[k8s(when(set(toleration_seconds), required, enum_values("NoExecute")))]
    effect: Option<String>,
    toleration_seconds: Option<i64>,
}

#[derive(Validate)]
#[k8s(remote = core::PodSchedulingGate, family = Builtin)]
struct PodSchedulingGate {
    #[k8s(required, format = "k8s-label-key")]
    name: String,
}

/// A stored pod's selector has each of these keys once, because the API server adds them.
fn affinity_keys_are_new(term: &core::PodAffinityTerm, faults: &mut Faults) {
    keys_are_new(items(&term.match_label_keys), &term.label_selector, 1, faults);
}

fn spread_keys_are_new(constraint: &core::TopologySpreadConstraint, faults: &mut Faults) {
    let allowed = usize::from(cfg!(k8s_since = "1.34"));
    keys_are_new(items(&constraint.match_label_keys), &constraint.label_selector, allowed, faults);
}

fn keys_are_new(
    keys: &[String],
    selector: &Option<LabelSelector>,
    allowed: usize,
    faults: &mut Faults,
) {
    let ([_, ..], Some(selector)) = (keys, selector) else { return };
    let mut uses = HashMap::<_, usize>::new();
    for key in entries(&selector.match_labels)
        .keys()
        .chain(items(&selector.match_expressions).iter().map(|it| &it.key))
    {
        *uses.entry(key).or_default() += 1;
    }
    for (index, key) in keys.iter().enumerate().filter(|(_, key)| uses.get(key) > Some(&allowed)) {
        faults.add(
            Error::invalid(
                format!("matchLabelKeys[{index}]"),
                "may not also be a key of labelSelector",
            )
            .with_value(key),
        );
    }
}

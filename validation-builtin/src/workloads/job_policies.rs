//! When a Job fails, and when it succeeds.

use std::collections::HashSet;

use k8s_openapi::api::batch::v1 as batch;
use validation_runtime::{Context, Error, Validate};

use crate::Builtin;
use crate::support::{Faults, items, require};

#[derive(Validate)]
#[k8s(remote = batch::PodFailurePolicy, family = Builtin)]
struct PodFailurePolicy {
    #[k8s(with = Builtin, max_items = 20)]
    rules: Vec<batch::PodFailurePolicyRule>,
}

#[derive(Validate)]
#[k8s(remote = batch::PodFailurePolicyRule, family = Builtin)]
struct PodFailurePolicyRule {
    #[k8s(required, enum_values("FailJob", "FailIndex", "Ignore", "Count"))]
    action: String,
    #[k8s(with = Builtin, union_member)]
    on_exit_codes: Option<batch::PodFailurePolicyOnExitCodesRequirement>,
    #[k8s(with = Builtin, union_member, max_items = 20)]
    on_pod_conditions: Option<Vec<batch::PodFailurePolicyOnPodConditionsPattern>>,
}

#[derive(Validate)]
#[k8s(remote = batch::PodFailurePolicyOnExitCodesRequirement, family = Builtin)]
struct PodFailurePolicyOnExitCodesRequirement {
    #[k8s(required, enum_values("In", "NotIn"))]
    operator: String,
    #[k8s(required, max_items = 255, unique = "set", custom = ascending)]
    #[k8s(when(is(operator, "In"), each_val(neq = 0)))]
    values: Vec<i32>,
}

#[derive(Validate)]
#[k8s(remote = batch::PodFailurePolicyOnPodConditionsPattern, family = Builtin)]
struct PodFailurePolicyOnPodConditionsPattern {
    #[k8s(required, format = "k8s-label-key")]
    type_: String,
    #[cfg(not(k8s_since = "1.35"))]
    #[k8s(optional, enum_values("True", "False", "Unknown"))]
    status: String,
    #[cfg(k8s_since = "1.35")]
    #[k8s(zero_is_none, enum_values("True", "False", "Unknown"))]
    status: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = batch::SuccessPolicy, family = Builtin)]
struct SuccessPolicy {
    #[k8s(with = Builtin, required, max_items = 20)]
    rules: Vec<batch::SuccessPolicyRule>,
}

#[derive(Validate)]
#[k8s(remote = batch::SuccessPolicyRule, family = Builtin)]
struct SuccessPolicyRule {
    #[k8s(at_least_one_of_member, minimum = 0)]
    succeeded_count: Option<i32>,
    #[k8s(at_least_one_of_member, max_bytes = 65536)]
    succeeded_indexes: Option<String>,
}

fn ascending(codes: &[i32], _: Option<&[i32]>, context: &Context) {
    require(codes.is_sorted(), &codes, "must be in ascending order", context);
}

pub fn name_containers(spec: &batch::JobSpec, faults: &mut Faults) {
    let (Some(policy), Some(pod)) = (&spec.pod_failure_policy, &spec.template.spec) else { return };
    let names = HashSet::<_>::from_iter(
        pod.containers.iter().chain(items(&pod.init_containers)).map(|it| &it.name),
    );
    for (index, rule) in policy.rules.iter().enumerate() {
        if let Some(name) = rule
            .on_exit_codes
            .as_ref()
            .and_then(|it| it.container_name.as_ref())
            .filter(|it| !names.contains(it))
        {
            let path = format!("podFailurePolicy.rules[{index}].onExitCodes.containerName");
            faults.add_unless_partial(
                Error::not_found(path, "must name a container of the template").with_value(name),
            );
        }
    }
}

pub fn name_indexes(spec: &batch::JobSpec, faults: &mut Faults) {
    let completions = i64::from(spec.completions.unwrap_or(1));
    for (index, rule) in spec.success_policy.iter().flat_map(|it| &it.rules).enumerate() {
        let invalid =
            |field, demand| Error::invalid(format!("successPolicy.rules[{index}].{field}"), demand);
        let listed = rule.succeeded_indexes.as_deref().map(count_indexes);
        if listed == Some(None) {
            faults.add(invalid(
                "succeededIndexes",
                "must be indexes and ranges in ascending order, such as 1,3-5",
            ));
        }
        let (count, end) = listed.flatten().unwrap_or((completions, 0));
        let beyond = [
            (end > completions).then(|| invalid("succeededIndexes", "must be below completions")),
            rule.succeeded_count.filter(|it| i64::from(*it) > count).map(|it| {
                invalid("succeededCount", "must be at most the number of indexes").with_value(it)
            }),
        ];
        for error in beyond.into_iter().flatten() {
            if spec.completions.is_some() {
                faults.add(error)
            } else {
                faults.add_unless_partial(error)
            }
        }
    }
}

/// How many indexes a list such as `1,3-5` has, and the first that comes after them.
fn count_indexes(list: &str) -> Option<(i64, i64)> {
    let (mut count, mut next) = (0, 0);
    for range in list.split(',').filter(|_| !list.is_empty()) {
        let index = |text: &str| text.parse::<i32>().ok().map(i64::from);
        let (first, last) = match range.split_once('-') {
            Some((first, last)) => {
                index(first).zip(index(last)).filter(|(first, last)| first < last)?
            }
            None => (index(range)?, index(range)?),
        };
        if first < next {
            return None;
        }
        (count, next) = (count + last - first + 1, last + 1);
    }
    Some((count, next))
}

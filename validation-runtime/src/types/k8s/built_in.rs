//! The structs that have rules of their own.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use k8s_openapi::jiff::Timestamp;

use crate::{Context, Error, Validate, parse};

/// As apimachinery's `ValidateCondition`.
#[derive(Validate)]
#[k8s(crate = crate, remote = meta::Condition)]
#[serde(rename_all = "camelCase")]
struct Condition {
    #[k8s(custom = not_zero_time)]
    last_transition_time: meta::Time,
    #[k8s(max_bytes = 32768)]
    #[serde(default)]
    message: String,
    #[k8s(minimum = 0)]
    observed_generation: Option<i64>,
    #[k8s(required, max_bytes = 1024, pattern = "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$")]
    #[serde(default)]
    reason: String,
    #[k8s(required, enum_values("True", "False", "Unknown"))]
    #[serde(default)]
    status: String,
    #[k8s(required, format = "k8s-label-key")]
    #[serde(default, rename = "type")]
    type_: String,
}

/// Go takes the start of the year 1 for a time that was never set.
fn not_zero_time(time: &Timestamp, _: Option<&Timestamp>, context: &Context) {
    if *time == Timestamp::constant(-62_135_596_800, 0) {
        context.report(Error::required(context.path(), "must be set"));
    }
}

/// As apimachinery's `ValidateLabelSelector`.
#[derive(Validate)]
#[k8s(crate = crate, remote = meta::LabelSelector)]
#[serde(rename_all = "camelCase")]
struct LabelSelector {
    match_expressions: Option<Vec<meta::LabelSelectorRequirement>>,
    #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
    match_labels: Option<BTreeMap<String, String>>,
}

#[derive(Validate)]
#[k8s(crate = crate, remote = meta::LabelSelectorRequirement)]
struct LabelSelectorRequirement {
    #[k8s(format = "k8s-label-key")]
    #[serde(default)]
    key: String,
    // Not `enum_values`: Kubernetes calls an unknown operator invalid, not unsupported.
    #[k8s(pattern = "^(In|NotIn|Exists|DoesNotExist)$")]
    #[serde(default)]
    operator: String,
    #[k8s(when(is(operator, "In", "NotIn"), required))]
    #[k8s(when(is(operator, "Exists", "DoesNotExist"), forbidden))]
    #[k8s(each_val(format = "k8s-label-value"))]
    values: Option<Vec<String>>,
}

#[derive(Validate)]
#[k8s(crate = crate, remote = core::ResourceRequirements)]
#[k8s(custom(requests_within_limits, fields(requests, limits)))]
struct ResourceRequirements {
    claims: Option<Vec<core::ResourceClaim>>,
    limits: Option<BTreeMap<String, Quantity>>,
    requests: Option<BTreeMap<String, Quantity>>,
}

/// Each resource is a rule of its own, judged only if its request or its limit changed.
fn requests_within_limits(
    new: &core::ResourceRequirements,
    old: Option<&core::ResourceRequirements>,
    context: &Context,
) {
    for (name, written) in new.requests.iter().flatten() {
        if let Some((request, limit)) = request_and_limit(new, name)
            && request > limit
            && old.and_then(|old| request_and_limit(old, name)) != Some((request, limit))
        {
            let (at, limit) = (context.path().child("requests"), context.path().child("limits"));
            let detail = format!("must be at most {}", limit.key(name));
            let error = Error::invalid(at.key(name), detail).with_origin("maximum");
            context.report(error.with_value(&written.0));
        }
    }
}

/// `None` if either is missing, or does not parse, which its format reports.
fn request_and_limit(
    resources: &core::ResourceRequirements,
    name: &str,
) -> Option<(parse::Quantity, parse::Quantity)> {
    let amount = |all: &Option<BTreeMap<_, Quantity>>| parse::quantity(&all.as_ref()?.get(name)?.0);
    amount(&resources.requests).zip(amount(&resources.limits))
}

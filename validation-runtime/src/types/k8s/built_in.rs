//! The structs that have rules of their own.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use k8s_openapi::jiff::Timestamp;

use validation_language::parse;

use crate::value::Plain;
use crate::{Context, Error, Quoted, Validate};

/// As apimachinery's `ValidateCondition`.
#[derive(Validate)]
#[k8s(crate = crate, family = Plain, remote = meta::Condition)]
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
#[k8s(crate = crate, family = Plain, remote = meta::LabelSelector)]
#[serde(rename_all = "camelCase")]
struct LabelSelector {
    match_expressions: Option<Vec<meta::LabelSelectorRequirement>>,
    #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
    match_labels: Option<BTreeMap<String, String>>,
}

#[derive(Validate)]
#[k8s(crate = crate, family = Plain, remote = meta::LabelSelectorRequirement)]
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
#[k8s(crate = crate, family = Plain, remote = core::ResourceRequirements)]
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
    for name in new.requests.iter().flat_map(BTreeMap::keys) {
        if let Some(written) = request_and_limit(new, name)
            && let Some((request, limit)) = amounts(written)
            && request > limit
            && old.and_then(|old| amounts(request_and_limit(old, name)?)) != Some((request, limit))
        {
            context.report(above_limit(name, written, context));
        }
    }
}

fn request_and_limit<'a>(
    resources: &'a core::ResourceRequirements,
    name: &str,
) -> Option<(&'a str, &'a str)> {
    Some((&resources.requests.as_ref()?.get(name)?.0, &resources.limits.as_ref()?.get(name)?.0))
}

/// `None` if either does not parse, which its format reports.
fn amounts((request, limit): (&str, &str)) -> Option<(parse::Quantity, parse::Quantity)> {
    parse::quantity(request).zip(parse::quantity(limit))
}

/// Worded as `maximum = field(…)` is.
fn above_limit(name: &str, (request, limit): (&str, &str), context: &Context) -> Error {
    let entry_of = |map| context.path().child(map).key(name);
    let mut detail = format!("must be at most {}", entry_of("limits"));
    if !context.is_sensitive() {
        detail += &format!(" ({})", Quoted(limit));
    }
    Error::invalid(entry_of("requests"), detail).with_origin("maximum").with_value(request)
}

//! Requests, limits and claims of devices.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use validation_runtime::{Error, ErrorList, FieldPath, Validate};

use crate::Builtin;
use crate::support::text::{checked_by, extended_resource_name, label_key};
use crate::support::{Faults, entries, millis, ratcheted};

pub type Amounts = BTreeMap<String, Quantity>;

pub const HUGE_PAGES: &str = "hugepages-";

#[derive(Validate)]
#[k8s(remote = core::ResourceRequirements, family = Builtin)]
#[k8s(custom = ratcheted(requests_suit_limits), custom = ratcheted(huge_pages_are_not_alone))]
struct ResourceRequirements {
    #[k8s(each_key(custom = checked_by(resource_name)), each_val(minimum = 0), custom = ratcheted(whole_units))]
    limits: Option<Amounts>,
    #[k8s(each_key(custom = checked_by(resource_name)), each_val(minimum = 0), custom = ratcheted(whole_units))]
    requests: Option<Amounts>,
    #[cfg(k8s_since = "1.34")]
    #[k8s(with = Builtin, unique = "map", list_map_key = name, custom_unique, custom = ratcheted(claims_do_not_overlap))]
    claims: Option<Vec<core::ResourceClaim>>,
}

#[derive(Validate)]
#[k8s(remote = core::ResourceClaim, family = Builtin)]
struct ResourceClaim {
    #[k8s(required)]
    name: String,
    #[k8s(zero_is_none, format = "k8s-short-name")]
    request: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::PodResourceClaim, family = Builtin)]
struct PodResourceClaim {
    #[k8s(required, format = "k8s-short-name")]
    name: String,
    #[k8s(union_member, format = "k8s-long-name")]
    resource_claim_name: Option<String>,
    #[k8s(union_member, format = "k8s-long-name")]
    resource_claim_template_name: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::ContainerResizePolicy, family = Builtin)]
struct ContainerResizePolicy {
    #[k8s(required, enum_values("cpu", "memory"))]
    resource_name: String,
    #[k8s(required, enum_values("NotRequired", "RestartContainer"))]
    restart_policy: String,
}

/// A resource that a container can ask for.
pub fn resource_name(name: &str) -> Result<(), ErrorList> {
    match name {
        "cpu" | "memory" | "ephemeral-storage" => Ok(()),
        _ if is_extended(name) => extended_resource_name(name),
        _ if name.contains('/') || name.starts_with(HUGE_PAGES) => label_key(name),
        _ => {
            let demand = "must be cpu, memory, ephemeral-storage, hugepages-SIZE, or have a domain, as example.com/gpu has";
            Err(Error::invalid("", demand).into())
        }
    }
}

fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

pub fn whole_units(amounts: &Amounts, faults: &mut Faults) {
    for (name, Quantity(amount)) in amounts {
        let (unit, demand) = match name.strip_prefix(HUGE_PAGES) {
            Some(size) => (
                millis(size).filter(|it| *it > 0 && it % 1000 == 0),
                "must be a whole number of pages, of a size such as 2Mi",
            ),
            None if is_extended(name) => (Some(1000), "must be a whole number"),
            None => continue,
        };
        // The API server counts pages in whole bytes, rounded up.
        let spare = if name.starts_with(HUGE_PAGES) { 999 } else { 0 };
        if millis(amount)
            .is_some_and(|it| unit.is_none_or(|unit| (it + spare).rem_euclid(unit) > spare))
        {
            faults.add(Error::invalid(FieldPath::root().key(name), demand).with_value(amount));
        }
    }
}

fn requests_suit_limits(resources: &core::ResourceRequirements, faults: &mut Faults) {
    for (name, Quantity(request)) in entries(&resources.requests) {
        let is_exclusive = is_extended(name) || name.starts_with(HUGE_PAGES);
        let path = |map| FieldPath::root().child(map).key(name);
        let Some(Quantity(limit)) = entries(&resources.limits).get(name) else {
            if is_exclusive {
                faults.add_unless_partial(Error::required(
                    path("limits"),
                    "must equal the request, as this resource cannot be overcommitted",
                ));
            }
            continue;
        };
        let demand = match millis(request).zip(millis(limit)) {
            Some((request, limit)) if is_exclusive && request != limit => "must equal",
            Some((request, limit)) if request > limit => "must be at most",
            _ => continue,
        };
        faults.add(
            Error::invalid(path("requests"), format!("{demand} its limit")).with_value(request),
        );
    }
}

fn huge_pages_are_not_alone(resources: &core::ResourceRequirements, faults: &mut Faults) {
    needs_cpu_or_memory(&[entries(&resources.limits), entries(&resources.requests)], faults);
}

pub fn overhead_is_not_only_huge_pages(overhead: &Amounts, faults: &mut Faults) {
    needs_cpu_or_memory(&[overhead], faults);
}

fn needs_cpu_or_memory(maps: &[&Amounts], faults: &mut Faults) {
    let has = |test: fn(&String) -> bool| maps.iter().any(|map| map.keys().any(test));
    if has(|name| name.starts_with(HUGE_PAGES)) && !has(|name| name == "cpu" || name == "memory") {
        faults
            .add_unless_partial(Error::forbidden("", "huge pages need cpu or memory beside them"));
    }
}

/// A claim without a request stands for all of its requests.
#[cfg(k8s_since = "1.34")]
fn claims_do_not_overlap(claims: &[core::ResourceClaim], faults: &mut Faults) {
    let mut seen = BTreeMap::<_, std::collections::BTreeSet<_>>::new();
    for (index, claim) in claims.iter().enumerate() {
        let (earlier, request) =
            (seen.entry(&claim.name).or_default(), crate::support::text(&claim.request));
        if earlier.contains("")
            || earlier.contains(request)
            || (request.is_empty() && !earlier.is_empty())
        {
            faults.add(
                Error::duplicate(FieldPath::root().index(index), "overlaps an earlier item")
                    .with_value(&claim.name),
            );
        }
        earlier.insert(request);
    }
}

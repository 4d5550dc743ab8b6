//! Requests and limits of a pod as a whole.

use k8s_openapi::api::core::v1 as core;
use validation_runtime::{Context, Error, FieldPath};

use super::containers;
use super::resources::{Amounts, HUGE_PAGES};
use crate::support::{Faults, entries, millis, require, text};

pub fn can_be_shared(name: &str, _: Option<&str>, context: &Context) {
    let holds = matches!(name, "cpu" | "memory") || name.starts_with(HUGE_PAGES);
    require(holds, &name, "must be cpu, memory or hugepages-SIZE", context);
}

pub fn cover_the_containers(spec: &core::PodSpec, faults: &mut Faults) {
    let Some(shared) = &spec.resources else { return };
    let exceeds = |amounts: &Option<Amounts>, name: &str, need: Option<i128>| {
        entries(amounts).get(name).and_then(|it| millis(&it.0)).is_some_and(|has| need > Some(has))
    };
    let too_little = |map, name| {
        Error::invalid(
            FieldPath::from("resources").child(map).key(name),
            format!("must be at least the {map} of the containers together"),
        )
    };
    for (name, need) in peaks(spec, |it| &it.requests) {
        if exceeds(&shared.requests, name, Some(need)) {
            faults.add(too_little("requests", name));
        }
    }
    for (name, need) in peaks(spec, |it| &it.limits) {
        if name.starts_with(HUGE_PAGES) && exceeds(&shared.limits, name, Some(need)) {
            faults.add(too_little("limits", name));
        }
    }
    for (place, container) in containers(spec).filter(|(place, _)| !place.is_init) {
        for (name, limit) in container.resources.iter().flat_map(|it| entries(&it.limits)) {
            if exceeds(&shared.limits, name, millis(&limit.0)) {
                let path = FieldPath::from(format!("{place}.resources.limits")).key(name);
                faults.add(
                    Error::invalid(path, "must be at most the pod's limit").with_value(&limit.0),
                );
            }
        }
    }
}

/// The most of each resource that the containers take at one time.
fn peaks(
    spec: &core::PodSpec,
    amounts: fn(&core::ResourceRequirements) -> &Option<Amounts>,
) -> impl Iterator<Item = (&str, i128)> {
    let mut usage = std::collections::BTreeMap::<&str, (i128, i128)>::new();
    for (place, container) in containers(spec) {
        let keeps_running = !place.is_init || text(&container.restart_policy) == "Always";
        for (name, amount) in container.resources.iter().flat_map(|it| entries(amounts(it))) {
            let (running, peak) = usage.entry(name).or_default();
            let now = running.saturating_add(millis(&amount.0).unwrap_or(0));
            *peak = now.max(*peak);
            if keeps_running {
                *running = now;
            }
        }
    }
    usage.into_iter().map(|(name, (_, peak))| (name, peak))
}

//! The defaults that a Pod gets and a template does not, where they can change the verdict.

use std::borrow::Cow;

use k8s_openapi::api::core::v1::{Pod, PodSpec};

// Inline, so that only a program with Pods compiles their `clone`.
#[inline]
pub fn fill_in_defaults(pod: &mut Cow<Pod>, _: Option<&Pod>) {
    let mut fill_in = |matters: fn(&PodSpec) -> bool, fill: fn(&mut PodSpec)| {
        if pod.spec.as_ref().is_some_and(matters) {
            pod.to_mut().spec.iter_mut().for_each(fill);
        }
    };
    fill_in(
        |spec| matches!(spec.termination_grace_period_seconds, Some(..0)),
        |spec| spec.termination_grace_period_seconds = Some(1),
    );
    fill_in(|spec| spec.host_network == Some(true), host_ports);
    #[cfg(k8s_since = "1.34")]
    fill_in(|spec| spec.resources.is_some(), requests);
}

fn host_ports(spec: &mut PodSpec) {
    for port in spec.containers.iter_mut().flat_map(|it| it.ports.iter_mut().flatten()) {
        port.host_port = port.host_port.filter(|it| *it != 0).or(Some(port.container_port));
    }
}

#[cfg(k8s_since = "1.34")]
fn requests(spec: &mut PodSpec) {
    let containers = spec.containers.iter_mut().chain(spec.init_containers.iter_mut().flatten());
    for resources in containers.filter_map(|it| it.resources.as_mut()) {
        // A limit that is wrong is reported once.
        let limits = resources
            .limits
            .iter()
            .flatten()
            .filter(|(name, _)| matches!(name.as_str(), "cpu" | "memory"));
        for (name, limit) in limits.filter(|(_, it)| crate::support::millis(&it.0) > Some(0)) {
            resources.requests.get_or_insert_default().entry(name.clone()).or_insert(limit.clone());
        }
    }
}

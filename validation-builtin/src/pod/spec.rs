//! A pod's spec, and what it demands of its containers.

use std::collections::{HashMap, HashSet};

use k8s_openapi::api::core::v1 as core;
use validation_runtime::{Error, Validate};

use super::containers;
use super::probes::sleeps_end_in_time;
use super::resources::{self, Amounts};
use super::security::{self, LinuxContainer, WindowsContainer, WindowsPod};
#[cfg(k8s_since = "1.34")]
use super::shared_resources::{can_be_shared, cover_the_containers};
use crate::Builtin;
use crate::support::text::checked_by;
use crate::support::{Faults, Strings, items, ratcheted, text};

/// Gives the tags in braces to both of the struct's first two fields.
macro_rules! with_both_lists {
    ({ $($both:tt)* } $(#[$own:meta])* struct $name:ident {
        $(#[$first:meta])* $field:ident: $type:ty, $($rest:tt)*
    }) => {
        $(#[$own])*
        struct $name { $($both)* $(#[$first])* $field: $type, $($both)* $($rest)* }
    };
}

with_both_lists! {
    {
        #[k8s(with = Builtin, unique = "map", list_map_key = name)]
        #[k8s(each_val(
            subfield(volume_mounts, each_val(subfield(name, optional, key_of = field(volumes)))),
            subfield(volume_devices, each_val(subfield(name, optional, key_of = field(volumes)))),
        ))]
        #[k8s(when(is(os.name, "linux"), each_val(subfield(security_context, with = LinuxContainer))))]
        #[k8s(when(is(os.name, "windows"), each_val(subfield(security_context, with = WindowsContainer))))]
        #[cfg_attr(k8s_since = "1.33", k8s(when(
            is(restart_policy, "Never"),
            each_val(subfield(resize_policy, each_val(subfield(restart_policy, neq = "RestartContainer")))),
        )))]
        #[cfg_attr(k8s_since = "1.34", k8s(
            when(is(host_users, false), each_val(subfield(volume_devices, forbidden))),
            each_val(subfield(resources, subfield(
                claims,
                each_val(subfield(name, optional, key_of = field(resource_claims))),
            ))),
        ))]
    }

    #[derive(Validate)]
    #[k8s(remote = core::PodSpec, family = Builtin)]
    #[k8s(custom = ratcheted(host_ports_are_free), custom = ratcheted(devices_are_claims))]
    #[k8s(custom = ratcheted(only_sidecars_are_probed), custom = ratcheted(sleeps_end_in_time))]
    #[k8s(custom = ratcheted(security::host_processes_agree))]
    #[k8s(custom = ratcheted(security::sysctls_are_the_pods_own))]
    #[cfg_attr(k8s_since = "1.33", k8s(custom = ratcheted(security::unmasked_only_in_user_namespace)))]
    #[cfg_attr(k8s_since = "1.34", k8s(custom = ratcheted(cover_the_containers)))]
    #[k8s(when(is(os.name, "windows"), subfield(security_context, with = WindowsPod)))]
    struct PodSpec {
        #[k8s(required)]
        #[cfg_attr(not(k8s_since = "1.34"), k8s(each_val(subfield(restart_policy, forbidden))))]
        containers: Vec<core::Container>,
        #[k8s(each_val(subfield(name, optional, not_key_of = field(containers))))]
        #[cfg_attr(not(k8s_since = "1.34"), k8s(each_val(subfield(restart_policy, enum_values("Always")))))]
        init_containers: Option<Vec<core::Container>>,
        #[k8s(opaque, message("can only be added to a running pod, through its subresource", forbidden))]
        ephemeral_containers: Option<Vec<core::EphemeralContainer>>,
        #[k8s(with = Builtin, unique = "map", list_map_key = name)]
        volumes: Option<Vec<core::Volume>>,

        #[k8s(zero_is_none, enum_values("Always", "OnFailure", "Never"))]
        restart_policy: Option<String>,
        #[k8s(minimum = 1, maximum = 2_147_483_647)]
        active_deadline_seconds: Option<i64>,
        #[k8s(with = Builtin)]
        readiness_gates: Option<Vec<core::PodReadinessGate>>,
        #[k8s(format = "k8s-long-name")]
        runtime_class_name: Option<String>,
        #[k8s(with = Builtin)]
        os: Option<core::PodOS>,

        #[k8s(zero_is_none, format = "k8s-long-name")]
        node_name: Option<String>,
        #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
        node_selector: Option<Strings>,
        #[k8s(with = Builtin)]
        affinity: Option<core::Affinity>,
        #[k8s(with = Builtin)]
        tolerations: Option<Vec<core::Toleration>>,
        #[k8s(with = Builtin, unique = "map", list_map_key = topology_key, list_map_key = when_unsatisfiable)]
        topology_spread_constraints: Option<Vec<core::TopologySpreadConstraint>>,
        #[k8s(with = Builtin, unique = "map", list_map_key = name)]
        scheduling_gates: Option<Vec<core::PodSchedulingGate>>,
        #[k8s(zero_is_none, format = "k8s-long-name")]
        priority_class_name: Option<String>,
        #[k8s(enum_values("PreemptLowerPriority", "Never"))]
        preemption_policy: Option<String>,

        #[k8s(each_key(custom = checked_by(resources::resource_name)), each_val(minimum = 0))]
        #[k8s(custom = ratcheted(resources::whole_units))]
        #[k8s(custom = ratcheted(resources::overhead_is_not_only_huge_pages))]
        overhead: Option<Amounts>,
        #[cfg(k8s_since = "1.34")]
        #[k8s(with = Builtin, subfield(claims, forbidden), when(is(os.name, "windows"), forbidden))]
        #[k8s(subfield(limits, each_key(custom = can_be_shared)))]
        #[k8s(subfield(requests, each_key(custom = can_be_shared)))]
        resources: Option<core::ResourceRequirements>,
        #[cfg(all(k8s_since = "1.32", not(k8s_since = "1.34")))]
        #[k8s(opaque)]
        resources: Option<core::ResourceRequirements>,
        #[cfg(k8s_since = "1.34")]
        #[k8s(with = Builtin, unique = "map", list_map_key = name)]
        resource_claims: Option<Vec<core::PodResourceClaim>>,

        #[k8s(zero_is_none, format = "k8s-short-name")]
        hostname: Option<String>,
        #[k8s(zero_is_none, format = "k8s-short-name")]
        subdomain: Option<String>,
        #[k8s(with = Builtin, unique = "map", list_map_key = ip, custom_unique)]
        host_aliases: Option<Vec<core::HostAlias>>,
        #[k8s(zero_is_none, enum_values("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"))]
        dns_policy: Option<String>,
        #[k8s(with = Builtin, when(is(dns_policy, "None"), required, subfield(nameservers, required)))]
        dns_config: Option<core::PodDNSConfig>,

        #[k8s(zero_is_none, format = "k8s-long-name")]
        service_account_name: Option<String>,
        #[k8s(zero_is_none, when(not(set(service_account_name)), format = "k8s-long-name"))]
        service_account: Option<String>,
        #[k8s(with = Builtin)]
        #[k8s(when(is(os.name, "linux"), subfield(windows_options, forbidden)))]
        security_context: Option<core::PodSecurityContext>,
        #[k8s(zero_is_none)]
        #[cfg_attr(all(k8s_since = "1.33", not(k8s_since = "1.35")), k8s(when(is(host_users, false), forbidden)))]
        host_network: Option<bool>,
        #[k8s(zero_is_none, when(is(os.name, "windows"), forbidden))]
        #[cfg_attr(k8s_since = "1.33", k8s(when(is(host_users, false), forbidden)))]
        host_pid: Option<bool>,
        #[k8s(zero_is_none, when(is(os.name, "windows"), forbidden))]
        #[cfg_attr(k8s_since = "1.33", k8s(when(is(host_users, false), forbidden)))]
        host_ipc: Option<bool>,
        #[cfg(k8s_since = "1.33")]
        #[k8s(when(is(os.name, "windows"), forbidden))]
        host_users: Option<bool>,
        #[k8s(when(is(os.name, "windows"), forbidden), when(set(host_pid), neq = true))]
        share_process_namespace: Option<bool>,
    }
}

#[derive(Validate)]
#[k8s(remote = core::PodOS, family = Builtin)]
struct PodOS {
    #[k8s(required, enum_values("linux", "windows"))]
    name: String,
}

#[derive(Validate)]
#[k8s(remote = core::PodReadinessGate, family = Builtin)]
struct PodReadinessGate {
    #[k8s(required, format = "k8s-label-key")]
    condition_type: String,
}

/// As in `imagePullSecrets`, where any name goes.
#[derive(Validate)]
#[k8s(remote = core::LocalObjectReference, family = Builtin)]
struct LocalObjectReference;

fn host_ports_are_free(spec: &core::PodSpec, faults: &mut Faults) {
    let mut taken = HashSet::new();
    for (place, container) in containers(spec) {
        for (index, port) in items(&container.ports).iter().enumerate() {
            let Some(number) = port.host_port.filter(|it| *it != 0) else { continue };
            let path = || format!("{place}.ports[{index}].hostPort");
            let protocol = Some(text(&port.protocol)).filter(|it| *it != "TCP").unwrap_or_default();
            // An init container has the host to itself.
            let turn = place.is_init.then_some(place.index);
            if !taken.insert((turn, text(&port.host_ip), protocol, number)) {
                faults.add(
                    Error::duplicate(path(), "the pod already uses this port of the host")
                        .with_value(number),
                );
            }
            if spec.host_network == Some(true) && !place.is_init && number != port.container_port {
                faults.add(
                    Error::invalid(path(), "must equal containerPort when hostNetwork is true")
                        .with_value(number),
                );
            }
        }
    }
}

fn devices_are_claims(spec: &core::PodSpec, faults: &mut Faults) {
    let mut volumes = None;
    for (place, container) in containers(spec) {
        for (index, device) in items(&container.volume_devices).iter().enumerate() {
            let volumes: &mut HashMap<_, _> = volumes.get_or_insert_with(|| {
                items(&spec.volumes).iter().map(|it| (&it.name, it)).collect()
            });
            if volumes
                .get(&device.name)
                .is_some_and(|it| it.persistent_volume_claim.is_none() && it.ephemeral.is_none())
            {
                let error = Error::invalid(
                    format!("{place}.volumeDevices[{index}].name"),
                    "must name a persistentVolumeClaim or ephemeral volume",
                );
                faults.add(error.with_value(&device.name));
            }
        }
    }
}

fn only_sidecars_are_probed(spec: &core::PodSpec, faults: &mut Faults) {
    for (place, it) in
        containers(spec).filter(|(place, it)| place.is_init && text(&it.restart_policy) != "Always")
    {
        for (field, is_set) in [
            ("lifecycle", it.lifecycle.is_some()),
            ("livenessProbe", it.liveness_probe.is_some()),
            ("readinessProbe", it.readiness_probe.is_some()),
            ("startupProbe", it.startup_probe.is_some()),
        ] {
            if is_set {
                faults.add_unless_partial(Error::forbidden(
                    format!("{place}.{field}"),
                    r#"may be set only when restartPolicy is "Always""#,
                ));
            }
        }
    }
}

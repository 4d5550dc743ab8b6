//! Services.

use std::net::IpAddr;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use validation_runtime::{Context, Error, FieldPath, Validate};

use super::{cluster_ips, service_updates};
use crate::Builtin;
use crate::metadata::ShortNamed;
use crate::support::addresses::{Network, cidr, ip, parse_ip};
use crate::support::text::{checked_by, long_name};
use crate::support::{Faults, Strings, entries, items, ratcheted, require, text};

#[derive(Validate)]
#[k8s(remote = core::Service, family = Builtin)]
#[k8s(custom = ratcheted(annotations_suit), custom(service_updates::keeps_addresses, fields(spec)))]
struct Service {
    #[k8s(with = ShortNamed)]
    #[cfg_attr(
        not(k8s_since = "1.36"),
        k8s(if_disabled(
            "RelaxedServiceNameValidation",
            message(
                "must start with a letter",
                subfield(name, not_pattern = "^[0-9]"),
                subfield(generate_name, not_pattern = "^[0-9]"),
            )
        ))
    )]
    metadata: ObjectMeta,
    #[k8s(with = Builtin, required)]
    spec: Option<core::ServiceSpec>,
    #[k8s(opaque)]
    status: Option<core::ServiceStatus>,
}

#[derive(Validate)]
#[k8s(remote = core::ServiceSpec, family = Builtin)]
#[k8s(custom = ratcheted(cluster_ips::agree), custom = ratcheted(is_exposed_as_it_needs))]
struct ServiceSpec {
    #[k8s(
        zero_is_none,
        mode_discriminator,
        enum_values("ClusterIP", "NodePort", "LoadBalancer", "ExternalName")
    )]
    type_: Option<String>,
    #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
    selector: Option<Strings>,

    #[k8s(with = Builtin, unique = "map", list_map_key = port, list_map_key = protocol, custom_unique)]
    #[k8s(when(not(any(is(type_, "ExternalName"), is(cluster_ip, "None"))), required))]
    #[k8s(matching(set(name), unique_by(name)), custom = ratcheted(several_are_named))]
    #[k8s(matching(not(is(protocol, "UDP", "SCTP")), unique_by(port)))]
    #[k8s(matching(is(protocol, "UDP", "SCTP"), unique_by(port, protocol)))]
    #[k8s(matching(all(set(node_port), not(is(protocol, "UDP", "SCTP"))), unique_by(node_port)))]
    #[k8s(matching(
        all(set(node_port), is(protocol, "UDP", "SCTP")),
        unique_by(node_port, protocol)
    ))]
    ports: Option<Vec<core::ServicePort>>,

    #[k8s(zero_is_none, custom = cluster_ips::ip_or_none, when(set(cluster_ips), required))]
    #[k8s(
        when(is(type_, "NodePort", "LoadBalancer"), neq = "None"),
        when(is(type_, "ExternalName"), forbidden)
    )]
    cluster_ip: Option<String>,
    #[k8s(max_items = 2, each_val(custom = cluster_ips::ip_or_none), when(is(type_, "ExternalName"), forbidden))]
    #[k8s(when(
        any(contains(cluster_ips, "None"), is(ip_family_policy, "SingleStack")),
        max_items = 1
    ))]
    cluster_ips: Option<Vec<String>>,
    #[k8s(
        unique = "set",
        each_val(enum_values("IPv4", "IPv6")),
        when(is(type_, "ExternalName"), forbidden)
    )]
    #[k8s(when(is(ip_family_policy, "SingleStack"), max_items = 1))]
    ip_families: Option<Vec<String>>,
    #[k8s(
        enum_values("SingleStack", "PreferDualStack", "RequireDualStack"),
        when(is(type_, "ExternalName"), forbidden)
    )]
    ip_family_policy: Option<String>,
    #[k8s(each_val(custom = ip, custom = reachable))]
    external_ips: Option<Vec<String>>,
    #[k8s(zero_is_none, when(is(type_, "ExternalName"), required, custom = external_name))]
    external_name: Option<String>,

    #[k8s(zero_is_none, enum_values("Cluster", "Local"))]
    external_traffic_policy: Option<String>,
    #[k8s(enum_values("Cluster", "Local"))]
    internal_traffic_policy: Option<String>,
    #[cfg_attr(
        k8s_since = "1.34",
        k8s(enum_values("PreferClose", "PreferSameZone", "PreferSameNode"))
    )]
    #[cfg_attr(not(k8s_since = "1.34"), k8s(enum_values("PreferClose")))]
    traffic_distribution: Option<String>,
    #[k8s(zero_is_none, enum_values("None", "ClientIP"))]
    session_affinity: Option<String>,
    #[k8s(when(
        is(session_affinity, "ClientIP"),
        subfield(client_ip, subfield(timeout_seconds, minimum = 1, maximum = 86400))
    ))]
    session_affinity_config: Option<core::SessionAffinityConfig>,

    #[k8s(if_mode("LoadBalancer", format = "k8s-label-key"))]
    load_balancer_class: Option<String>,
    #[k8s(if_mode("LoadBalancer", each_val(custom = padded_cidr)))]
    load_balancer_source_ranges: Option<Vec<String>>,
    #[k8s(if_mode("LoadBalancer", optional))]
    allocate_load_balancer_node_ports: Option<bool>,
    #[k8s(zero_is_none, if_mode("LoadBalancer", minimum = 1, maximum = 65535))]
    health_check_node_port: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = core::ServicePort, family = Builtin)]
struct ServicePort {
    #[k8s(zero_is_none, format = "k8s-short-name")]
    name: Option<String>,
    #[k8s(required, minimum = 1, maximum = 65535)]
    port: i32,
    /// With 0 or an empty name it is `port`.
    #[k8s(
        if_int(minimum = 0, maximum = 65535),
        when(not(is(target_port, "")), if_string(format = "k8s-port-name"))
    )]
    target_port: Option<IntOrString>,
    /// Its range is the cluster's.
    #[k8s(zero_is_none)]
    node_port: Option<i32>,
    #[k8s(zero_is_none, enum_values("TCP", "UDP", "SCTP"))]
    protocol: Option<String>,
    #[k8s(format = "k8s-label-key")]
    app_protocol: Option<String>,
}

/// Whether the Service has ports on the nodes.
pub fn has_node_ports(spec: &core::ServiceSpec) -> bool {
    matches!(text(&spec.type_), "NodePort" | "LoadBalancer")
}

/// Whether traffic can come from outside the cluster.
pub fn is_external(spec: &core::ServiceSpec) -> bool {
    has_node_ports(spec)
        || (text(&spec.type_) != "ExternalName" && !items(&spec.external_ips).is_empty())
}

pub fn has_health_check(spec: &core::ServiceSpec) -> bool {
    text(&spec.type_) == "LoadBalancer" && text(&spec.external_traffic_policy) == "Local"
}

fn external_name(name: &str, _: Option<&str>, context: &Context) {
    checked_by(|name| long_name(name.strip_suffix('.').unwrap_or(name)))(name, None, context);
}

fn padded_cidr(text: &str, _: Option<&str>, context: &Context) {
    cidr(text.trim(), None, context);
}

fn reachable(text: &str, _: Option<&str>, context: &Context) {
    let is_local = parse_ip(text).is_some_and(|address| {
        address.is_unspecified()
            || address.is_loopback()
            || match address {
                IpAddr::V4(it) => it.is_link_local() || matches!(it.octets(), [224, 0, 0, _]),
                IpAddr::V6(it) => it.is_unicast_link_local() || it.segments()[0] & 0xff0f == 0xff02,
            }
    });
    require(!is_local, &text, "may not be unspecified, loopback or link-local", context);
}

fn several_are_named(ports: &[core::ServicePort], faults: &mut Faults) {
    for (index, _) in
        ports.iter().enumerate().filter(|(_, it)| ports.len() > 1 && text(&it.name).is_empty())
    {
        faults.add_unless_partial(Error::required(
            format!("[{index}].name"),
            "must be set when there are several ports",
        ));
    }
}

fn is_exposed_as_it_needs(spec: &core::ServiceSpec, faults: &mut Faults) {
    for (index, port) in items(&spec.ports).iter().enumerate() {
        if port.node_port.unwrap_or(0) != 0 && matches!(text(&spec.type_), "" | "ClusterIP") {
            let demand = r#"may not be set when type is "ClusterIP""#;
            faults.add_unless_partial(Error::forbidden(format!("ports[{index}].nodePort"), demand));
        }
    }
    if !text(&spec.external_traffic_policy).is_empty() && !is_external(spec) {
        let demand =
            r#"may be set only when type is "NodePort" or "LoadBalancer", or with externalIPs"#;
        faults.add_unless_partial(Error::forbidden("externalTrafficPolicy", demand));
    }
    if spec.health_check_node_port.unwrap_or(0) != 0
        && text(&spec.type_) == "LoadBalancer"
        && !has_health_check(spec)
    {
        let demand = r#"may be set only when externalTrafficPolicy is "Local""#;
        faults.add_unless_partial(Error::forbidden("healthCheckNodePort", demand));
    }
}

fn annotations_suit(service: &core::Service, faults: &mut Faults) {
    const MODE: &str = "service.kubernetes.io/topology-mode";
    const HINTS: &str = "service.kubernetes.io/topology-aware-hints";
    const RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
    let annotations = entries(&service.metadata.annotations);
    let path = |key| FieldPath::from("metadata.annotations").key(key);
    if annotations.get(MODE).zip(annotations.get(HINTS)).is_some_and(|(mode, hints)| mode != hints)
    {
        faults.add(Error::invalid(path(MODE), format!("must equal the annotation {HINTS}")));
    }
    if let (Some(ranges), Some(spec)) = (annotations.get(RANGES), &service.spec)
        && items(&spec.load_balancer_source_ranges).is_empty()
    {
        if text(&spec.type_) != "LoadBalancer" {
            faults.add_unless_partial(Error::forbidden(
                path(RANGES),
                r#"may be set only when type is "LoadBalancer""#,
            ));
        }
        if !ranges.trim().is_empty()
            && ranges.split(',').any(|it| Network::parse(it.trim()).is_none())
        {
            faults.add(
                Error::invalid(path(RANGES), "must be networks, joined by ','").with_value(ranges),
            );
        }
    }
}

//! What an update of a Service may change, and what it leaves behind.

use std::borrow::Cow;
use std::collections::HashSet;

use k8s_openapi::api::core::v1::{Service, ServiceSpec};
use validation_runtime::Context;

use super::service::{has_health_check, has_node_ports, is_external};
use crate::support::changes::{immutable, is_applied};
use crate::support::{items, text};

fn has_cluster_ip(spec: &ServiceSpec) -> bool {
    text(&spec.type_) != "ExternalName"
}

fn is_balanced(spec: &ServiceSpec) -> bool {
    text(&spec.type_) == "LoadBalancer"
}

/// The API server clears what only the stored type needed, unless the update changes it, and
/// keeps the addresses that the update leaves out.
pub fn drop_fields_of_former_type(service: &mut Cow<Service>, old: Option<&Service>) {
    let Some(old) = old.and_then(|it| it.spec.as_ref()) else { return };
    let new = service.to_mut().spec.get_or_insert_default();
    let ends = |needs: fn(&ServiceSpec) -> bool| needs(old) && !needs(new);
    let [cluster_ip, node_ports, external, health_check, balancer] =
        [has_cluster_ip, has_node_ports, is_external, has_health_check, is_balanced].map(ends);
    fn clear<T: PartialEq>(has_ended: bool, new: &mut Option<T>, old: &Option<T>) {
        if has_ended && new == old {
            *new = None;
        }
    }
    // A client that knows only `clusterIP` leaves the list as it was.
    clear(new.cluster_ip != old.cluster_ip, &mut new.cluster_ips, &old.cluster_ips);
    if has_cluster_ip(new) && text(&new.cluster_ip).is_empty() {
        new.cluster_ip.clone_from(&old.cluster_ip);
    }
    let is_single = text(&new.ip_family_policy) == "SingleStack";
    clear(cluster_ip, &mut new.cluster_ip, &old.cluster_ip);
    clear(cluster_ip || is_single, &mut new.cluster_ips, &old.cluster_ips);
    clear(cluster_ip || is_single, &mut new.ip_families, &old.ip_families);
    if cluster_ip {
        new.ip_family_policy = None;
    }
    clear(external, &mut new.external_traffic_policy, &old.external_traffic_policy);
    clear(health_check, &mut new.health_check_node_port, &old.health_check_node_port);
    clear(
        balancer,
        &mut new.allocate_load_balancer_node_ports,
        &old.allocate_load_balancer_node_ports,
    );
    clear(balancer, &mut new.load_balancer_class, &old.load_balancer_class);
    let stored: HashSet<_> =
        items(&old.ports).iter().map(|it| it.node_port).chain([None, Some(0)]).collect();
    if node_ports && items(&new.ports).iter().all(|it| stored.contains(&it.node_port)) {
        new.ports.iter_mut().flatten().for_each(|it| it.node_port = None);
    }
}

pub fn keeps_addresses(new: &Service, old: Option<&Service>, context: &Context) {
    let Some(old) = old else { return };
    let (Some(spec), Some(stored)) = (&new.spec, &old.spec) else { return };
    let both = |test: fn(&ServiceSpec) -> bool| test(spec) && test(stored);
    let refuse_if = |changed: bool, path: &str| {
        if changed {
            context.report(immutable(path, context));
        }
    };
    if both(has_cluster_ip) {
        let (address, stored_address) = (text(&spec.cluster_ip), text(&stored.cluster_ip));
        // A manifest that names no address gets one, which is not "None".
        let is_known = !stored_address.is_empty() || address == "None";
        refuse_if(is_known && !address.is_empty() && address != stored_address, "spec.clusterIP");
        let families = items(&spec.ip_families).first().zip(items(&stored.ip_families).first());
        refuse_if(
            address != "None" && families.is_some_and(|(new, old)| new != old),
            "spec.ipFamilies[0]",
        );
    }
    if both(has_health_check)
        && let (Some(port @ 1..), Some(stored_port @ 1..)) =
            (spec.health_check_node_port, stored.health_check_node_port)
    {
        refuse_if(port != stored_port, "spec.healthCheckNodePort");
    }
    let is_kept = spec.load_balancer_class.is_none() && is_applied(&new.metadata, &old.metadata);
    refuse_if(
        both(is_balanced) && !is_kept && spec.load_balancer_class != stored.load_balancer_class,
        "spec.loadBalancerClass",
    );
}

//! A Service's addresses inside the cluster, and their families.

use k8s_openapi::api::core::v1::ServiceSpec;
use validation_runtime::{Context, Error};

use crate::support::addresses::{ip, parse_ip};
use crate::support::{Faults, items, text};

pub fn ip_or_none(address: &str, _: Option<&str>, context: &Context) {
    if address != "None" {
        ip(address, None, context);
    }
}

pub fn agree(spec: &ServiceSpec, faults: &mut Faults) {
    let (primary, listed) = (text(&spec.cluster_ip), items(&spec.cluster_ips));
    if listed.first().is_some_and(|first| !primary.is_empty() && first != primary) {
        faults.add(Error::invalid("clusterIPs[0]", "must equal clusterIP").with_value(&listed[0]));
    }
    let family = |address| parse_ip(address).map(|it| if it.is_ipv4() { "IPv4" } else { "IPv6" });
    let families = [family(primary), listed.get(1).and_then(|it| family(it))];
    if families[0].is_some() && families[0] == families[1] {
        faults.add(
            Error::invalid("clusterIPs[1]", "must be of the other IP family")
                .with_value(&listed[1]),
        );
    }
    for (index, (named, actual)) in items(&spec.ip_families).iter().zip(families).enumerate() {
        if actual.is_some_and(|it| it != named) {
            faults.add(
                Error::invalid(
                    format!("ipFamilies[{index}]"),
                    "must be the family of its cluster IP",
                )
                .with_value(named),
            );
        }
    }
}

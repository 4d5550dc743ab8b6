//! IP addresses and CIDRs.

use std::net::{IpAddr, Ipv4Addr};

use validation_language::parse::{self, Network};

use crate::value::Abstract::{Cidr, Ip};
use crate::value::Value::{self, Abstract, Int, String as Text};
use crate::value::{Budget, Fault, Result};

pub(super) fn call(name: &'static str, arguments: &[Value], _: &Budget) -> Result<Value> {
    let as_ip = |text| ip(text).ok_or(Fault::Function(name));
    let as_cidr = |text| cidr(text).ok_or(Fault::Function(name));
    Ok(match (name, arguments) {
        ("isIP", [Text(text)]) => ip(text).is_some().into(),
        ("isCIDR", [Text(text)]) => cidr(text).is_some().into(),
        ("ip.isCanonical", [Text(text)]) => (as_ip(text)?.to_string() == **text).into(),
        ("ip", [Text(text)]) => Abstract(Ip(as_ip(text)?)),
        ("cidr", [Text(text)]) => Abstract(Cidr(as_cidr(text)?)),
        (_, [Abstract(Ip(address))]) => of_address(name, *address)?,
        (_, [Abstract(Cidr(network)), rest @ ..]) => match (name, rest) {
            ("string", []) => format!("{}/{}", network.address, network.prefix).into(),
            ("ip", []) => Abstract(Ip(network.address)),
            ("prefixLength", []) => Int(network.prefix.into()),
            ("masked", []) => Abstract(Cidr(network.masked().unwrap_or(*network))),
            ("containsIP", [Abstract(Ip(address))]) => network.contains(*address).into(),
            ("containsIP", [Text(text)]) => network.contains(as_ip(text)?).into(),
            ("containsCIDR", [Abstract(Cidr(inner))]) => covers(*network, *inner).into(),
            ("containsCIDR", [Text(text)]) => covers(*network, as_cidr(text)?).into(),
            _ => return Err(Fault::Overload(name)),
        },
        _ => return Err(Fault::Overload(name)),
    })
}

fn ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address| !parse::is_mapped(*address))
}

fn cidr(text: &str) -> Option<Network> {
    parse::network(text).filter(|it| !parse::is_mapped(it.address) && it.masked().is_some())
}

fn covers(outer: Network, inner: Network) -> bool {
    outer.prefix <= inner.prefix && outer.contains(inner.address)
}

fn of_address(name: &'static str, address: IpAddr) -> Result<Value> {
    let (family, is_link_local, is_link_local_multicast) = match address {
        IpAddr::V4(it) => (4, it.is_link_local(), it.octets()[..3] == [224, 0, 0]),
        IpAddr::V6(it) => (6, it.is_unicast_link_local(), it.segments()[0] & 0xff0f == 0xff02),
    };
    Ok(match name {
        "string" => address.to_string().into(),
        "family" => Int(family),
        "isUnspecified" => address.is_unspecified().into(),
        "isLoopback" => address.is_loopback().into(),
        "isLinkLocalUnicast" => is_link_local.into(),
        "isLinkLocalMulticast" => is_link_local_multicast.into(),
        // Private addresses count.
        "isGlobalUnicast" => {
            let is_local = address.is_unspecified() || address.is_loopback() || is_link_local;
            (!is_local && !address.is_multicast() && address != Ipv4Addr::BROADCAST).into()
        }
        _ => return Err(Fault::Overload(name)),
    })
}

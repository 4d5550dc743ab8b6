//! IP and MAC addresses, and networks. The standard parsers already refuse leading zeros and zones.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::verdict::{Fault, Verdict, require, well_formed};
use crate::parse;

/// `k8s-ip`: an IPv4 or IPv6 address.
pub(super) fn k8s_ip(text: &str) -> Verdict {
    unmapped(text.parse().or(Err(Fault::Malformed))?)
}

/// `ipv4`: an IPv4 address.
pub(super) fn ipv4(text: &str) -> Verdict {
    well_formed(text.parse::<Ipv4Addr>().is_ok())
}

/// `ipv6`: an IPv6 address.
pub(super) fn ipv6(text: &str) -> Verdict {
    unmapped(text.parse::<Ipv6Addr>().or(Err(Fault::Malformed))?.into())
}

/// `k8s-cidr`: a network, such as `192.0.2.0/24`.
pub(super) fn k8s_cidr(text: &str) -> Verdict {
    let network = parse::network(text).ok_or(Fault::Malformed)?;
    unmapped(network.address)?;
    let masked = network.masked().ok_or(Fault::Stated(
        "the prefix length is too large: use at most 32 for IPv4 and 128 for IPv6",
    ))?;
    require(
        masked == network,
        "has bits set beyond the prefix length: use the network's first address",
    )
}

/// `mac`: 6, 8 or 20 bytes, alone between `:` or `-`, or in pairs between `.`.
pub(super) fn mac(text: &str) -> Verdict {
    let (mark, digits) = match text.as_bytes() {
        [_, _, mark @ (b':' | b'-'), ..] => (char::from(*mark), 2),
        _ => ('.', 4),
    };
    let is_group = |it: &str| it.len() == digits && it.bytes().all(|it| it.is_ascii_hexdigit());
    let groups = text.split(mark);
    well_formed(groups.clone().all(is_group) && matches!(groups.count() * digits / 2, 6 | 8 | 20))
}

fn unmapped(address: IpAddr) -> Verdict {
    require(
        !parse::is_mapped(address),
        "is an IPv4-mapped IPv6 address: use a plain IPv4 or IPv6 address",
    )
}

//! IP addresses and networks. The standard parsers already refuse leading zeros and zones.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::grammar::split_at_slash;
use super::verdict::{Fault, Verdict, require, well_formed};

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
    let (address, prefix) = network(text).ok_or(Fault::Malformed)?;
    unmapped(address)?;
    let (width, zeros) = match address {
        IpAddr::V4(address) => (Ipv4Addr::BITS, address.to_bits().trailing_zeros()),
        IpAddr::V6(address) => (Ipv6Addr::BITS, address.to_bits().trailing_zeros()),
    };
    require(
        prefix <= width,
        "the prefix length is too large: use at most 32 for IPv4 and 128 for IPv6",
    )?;
    require(
        zeros >= width - prefix,
        "has bits set beyond the prefix length: use the network's first address",
    )
}

/// An address and a prefix length that has no sign or leading zero.
fn network(text: &str) -> Option<(IpAddr, u32)> {
    let (address, prefix) = split_at_slash(text)?;
    match prefix.as_bytes() {
        [b'0'] | [b'1'..=b'9', ..] => Some((address.parse().ok()?, prefix.parse().ok()?)),
        _ => None,
    }
}

/// Programs disagree on which family an IPv4-mapped address belongs to, so Kubernetes refuses it.
fn unmapped(address: IpAddr) -> Verdict {
    require(
        address.to_canonical() == address,
        "is an IPv4-mapped IPv6 address: use a plain IPv4 or IPv6 address",
    )
}

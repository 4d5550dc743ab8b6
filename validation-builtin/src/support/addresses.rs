//! Addresses as the fields from before `k8s-ip` and `k8s-cidr` take them: with leading zeros,
//! host bits and IPv4-mapped forms.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use validation_runtime::Context;

use super::require;

/// An address, and how many of its last bits are left to hosts.
#[derive(Clone, Copy)]
pub struct Network(IpAddr, u32);

impl Network {
    pub fn parse(text: &str) -> Option<Self> {
        let (address, length) = text.split_once('/')?;
        let (parsed, length) = (parse_ip(address)?, number(length)?);
        let written_bits = if address.contains(':') { 128 } else { 32 };
        let host_bits = u32::checked_sub(written_bits, length)?;
        Some(Self(parsed, host_bits))
    }

    /// Whether `inner` is a part of this network, and not all of it.
    pub fn surrounds(self, inner: Self) -> bool {
        let bits = |address| match address {
            IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
            IpAddr::V6(address) => address.to_bits(),
        };
        inner.1 < self.1 && (bits(self.0) ^ bits(inner.0)).unbounded_shr(self.1) == 0
    }
}

pub fn parse_ip(text: &str) -> Option<IpAddr> {
    let Some((head, tail)) = text.rsplit_once(':') else { return parse_ipv4(text).map(IpAddr::V4) };
    let tail = parse_ipv4(tail).map_or_else(|| tail.to_owned(), |address| address.to_string());
    let mut plain = String::new();
    for group in head.split(':').chain([tail.as_str()]) {
        let zeros = group.bytes().take_while(|digit| *digit == b'0').count();
        let spare = if group.contains('.') { 0 } else { zeros.min(group.len().saturating_sub(1)) };
        plain.extend([&group[spare..], ":"]);
    }
    plain.pop();
    plain.parse::<Ipv6Addr>().ok().map(|address| address.to_canonical())
}

fn parse_ipv4(text: &str) -> Option<Ipv4Addr> {
    let mut parts = text.split('.');
    let mut octet = || u8::try_from(number(parts.next()?)?).ok();
    let address = Ipv4Addr::new(octet()?, octet()?, octet()?, octet()?);
    parts.next().is_none().then_some(address)
}

fn number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

pub fn ip(text: &str, _: Option<&str>, context: &Context) {
    let demand = "must be an IP address, such as 192.0.2.1 or 2001:db8::1";
    require(parse_ip(text).is_some(), &text, demand, context);
}

pub fn cidr(text: &str, _: Option<&str>, context: &Context) {
    let demand = "must be a network, such as 192.0.2.0/24 or 2001:db8::/32";
    require(Network::parse(text).is_some(), &text, demand, context);
}

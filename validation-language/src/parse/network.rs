//! IP networks. The standard parsers of addresses already refuse leading zeros and zones.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::digits::plain_integer;

/// An address and a prefix length.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Network {
    /// It may have bits set beyond the prefix.
    pub address: IpAddr,
    /// How many leading bits the network's addresses share.
    pub prefix: u32,
}

/// Reads such as `192.0.2.1/24`. The prefix may be [too long](Network::masked).
pub fn network(text: &str) -> Option<Network> {
    let (address, prefix) = text.split_once('/')?;
    Some(Network {
        address: address.parse().ok()?,
        prefix: plain_integer(prefix)?.try_into().ok()?,
    })
}

/// Programs disagree on which family an IPv4-mapped address belongs to, so Kubernetes refuses it.
pub fn is_mapped(address: IpAddr) -> bool {
    address.to_canonical() != address
}

impl Network {
    /// With the bits beyond the prefix cleared. `None` if the address is shorter than the prefix.
    pub fn masked(self) -> Option<Self> {
        let mask = |width: u32| Some(u128::MAX.unbounded_shl(width.checked_sub(self.prefix)?));
        let address = match self.address {
            IpAddr::V4(address) => (address & Ipv4Addr::from(mask(Ipv4Addr::BITS)? as u32)).into(),
            IpAddr::V6(address) => (address & Ipv6Addr::from(mask(Ipv6Addr::BITS)?)).into(),
        };
        Some(Self { address, ..self })
    }

    /// Whether the address is one of the network's.
    pub fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}

//! Names of hosts.

use super::addresses::ipv6;
use super::names::k8s_long_name_caseless;
use super::unicode::{is_letter, is_symbol};
use super::verdict::{Fault, Verdict, require, well_formed};
use crate::parse::plain_integer;

/// `hostname`: as in a CRD, where a name may have any letters and symbols, but a name without a
/// dot may have a `-` only in second place.
pub(super) fn hostname(text: &str) -> Verdict {
    let is_free = |it: char| it.is_ascii_digit() || is_letter(it) || is_symbol(it);
    if let Some(at) = text.find(|it| !matches!(it, '-' | '.') && !is_free(it)) {
        return Err(Fault::Character { at, advice: "use letters, digits, '-' and '.'" });
    }
    let is_part = |part: &str| part.starts_with(is_free) && part.ends_with(is_free);
    let is_name = match text.rsplit_once('.') {
        Some((parts, last)) => {
            parts.split('.').all(is_part) && last.chars().all(is_letter) && last.chars().count() > 1
        }
        None => text.starts_with(is_free) && text.chars().skip(2).all(is_free),
    };
    well_formed(is_name && text.len() <= 255 && text.split('.').all(|part| part.len() <= 63))
}

/// `host-port`: such as `example.com:443` or `[::1]:443`. An IPv4 address is a long name too.
pub(super) fn host_port(text: &str) -> Verdict {
    let (host, port) = text.rsplit_once(':').ok_or(Fault::Malformed)?;
    match host.strip_prefix('[') {
        Some(rest) => ipv6(rest.strip_suffix(']').ok_or(Fault::Malformed)?),
        None if host.contains(':') => Err(Fault::Malformed),
        None => k8s_long_name_caseless(host),
    }?;
    require(
        matches!(plain_integer(port), Some(1..=65_535)),
        "the port must be a number from 1 to 65535, with no leading zeros",
    )
}

//! The keyword `format`. The API server takes more than the tag does, and ignores most names.

use std::net::{IpAddr, Ipv6Addr};
use std::sync::LazyLock;

use validation_language::formats::Format;
use validation_language::parse;
use validation_language::pattern::{self, Regex};
use validation_runtime::Error;

/// The API server drops the dashes in the `name`.
pub(super) fn flaw(name: &str, text: &str, may_quote: bool) -> Option<Error> {
    let (tag, is_lenient) = match name {
        "byte" if text.is_empty() => return Some(Error::invalid("", "must not be empty")),
        "byte" | "date" | "email" | "hostname" | "mac" | "uri" => (name, false),
        "cidr" => ("k8s-cidr", is_network(text)),
        "datetime" => ("date-time", parse::date_time(&text.to_ascii_uppercase()).is_some()),
        "duration" => (name, duration(text).is_some()),
        "ipv4" => (name, address(text).is_some() && text.contains('.')),
        "ipv6" => (name, text.parse::<Ipv6Addr>().is_ok()),
        "uuid" => ("k8s-uuid", UUID.is_match(text)),
        _ => return None,
    };
    let format = Format::named(tag).filter(|_| !is_lenient)?;
    let (reason, detail) = format.flaws(text, may_quote).next()?;
    Some(Error::new(reason, "", detail).with_value(text).with_origin(format.origin))
}

static UUID: LazyLock<Regex> =
    LazyLock::new(|| regex("(?i)^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$"));
static SPAN: LazyLock<Regex> = LazyLock::new(|| regex(r"\d+\s*[A-Za-zµ]+"));

fn regex(source: &str) -> Regex {
    pattern::compile(source).expect("the pattern is a constant")
}

/// With leading zeros too.
fn address(text: &str) -> Option<IpAddr> {
    let byte = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
    let bytes: Option<Vec<u8>> = text.split('.').map(byte).collect();
    bytes.and_then(|it| <[u8; 4]>::try_from(it).ok()).map(IpAddr::from).or(text.parse().ok())
}

/// With host bits too.
fn is_network(text: &str) -> bool {
    text.split_once('/').is_some_and(|(host, bits)| {
        let most = address(host).map(|it| if it.is_ipv4() { 32 } else { 128 });
        !bits.starts_with('+') && bits.parse::<u8>().is_ok_and(|bits| Some(bits) <= most)
    })
}

/// In nanoseconds. Besides Go's syntax, it finds counts of units anywhere, as in `3 days`.
pub(super) fn duration(text: &str) -> Option<i128> {
    // The last name of each unit need only start the word.
    const UNITS: [(&[&str], i128); 8] = [
        (&["ns", "nano"], 1),
        (&["us", "µs", "micro"], 1_000),
        (&["ms", "milli"], 1_000_000),
        (&["s", "sec"], 1_000_000_000),
        (&["m", "min"], 60_000_000_000),
        (&["h", "hr", "hour"], 3_600_000_000_000),
        (&["d", "day"], 86_400_000_000_000),
        (&["w", "wk", "week"], 604_800_000_000_000),
    ];
    parse::duration(text).or_else(|| {
        let spans = SPAN.find_iter(text).filter_map(|span| {
            let (count, word) = span.as_str().split_at(span.as_str().find(char::is_alphabetic)?);
            let word = word.to_lowercase();
            let (_, unit) = UNITS.iter().find(|(names, _)| {
                names.contains(&&*word) || word.starts_with(names[names.len() - 1])
            })?;
            Some(i128::from(count.trim_end().parse::<i64>().ok()?) * unit)
        });
        spans.reduce(i128::saturating_add)
    })
}

//! A row for each format.

use super::Part::{InRange, Lacks, Longest, Matches, Rule};
use super::addresses::*;
use super::labels::*;
use super::names::*;
use super::resources::*;
use super::values::*;
use super::{Format, Part};
use crate::parse::Unit;

/// A pattern for the whole string, made of these pieces.
macro_rules! is {
    ($($piece:tt)*) => { Matches(concat!("^", $(piece!($piece),)* "$")) };
}

macro_rules! piece {
    (PART) => {
        "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
    };
    (CASELESS_PART) => {
        "[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?"
    };
    (DOMAIN) => {
        concat!(piece!(PART), r"(\.", piece!(PART), ")*")
    };
    (LABEL) => {
        "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
    };
    (OCTET) => {
        "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
    };
    ($text:literal) => {
        $text
    };
}

/// At most this many characters before the first `/`.
macro_rules! prefix {
    ($longest:literal) => { is!("([^/]{1," $longest "}/)?[^/]*") };
}

macro_rules! table {
    ($($name:literal = $check:ident $parts:tt $expected:literal $(, $option:ident: $value:expr)*;)*) => {
        /// Every format.
        pub const FORMATS: &[Format] = &[$(Format {
            $($option: $value,)*
            ..plain($name, concat!("format=", $name), $check, &$parts, $expected)
        }),*];
    };
}

const fn plain(
    name: &'static str,
    origin: &'static str,
    check: fn(&str) -> super::Verdict,
    parts: &'static [Part],
    expected: &'static str,
) -> Format {
    Format {
        name,
        origin,
        expected,
        parts,
        check,
        excess: no_excess,
        unit: None,
        validator: None,
        wider: &[],
    }
}

#[inline]
fn no_excess(_: &str) -> Option<&'static str> {
    None
}

table! {
    "k8s-short-name" = k8s_short_name [Longest(63), is!(PART)]
        "must be 1 to 63 lower-case letters, digits and '-', with no '-' at either end",
        validator: Some("dns1123Label"), wider: &["k8s-long-name", "k8s-label-key", "k8s-label-value"];
    "k8s-long-name" = k8s_long_name [Longest(253), is!(DOMAIN)]
        "must be 1 to 253 lower-case letters, digits, '-' and '.', \
        with a letter or digit at each end of each part",
        validator: Some("dns1123Subdomain"), wider: &["k8s-long-name-caseless", "k8s-resource-pool-name"];
    "k8s-long-name-caseless" = k8s_long_name_caseless [Longest(253), is!(CASELESS_PART r"(\." CASELESS_PART ")*")]
        "must be 1 to 253 letters, digits, '-' and '.', with a letter or digit at each end of each part",
        wider: &["k8s-path-segment-name"];
    "k8s-label-value" = k8s_label_value [Longest(63), is!("(" LABEL ")?")]
        "must be empty, or up to 63 letters, digits, '-', '_' and '.' with a letter or digit at each end",
        validator: Some("labelValue"), wider: &["k8s-path-segment-name"];
    "k8s-label-key" = k8s_label_key [Longest(317), is!("(" DOMAIN "/)?" LABEL), prefix!(253)]
        "must be an optional lower-case domain and '/', \
        then 1 to 63 letters, digits, '-', '_' and '.' with a letter or digit at each end",
        validator: Some("qualifiedName");
    "k8s-prefixed-label-key" = k8s_prefixed_label_key [Longest(317), is!(DOMAIN "/" LABEL), prefix!(253)]
        "must be a lower-case domain and '/', \
        then 1 to 63 letters, digits, '-', '_' and '.' with a letter or digit at each end",
        wider: &["k8s-label-key"];
    "k8s-path-segment-name" = k8s_path_segment_name [is!(r"(|\.{0,2}[^./%][^/%]*|\.{3}[^/%]*)")]
        "must not be '.' or '..', or contain '/' or '%'";
    "k8s-uuid" = k8s_uuid [Longest(36), is!("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")]
        "must be a UUID: lower-case hex digits in groups of 8-4-4-4-12, joined by '-'",
        wider: &["k8s-short-name"];
    "k8s-extended-resource-name" = k8s_extended_resource_name
        [Longest(308), is!(DOMAIN "/" LABEL), prefix!(244), Lacks(r"^requests\.|kubernetes\.io/")]
        "must be a prefixed label key, such as 'example.com/gpu', whose domain has \
        at most 244 characters and neither starts with 'requests.' nor ends with 'kubernetes.io'",
        wider: &["k8s-prefixed-label-key"];
    "k8s-resource-pool-name" = k8s_resource_pool_name [Longest(253), is!(PART "([./]" PART ")*")]
        "must be lower-case letters, digits, '-', '.' and '/', \
        with a letter or digit at each end of each part and at most 253 characters between slashes",
        excess: pool_name_excess;
    "k8s-resource-fully-qualified-name" = k8s_resource_fully_qualified_name
        [Longest(96), is!(DOMAIN "/[A-Za-z_][A-Za-z0-9_]{0,31}"), prefix!(63)]
        "must be a lower-case domain, one '/', then letters, digits and '_' that do not start with a digit",
        excess: qualified_name_excess;
    "k8s-env-var-name" = k8s_env_var_name [is!(r"([-_a-zA-Z]|\.[-_a-zA-Z0-9])[-._a-zA-Z0-9]*")]
        "must be one or more letters, digits, '-', '_' and '.', \
        other than '.' alone, and not start with a digit or '..'",
        wider: &["k8s-env-var-name-relaxed"];
    "k8s-env-var-name-relaxed" = k8s_env_var_name_relaxed [is!("[ -<>-~]+")]
        "must be one or more printable ASCII characters other than '='";
    "k8s-port-name" = k8s_port_name [Longest(15), is!("([0-9]-?)*[a-z](-?[a-z0-9])*")]
        "must be 1 to 15 lower-case letters, digits and '-', \
        with at least one letter, no '--' and no '-' at either end",
        wider: &["k8s-short-name"];
    "k8s-percent" = k8s_percent [is!("[0-9]+%")] "must be digits, then '%', such as 25%";
    "k8s-ip" = k8s_ip [Longest(45), Rule("isIP(self)")]
        "must be an IP address, such as 192.0.2.1 or 2001:db8::1, \
        with no leading zeros, zone or IPv4-mapped form";
    "k8s-cidr" = k8s_cidr [Longest(49), Rule("isCIDR(self) && cidr(self) == cidr(self).masked()")]
        "must be a network, such as 192.0.2.0/24 or 2001:db8::/32, \
        with no host bits, leading zeros, zone or IPv4-mapped form";
    "ipv4" = ipv4 [Longest(15), is!("(" OCTET r"\.){3}" OCTET)]
        "must be an IPv4 address, such as 192.0.2.1, with no leading zeros", wider: &["k8s-ip"];
    "ipv6" = ipv6 [Longest(45), Matches(":"), Rule("isIP(self)")]
        "must be an IPv6 address, such as 2001:db8::1, with no zone or IPv4-mapped form",
        wider: &["k8s-ip"];
    "k8s-quantity" = k8s_quantity [is!(r"[-+]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?")]
        "must be a quantity, such as 500m, 1.5Gi or 2e3: a number of up to 38 significant digits, \
        then optionally n, u, m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi, Ei or an exponent",
        unit: Some(Unit::Quantity);
    "duration" = duration [is!(r"[-+]?(0|((\d+\.?\d*|\.\d+)([nuµμm]?s|m|h))+)"), InRange]
        "must be a duration, such as 30s or 1h30m, \
        in the units h, m, s, ms, us and ns, of at most 292 years",
        unit: Some(Unit::Duration);
    "date" = date [is!(r"\d{4}-\d\d-\d\d"), InRange]
        "must be a date that exists, written like 2024-12-31", unit: Some(Unit::Date);
    "date-time" = date_time
        [is!(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)"), InRange]
        "must be a date and time that exist, \
        written like 2024-12-31T23:59:00Z or 2024-12-31T23:59:00.5+01:00",
        unit: Some(Unit::Time);
    "byte" = byte [is!("([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?")]
        "must be base64 on one line: letters, digits, '+' and '/', \
        padded with '=' to a multiple of 4 characters",
        unit: Some(Unit::Bytes);
}

//! A row for each format.

use super::Part::{InRange, Inexpressible, Keyword, Lacks, Longest, Matches, Rule};
use super::addresses::*;
use super::cron::k8s_cron;
use super::email::email;
use super::hosts::*;
use super::image::image_reference;
use super::labels::*;
use super::names::*;
use super::resources::*;
use super::values::*;
use super::{Format, Part};
use crate::parse::Unit;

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
    "k8s-config-key" = k8s_config_key [Longest(253), is!(r"\.?[-_a-zA-Z0-9][-._a-zA-Z0-9]*")]
        "must be 1 to 253 letters, digits, '-', '_' and '.', other than '.' alone, and not start with '..'",
        wider: &["k8s-relative-path"];
    "k8s-relative-path" = k8s_relative_path [is!("(" STEP "(/" STEP "?)*)?")]
        "must be a relative path that does not have '..' as a step";
    "k8s-port-name" = k8s_port_name [Longest(15), is!("([0-9]-?)*[a-z](-?[a-z0-9])*")]
        "must be 1 to 15 lower-case letters, digits and '-', \
        with at least one letter, no '--' and no '-' at either end",
        wider: &["k8s-short-name"];
    "k8s-percent" = k8s_percent [is!("[0-9]+%")] "must be digits, then '%', such as 25%";
    "k8s-ip" = k8s_ip [Longest(45), is!("(" IPV4 "|" IPV6 ")"), Lacks(join!("^" MAPPED))]
        "must be an IP address, such as 192.0.2.1 or 2001:db8::1, \
        with no leading zeros, zone or IPv4-mapped form";
    "k8s-cidr" = k8s_cidr [Longest(49), Rule("isCIDR(self) && cidr(self) == cidr(self).masked()")]
        "must be a network, such as 192.0.2.0/24 or 2001:db8::/32, \
        with no host bits, leading zeros, zone or IPv4-mapped form";
    "ipv4" = ipv4 [Longest(15), is!(IPV4)]
        "must be an IPv4 address, such as 192.0.2.1, with no leading zeros", wider: &["k8s-ip"];
    "ipv6" = ipv6 [Longest(45), is!("(" IPV6 ")"), Lacks(join!("^" MAPPED))]
        "must be an IPv6 address, such as 2001:db8::1, with no zone or IPv4-mapped form",
        wider: &["k8s-ip"];
    "k8s-quantity" = k8s_quantity [is!(r"[-+]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?")]
        "must be a quantity, such as 500m, 1.5Gi or 2e3: a number of up to 38 significant digits, \
        then optionally n, u, m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi, Ei or an exponent",
        unit: Some(Unit::Quantity);
    "duration" = duration [is!(DURATION), InRange]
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
    "uri" = uri [Keyword("uri"), Rule("isURL(self)")]
        "must be an absolute URL or path, such as https://example.com/a or /a";
    "hostname" = hostname [
            Keyword("hostname"),
            Longest(255),
            is!("(" HOST "-?" HOST "*|(" HOST "+(-+" HOST r"+)*\.)+\pL{2,})"),
            Rule("size(bytes(self)) <= 255 && self.split('.').all(part, size(bytes(part)) <= 63)"),
        ]
        "must be a host name, such as example.com: up to 255 bytes in parts of up to 63, \
        the last of them two or more letters; a name without a dot may have '-' only in second place";
    "email" = email [Keyword("email"), Matches("@"), Inexpressible]
        "must be an email address, such as name@example.com";
    "mac" = mac [Longest(59), is!("(" (BYTES ":") "|" (BYTES "-") "|" WORDS ")")]
        "must be a MAC address of 6, 8 or 20 bytes, \
        such as 00:00:5e:00:53:01, 00-00-5e-00-53-01 or 0000.5e00.5301";
    "host-port" = host_port [
            Longest(259),
            is!("(" CASELESS_PART r"(\." CASELESS_PART r")*|\[(" IPV6 r")\]):" PORT),
            Lacks(join!(r"^[^:]{254}|^\[" MAPPED)),
        ]
        "must be a host name, an IPv4 address or an IPv6 address in brackets, \
        then ':' and a port from 1 to 65535";
    "semver" = semver [
            is!("(" NUMBER r"\.){2}" NUMBER "(-" RANK r"(\." RANK r")*)?(\+" WORD r"(\." WORD ")*)?"),
            Lacks(join!(r"^(\d+\.)*" PAST_U64 r"|^[^-+]*-([^+]*\.)?" PAST_U64 "([.+]|$)")),
        ]
        "must be a semantic version, such as 1.2.3 or 1.2.3-rc.1+abc, with no 'v' or leading zeros";
    "k8s-cron" = k8s_cron [
            is!("(@(yearly|annually|monthly|weekly|daily|midnight|hourly|every " DURATION ")|" SCHEDULE ")"),
            is!("(@.*|" SPACE "*(" FILLED "+" SPACE "+){4}" FILLED "+" SPACE "*)"),
            Lacks(join!(r"TZ|/\+?0*" PAST_I64 "|" FALLING)),
            Rule("!self.startsWith('@every ') || [duration(self.substring(7))].size() == 1"),
        ]
        "must be a cron schedule of five fields, such as '*/5 0-6 * * mon', \
        or one such as @daily or '@every 1h', with no time zone";
    "image-reference" = image_reference [is!("(" REGISTRY "/)?" PATH "(/" PATH ")*" TAG "?" DIGEST "?")]
        "must be an image reference, such as example.com:5000/team/app:1.0: \
        [host[:port]/]path[:tag][@digest], with the path in lower case";
}

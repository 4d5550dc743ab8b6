//! The string formats as patterns and lengths, which cost a CRD nothing to check.

use validation_runtime::__private::formats::{self, Verdict};
use validation_runtime::describe::Limit;

use super::cel::{Expr, word};
use super::check::Test;
use super::render::Value;
use super::shape::Unit;

const PART: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const LABEL: &str = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
const OCTET: &str = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";

/// The type that a format gives to a string.
pub(super) fn unit(format: &str) -> Option<Unit> {
    Some(match format {
        "k8s-quantity" => Unit::Quantity,
        "duration" => Unit::Duration,
        "date-time" => Unit::Time,
        "date" => Unit::Date,
        "byte" => Unit::Bytes,
        _ => return None,
    })
}

pub(super) fn syntax(unit: Unit) -> &'static str {
    match unit {
        Unit::Quantity => r"^[-+]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?$",
        Unit::Duration => r"^[-+]?(0|((\d+\.?\d*|\.\d+)([nuµμm]?s|m|h))+)$",
        Unit::Time => r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$",
        Unit::Date => r"^\d{4}-\d\d-\d\d$",
        Unit::Bytes => "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$",
    }
}

/// The tests that make up a format, and the words for a string that fails one.
pub(super) fn tests(format: &str, on_keys: bool) -> Option<(Vec<Test>, &'static str)> {
    let (tests, judge) = definition(format)?;
    let message = judge("=/%").flaws().next()?.expected();
    // The estimator prices the library, unlike a pattern, low enough for the keys of any map.
    let library = library(format).filter(|_| on_keys);
    Some((library.map_or(tests, |name| vec![Test::Library(name)]), message))
}

fn library(format: &str) -> Option<&'static str> {
    Some(match format {
        "k8s-short-name" => "dns1123Label",
        "k8s-long-name" => "dns1123Subdomain",
        "k8s-label-key" => "qualifiedName",
        "k8s-label-value" => "labelValue",
        _ => return None,
    })
}

type Judge = fn(&str) -> Verdict;

fn definition(format: &str) -> Option<(Vec<Test>, Judge)> {
    let max = |length| Test::Size(Limit::MaxLength, length);
    let has = |pattern: &str| Test::Matches(pattern.to_owned(), true);
    let lacks = |pattern: &str| Test::Matches(pattern.to_owned(), false);
    let is = |pattern: &str| has(&format!("^{pattern}$"));
    let prefix = |length: u64| is(&format!("([^/]{{1,{length}}}/)?[^/]*"));
    let joined = |separator: &str| format!("{PART}({separator}{PART})*");
    let (domain, parses) = (joined(r"\."), Test::Function(parses));
    let prefixed = is(&format!("{domain}/{LABEL}"));
    Some(match format {
        "k8s-short-name" => (vec![max(63), is(PART)], formats::k8s_short_name),
        "k8s-long-name" => (vec![max(253), is(&domain)], formats::k8s_long_name),
        "k8s-long-name-caseless" => {
            (vec![max(253), is(&domain.replace("a-z", "A-Za-z"))], formats::k8s_long_name_caseless)
        }
        "k8s-label-value" => (vec![max(63), is(&format!("({LABEL})?"))], formats::k8s_label_value),
        "k8s-label-key" => (
            vec![max(317), is(&format!("({domain}/)?{LABEL}")), prefix(253)],
            formats::k8s_label_key,
        ),
        "k8s-prefixed-label-key" => {
            (vec![max(317), prefixed, prefix(253)], formats::k8s_prefixed_label_key)
        }
        "k8s-extended-resource-name" => (
            vec![max(308), prefixed, prefix(244), lacks(r"^requests\.|kubernetes\.io/")],
            formats::k8s_extended_resource_name,
        ),
        "k8s-resource-pool-name" => {
            (vec![max(253), is(&joined("[./]"))], formats::k8s_resource_pool_name)
        }
        "k8s-resource-fully-qualified-name" => (
            vec![max(96), is(&format!("{domain}/[A-Za-z_][A-Za-z0-9_]{{0,31}}")), prefix(63)],
            formats::k8s_resource_fully_qualified_name,
        ),
        "k8s-path-segment-name" => {
            (vec![is(r"(|\.{0,2}[^./%][^/%]*|\.{3}[^/%]*)")], formats::k8s_path_segment_name)
        }
        "k8s-uuid" => {
            (vec![max(36), is("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")], formats::k8s_uuid)
        }
        "k8s-env-var-name" => {
            (vec![is(r"([-_a-zA-Z]|\.[-_a-zA-Z0-9])[-._a-zA-Z0-9]*")], formats::k8s_env_var_name)
        }
        "k8s-env-var-name-relaxed" => (vec![is("[ -<>-~]+")], formats::k8s_env_var_name_relaxed),
        "k8s-port-name" => {
            (vec![max(15), is("([0-9]-?)*[a-z](-?[a-z0-9])*")], formats::k8s_port_name)
        }
        "k8s-percent" => (vec![is("[0-9]+%")], formats::k8s_percent),
        "ipv4" => (vec![max(15), is(&format!(r"({OCTET}\.){{3}}{OCTET}"))], formats::ipv4),
        "ipv6" => (vec![max(45), has(":"), Test::Function(is_ip)], formats::ipv6),
        "k8s-ip" => (vec![max(45), Test::Function(is_ip)], formats::k8s_ip),
        "k8s-cidr" => (vec![max(49), Test::Function(is_network)], formats::k8s_cidr),
        "k8s-quantity" => (vec![has(syntax(Unit::Quantity))], formats::k8s_quantity),
        "duration" => (vec![has(syntax(Unit::Duration)), parses], formats::duration),
        "date-time" => (vec![has(syntax(Unit::Time)), parses], formats::date_time),
        "date" => (vec![has(syntax(Unit::Date)), parses], formats::date),
        "byte" => (vec![has(syntax(Unit::Bytes))], formats::byte),
        _ => return None,
    })
}

/// CEL cannot ask whether a time or a duration is in range, but fails on one that is not.
fn parses(value: &Value) -> Expr {
    value.parsed().through("type").infix("!=", word("string"))
}

fn is_ip(value: &Value) -> Expr {
    value.text().through("isIP")
}

fn is_network(value: &Value) -> Expr {
    let network = || value.text().through("cidr");
    value.text().through("isCIDR") & network().equals(network().call("masked", []))
}

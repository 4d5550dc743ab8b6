//! How a pod resolves names.

use k8s_openapi::api::core::v1 as core;
use validation_runtime::{Context, Error, Validate};

use crate::Builtin;
use crate::support::addresses::ip;
use crate::support::text::{checked_by, long_name};
use crate::support::{Faults, ratcheted};

const MAX_SEARCH_LINE: usize = 2048;

#[derive(Validate)]
#[k8s(remote = core::PodDNSConfig, family = Builtin)]
struct PodDNSConfig {
    #[k8s(max_items = 3, each_val(custom = ip))]
    nameservers: Option<Vec<String>>,
    #[k8s(max_items = 32, each_val(custom = search_domain), custom = ratcheted(fit_on_a_line))]
    searches: Option<Vec<String>>,
    #[k8s(with = Builtin)]
    options: Option<Vec<core::PodDNSConfigOption>>,
}

#[derive(Validate)]
#[k8s(remote = core::PodDNSConfigOption, family = Builtin)]
struct PodDNSConfigOption {
    #[k8s(zero_is_none, required)]
    name: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::HostAlias, family = Builtin)]
struct HostAlias {
    #[k8s(required, custom = ip)]
    ip: String,
    #[k8s(each_val(format = "k8s-long-name"))]
    hostnames: Option<Vec<String>>,
}

fn search_domain(domain: &str, _: Option<&str>, context: &Context) {
    let check = |domain: &str| match domain.strip_suffix('.').unwrap_or(domain) {
        name if !cfg!(k8s_since = "1.33") => long_name(name),
        _ if domain == "." => Ok(()),
        // A part may start with one `_`, and has them wherever it may have `-`.
        name => {
            let parts =
                name.split('.').map(|it| it.strip_prefix('_').unwrap_or(it).replace('_', "-"));
            long_name(&Vec::from_iter(parts).join("."))
        }
    };
    checked_by(check)(domain, None, context);
}

fn fit_on_a_line(domains: &[String], faults: &mut Faults) {
    if domains.iter().map(|it| it.len() + 1).sum::<usize>() > MAX_SEARCH_LINE + 1 {
        faults.add(Error::too_long(
            "",
            format!("must have at most {MAX_SEARCH_LINE} bytes, with a space between domains"),
        ));
    }
}

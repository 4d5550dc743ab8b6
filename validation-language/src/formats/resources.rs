//! Names of extended resources, device pools and device attributes.

use super::grammar::{DIGITS, Grammar, LOWER, UPPER, no_leading_digit, split_at_slash};
use super::labels::{NO_PREFIX, prefixed};
use super::names::{LONG_NAME, MAX_LONG_NAME, MAX_SHORT_NAME, dotted};
use super::verdict::{Verdict, length, require};

/// What a quota puts before a resource's name. The result must still be a label key.
const QUOTA_PREFIX: &str = "requests.";
const MAX_IDENTIFIER: usize = 32;

static POOL_NAME: Grammar =
    dotted(Grammar::new(&[LOWER, DIGITS], "use lower-case letters, digits, '-', '.' and '/'"))
        .separators(b"/");

static IDENTIFIER: Grammar =
    Grammar::new(&[LOWER, UPPER, DIGITS], "use letters, digits and '_' after the first '/'")
        .free(b"_");

/// `k8s-extended-resource-name`: such as `example.com/gpu`.
#[inline]
pub(super) fn k8s_extended_resource_name(text: &str) -> Verdict {
    let (domain, name) = split_at_slash(text).ok_or(NO_PREFIX)?;
    prefixed(domain, name, MAX_LONG_NAME - QUOTA_PREFIX.len() as u8)?;
    require(
        !domain.starts_with(QUOTA_PREFIX),
        "must not start with 'requests.', which is kept for quotas",
    )?;
    require(
        !domain.ends_with("kubernetes.io"),
        "must not contain 'kubernetes.io/': use a domain of your own",
    )
}

/// `k8s-resource-pool-name`: long names joined by `/`.
#[inline]
pub(super) fn k8s_resource_pool_name(text: &str) -> Verdict {
    require(!text.is_empty(), "the name must not be empty")?;
    POOL_NAME.check(text)?;
    if pool_name_excess(text).is_some() {
        text.split('/').try_for_each(|part| length("a segment", part.len(), MAX_LONG_NAME))?;
    }
    Ok(())
}

#[inline]
pub(super) fn pool_name_excess(text: &str) -> Option<&'static str> {
    (text.len() > MAX_LONG_NAME.into()).then_some("must be at most 253 bytes")
}

/// `k8s-resource-fully-qualified-name`: a domain, `/` and a C identifier, such as `example.com/model`.
#[inline]
pub(super) fn k8s_resource_fully_qualified_name(text: &str) -> Verdict {
    let (domain, name) = split_at_slash(text).ok_or(NO_PREFIX)?;
    LONG_NAME.check(domain)?;
    length("the prefix before '/'", domain.len(), MAX_LONG_NAME)?;
    require(!name.is_empty(), "the name after '/' must not be empty")?;
    no_leading_digit(name, domain.len() + 1)?;
    IDENTIFIER.check_at(name, domain.len() + 1)
}

#[inline]
pub(super) fn qualified_name_excess(text: &str) -> Option<&'static str> {
    let (domain, name) = split_at_slash(text).unwrap_or(("", text));
    let exceeded = domain.len() > MAX_SHORT_NAME.into() || name.len() > MAX_IDENTIFIER;
    // With a second '/' there is no domain and name to measure.
    (exceeded && !name.contains('/'))
        .then_some("must have at most 63 bytes before the '/' and 32 after it")
}

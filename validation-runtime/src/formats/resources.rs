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
pub fn k8s_extended_resource_name(text: &str) -> Verdict {
    const EXPECTED: &str = "must be a prefixed label key, such as 'example.com/gpu', whose domain has \
        at most 244 characters and neither starts with 'requests.' nor ends with 'kubernetes.io'";
    Verdict::new(EXPECTED, || {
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
    })
}

/// `k8s-resource-pool-name`: long names joined by `/`.
#[inline]
pub fn k8s_resource_pool_name(text: &str) -> Verdict {
    const EXPECTED: &str = "must be lower-case letters, digits, '-', '.' and '/', \
        with a letter or digit at each end of each part and at most 253 characters between slashes";
    let too_long = text.len() > MAX_LONG_NAME.into();
    Verdict::new(EXPECTED, || {
        require(!text.is_empty(), "the name must not be empty")?;
        POOL_NAME.check(text)?;
        if too_long {
            text.split('/').try_for_each(|part| length("a segment", part.len(), MAX_LONG_NAME))?;
        }
        Ok(())
    })
    .too_long_if(too_long, "must be at most 253 bytes")
}

/// `k8s-resource-fully-qualified-name`: a domain, `/` and a C identifier, such as `example.com/model`.
#[inline]
pub fn k8s_resource_fully_qualified_name(text: &str) -> Verdict {
    const EXPECTED: &str = "must be a lower-case domain, one '/', \
        then letters, digits and '_' that do not start with a digit";
    let parts = split_at_slash(text);
    let (domain, name) = parts.unwrap_or(("", text));
    let exceeded = domain.len() > MAX_SHORT_NAME.into() || name.len() > MAX_IDENTIFIER;
    Verdict::new(EXPECTED, || {
        parts.ok_or(NO_PREFIX)?;
        LONG_NAME.check(domain)?;
        length("the prefix before '/'", domain.len(), MAX_LONG_NAME)?;
        require(!name.is_empty(), "the name after '/' must not be empty")?;
        no_leading_digit(name, domain.len() + 1)?;
        IDENTIFIER.check_at(name, domain.len() + 1)
    })
    // With a second '/' there is no domain and name to measure.
    .too_long_if(
        exceeded && !name.contains('/'),
        "must have at most 63 bytes before the '/' and 32 after it",
    )
}

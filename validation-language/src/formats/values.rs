//! Strings that spell a value: an identifier, a number, a time or bytes.

use super::grammar::{DIGITS, Grammar};
use super::verdict::{Fault, Verdict, well_formed};
use crate::parse;

static HEX: Grammar =
    Grammar::new(&[DIGITS, b'a'..=b'f'], "use lower-case hex digits in groups of 8-4-4-4-12");
static DECIMAL: Grammar = Grammar::new(&[DIGITS], "use digits, then '%'");

/// `k8s-uuid`: lower-case hex digits in groups of 8-4-4-4-12.
#[inline]
pub(super) fn k8s_uuid(text: &str) -> Verdict {
    let bytes = text.as_bytes();
    well_formed(bytes.len() == 36 && [8, 13, 18, 23].iter().all(|&at| bytes[at] == b'-'))?;
    [0..8, 9..13, 14..18, 19..23, 24..36]
        .into_iter()
        .try_for_each(|group| HEX.check_at(&text[group.clone()], group.start))
}

/// `k8s-percent`: such as `25%`.
#[inline]
pub(super) fn k8s_percent(text: &str) -> Verdict {
    match text.strip_suffix('%') {
        None | Some("") => Err(Fault::Malformed),
        Some(digits) => DECIMAL.check(digits),
    }
}

/// `k8s-quantity`: see [`parse::quantity`].
#[inline]
pub(super) fn k8s_quantity(text: &str) -> Verdict {
    well_formed(parse::quantity(text).is_some())
}

/// `duration`: see [`parse::duration`].
#[inline]
pub(super) fn duration(text: &str) -> Verdict {
    well_formed(parse::duration(text).is_some())
}

/// `date`: see [`parse::date`].
#[inline]
pub(super) fn date(text: &str) -> Verdict {
    well_formed(parse::date(text).is_some())
}

/// `date-time`: see [`parse::date_time`].
#[inline]
pub(super) fn date_time(text: &str) -> Verdict {
    well_formed(parse::date_time(text).is_some())
}

/// `byte`: see [`parse::base64`].
#[inline]
pub(super) fn byte(text: &str) -> Verdict {
    well_formed(parse::base64(text).is_some())
}

/// `uri`: see [`parse::is_request_uri`].
pub(super) fn uri(text: &str) -> Verdict {
    well_formed(parse::is_request_uri(text))
}

/// `semver`: see [`parse::semver`].
pub(super) fn semver(text: &str) -> Verdict {
    well_formed(parse::semver(text).is_some())
}

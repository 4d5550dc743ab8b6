//! Strings that spell a value: an identifier, a number, a time or bytes.

use super::grammar::{DIGITS, Grammar};
use super::verdict::{Fault, Verdict, require};
use crate::parse;

static HEX: Grammar =
    Grammar::new(&[DIGITS, b'a'..=b'f'], "use lower-case hex digits in groups of 8-4-4-4-12");
static DECIMAL: Grammar = Grammar::new(&[DIGITS], "use digits, then '%'");

/// `k8s-uuid`: lower-case hex digits in groups of 8-4-4-4-12.
#[inline]
pub fn k8s_uuid(text: &str) -> Verdict {
    const EXPECTED: &str =
        "must be a UUID: lower-case hex digits in groups of 8-4-4-4-12, joined by '-'";
    Verdict::new(EXPECTED, || {
        let bytes = text.as_bytes();
        require(
            bytes.len() == 36 && [8, 13, 18, 23].iter().all(|&at| bytes[at] == b'-'),
            EXPECTED,
        )?;
        [0..8, 9..13, 14..18, 19..23, 24..36]
            .into_iter()
            .try_for_each(|group| HEX.check_at(&text[group.clone()], group.start))
    })
}

/// `k8s-percent`: such as `25%`.
#[inline]
pub fn k8s_percent(text: &str) -> Verdict {
    const EXPECTED: &str = "must be digits, then '%', such as 25%";
    Verdict::new(EXPECTED, || match text.strip_suffix('%') {
        None | Some("") => Err(Fault::Stated(EXPECTED)),
        Some(digits) => DECIMAL.check(digits),
    })
}

/// `k8s-quantity`: see [`parse::quantity`].
#[inline]
pub fn k8s_quantity(text: &str) -> Verdict {
    const EXPECTED: &str = "must be a quantity, such as 500m, 1.5Gi or 2e3: a number of up to 38 significant digits, \
        then optionally n, u, m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi, Ei or an exponent";
    Verdict::plain(EXPECTED, parse::quantity(text).is_some())
}

/// `duration`: see [`parse::duration`].
#[inline]
pub fn duration(text: &str) -> Verdict {
    const EXPECTED: &str = "must be a duration, such as 30s or 1h30m, \
        in the units h, m, s, ms, us and ns, of at most 292 years";
    Verdict::plain(EXPECTED, parse::duration(text).is_some())
}

/// `date`: see [`parse::date`].
#[inline]
pub fn date(text: &str) -> Verdict {
    const EXPECTED: &str = "must be a date that exists, written like 2024-12-31";
    Verdict::plain(EXPECTED, parse::date(text).is_some())
}

/// `date-time`: see [`parse::date_time`].
#[inline]
pub fn date_time(text: &str) -> Verdict {
    const EXPECTED: &str = "must be a date and time that exist, \
        written like 2024-12-31T23:59:00Z or 2024-12-31T23:59:00.5+01:00";
    Verdict::plain(EXPECTED, parse::date_time(text).is_some())
}

/// `byte`: see [`parse::base64`].
#[inline]
pub fn byte(text: &str) -> Verdict {
    const EXPECTED: &str = "must be base64 on one line: letters, digits, '+' and '/', \
        padded with '=' to a multiple of 4 characters";
    Verdict::plain(EXPECTED, parse::base64(text).is_some())
}

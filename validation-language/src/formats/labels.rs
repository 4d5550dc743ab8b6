//! Label keys and values.

use super::grammar::{DIGITS, Grammar, LOWER, UPPER, split_at_slash};
use super::names::{LONG_NAME, MAX_LONG_NAME, MAX_SHORT_NAME, WORD_ENDS};
use super::verdict::{Fault, Verdict, length};

pub(super) const NO_PREFIX: Fault =
    Fault::Stated("has no prefix: start with a domain and '/', such as 'example.com/'");

static LABEL: Grammar =
    Grammar::new(&[LOWER, UPPER, DIGITS], "use letters, digits, '-', '_' and '.'")
        .inner(b"-_.")
        .if_misplaced(WORD_ENDS);

#[inline]
fn label(part: &'static str, text: &str, offset: usize) -> Verdict {
    LABEL.check_at(text, offset)?;
    length(part, text.len(), MAX_SHORT_NAME)
}

/// Checks the two sides of a label key's `/`.
#[inline]
pub(super) fn prefixed(prefix: &str, name: &str, max_prefix: u8) -> Verdict {
    LONG_NAME.check(prefix)?;
    length("the prefix before '/'", prefix.len(), max_prefix)?;
    label("the name after '/'", name, prefix.len() + 1)
}

/// `k8s-label-value`: such as `v1.2_rc`, or empty.
#[inline]
pub(super) fn k8s_label_value(text: &str) -> Verdict {
    if text.is_empty() { Ok(()) } else { label("the value", text, 0) }
}

/// `k8s-label-key`: such as `app` or `example.com/app`.
#[inline]
pub(super) fn k8s_label_key(text: &str) -> Verdict {
    match split_at_slash(text) {
        Some((prefix, name)) => prefixed(prefix, name, MAX_LONG_NAME),
        None => label("the key", text, 0),
    }
}

/// `k8s-prefixed-label-key`: such as `example.com/app`.
#[inline]
pub(super) fn k8s_prefixed_label_key(text: &str) -> Verdict {
    let (prefix, name) = split_at_slash(text).ok_or(NO_PREFIX)?;
    prefixed(prefix, name, MAX_LONG_NAME)
}

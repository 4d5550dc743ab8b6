//! Names of objects, ports, files and environment variables.

use super::grammar::{DIGITS, Grammar, LOWER, UPPER, no_leading_digit};
use super::verdict::{Fault, Verdict, length, require};

pub(super) const MAX_SHORT_NAME: u8 = 63;
pub(super) const MAX_LONG_NAME: u8 = 253;
pub(super) const WORD_ENDS: &str = "start and end with a letter or digit";
const PART_ENDS: &str = "start and end each part with a letter or digit";
const SHORT_NAME_CHARACTERS: &str = "use lower-case letters, digits and '-'";

static SHORT_NAME: Grammar =
    Grammar::new(&[LOWER, DIGITS], SHORT_NAME_CHARACTERS).inner(b"-").if_misplaced(WORD_ENDS);

pub(super) static LONG_NAME: Grammar =
    dotted(Grammar::new(&[LOWER, DIGITS], "use lower-case letters, digits, '-' and '.'"));

pub(super) static CASELESS_LONG_NAME: Grammar =
    dotted(Grammar::new(&[LOWER, UPPER, DIGITS], "use letters, digits, '-' and '.'"));

static PORT_NAME: Grammar = Grammar::new(&[LOWER, DIGITS], SHORT_NAME_CHARACTERS)
    .separators(b"-")
    .if_misplaced("put each '-' between letters or digits");

static FILE_NAME: Grammar =
    Grammar::new(&[LOWER, UPPER, DIGITS], "use letters, digits, '-', '_' and '.'").free(b"-_.");

static RELAXED_ENV_VAR_NAME: Grammar =
    Grammar::new(&[b' '..=b'<', b'>'..=b'~'], "use printable ASCII characters other than '='");

/// Gives `alphabet` the punctuation of a DNS name.
pub(super) const fn dotted(alphabet: Grammar) -> Grammar {
    alphabet.inner(b"-").separators(b".").if_misplaced(PART_ENDS)
}

#[inline]
fn name(grammar: &'static Grammar, text: &str, max: u8) -> Verdict {
    grammar.check(text)?;
    length("the name", text.len(), max)
}

/// `k8s-short-name`: a DNS label, such as `web-1`.
#[inline]
pub(super) fn k8s_short_name(text: &str) -> Verdict {
    name(&SHORT_NAME, text, MAX_SHORT_NAME)
}

/// `k8s-long-name`: a DNS subdomain, such as `example.com`.
#[inline]
pub(super) fn k8s_long_name(text: &str) -> Verdict {
    name(&LONG_NAME, text, MAX_LONG_NAME)
}

/// `k8s-long-name-caseless`: a DNS subdomain in either case, such as `Example.com`.
#[inline]
pub(super) fn k8s_long_name_caseless(text: &str) -> Verdict {
    name(&CASELESS_LONG_NAME, text, MAX_LONG_NAME)
}

/// `k8s-path-segment-name`: anything that is safe as one segment of a URL path.
#[inline]
pub(super) fn k8s_path_segment_name(text: &str) -> Verdict {
    match text.bytes().position(|byte| matches!(byte, b'/' | b'%')) {
        Some(at) => Err(Fault::Character { at, advice: "leave out '/' and '%'" }),
        None => require(!matches!(text, "." | ".."), "must not be '.' or '..'"),
    }
}

/// `k8s-port-name`: an IANA service name, such as `http`.
#[inline]
pub(super) fn k8s_port_name(text: &str) -> Verdict {
    name(&PORT_NAME, text, 15)?;
    require(text.bytes().any(|byte| byte.is_ascii_lowercase()), "must contain a letter")
}

/// `k8s-env-var-name`: a conventional variable name, such as `LOG_LEVEL`.
#[inline]
pub(super) fn k8s_env_var_name(text: &str) -> Verdict {
    require(!text.is_empty(), "the name must not be empty")?;
    no_leading_digit(text, 0)?;
    file_name(text)
}

/// `k8s-config-key`: a key of a ConfigMap or Secret, such as `tls.crt`.
#[inline]
pub(super) fn k8s_config_key(text: &str) -> Verdict {
    file_name(text)?;
    length("the key", text.len(), MAX_LONG_NAME)
}

#[inline]
fn file_name(text: &str) -> Verdict {
    FILE_NAME.check(text)?;
    require(text != "." && !text.starts_with(".."), "must not be '.' or start with '..'")
}

/// `k8s-relative-path`: a path that cannot leave the folder that it starts in.
#[inline]
pub(super) fn k8s_relative_path(text: &str) -> Verdict {
    require(!text.starts_with('/'), "must be relative: leave out the first '/'")?;
    require(text.split('/').all(|step| step != ".."), "must not have '..' as a step")
}

/// `k8s-env-var-name-relaxed`: any printable ASCII without `=`.
#[inline]
pub(super) fn k8s_env_var_name_relaxed(text: &str) -> Verdict {
    require(!text.is_empty(), "the name must not be empty")?;
    RELAXED_ENV_VAR_NAME.check(text)
}

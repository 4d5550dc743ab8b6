//! References to container images.

use super::names::CASELESS_LONG_NAME;
use super::verdict::{Verdict, require};

/// `image-reference`: `[host[:port]/]path[:tag][@digest]`.
pub(super) fn image_reference(text: &str) -> Verdict {
    let (rest, digest) = text.split_once('@').map_or((text, None), |(a, b)| (a, Some(b)));
    let rest = rest.split_once('/').filter(|it| is_registry(it.0)).map_or(rest, |it| it.1);
    let (path, tag) = rest.split_once(':').map_or((rest, None), |(a, b)| (a, Some(b)));
    require(
        path.split('/').all(is_path_part),
        "the path must be lower-case letters and digits, joined by '/', '.', '_', '__' or dashes",
    )?;
    require(
        tag.is_none_or(is_tag),
        "the tag must be 1 to 128 letters, digits, '_', '.' and '-', and not start with '.' or '-'",
    )?;
    require(
        digest.is_none_or(is_digest),
        "the digest must be an algorithm such as sha256, then ':' and 32 or more hex digits",
    )
}

fn is_registry(text: &str) -> bool {
    let port = text.rsplit_once(':').filter(|(_, port)| is_run_of(port, |it| it.is_ascii_digit()));
    let host = port.map_or(text, |(host, _)| host);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => is_run_of(address, |it| it.is_ascii_hexdigit() || it == b':'),
        None => !host.is_empty() && CASELESS_LONG_NAME.check(host).is_ok(),
    }
}

fn is_path_part(text: &str) -> bool {
    let is_free = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit();
    let is_joint = |it: &str| matches!(it, "." | "_" | "__") || it.bytes().all(|it| it == b'-');
    text.starts_with(is_free) && text.ends_with(is_free) && text.split(is_free).all(is_joint)
}

fn is_tag(text: &str) -> bool {
    is_run_of(text, |it| it.is_ascii_alphanumeric() || b"_.-".contains(&it))
        && !text.starts_with(['.', '-'])
        && text.len() <= 128
}

fn is_digest(text: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|it: char| it.is_ascii_alphabetic())
            && is_run_of(word, |it| it.is_ascii_alphanumeric())
    };
    text.split_once(':').is_some_and(|(algorithm, hex)| {
        algorithm.split(['-', '_', '+', '.']).all(is_word)
            && hex.len() >= 32
            && is_run_of(hex, |it| it.is_ascii_hexdigit())
    })
}

/// One or more.
fn is_run_of(text: &str, is_allowed: fn(u8) -> bool) -> bool {
    !text.is_empty() && text.bytes().all(is_allowed)
}

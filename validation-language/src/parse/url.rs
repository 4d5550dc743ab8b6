//! URLs as Go's `net/url` reads them, which is neither RFC 3986 nor what browsers do.

use std::net::Ipv6Addr;

/// The parts of a URL, as they are written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Url<'a> {
    /// Before the first `:`. It is empty in a URL that is only a path.
    pub scheme: &'a str,
    /// What follows the scheme if no `/` does, as in `mailto:a@example.com`.
    pub opaque: &'a str,
    /// Before the last `@` of the authority.
    pub user: Option<&'a str>,
    /// With its port. It is there if the URL has `//` before it.
    pub host: Option<&'a str>,
    /// With its leading `/`.
    pub path: &'a str,
    /// After the first `?`.
    pub query: Option<&'a str>,
    /// After the first `#`.
    pub fragment: &'a str,
}

/// Whether it is an absolute URL or an absolute path, as in a request. A `#` is nothing special.
pub fn is_request_uri(text: &str) -> bool {
    split(text, true).is_some()
}

/// Reads a URL as CEL's `url()` does. It must also pass for [a request's](is_request_uri).
pub fn url(text: &str) -> Option<Url<'_>> {
    let (head, fragment) = text.split_once('#').unwrap_or((text, ""));
    let url = split(head, false)?;
    (is_request_uri(text) && is_escaped(fragment)).then_some(Url { fragment, ..url })
}

/// The bytes of a part of a URL, each with whether it was escaped. `None` is a malformed escape.
pub fn unescaped(text: &str) -> impl Iterator<Item = Option<(u8, bool)>> {
    let mut bytes = text.bytes();
    std::iter::from_fn(move || {
        let first = bytes.next()?;
        let mut digit = || char::from(bytes.next()?).to_digit(16);
        let mut escape = || Some(((digit()? * 16 + digit()?) as u8, true));
        Some(if first == b'%' { escape() } else { Some((first, false)) })
    })
}

fn split(text: &str, is_request: bool) -> Option<Url<'_>> {
    if text.bytes().any(|byte| byte.is_ascii_control()) {
        return None;
    }
    let (scheme, rest) = text.split_once(':').filter(|it| is_scheme(it.0)).unwrap_or(("", text));
    let (rest, query) = rest.split_once('?').map_or((rest, None), |(a, b)| (a, Some(b)));
    let mut url = Url { scheme, path: rest, query, ..Url::default() };
    if !rest.starts_with('/') && text != "*" {
        return (!scheme.is_empty()).then_some(Url { opaque: rest, path: "", ..url });
    }
    if let Some(rest) = rest.strip_prefix("//")
        && (!scheme.is_empty() || !(is_request || rest.starts_with('/')))
    {
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (user, rest) =
            authority.rsplit_once('@').map_or((None, authority), |(a, b)| (Some(a), b));
        url = Url { user, host: Some(host(rest)?), path, ..url };
    }
    (url.user.is_none_or(is_user) && is_escaped(url.path)).then_some(url)
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
}

fn is_escaped(text: &str) -> bool {
    unescaped(text).all(|byte| byte.is_some())
}

fn is_user(text: &str) -> bool {
    let is_allowed =
        |byte: u8| byte.is_ascii_alphanumeric() || b"-._~:!$&'()*+,;=%@".contains(&byte);
    text.bytes().all(is_allowed) && is_escaped(text)
}

/// The host and its port, if they are valid. Go drops whatever stands before a `[`.
fn host(text: &str) -> Option<&str> {
    let is_port = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let Some(open) = text.rfind('[') else {
        let has_valid_port = text.rsplit_once(':').is_none_or(|(_, port)| is_port(port));
        return (has_valid_port && is_host_text(text, |byte| !byte.is_ascii())).then_some(text);
    };
    let (inside, port) = text[open + 1..].rsplit_once(']')?;
    let (address, zone) = inside.split_once("%25").map_or((inside, None), |(a, b)| (a, Some(b)));
    let is_zone =
        |it: &str| !it.is_empty() && is_host_text(it, |it| it == b' ' || is_host_byte(it));
    let has_valid_port = port.is_empty() || port.strip_prefix(':').is_some_and(is_port);
    (has_valid_port && address.parse::<Ipv6Addr>().is_ok() && zone.is_none_or(is_zone))
        .then_some(&text[open..])
}

fn is_host_text(text: &str, may_be_escaped: fn(u8) -> bool) -> bool {
    unescaped(text).all(|byte| match byte {
        Some((byte, true)) => byte == b'%' || may_be_escaped(byte),
        Some((byte, false)) => !byte.is_ascii() || is_host_byte(byte),
        None => false,
    })
}

fn is_host_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:[]<>\"".contains(&byte)
}

#[cfg(test)]
mod tests {
    use super::{Url, is_request_uri, url};

    #[test]
    fn the_parts_are_as_written() {
        let expected = Url {
            scheme: "HTTPS",
            opaque: "",
            user: Some("a@b"),
            host: Some("[::1%25en0]:443"),
            path: "/c%2F",
            query: Some("d?"),
            fragment: "e",
        };
        assert_eq!(url("HTTPS://a@b@[::1%25en0]:443/c%2F?d?#e"), Some(expected));
        assert_eq!(url("mailto:%").map(|it| (it.opaque, it.path)), Some(("%", "")));
    }

    #[test]
    fn what_go_refuses_is_refused() {
        let texts = r"a/b ://a http://a\@b http://a:b http://a%41 http://[1.2.3.4] http://a#b /%4";
        for text in texts.split(' ').chain(["", "/a\n", "http://a b"]) {
            assert!(!is_request_uri(text) && url(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_request_may_hide_a_bad_host_or_fragment() {
        for text in ["//a:b", "/?#%"] {
            assert!(is_request_uri(text) && url(text).is_none(), "{text}");
        }
    }
}

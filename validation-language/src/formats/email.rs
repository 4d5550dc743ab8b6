//! Email addresses as Go's `net/mail` reads them: with or without a name, and with comments.
//!
//! Each function takes text, and gives what follows the part that it is named for.

use std::net::IpAddr;

use super::verdict::{Verdict, well_formed};
use crate::parse;

const BLANKS: [char; 2] = [' ', '\t'];

/// `email`: such as `a@example.com` or `A <a@example.com>`, or a group of exactly one of these.
pub(super) fn email(text: &str) -> Verdict {
    let group = || comments(mailbox(name(text)?.strip_prefix(':')?)?)?.strip_prefix(';');
    well_formed(mailbox(text).or_else(group).and_then(comments) == Some(""))
}

fn mailbox(text: &str) -> Option<&str> {
    let text = blanks(text);
    if let Some(rest) = address(text).map(blanks) {
        return if rest.starts_with('(') { name_in_comment(rest) } else { Some(rest) };
    }
    let rest = if text.starts_with('<') { text } else { name(text)? };
    address(rest.strip_prefix('<')?)?.strip_prefix('>')
}

fn address(text: &str) -> Option<&str> {
    let text = blanks(text);
    let rest = quoted(text).filter(|_| !text.starts_with("\"\"")).or_else(|| dotted(text))?;
    let domain = blanks(rest.strip_prefix('@')?);
    match domain.strip_prefix('[').and_then(|inside| inside.split_once(']')) {
        Some((ip, rest)) => ip.parse::<IpAddr>().is_ok().then_some(rest),
        None => dotted(domain),
    }
}

fn blanks(text: &str) -> &str {
    text.trim_start_matches(BLANKS)
}

fn is_visible(character: char) -> bool {
    character.is_ascii_graphic() || !character.is_ascii()
}

/// The atom, and what follows it.
fn split_atom(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|it| is_visible(it) && !r#"()<>[]:;@\,""#.contains(it));
    (rest.len() < text.len()).then(|| text.split_at(text.len() - rest.len()))
}

fn dotted(text: &str) -> Option<&str> {
    let (atom, rest) = split_atom(text)?;
    atom.split('.').all(|part| !part.is_empty()).then_some(rest)
}

fn quoted(text: &str) -> Option<&str> {
    let mut rest = text.strip_prefix('"')?.chars();
    loop {
        let character = match rest.next()? {
            '"' => return Some(rest.as_str()),
            '\\' => rest.next()?,
            character => character,
        };
        if !is_visible(character) && !BLANKS.contains(&character) {
            return None;
        }
    }
}

/// One or more words. A word that cannot be decoded ends them, and must not be the first.
fn name(text: &str) -> Option<&str> {
    let word = |text| match split_atom(text) {
        Some((atom, rest)) => Some((rest, !has_unknown_charset(atom))),
        None => quoted(text).map(|rest| (rest, true)),
    };
    let (mut rest, _) = word(blanks(text)).filter(|(_, is_readable)| *is_readable)?;
    loop {
        rest = comments(rest)?;
        match word(rest) {
            Some((after, true)) => rest = after,
            Some((after, false)) => return Some(blanks(after)),
            None => return Some(rest),
        }
    }
}

/// Any number of them, and the blanks around them.
fn comments(text: &str) -> Option<&str> {
    let mut rest = blanks(text);
    while rest.starts_with('(') {
        rest = blanks(comment(rest)?);
    }
    Some(rest)
}

fn comment(text: &str) -> Option<&str> {
    let (mut rest, mut depth) = (text.chars(), 0_usize);
    loop {
        match rest.next()? {
            '\\' => _ = rest.next(),
            '(' => depth += 1,
            ')' if depth == 1 => return Some(rest.as_str()),
            ')' => depth -= 1,
            _ => {}
        }
    }
}

fn name_in_comment(text: &str) -> Option<&str> {
    let rest = comment(text)?;
    let is_unreadable = |word: &str| match word.contains('?') && word.contains('\\') {
        // Go undoes escapes first. No real address has one in an encoded word.
        true => has_unknown_charset(&word.replace(r"\\", "\0").replace('\\', "")),
        false => has_unknown_charset(word),
    };
    let mut words = text[1..text.len() - rest.len() - 1].split(BLANKS);
    (!words.any(is_unreadable)).then_some(rest)
}

/// Whether it is a well-formed `=?charset?encoding?text?=` that Go cannot decode.
fn has_unknown_charset(word: &str) -> bool {
    let inside = word.strip_prefix("=?").and_then(|rest| rest.strip_suffix("?="));
    let mut parts = inside.unwrap_or_default().split('?');
    let [Some(charset), Some(encoding), Some(text), None] = [(); 4].map(|()| parts.next()) else {
        return false;
    };
    let starts_with_byte = |it: &str| it.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let is_encoded = match encoding {
        "B" | "b" => parse::base64(text).is_some(),
        "Q" | "q" => text.is_ascii() && text.split('=').skip(1).all(starts_with_byte),
        _ => false,
    };
    let known = ["", "utf-8", "iso-8859-1", "us-ascii"];
    is_encoded && !known.iter().any(|known| known.eq_ignore_ascii_case(charset))
}

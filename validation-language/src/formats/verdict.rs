//! What a format says of a string. Words are put together only when they are asked for.

use std::borrow::Cow;
use std::fmt::Write;

use super::grammar::Grammar;

pub(super) type Verdict = Result<(), Fault>;

/// The first thing found wrong with a string.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    /// The character at this byte offset does not belong there.
    Character { at: usize, advice: &'static str },
    /// One of these bytes does not.
    Clash { grammar: &'static Grammar, start: usize, len: usize },
    /// A part is empty, or longer than `max`.
    Length { part: &'static str, len: usize, max: u8 },
    /// The message says it all.
    Stated(&'static str),
    /// There is nothing to say but what the format expects.
    Malformed,
}

impl Fault {
    /// What is wrong with `text`, the string that was checked, and what would be right.
    pub(super) fn detail(self, text: &str, expected: &'static str) -> Cow<'static, str> {
        match self {
            Self::Malformed => expected.into(),
            Self::Stated(message) => message.into(),
            Self::Clash { grammar, start, len } => match text.get(start..start + len) {
                Some(part) => grammar.fault(part, start).detail(text, expected),
                None => expected.into(),
            },
            Self::Character { at, advice } => {
                let Some((before, rest)) = text.split_at_checked(at) else { return advice.into() };
                let Some(found) = rest.chars().next() else { return advice.into() };
                let position = before.chars().count() + 1;
                let mut detail = String::with_capacity(48 + advice.len());
                _ = write!(detail, "{found:?} at position {position} is not allowed: ");
                (detail + advice).into()
            }
            Self::Length { part, len: 0, .. } => format!("{part} must not be empty").into(),
            Self::Length { part, len, max } => {
                format!("{part} has {len} characters: use at most {max}").into()
            }
        }
    }
}

/// Fails with `message` unless `holds`.
#[inline]
pub(super) fn require(holds: bool, message: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(Fault::Stated(message)) }
}

#[inline]
pub(super) fn well_formed(holds: bool) -> Verdict {
    if holds { Ok(()) } else { Err(Fault::Malformed) }
}

/// Fails unless `part` has 1 to `max` characters.
#[inline]
pub(super) fn length(part: &'static str, len: usize, max: u8) -> Verdict {
    if (1..=max.into()).contains(&len) { Ok(()) } else { Err(Fault::Length { part, len, max }) }
}

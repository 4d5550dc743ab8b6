//! What a format says of a string. Words are put together only when they are asked for.

use std::borrow::Cow;

use crate::Reason;
use crate::error::sentence;

/// The outcome of checking a string against a format.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verdict {
    fault: Option<Fault>,
    expected: &'static str,
    too_long: Option<&'static str>,
}

impl Verdict {
    /// The verdict of the format that `expected` describes.
    #[inline]
    pub(super) fn new(expected: &'static str, check: impl FnOnce() -> Result<(), Fault>) -> Self {
        Self { fault: check().err(), expected, too_long: None }
    }

    /// The verdict of a format with nothing to say beyond `expected`.
    #[inline]
    pub(super) fn plain(expected: &'static str, valid: bool) -> Self {
        Self::new(expected, || require(valid, expected))
    }

    /// Adds a `TooLong` flaw if `exceeded`.
    #[inline]
    pub(super) fn too_long_if(self, exceeded: bool, expected: &'static str) -> Self {
        Self { too_long: exceeded.then_some(expected), ..self }
    }

    /// Whether the string has the format.
    #[inline]
    pub fn is_ok(&self) -> bool {
        self.fault.is_none() && self.too_long.is_none()
    }

    /// What is wrong: at most one `Invalid` flaw, then at most one `TooLong`.
    pub fn flaws(self) -> impl Iterator<Item = Flaw> {
        let Self { fault, expected, too_long } = self;
        let invalid = fault.map(|fault| Flaw { reason: Reason::Invalid, expected, fault });
        let too_long = too_long.map(|expected| Flaw {
            reason: Reason::TooLong,
            expected,
            fault: Fault::Stated(expected),
        });
        invalid.into_iter().chain(too_long)
    }
}

/// One way in which a string misses its format.
#[derive(Clone, Copy, Debug)]
pub struct Flaw {
    reason: Reason,
    expected: &'static str,
    fault: Fault,
}

impl Flaw {
    /// `Invalid` or `TooLong`.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// What would be right. It depends on the format and the reason alone, so it suits sensitive values.
    pub fn expected(&self) -> &'static str {
        self.expected
    }

    /// What is wrong with `text`, the string that was checked, and what would be right.
    pub fn detail(&self, text: &str) -> Cow<'static, str> {
        match self.fault {
            Fault::Stated(message) => message.into(),
            Fault::Character { at, advice } => {
                let Some((before, rest)) = text.split_at_checked(at) else { return advice.into() };
                let Some(found) = rest.chars().next() else { return advice.into() };
                let position = before.chars().count() + 1;
                sentence(format_args!("{found:?} at position {position} is not allowed: {advice}"))
            }
            Fault::Length { part, len: 0, .. } => {
                sentence(format_args!("{part} must not be empty"))
            }
            Fault::Length { part, len, max } => {
                sentence(format_args!("{part} has {len} characters: use at most {max}"))
            }
        }
    }
}

/// The first thing found wrong with a string.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    /// The character at this byte offset does not belong there.
    Character { at: usize, advice: &'static str },
    /// A part is empty, or longer than `max`.
    Length { part: &'static str, len: usize, max: u8 },
    /// The message says it all.
    Stated(&'static str),
}

/// Fails with `message` unless `holds`.
#[inline]
pub(super) fn require(holds: bool, message: &'static str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::Stated(message)) }
}

/// Fails unless `part` has 1 to `max` characters.
#[inline]
pub(super) fn length(part: &'static str, len: usize, max: u8) -> Result<(), Fault> {
    if (1..=max.into()).contains(&len) { Ok(()) } else { Err(Fault::Length { part, len, max }) }
}

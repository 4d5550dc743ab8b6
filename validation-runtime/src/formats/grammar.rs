//! The shape that names share: which characters may stand where.

use std::ops::RangeInclusive;

use super::verdict::Fault;

pub(super) const DIGITS: RangeInclusive<u8> = b'0'..=b'9';
pub(super) const LOWER: RangeInclusive<u8> = b'a'..=b'z';
pub(super) const UPPER: RangeInclusive<u8> = b'A'..=b'Z';

/// Where a byte may stand.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Anywhere.
    Free,
    /// Not at either end of a part.
    Inner,
    /// Between two non-empty parts.
    Separator,
    /// Nowhere.
    Foreign,
}

/// A role for every byte, and advice for those who break it. Lengths are the caller's concern.
pub(super) struct Grammar {
    roles: [Role; 256],
    if_foreign: &'static str,
    if_misplaced: &'static str,
}

impl Grammar {
    /// Allows the bytes in `ranges` anywhere; `advice` answers any other.
    pub(super) const fn new(mut ranges: &[RangeInclusive<u8>], advice: &'static str) -> Self {
        let mut roles = [Role::Foreign; 256];
        while let [range, rest @ ..] = ranges {
            let mut byte = *range.start() as usize;
            while byte <= *range.end() as usize {
                roles[byte] = Role::Free;
                byte += 1;
            }
            ranges = rest;
        }
        Self { roles, if_foreign: advice, if_misplaced: advice }
    }

    /// Also allows `bytes` anywhere.
    pub(super) const fn free(self, bytes: &[u8]) -> Self {
        self.assign(bytes, Role::Free)
    }

    /// Also allows `bytes`, except at either end of a part.
    pub(super) const fn inner(self, bytes: &[u8]) -> Self {
        self.assign(bytes, Role::Inner)
    }

    /// Lets `bytes` join non-empty parts.
    pub(super) const fn separators(self, bytes: &[u8]) -> Self {
        self.assign(bytes, Role::Separator)
    }

    /// Sets the advice for an allowed character in the wrong place.
    pub(super) const fn if_misplaced(self, advice: &'static str) -> Self {
        Self { if_misplaced: advice, ..self }
    }

    const fn assign(mut self, mut bytes: &[u8], role: Role) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.roles[*byte as usize] = role;
            bytes = rest;
        }
        self
    }

    /// Checks every character of `text`.
    #[inline]
    pub(super) fn check(&self, text: &str) -> Result<(), Fault> {
        self.check_at(text, 0)
    }

    /// Checks every character of `part`, which starts `offset` bytes into the whole string.
    #[inline]
    pub(super) fn check_at(&self, part: &str, offset: usize) -> Result<(), Fault> {
        let bytes = part.as_bytes();
        for (at, &byte) in bytes.iter().enumerate() {
            let role = self.role(byte);
            if role != Role::Free && (role == Role::Foreign || self.is_at_edge(bytes, at)) {
                return Err(self.fault(role, offset + at));
            }
        }
        Ok(())
    }

    #[inline]
    fn role(&self, byte: u8) -> Role {
        self.roles[usize::from(byte)]
    }

    /// Whether the byte at `at` touches a separator or an end.
    #[inline]
    fn is_at_edge(&self, bytes: &[u8], at: usize) -> bool {
        let is_edge =
            |at: usize| bytes.get(at).is_none_or(|&byte| self.role(byte) == Role::Separator);
        is_edge(at.wrapping_sub(1)) || is_edge(at + 1)
    }

    #[cold]
    #[inline]
    fn fault(&self, role: Role, at: usize) -> Fault {
        let advice = if role == Role::Foreign { self.if_foreign } else { self.if_misplaced };
        Fault::Character { at, advice }
    }
}

/// Fails if `part`, which starts `offset` bytes into the whole string, starts with a digit.
#[inline]
pub(super) fn no_leading_digit(part: &str, offset: usize) -> Result<(), Fault> {
    match part.as_bytes() {
        [b'0'..=b'9', ..] => {
            Err(Fault::Character { at: offset, advice: "do not start a name with a digit" })
        }
        _ => Ok(()),
    }
}

/// What stands before and after the first `/`. On short names this beats `str::split_once`.
#[inline]
pub(super) fn split_at_slash(text: &str) -> Option<(&str, &str)> {
    let slash = text.bytes().position(|byte| byte == b'/')?;
    Some((&text[..slash], &text[slash + 1..]))
}

//! The shape that names share: which characters may stand where.

use std::ops::RangeInclusive;

use super::verdict::{Fault, Verdict};

pub(super) const DIGITS: RangeInclusive<u8> = b'0'..=b'9';
pub(super) const LOWER: RangeInclusive<u8> = b'a'..=b'z';
pub(super) const UPPER: RangeInclusive<u8> = b'A'..=b'Z';

/// Where a byte may stand. The low four bits say what it is, and the high four what may not follow it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// Anywhere.
    Free = 0b0100_0000,
    /// Not at either end of a part.
    Inner = 0b0110_0001,
    /// Between two non-empty parts. Both ends of the string count as one.
    Separator = 0b0111_0010,
    /// Nowhere.
    Foreign = 0b0100_0100,
}

const SEPARATOR: u8 = 0b0010;
const FOREIGN: u8 = 0b0100;

impl Role {
    /// Not zero if `next` may not follow this.
    #[inline]
    fn clash(self, next: Self) -> u8 {
        (self as u8 >> 4) & next as u8
    }
}

/// A role for every byte, and advice for those who break it. Lengths are the caller's concern.
#[derive(Debug)]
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
    pub(super) fn check(&'static self, text: &str) -> Verdict {
        self.check_at(text, 0)
    }

    /// Checks every character of `part`, which starts `offset` bytes into the whole string.
    #[inline]
    pub(super) fn check_at(&'static self, part: &str, offset: usize) -> Verdict {
        let bytes = part.as_bytes();
        let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) else { return Ok(()) };
        let ends = Role::Separator.clash(self.role(first)) | self.role(last).clash(Role::Separator);
        // Only a separator makes neighbours matter.
        let all = bytes.iter().fold(0, |all, &byte| all | self.role(byte) as u8);
        let clashes = || {
            bytes.windows(2).fold(0, |all, pair| all | self.role(pair[0]).clash(self.role(pair[1])))
        };
        if ends | (all & FOREIGN) == 0 && (all & SEPARATOR == 0 || clashes() == 0) {
            return Ok(());
        }
        Err(Fault::Clash { grammar: self, start: offset, len: part.len() })
    }

    #[inline]
    fn role(&self, byte: u8) -> Role {
        self.roles[usize::from(byte)]
    }

    /// Blames the first clash in `part`: on the inner character if there is one, else on the later byte.
    pub(super) fn fault(&self, part: &str, offset: usize) -> Fault {
        let mut previous = Role::Separator;
        for (at, byte) in (offset..).zip(part.bytes()) {
            let role = self.role(byte);
            if previous.clash(role) != 0 {
                return match (previous, role) {
                    (_, Role::Foreign) => Fault::Character { at, advice: self.if_foreign },
                    (Role::Inner, _) => Fault::Character { at: at - 1, advice: self.if_misplaced },
                    _ => Fault::Character { at, advice: self.if_misplaced },
                };
            }
            previous = role;
        }
        Fault::Character { at: offset + part.len() - 1, advice: self.if_misplaced }
    }
}

/// Fails if `part`, which starts `offset` bytes into the whole string, starts with a digit.
#[inline]
pub(super) fn no_leading_digit(part: &str, offset: usize) -> Verdict {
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

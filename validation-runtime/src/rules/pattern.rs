//! `pattern` and `not_pattern`.

use std::sync::OnceLock;

use regex::Regex;

use super::text::TextKind;
use crate::Reason;
use crate::engine::slot::{Site, Slot};

/// A regular expression that is compiled on first use.
pub struct Pattern {
    written: &'static str,
    /// With `\d`, `\s`, `\w` and `\b` limited to ASCII, as they are in the API server.
    ascii: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(written: &'static str, ascii: &'static str) -> Self {
        Self { written, ascii, compiled: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn regex(&self) -> &Regex {
        let compile = || Regex::new(self.ascii).expect("the derive compiled this pattern");
        self.compiled.get_or_init(compile)
    }
}

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub fn pattern(self, pattern: &Pattern)
    where
        S::Kind: TextKind,
    {
        if self.text().is_some_and(|text| !pattern.regex().is_match(text)) {
            self.cold(move |slot| {
                slot.refuse(
                    Reason::Invalid,
                    "pattern",
                    format_args!("must match '{}'", pattern.written),
                );
            });
        }
    }

    #[inline]
    pub fn not_pattern(self, pattern: &Pattern)
    where
        S::Kind: TextKind,
    {
        if self.text().is_some_and(|text| pattern.regex().is_match(text)) {
            self.cold(move |slot| {
                slot.refuse(
                    Reason::Invalid,
                    "notPattern",
                    format_args!("must not match '{}'", pattern.written),
                );
            });
        }
    }
}

//! The string formats. A new one is a row of the [table](FORMATS) and a function that checks it.
//!
//! ```
//! use validation_language::formats::Format;
//!
//! let name = Format::named("k8s-short-name").unwrap();
//! assert!(name.accepts("web-1"));
//! assert_eq!(
//!     name.flaws("web_1", true).next().unwrap().1,
//!     "'_' at position 4 is not allowed: use lower-case letters, digits and '-'"
//! );
//! ```

mod addresses;
mod cron;
mod email;
mod grammar;
mod hosts;
mod image;
mod labels;
mod names;
#[macro_use]
mod pieces;
mod resources;
mod table;
#[cfg(test)]
mod tests;
mod unicode;
mod values;
mod verdict;

use std::borrow::Cow;

pub use table::FORMATS;
use verdict::Verdict;

use crate::Reason;
use crate::parse::Unit;

/// One value of the tag `format`.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// As it is written.
    pub name: &'static str,
    /// The origin of its errors.
    pub origin: &'static str,
    /// What would be right. It does not depend on the string, so it suits sensitive ones.
    pub expected: &'static str,
    /// The type that it gives to a string.
    pub unit: Option<Unit>,
    /// The same demand, in terms that an API server has.
    pub parts: &'static [Part],
    /// The validator of Kubernetes' CEL library that makes the same demand.
    pub validator: Option<&'static str>,
    /// The formats that accept all of its strings, and more.
    wider: &'static [&'static str],
    check: fn(&str) -> Verdict,
    /// Why the string is too long, in a format for which that is a reason of its own.
    excess: fn(&str) -> Option<&'static str>,
}

/// Part of what a format demands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// At most this many characters.
    Longest(u64),
    /// A match of this regular expression.
    Matches(&'static str),
    /// No match of this one.
    Lacks(&'static str),
    /// That this CEL rule holds for the text.
    Rule(&'static str),
    /// That the value is in the range of its unit.
    InRange,
    /// That the string has this OpenAPI `format`. In a CRD that is the whole demand, so the other
    /// parts can be left out. A policy has no such keyword, and needs the others alone.
    Keyword(&'static str),
    /// Something that only the keyword can say. Without it, the parts accept too much.
    Inexpressible,
}

impl Format {
    /// The format that is written so.
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.name == name)
    }

    /// The format that gives a string this type.
    pub fn of(unit: Unit) -> &'static Self {
        let found = FORMATS.iter().find(|format| format.unit == Some(unit));
        found.expect("each unit has its row")
    }

    /// Whether the string has the format.
    #[inline]
    pub fn accepts(&self, text: &str) -> bool {
        (self.check)(text).is_ok() && (self.excess)(text).is_none()
    }

    /// What is wrong: at most one `Invalid`, then at most one `TooLong`. Unless it `may_quote`,
    /// no detail depends on the string.
    pub fn flaws(
        &self,
        text: &str,
        may_quote: bool,
    ) -> impl Iterator<Item = (Reason, Cow<'static, str>)> + use<> {
        let invalid = (self.check)(text).err().map(|fault| match may_quote {
            true => (Reason::Invalid, fault.detail(text, self.expected)),
            false => (Reason::Invalid, self.expected.into()),
        });
        invalid.into_iter().chain((self.excess)(text).map(|why| (Reason::TooLong, why.into())))
    }

    /// Whether `other` is known to accept all that this does.
    pub fn implies(&self, other: &Self) -> bool {
        let mut wider = self.wider.iter().filter_map(|name| Self::named(name));
        self == other || wider.any(|wide| wide.implies(other))
    }

    /// The most characters that it accepts.
    pub fn longest(&self) -> Option<u64> {
        self.parts
            .iter()
            .find_map(|part| if let Part::Longest(most) = part { Some(*most) } else { None })
    }

    /// The first pattern that its strings match.
    pub fn syntax(&self) -> Option<&'static str> {
        self.parts
            .iter()
            .find_map(|part| if let Part::Matches(it) = part { Some(*it) } else { None })
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

//! What the tags of [`validation-runtime`](https://docs.rs/validation-runtime) are called, what
//! they demand and how that is said. The derive, the runtime and the exports all read it here.
//! Depend on `validation-runtime`: nothing in this crate is stable.
//!
//! | Module | Holds |
//! |---|---|
//! | [`tags`] | The table of the tags that judge one value |
//! | [`formats`] | The table of string formats, and their checks |
//! | [`parse`] | Quantities, durations, times, base64, URLs, networks and versions |
//! | `pattern` | Regular expressions as the API server reads them, under the feature `regex-syntax` |
//! | [`spelling`] | Suggestions for a name that is misspelt |
//! | [`wording`] | The words of every message, and users' text on its way into one |
//!
//! ```
//! use validation_language::tags::ValueTag;
//!
//! assert_eq!(ValueTag::MaxItems.demand(1).to_string(), "must have at most 1 item");
//! ```

pub mod formats;
pub mod parse;
#[cfg(feature = "regex-syntax")]
pub mod pattern;
mod reason;
pub mod spelling;
pub mod tags;
pub mod wording;

pub use reason::Reason;

/// How strictly a tag counts. Of nested stages the later one in this list wins.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Stage {
    /// Its errors refuse the object.
    Enforced,
    /// In force, but its errors are turned into warnings for this object.
    Lifted,
    /// It only warns.
    Warned,
    /// It is only counted.
    Shadowed,
    /// It does not run, as a feature gate is the other way.
    Dormant,
}

/// The number by which generated code knows a field or a variant: the FNV-1a hash of its name.
pub const fn name_id(name: &str) -> u64 {
    let (mut id, mut rest) = (0xcbf2_9ce4_8422_2325_u64, name.as_bytes());
    while let [byte, tail @ ..] = rest {
        (id, rest) = ((id ^ *byte as u64).wrapping_mul(0x0100_0000_01b3), tail);
    }
    id
}

//! Users' text on its way into a message.

use std::borrow::Cow;
use std::fmt::{self, Write};

use validation_language::wording::{Printable, Quoted, head};

/// How many characters of a map key a path keeps: enough for the longest label key.
pub(super) const MAX_KEY_CHARS: usize = 320;

/// A refused value. Many errors are never printed, so formatting waits until one is.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Shown {
    Text(String),
    Integer(i64),
    Verbatim(String),
}

impl Shown {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(head(text, MAX_KEY_CHARS + 1).to_owned())
    }

    pub(crate) fn verbatim(value: impl fmt::Display) -> Self {
        Self::Verbatim(value.to_string())
    }

    /// Without quotes, as a key in a path.
    pub(crate) fn into_text(self) -> String {
        match self {
            Self::Text(text) | Self::Verbatim(text) => text,
            Self::Integer(number) => number.to_string(),
        }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => Quoted(text).fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Verbatim(text) => Printable(text).fmt(f),
        }
    }
}

/// Cuts `text` after `chars` characters, and marks the cut.
pub(super) fn cut(mut text: String, chars: usize) -> String {
    let kept = head(&text, chars).len();
    if kept < text.len() {
        text.replace_range(kept.., "...");
    }
    text
}

/// A detail. Starting with room for most of them saves growing the string.
pub(crate) fn sentence(words: fmt::Arguments) -> Cow<'static, str> {
    if let Some(fixed) = words.as_str() {
        return fixed.into();
    }
    let mut text = String::with_capacity(96);
    // Writing to a `String` cannot fail.
    _ = text.write_fmt(words);
    text.into()
}

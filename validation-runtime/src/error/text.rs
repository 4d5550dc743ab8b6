//! Users' text on its way into a message.

use std::fmt::{self, Write};

/// How many characters of a value are quoted.
const MAX_QUOTED_CHARS: usize = 128;

/// Displays a string as errors do: in double quotes, escaped, and cut after 128 characters.
///
/// ```
/// # use validation_runtime::Quoted;
/// assert_eq!(Quoted("a\"\n").to_string(), r#""a\"\n""#);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kept = head(self.0, MAX_QUOTED_CHARS);
        write!(f, "{kept:?}")?;
        if kept.len() < self.0.len() {
            f.write_str("...")?;
        }
        Ok(())
    }
}

/// As much of `text` as [`Quoted`] needs to show it and to notice that it was cut.
pub(crate) fn quotable(text: &str) -> &str {
    head(text, MAX_QUOTED_CHARS + 1)
}

/// The first `chars` characters of `text`.
pub(crate) fn head(text: &str, chars: usize) -> &str {
    if text.len() <= chars {
        return text;
    }
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

/// Displays a string on one line, with whatever a terminal would act on escaped.
pub(crate) struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return f.write_str(self.0);
        }
        self.0.chars().try_for_each(|c| match c {
            ' '..='~' => f.write_char(c),
            _ => write!(f, "{}", c.escape_debug()),
        })
    }
}

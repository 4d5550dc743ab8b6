//! The words of the messages that are not in a table, and users' text on its way into them.

use std::fmt::{self, Display, Write};

use crate::tags::ValueTag;

/// How many characters of a value are quoted.
pub const MAX_QUOTED_CHARS: usize = 128;

/// Displays a string as errors do: in double quotes, escaped, and cut after 128 characters.
///
/// ```
/// # use validation_language::wording::Quoted;
/// assert_eq!(Quoted("a\"\n").to_string(), r#""a\"\n""#);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kept = head(self.0, MAX_QUOTED_CHARS);
        write!(f, "{kept:?}")?;
        if kept.len() < self.0.len() {
            f.write_str("...")?;
        }
        Ok(())
    }
}

/// Displays a string on one line, with whatever a terminal would act on escaped.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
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

/// The first `chars` characters of `text`.
#[inline]
pub fn head(text: &str, chars: usize) -> &str {
    if text.len() <= chars {
        return text;
    }
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

/// `1 object`, `2 objects`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The items, with `separator` between them.
pub fn joined(items: impl Iterator<Item: Display> + Clone, separator: &str) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().enumerate().try_for_each(|(position, item)| {
            write!(f, "{}{item}", if position == 0 { "" } else { separator })
        })
    })
}

/// What `neq` demands where naming the other value would name a secret.
pub const ANOTHER_VALUE: &str = "must have another value";

/// Stands in a condition for the value that a secret is compared with.
pub const CERTAIN_VALUE: &str = "a certain value";

/// What a message calls the items that meet a condition.
pub fn item_whose(condition: impl Display) -> String {
    format!("an item whose {condition}")
}

/// What a field may be in the modes that it lists, or a member that its discriminator does not name.
pub const ONLY: &str = "may be set only";

/// What a value must be, or may not be: `must be set`, `may not be set`.
pub fn presence(required: bool) -> &'static str {
    if required { ValueTag::Required } else { ValueTag::Forbidden }.spec().words
}

/// What `required` demands inside `item` or `entry`.
pub fn has_item(name: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "must have the item {name}"))
}

/// What `required` demands inside `matching`, or with `false`, `forbidden`.
pub fn some_items(required: bool) -> &'static str {
    if required { "must have an item" } else { "may not have an item" }
}

/// What `key_of` demands, or with `false`, `not_key_of`.
pub fn names_item(wanted: bool, holder: impl Display) -> impl Display {
    let verb = if wanted { "must" } else { "may not" };
    fmt::from_fn(move |f| write!(f, "{verb} name an item of {holder}"))
}

/// A bound's demand, made of the total of `addend`, which is empty for the items themselves.
pub fn total(addend: impl Display, demand: impl Display) -> String {
    match addend.to_string() {
        name if name.is_empty() => format!("the total {demand}"),
        name => format!("the total of {name} {demand}"),
    }
}

/// The detail of a `cel` rule that has no message.
pub fn failed_rule(source: &str) -> String {
    format!("failed rule: {}", joined(source.trim().lines().map(str::trim), " "))
}

/// The condition `set(subject)`, or its opposite.
pub fn is_set(subject: impl Display, holds: bool) -> impl Display {
    is(subject, holds, "set")
}

/// The condition `is(subject, values…)`, or its opposite. The values are joined by [`OR`].
pub fn is(subject: impl Display, holds: bool, values: impl Display) -> impl Display {
    let not = if holds { "" } else { "not " };
    fmt::from_fn(move |f| write!(f, "{subject} is {not}{values}"))
}

/// The condition `contains(list, value)`, or its opposite.
pub fn contains(list: impl Display, holds: bool, value: impl Display) -> impl Display {
    let verb = if holds { "contains" } else { "does not contain" };
    fmt::from_fn(move |f| write!(f, "{list} {verb} {value}"))
}

/// The condition `some(list, …)`, or its opposite, up to the condition on the item.
pub fn some_item(list: impl Display, holds: bool) -> impl Display {
    let article = if holds { "an" } else { "no" };
    fmt::from_fn(move |f| write!(f, "{list} has {article} item whose "))
}

/// Stands before the first condition of a demand.
pub const WHEN: &str = " when ";
/// Stands before the condition of `matching`.
pub const WHOSE: &str = " among the items whose ";
/// Joins conditions that all hold.
pub const AND: &str = " and ";
/// Joins conditions, or values, of which one holds.
pub const OR: &str = " or ";

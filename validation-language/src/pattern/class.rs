//! Character classes, written out in Rust's syntax.

use super::escape::{skip, take, take_escaped};
use super::unicode::{self, NOTHING};

const POSIX: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

/// About how many states it takes to match any character in UTF-8, and one of a Unicode class.
pub(super) const ANY_SIZE: usize = 10;
const UNICODE_SIZE: usize = 500;

pub(super) struct Class {
    pub text: String,
    pub size: usize,
}

impl Class {
    /// Without surrogates, which Rust refuses and no string has.
    pub fn range(low: u32, high: u32) -> Self {
        let low = char::from_u32(low).map_or(0xe000, u32::from);
        let high = char::from_u32(high).map_or(0xd7ff, u32::from);
        match high.checked_sub(low) {
            None => Self { text: NOTHING.into(), size: 1 },
            Some(0) => Self { text: format!(r"\x{{{low:x}}}"), size: 1 },
            // To ignore case, Rust visits each member.
            Some(span) => Self {
                text: format!(r"[\x{{{low:x}}}-\x{{{high:x}}}]"),
                size: 1 + span as usize / 500,
            },
        }
    }

    fn of(members: &str, is_negated: bool, size: usize) -> Self {
        match is_negated {
            true => Self { text: format!("[^{members}]"), size: size + ANY_SIZE },
            false => Self { text: format!("[{members}]"), size },
        }
    }

    /// Takes what follows a backslash, if that names a class, as `d` and `pL` do.
    pub fn take_named(rest: &mut &str) -> Result<Option<Self>, String> {
        let is_negated = rest.starts_with(|it: char| it.is_ascii_uppercase());
        let members = match rest.as_bytes() {
            [b'd' | b'D', ..] => "0-9",
            [b's' | b'S', ..] => r"\t\n\f\r\x20",
            [b'w' | b'W', ..] => "0-9A-Za-z_",
            [b'p' | b'P', ..] => return Self::take_unicode(rest, is_negated).map(Some),
            _ => return Ok(None),
        };
        take(rest);
        Ok(Some(Self::of(members, is_negated, 1)))
    }

    fn take_unicode(rest: &mut &str, is_negated: bool) -> Result<Self, String> {
        take(rest);
        let (mut name, after) = match rest.strip_prefix('{') {
            Some(braced) => braced.split_once('}').ok_or(r"`\p{` is not closed")?,
            None => rest.split_at(rest.ceil_char_boundary(1)),
        };
        *rest = after;
        let is_negated = is_negated != skip(&mut name, "^");
        let members = unicode::class(name).ok_or_else(|| {
            format!(
                "Go has no class `{name}`: name a category or a script, such as `Lu` or `Greek`"
            )
        })?;
        Ok(Self::of(&members, is_negated, UNICODE_SIZE))
    }

    /// Takes what follows a `[`.
    pub fn take_bracketed(rest: &mut &str) -> Result<Self, String> {
        let (is_negated, mut members, mut size) = (skip(rest, "^"), String::new(), 0);
        // A `]` that comes first is a member.
        while members.is_empty() || !skip(rest, "]") {
            let member = Self::take_member(rest)?;
            members += &member.text;
            size += member.size;
        }
        Ok(Self::of(&members, is_negated, size))
    }

    fn take_member(rest: &mut &str) -> Result<Self, String> {
        if let Some((mut name, after)) = rest.strip_prefix("[:").and_then(|it| it.split_once(":]"))
        {
            *rest = after;
            let is_negated = skip(&mut name, "^");
            return match POSIX.split(' ').find(|known| *known == name) {
                Some(name) => Ok(Self::of(&format!("[:{name}:]"), is_negated, 1)),
                None => Err(format!("there is no class `[:{name}:]`: write one of {POSIX}")),
            };
        }
        if let Some(mut after) = rest.strip_prefix('\\')
            && let Some(named) = Self::take_named(&mut after)?
        {
            *rest = after;
            return Ok(named);
        }
        let low = take_character(rest)?;
        let is_range = !rest.starts_with("-]") && skip(rest, "-");
        match if is_range { take_character(rest)? } else { low } {
            high if high < low => Err("a range in a class must go from low to high".into()),
            high => Ok(Self::range(low, high)),
        }
    }
}

fn take_character(rest: &mut &str) -> Result<u32, String> {
    match take(rest).ok_or("a class is not closed: add `]`")? {
        '\\' => take_escaped(rest),
        character => Ok(character.into()),
    }
}

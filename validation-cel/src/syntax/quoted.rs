//! String and bytes literals.

use std::fmt::{self, Write};

use crate::tree::Literal;

/// The letter after a backslash, and what the two stand for.
const ESCAPES: &[(char, char)] = &[
    ('a', '\x07'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('v', '\x0b'),
    ('\\', '\\'),
    ('\'', '\''),
];

const BAD_ESCAPE: &str =
    r"this is not an escape: for a backslash write `\\`, or use a raw string such as r'\d'";

/// Takes a literal, if `rest` starts with one. On a mistake, `rest` starts with that.
pub(super) fn take(rest: &mut &str) -> Result<Option<Literal>, &'static str> {
    let after_b = rest.strip_prefix(['b', 'B']);
    let after_r = after_b.unwrap_or(rest).strip_prefix(['r', 'R']);
    let quoted = after_r.or(after_b).unwrap_or(rest);
    let Some(quote) = ["'''", "\"\"\"", "'", "\""].into_iter().find(|it| quoted.starts_with(it))
    else {
        return Ok(None);
    };
    let (mut inside, mut bytes) = (&quoted[quote.len()..], Vec::new());
    while !inside.starts_with(quote) {
        let next = inside.chars().next().filter(|it| quote.len() == 3 || !"\r\n".contains(*it));
        let mut character = next.ok_or("this string is not closed: end it with the same quote")?;
        let start = inside;
        inside = &inside[character.len_utf8()..];
        if character == '\r' {
            (character, inside) = ('\n', inside.strip_prefix('\n').unwrap_or(inside));
        } else if character == '\\' && after_r.is_none() {
            let Some(escaped) = take_escape(&mut inside, after_b.is_some()) else {
                *rest = start;
                return Err(BAD_ESCAPE);
            };
            if after_b.is_some() {
                bytes.push(escaped as u8);
                continue;
            }
            character = escaped;
        }
        bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
    }
    *rest = &inside[quote.len()..];
    Ok(Some(match after_b {
        Some(_) => Literal::Bytes(bytes.into()),
        None => Literal::String(String::from_utf8_lossy(&bytes).into()),
    }))
}

/// Takes what follows a backslash.
fn take_escape(rest: &mut &str, in_bytes: bool) -> Option<char> {
    let letter = rest.chars().next()?;
    let (start, end, radix) = match letter {
        'x' | 'X' => (1, 3, 16),
        'u' if !in_bytes => (1, 5, 16),
        'U' if !in_bytes => (1, 9, 16),
        '0'..='3' => (0, 3, 8),
        _ => {
            *rest = rest.get(1..)?;
            let named = ESCAPES.iter().find(|it| it.0 == letter).map(|it| it.1);
            return named.or("\"`?".contains(letter).then_some(letter));
        }
    };
    let mut digits = rest.get(start..end)?.chars();
    *rest = &rest[end..];
    char::from_u32(digits.try_fold(0, |code, digit| Some(code * radix + digit.to_digit(radix)?))?)
}

/// Writes in printable ASCII. Bytes are given as the characters with their numbers.
pub(super) fn write(
    characters: impl Iterator<Item = char>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    f.write_char('\'')?;
    for character in characters {
        match (ESCAPES.iter().find(|it| it.1 == character), u32::from(character)) {
            (Some((letter, _)), _) => write!(f, "\\{letter}"),
            (_, 0x20..0x7f) => f.write_char(character),
            (_, code @ ..=0xff) => write!(f, "\\x{code:02x}"),
            (_, code @ ..=0xffff) => write!(f, "\\u{code:04x}"),
            (_, code) => write!(f, "\\U{code:08x}"),
        }?;
    }
    f.write_char('\'')
}

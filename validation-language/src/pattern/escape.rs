//! Single characters. Each is a number, since Go also takes surrogates.

/// Takes the next character.
pub(super) fn take(rest: &mut &str) -> Option<char> {
    let next = rest.chars().next()?;
    *rest = &rest[next.len_utf8()..];
    Some(next)
}

/// Takes `prefix`, if it is next.
pub(super) fn skip(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

/// Takes what follows a backslash.
pub(super) fn take_escaped(rest: &mut &str) -> Result<u32, String> {
    let letter = rest.chars().next().ok_or(r"it ends with a backslash: write `\\`")?;
    escaped(letter, rest).ok_or_else(|| match letter {
        'x' => r"write a character's number as `\x7f` or `\x{10ffff}`".to_owned(),
        '1'..='9' => "Go has no backreferences".to_owned(),
        _ => format!("Go has no escape `\\{letter}` here"),
    })
}

fn escaped(letter: char, rest: &mut &str) -> Option<u32> {
    let octals = rest.bytes().take(3).take_while(|it| matches!(it, b'0'..=b'7')).count();
    let (digits, radix, after) = match (letter, rest.strip_prefix("x{")) {
        _ if letter == '0' || octals > 1 => (&rest[..octals], 8, &rest[octals..]),
        (_, Some(braced)) => braced.split_once('}').map(|(digits, after)| (digits, 16, after))?,
        ('x', None) => (rest.get(1..3)?, 16, &rest[3..]),
        _ => {
            take(rest);
            let is_plain = letter.is_ascii() && !letter.is_ascii_alphanumeric();
            let control = "a.tnvfr".find(letter).map(|index| 7 + index as u32);
            return if is_plain { Some(letter.into()) } else { control };
        }
    };
    *rest = after;
    let code = u32::from_str_radix(digits, radix).ok()?;
    (!digits.starts_with('+') && code <= char::MAX.into()).then_some(code)
}

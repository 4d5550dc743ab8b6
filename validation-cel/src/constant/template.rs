//! The string that `format` is called on.

#[cfg_attr(not(feature = "evaluate"), expect(dead_code, reason = "the checker needs only verbs"))]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// Such as `%s` or `%.2f`. It prints the next argument.
    Clause {
        verb: char,
        precision: usize,
    },
}

/// The kinds of types that a verb prints. An unknown verb prints none.
pub(crate) fn printed_by(verb: char) -> &'static [&'static str] {
    match verb {
        's' => &[
            "string",
            "bool",
            "bytes",
            "int",
            "uint",
            "double",
            "list",
            "map",
            "type",
            "duration",
            "timestamp",
            "null",
        ],
        'd' | 'o' => &["int", "uint"],
        'f' | 'e' => &["double", "string"],
        'b' => &["int", "uint", "bool"],
        'x' | 'X' => &["int", "uint", "string", "bytes"],
        _ => &[],
    }
}

/// `None` if a clause is malformed.
pub(crate) fn pieces(mut rest: &str) -> Option<Vec<Piece<'_>>> {
    let mut pieces = Vec::new();
    while let Some((text, clause)) = rest.split_once('%') {
        let (precision, after) = match clause.strip_prefix('.') {
            Some(digits) => {
                let (digits, after) =
                    digits.split_at(digits.find(|it: char| !it.is_ascii_digit())?);
                (digits.parse().ok()?, after)
            }
            None => (6, clause),
        };
        let verb = after.chars().next()?;
        let piece = match printed_by(verb) {
            _ if clause.starts_with('%') => Piece::Text("%"),
            [] => return None,
            _ => Piece::Clause { verb, precision },
        };
        pieces.extend([Piece::Text(text), piece]);
        rest = &after[1..];
    }
    pieces.push(Piece::Text(rest));
    Some(pieces)
}

//! Cuts a rule into words, literals and symbols.

use super::names::{continues_word, starts_word};
use super::quoted;
use crate::flaw::Flaw;
use crate::tree::{Literal, Position};

/// Longer ones come first.
const SYMBOLS: &str = "== != <= >= && || < > + - * / % ! ? : . , ( ) [ ] { }";

pub(super) const OUT_OF_RANGE: &str = "this number is out of the range of its type";

pub(super) enum Kind {
    Word,
    Symbol,
    /// Whether it is in range depends on its sign.
    Int(u64),
    Literal(Literal),
    End,
}

pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub position: Position,
}

/// The last token is [`Kind::End`].
pub(super) fn tokens(source: &str) -> Result<Vec<Token<'_>>, Flaw> {
    let position = |rest: &str| Position((source.len() - rest.len()) as u32);
    let (mut rest, mut tokens) = (source, Vec::new());
    while !matches!(tokens.last(), Some(Token { kind: Kind::End, .. })) {
        skip_blanks(&mut rest);
        let start = rest;
        let kind = take(&mut rest).map_err(|message| Flaw::new(position(rest), message))?;
        let text = &start[..start.len() - rest.len()];
        tokens.push(Token { kind, text, position: position(start) });
    }
    Ok(tokens)
}

fn skip_blanks(rest: &mut &str) {
    *rest = rest.trim_ascii_start();
    while rest.starts_with("//") {
        *rest = rest.trim_start_matches(|it| it != '\n').trim_ascii_start();
    }
}

fn take(rest: &mut &str) -> Result<Kind, &'static str> {
    if let Some(literal) = quoted::take(rest)? {
        return Ok(Kind::Literal(literal));
    }
    if after_digits(rest.strip_prefix('.').unwrap_or(rest), 10).is_some() {
        let (number, after) = number(rest).ok_or(OUT_OF_RANGE)?;
        *rest = after;
        return Ok(number);
    }
    if let Some(after) = SYMBOLS.split(' ').find_map(|symbol| rest.strip_prefix(symbol)) {
        *rest = after;
        return Ok(Kind::Symbol);
    }
    match rest.chars().next() {
        None => Ok(Kind::End),
        Some(first) if starts_word(first) => {
            *rest = rest.trim_start_matches(continues_word);
            Ok(Kind::Word)
        }
        Some('=') => Err("`=` is no operator: write `==`"),
        Some('&') => Err("`&` is no operator: write `&&`"),
        Some('|') => Err("`|` is no operator: write `||`"),
        Some('`') => Err("the API server takes no backticks: write `a-b` as `a__dash__b`"),
        Some(_) => Err("this character can stand only in a string"),
    }
}

/// What follows one or more digits.
fn after_digits(text: &str, radix: u32) -> Option<&str> {
    Some(text.trim_start_matches(|it: char| it.is_digit(radix))).filter(|it| it.len() < text.len())
}

/// The number that starts `text`, if it is in range, and what follows it.
fn number(text: &str) -> Option<(Kind, &str)> {
    let hex = text.strip_prefix("0x").filter(|digits| after_digits(digits, 16).is_some());
    let (text, radix) = hex.map_or((text, 10), |digits| (digits, 16));
    let before = |rest: &str| &text[..text.len() - rest.len()];
    let whole = after_digits(text, radix).unwrap_or(text);
    let fraction = whole.strip_prefix('.').and_then(|it| after_digits(it, 10));
    let exponent = (fraction.unwrap_or(whole).strip_prefix(['e', 'E']))
        .and_then(|it| after_digits(it.strip_prefix(['+', '-']).unwrap_or(it), 10));
    if let Some(rest) = exponent.or(fraction).filter(|_| hex.is_none()) {
        let value = before(rest).parse().ok().filter(|it: &f64| it.is_finite())?;
        return Some((Kind::Literal(Literal::Double(value)), rest));
    }
    let value = u64::from_str_radix(before(whole), radix).ok()?;
    Some(match whole.strip_prefix(['u', 'U']) {
        Some(rest) => (Kind::Literal(Literal::Uint(value)), rest),
        None => (Kind::Int(value), whole),
    })
}

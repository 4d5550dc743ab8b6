//! Conversions between single values, as Go makes them.

use crate::tree::Literal::{self, Bool, Bytes, Double, Int, Uint};

/// `name(value)`, unless that fails.
pub(crate) fn convert(name: &str, value: &Literal) -> Option<Literal> {
    let text = |text: &str| Literal::String(text.into());
    Some(match (name, value) {
        ("bool", Bool(_))
        | ("bytes", Bytes(_))
        | ("double", Double(_))
        | ("int", Int(_))
        | ("string", Literal::String(_))
        | ("uint", Uint(_)) => value.clone(),
        ("bool", Literal::String(text)) => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Bool(true),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Bool(false),
            _ => return None,
        },
        ("bytes", Literal::String(text)) => Bytes(text.clone().into()),
        ("double", Int(number)) => Double(*number as f64),
        ("double", Uint(number)) => Double(*number as f64),
        ("double", Literal::String(text)) => Double(double(text)?),
        ("int", Uint(number)) => Int((*number).try_into().ok()?),
        ("int", Double(number)) if number.abs() < i64::MAX as f64 => Int(*number as i64),
        ("int", Literal::String(text)) => Int(text.parse().ok()?),
        ("uint", Int(number)) => Uint((*number).try_into().ok()?),
        ("uint", Double(number)) if (0.0..u64::MAX as f64).contains(number) => Uint(*number as u64),
        ("uint", Literal::String(text)) if !text.starts_with('+') => Uint(text.parse().ok()?),
        ("string", Bool(value)) => text(&value.to_string()),
        ("string", Int(number)) => text(&number.to_string()),
        ("string", Uint(number)) => text(&number.to_string()),
        ("string", Double(number)) => text(&shortest(*number)),
        ("string", Bytes(bytes)) => text(str::from_utf8(bytes).ok()?),
        _ => return None,
    })
}

/// Go's syntax has hex floats and `_` between digits, and no sign on NaN.
fn double(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase();
    let size = match (unsigned.as_str(), unsigned.strip_prefix("0x")) {
        ("inf" | "infinity", _) => f64::INFINITY,
        ("nan", _) if unsigned.len() == text.len() => f64::NAN,
        // The prefix counts as a digit before a `_`.
        (_, Some(hex)) => hex_double(&without_underscores(&format!("0{hex}"), 16)?)?,
        (digits, None) if digits.starts_with(['+', '-']) => return None,
        (digits, None) => without_underscores(digits, 10)?.parse().ok().filter(is_finite)?,
    };
    Some(if text.starts_with('-') { -size } else { size })
}

fn is_finite(number: &f64) -> bool {
    number.is_finite()
}

fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |character: char| character.is_digit(radix);
    let is_between_digits =
        |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    text.match_indices('_').all(is_between_digits).then(|| text.replace('_', ""))
}

/// Such as `01.8p3`: one more `0`, and then what followed the `0x`.
fn hex_double(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p').filter(|it| !matches!(it.0, "0" | "0."))?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut bits = 0_u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        match bits.checked_mul(16) {
            Some(shifted) => bits = shifted + digit,
            None => (bits, exponent) = (bits | digit.min(1), exponent + 4),
        }
    }
    // In two steps, since the power alone may be out of range.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    let power = |exponent| 2_f64.powi(exponent);
    Some(bits as f64 * power(exponent / 2) * power(exponent - exponent / 2)).filter(is_finite)
}

/// Go's `%g`.
fn shortest(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent @ (..-4 | 6..)))) => format!("{digits}e{exponent:+03}"),
        _ if number.is_infinite() => if number > 0.0 { "+Inf" } else { "-Inf" }.to_owned(),
        _ => number.to_string(),
    }
}

//! The type of a scalar, by kubectl's rules: those of YAML 1.1, with Go's number syntax.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use granit_parser::Tag;
use serde_json::Number;

use super::Value;

/// Only a plain scalar, or one tagged with a type, can be anything but a string.
pub(super) fn resolve<'t>(
    text: Cow<'t, str>,
    plain: bool,
    tag: Option<&Tag>,
) -> Result<Value<'t>, &'static str> {
    let Some(tag) = tag else {
        return if plain { infer(text) } else { Ok(Value::String(text)) };
    };
    let value = match tag.suffix_in_namespace("tag:yaml.org,2002:").as_deref() {
        Some("binary") => BASE64_STANDARD
            .decode(text.replace(['\r', '\n'], ""))
            .ok()
            .map(|bytes| Value::String(String::from_utf8_lossy(&bytes).into_owned().into())),
        Some("null") => Some(infer(text)?).filter(|value| matches!(value, Value::Null)),
        Some("bool") => Some(infer(text)?).filter(|value| matches!(value, Value::Bool(_))),
        Some("float") => Some(infer(text)?).filter(|value| matches!(value, Value::Number(_))),
        Some("int") => integer(&text.replace('_', "")).map(Value::Number),
        _ => Some(Value::String(text)),
    };
    value.ok_or("the value does not fit its `!!` tag")
}

fn infer(text: Cow<'_, str>) -> Result<Value<'_>, &'static str> {
    Ok(match &*text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Value::Bool(false)
        }
        other if is_not_finite(other) => {
            return Err("JSON has no infinity or NaN: quote the value");
        }
        other => number(other).map_or(Value::String(text), Value::Number),
    })
}

fn is_not_finite(text: &str) -> bool {
    matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF")
}

fn number(text: &str) -> Option<Number> {
    if !matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..]) {
        return None;
    }
    let digits = text.replace('_', "");
    integer(&digits).or_else(|| {
        let float: f64 = digits.parse().ok()?;
        // JSON does not tell `1.0` from `1`, so an integer field takes either.
        let whole = float.fract() == 0.0 && float.abs() < i64::MAX as f64;
        if whole { Some((float as i64).into()) } else { Number::from_f64(float) }
    })
}

fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Number::from_i128(i128::from(magnitude) * if text.starts_with('-') { -1 } else { 1 })
}

//! `format`, which in Kubernetes prints numbers for an American reader.

use std::sync::LazyLock;

use validation_language::pattern::{self, Regex};

use super::times;
use crate::constant::convert;
use crate::constant::template::{self, Piece};
use crate::tree::Literal;
use crate::value::Value::{self, Bool, Bytes, Double, Int, List, String as Text, Uint, Zero};
use crate::value::{Budget, Fault, Result};

const REFUSED: Fault = Fault::Function("format");
/// The API server keeps a precision in one byte.
const MAX_PRECISION: usize = 255;

pub(super) fn format(template: &str, arguments: &[Value], budget: &Budget) -> Result<String> {
    let (mut text, mut arguments) = (String::new(), arguments.iter());
    budget.spend(template.matches('%').count())?;
    for piece in template::pieces(template).ok_or(REFUSED)? {
        match piece {
            Piece::Text(plain) => text += plain,
            Piece::Clause { verb, precision } => {
                let argument = arguments.next().ok_or(REFUSED)?.read()?;
                budget.spend(argument.bytes())?;
                let printed = clause(verb, precision, &argument, budget)?;
                // A step for each byte, since digits and escapes are slow to make.
                budget.spend(printed.len())?;
                text += &printed;
            }
        }
    }
    Ok(text)
}

fn clause(verb: char, precision: usize, argument: &Value, budget: &Budget) -> Result<String> {
    Ok(match (verb, argument) {
        ('f' | 'e', _) if precision > MAX_PRECISION => return Err(REFUSED),
        ('f' | 'e', Zero) => clause(verb, precision, &Double(0.0), budget)?,
        (_, Zero) => clause(verb, precision, &Int(0), budget)?,
        ('s', List(..) | Value::Map(_) | Value::Object(_)) => nested(argument, budget)?,
        ('s', _) | ('d', Int(_) | Uint(_)) => single(argument)?,
        ('X', _) => clause('x', precision, argument, budget)?.to_ascii_uppercase(),
        ('b', Bool(value)) => u8::from(*value).to_string(),
        ('b' | 'o' | 'x', Int(number)) => {
            let digits = clause(verb, precision, &Uint(number.unsigned_abs()), budget)?;
            if *number < 0 { format!("-{digits}") } else { digits }
        }
        ('b', Uint(number)) => format!("{number:b}"),
        ('o', Uint(number)) => format!("{number:o}"),
        ('x', Uint(number)) => format!("{number:x}"),
        ('x', Text(text)) => hex(text.as_bytes()),
        ('x', Bytes(bytes)) => hex(bytes),
        ('f' | 'e', Text(text)) if matches!(&**text, "NaN" | "Infinity" | "-Infinity") => {
            clause(verb, precision, &Double(text.parse().or(Err(REFUSED))?), budget)?
        }
        ('f', Double(number)) => signed(*number, |size| fixed(size, precision)),
        // The API server takes the precision for a width here.
        ('e', Double(number)) => format!("{:>precision$}", signed(*number, scientific)),
        _ => return Err(REFUSED),
    })
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn signed(number: f64, finite: impl Fn(f64) -> String) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    match number.abs() {
        f64::INFINITY => format!("{sign}∞"),
        size if size.is_nan() => "NaN".to_owned(),
        size => format!("{sign}{}", finite(size)),
    }
}

/// Such as `1,234.50`.
fn fixed(size: f64, precision: usize) -> String {
    let mut digits = format!("{size:.precision$}");
    let point = digits.find('.').unwrap_or(digits.len());
    (1..point).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    digits
}

/// Such as `1.234500×10⁰³`.
fn scientific(size: f64) -> String {
    let text = format!("{size:.6e}");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    let (sign, exponent) = exponent.strip_prefix('-').map_or(("", exponent), |it| ("⁻", it));
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    let exponent = String::from_iter(format!("{exponent:0>2}").chars().filter_map(raised));
    format!("{digits}×10{sign}{exponent}")
}

fn single(value: &Value) -> Result<String> {
    match value {
        Value::Null => Ok("null".to_owned()),
        Value::Type(name) => Ok((*name).to_owned()),
        _ => match value.literal().and_then(|literal| convert("string", &literal)) {
            Some(Literal::String(text)) => Ok(text.to_string()),
            _ => times::text(value).ok_or(REFUSED),
        },
    }
}

/// In a list or a map, a value is printed nearly as a rule would write it.
fn nested(value: &Value, budget: &Budget) -> Result<String> {
    budget.spend(value.bytes())?;
    let text = match &value.read()? {
        List(items, _) => {
            let items = items.iter().map(|item| nested(item, budget));
            format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(", "))
        }
        map @ (Value::Map(_) | Value::Object(_)) => {
            let mut entries = Vec::new();
            for (key, value) in map.entries(budget)?.iter() {
                entries.push([nested(&key.clone().into(), budget)?, nested(value, budget)?]);
            }
            entries.sort();
            format!("{{{}}}", Vec::from_iter(entries.iter().map(|it| it.join(":"))).join(", "))
        }
        Text(text) => quote(text, is_printable),
        bytes @ Bytes(_) => format!("b{}", quote(&single(bytes)?, is_printable)),
        Double(number) if number.is_finite() => format!("{number:.6}"),
        Double(_) => format!("\"{}\"", single(value)?),
        Zero => "0".to_owned(),
        Value::Duration(_) => format!("duration(\"{}\")", single(value)?),
        time if time.instant().is_some() => format!("timestamp(\"{}\")", single(value)?),
        other => single(other)?,
    };
    budget.spend(text.len()).map(|()| text)
}

fn is_printable(character: char) -> bool {
    static PRINTABLE: LazyLock<Regex> =
        LazyLock::new(|| pattern::compile(r"[\pL\pM\pN\pP\pS]").expect("the pattern is valid"));
    matches!(character, ' '..='~') || PRINTABLE.is_match(character.encode_utf8(&mut [0; 4]))
}

/// In double quotes, with Go's escapes.
pub(super) fn quote(text: &str, is_plain: fn(char) -> bool) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match u32::from(character) {
            code @ 7..=13 => quoted.extend(['\\', b"abtnvfr"[code as usize - 7].into()]),
            _ if matches!(character, '"' | '\\') => quoted.extend(['\\', character]),
            _ if is_plain(character) => quoted.push(character),
            code @ ..0x80 => quoted += &format!("\\x{code:02x}"),
            code @ ..=0xffff => quoted += &format!("\\u{code:04x}"),
            code => quoted += &format!("\\U{code:08x}"),
        }
    }
    quoted + "\""
}

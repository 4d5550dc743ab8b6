//! The functions that need our values or our parsers. All others are the [`library`]'s.

use cel::Value;
use regex::{Regex, RegexBuilder};

use super::data::Data;
use super::fault::{Budget, Fault, Result};
use super::{library, operators};
use crate::parse;

/// The most memory that a regular expression from the object may take.
const MAX_REGEX_BYTES: usize = 1 << 18;
/// What one costs for each byte of it and of the text, since a short one can be slow.
const REGEX_STEPS: usize = 100;

/// The library's quantities overflow beyond this many 10⁻⁹.
const MAX_QUANTITY: u128 = 10_u128.pow(36);

pub(super) fn call(
    name: &'static str,
    is_method: bool,
    arguments: &[Data],
    budget: &Budget,
) -> Result<Data> {
    budget.spend_bytes(arguments.iter().map(Data::bytes).sum())?;
    let refused = Fault::Function(name);
    Ok(match (name, arguments) {
        ("size", [value]) => Data::count(size(value)?),
        ("type", [value]) => Data::Type(value.type_name()),
        ("dyn", [value])
        | ("bool", [value @ Data::Single(Value::Bool(_))])
        | ("string", [value @ Data::Single(Value::String(_))])
        | ("bytes", [value @ Data::Single(Value::Bytes(_))])
        | ("duration", [value @ Data::Single(Value::Duration(_))])
        | ("timestamp", [value @ Data::Single(Value::Timestamp(_))]) => value.clone(),
        ("bool", [text]) => boolean(text.text()?).ok_or(refused)?.into(),
        ("string", [Data::Single(Value::Bool(value))]) => value.to_string().into(),
        ("string", [Data::Single(Value::Duration(span))]) => {
            format!("{}s", span.as_seconds_f64()).into()
        }
        ("string", [Data::Single(Value::Timestamp(time))]) => {
            let text = time.to_utc().to_rfc3339_opts(chrono::SecondsFormat::Nanos, false);
            let text = text.trim_end_matches("+00:00").trim_end_matches('0').trim_end_matches('.');
            format!("{text}Z").into()
        }
        ("int", [Data::Single(Value::Timestamp(time))]) => time.timestamp().into(),
        ("duration", [text]) => {
            parse::duration(text.text()?).and_then(Data::duration).ok_or(refused)?
        }
        ("timestamp", [Data::Single(Value::Int(seconds))]) => {
            Data::timestamp(i128::from(*seconds) * 1_000_000_000).ok_or(refused)?
        }
        ("timestamp", [text]) => {
            parse::date_time(text.text()?).and_then(Data::timestamp).ok_or(refused)?
        }
        ("isQuantity", [text]) => parse::quantity(text.text()?).is_some().into(),
        ("quantity", [text]) => {
            let nanos = parse::quantity(text.text()?).and_then(parse::Quantity::nanos);
            let nanos =
                nanos.filter(|nanos| nanos.unsigned_abs() <= MAX_QUANTITY).ok_or(refused)?;
            library::call(name, false, &[format!("{nanos}n").into()], budget)?
        }
        ("contains", [text, part]) => text.text()?.contains(part.text()?).into(),
        ("startsWith", [text, part]) => text.text()?.starts_with(part.text()?).into(),
        ("endsWith", [text, part]) => text.text()?.ends_with(part.text()?).into(),
        ("matches" | "find" | "findAll", [text, pattern, rest @ ..]) => {
            budget.spend(REGEX_STEPS.saturating_mul(pattern.bytes() + text.bytes()))?;
            let regex = RegexBuilder::new(pattern.text()?).size_limit(MAX_REGEX_BYTES).build();
            search(name, text.text()?, &regex.map_err(|_| refused)?, rest, budget)?
        }
        ("optional.none", []) => Data::Optional(None),
        ("optional.of", [value]) => Data::optional(Some(value.clone())),
        ("hasValue", [optional]) => optional.option()?.is_some().into(),
        ("value", [optional]) => optional.option()?.ok_or(refused)?,
        ("first", [list]) => Data::optional(list.items()?.first().map(Data::read).transpose()?),
        ("last", [list]) => Data::optional(list.items()?.last().map(Data::read).transpose()?),
        ("sum", [list]) => sum(list.items()?, budget)?,
        ("distinct", [list]) => Data::list(distinct(list.items()?, budget)?),
        ("sets.contains", [a, b]) => (!has_any(b, a, false, budget)?).into(),
        ("sets.intersects", [a, b]) => has_any(a, b, true, budget)?.into(),
        ("sets.equivalent", [a, b]) => {
            (!has_any(a, b, false, budget)? && !has_any(b, a, false, budget)?).into()
        }
        _ => library::call(name, is_method, arguments, budget)?,
    })
}

/// `matches`, `find` and `findAll`.
pub(super) fn search(
    name: &'static str,
    text: &str,
    regex: &Regex,
    rest: &[Data],
    budget: &Budget,
) -> Result<Data> {
    budget.spend_bytes(text.len().saturating_mul(1 + regex.as_str().len() / 4))?;
    let limit = match (name, rest) {
        ("matches", []) => return Ok(regex.is_match(text).into()),
        ("find", []) => return Ok(regex.find(text).map_or("", |it| it.as_str()).into()),
        (_, []) => usize::MAX,
        (_, [Data::Single(Value::Int(limit))]) => usize::try_from(*limit).unwrap_or(usize::MAX),
        _ => return Err(Fault::Function(name)),
    };
    let found = regex.find_iter(text).take(limit).map(|found| {
        // Each search may read all that is left.
        budget.spend(1 + (text.len() - found.end()) / 100).map(|()| found.as_str().into())
    });
    found.collect::<Result<_>>().map(Data::list)
}

fn size(value: &Data) -> Result<usize> {
    match value {
        Data::Single(Value::String(text)) => Ok(text.chars().count()),
        Data::Single(Value::Bytes(bytes)) => Ok(bytes.len()),
        Data::List { items, .. } => Ok(items.len()),
        Data::Map(entries) => Ok(entries.len()),
        _ => Err(value.is_not("a string, bytes, a list or a map")),
    }
}

fn boolean(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn sum(items: &[Data], budget: &Budget) -> Result<Data> {
    budget.spend(items.len())?;
    let Some((first, rest)) = items.split_first() else { return Ok(Data::count(0)) };
    rest.iter().try_fold(first.read()?, |sum, item| operators::add(&sum, &item.read()?, budget))
}

fn distinct(items: &[Data], budget: &Budget) -> Result<Vec<Data>> {
    let mut kept = Vec::new();
    for item in items {
        if item.position_in(&kept, budget)?.is_none() {
            kept.push(item.clone());
        }
    }
    Ok(kept)
}

/// Whether any item of `these` is `inside` the list `those`, or with `false`, outside it.
fn has_any(these: &Data, those: &Data, inside: bool, budget: &Budget) -> Result<bool> {
    for item in these.items()? {
        budget.spend(1)?;
        if item.position_in(those.items()?, budget)?.is_some() == inside {
            return Ok(true);
        }
    }
    Ok(false)
}

//! Strings. Every index counts characters.

use super::interpolation;
use crate::value::Value::{self, Int, List, String as Text};
use crate::value::{Budget, Fault, Result};

pub(super) fn call(name: &'static str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    match (name, arguments) {
        ("join", [List(items, _)]) => join(items, "", budget),
        ("join", [List(items, _), Text(separator)]) => join(items, separator, budget),
        (_, [Text(text), rest @ ..]) => method(name, text, rest, budget),
        _ => Err(Fault::Overload(name)),
    }
}

fn method(name: &'static str, text: &str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    let at = |index: &i64| offset(text, *index).ok_or(Fault::Function(name));
    Ok(match (name, arguments) {
        ("contains", [Text(part)]) => text.contains(&**part).into(),
        ("startsWith", [Text(part)]) => text.starts_with(&**part).into(),
        ("endsWith", [Text(part)]) => text.ends_with(&**part).into(),
        ("lowerAscii", []) => text.to_ascii_lowercase().into(),
        ("upperAscii", []) => text.to_ascii_uppercase().into(),
        ("trim", []) => text.trim().into(),
        ("charAt", [Int(index)]) => String::from_iter(text[at(index)?..].chars().next()).into(),
        ("substring", [Int(start)]) => text[at(start)?..].into(),
        ("substring", [Int(start), Int(end)]) => {
            text.get(at(start)?..at(end)?).ok_or(Fault::Function(name))?.into()
        }
        ("indexOf", [Text(part)]) => index(text, text.find(&**part)),
        ("lastIndexOf", [Text(part)]) => index(text, text.rfind(&**part)),
        // The API server does not look at the index then.
        ("indexOf" | "lastIndexOf", [Text(part), Int(from)]) if part.is_empty() => Int(*from),
        ("indexOf" | "lastIndexOf", [Text(_), Int(..0)]) => return Err(Fault::Function(name)),
        ("indexOf", [Text(part), Int(from)]) => {
            index(text, at(from).ok().and_then(|from| Some(from + text[from..].find(&**part)?)))
        }
        ("lastIndexOf", [Text(part), Int(from)]) => {
            let from = at(from).ok().filter(|from| *from < text.len());
            let head = from.map(|from| &text[..text.floor_char_boundary(from + part.len())]);
            index(text, head.and_then(|head| head.rfind(&**part)))
        }
        ("replace", [Text(old), Text(new), rest @ ..]) if let Some(most) = limit(rest) => {
            let count = text.matches(&**old).take(most).count();
            budget.spend_bytes(count.saturating_mul(1 + new.len()))?;
            text.replacen(&**old, new, most).into()
        }
        ("split", [Text(separator), rest @ ..]) if let Some(most) = limit(rest) => {
            split(text, separator, most, budget)?
        }
        ("format", [List(items, _)]) => interpolation::format(text, items, budget)?.into(),
        ("strings.quote", []) => interpolation::quote(text, |_| true).into(),
        _ => return Err(Fault::Overload(name)),
    })
}

/// An optional last argument that limits a count, unless it is negative.
pub(super) fn limit(rest: &[Value]) -> Option<usize> {
    match rest {
        [] => Some(usize::MAX),
        [Int(most)] => Some(usize::try_from(*most).unwrap_or(usize::MAX)),
        _ => None,
    }
}

/// The byte at which a character starts, or the end.
fn offset(text: &str, index: i64) -> Option<usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()]).nth(index.try_into().ok()?)
}

fn index(text: &str, offset: Option<usize>) -> Value {
    offset.map_or(Int(-1), |offset| Value::count(text[..offset].chars().count()))
}

fn split(text: &str, separator: &str, most: usize, budget: &Budget) -> Result<Value> {
    let part = |part: &str| budget.spend(2).map(|()| part.into());
    let parts: Result<_> = if separator.is_empty() {
        let mut starts = text.char_indices().map(|(start, _)| start).take(most).peekable();
        std::iter::from_fn(|| Some(&text[starts.next()?..*starts.peek().unwrap_or(&text.len())]))
            .map(part)
            .collect()
    } else {
        text.splitn(most, separator).map(part).collect()
    };
    parts.map(Value::list)
}

fn join(items: &[Value], separator: &str, budget: &Budget) -> Result<Value> {
    let mut joined = String::new();
    for (index, item) in items.iter().enumerate() {
        let Text(text) = item.read()? else { return Err(item.is_not("a string")) };
        budget.spend(1)?;
        budget.spend_bytes(separator.len() + text.len())?;
        joined.extend([if index == 0 { "" } else { separator }, &text]);
    }
    Ok(joined.into())
}

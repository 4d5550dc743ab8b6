//! Sizes, types, and conversions between single values.

use crate::constant::convert;
use crate::value::{Budget, Fault, Result, Value};

pub(super) fn call(name: &'static str, arguments: &[Value], _: &Budget) -> Result<Value> {
    Ok(match (name, arguments) {
        ("size", [Value::String(text)]) => Value::count(text.chars().count()),
        ("size", [Value::Bytes(bytes)]) => Value::count(bytes.len()),
        ("size", [Value::List(items, _)]) => Value::count(items.len()),
        ("size", [Value::Map(entries)]) => Value::count(entries.len()),
        ("size", [Value::Object(fields)]) => Value::count(fields.len()),
        ("size", _) => return Err(Fault::Overload(name)),
        ("dyn", [value]) => value.clone(),
        ("type", [value]) => Value::Type(value.type_name()),
        (_, [value]) if let Some(literal) = value.literal() => {
            convert(name, &literal).ok_or(Fault::Function(name))?.into()
        }
        _ => return Err(Fault::Overload(name)),
    })
}

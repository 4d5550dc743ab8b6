//! Optionals. `or` and `orValue` are not here, since they may skip their argument.

use crate::constant::time::TIMESTAMPS;
use crate::value::Value::{self, List, Optional};
use crate::value::{Budget, Fault, Result};

pub(super) fn call(name: &'static str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    Ok(match (name, arguments) {
        ("optional.none", []) => Optional(None),
        ("optional.ofNonZeroValue", [value]) if is_zero(value) => Optional(None),
        ("optional.of" | "optional.ofNonZeroValue", [value]) => {
            Value::optional(Some(value.clone()))
        }
        ("hasValue", [Optional(value)]) => value.is_some().into(),
        ("value", [Optional(value)]) => value.as_ref().ok_or(Fault::Function(name))?.read()?,
        ("first", [List(items, _)]) => Value::optional(items.first().map(Value::read).transpose()?),
        ("last", [List(items, _)]) => Value::optional(items.last().map(Value::read).transpose()?),
        ("optional.unwrap" | "unwrapOpt", [List(items, _)]) => {
            budget.spend(items.len())?;
            let present = items.iter().filter_map(|item| item.option().transpose());
            Value::list(present.map(|value| value.cloned()).collect::<Result<_>>()?)
        }
        _ => return Err(Fault::Overload(name)),
    })
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::Zero | Value::Bool(false) => true,
        Value::Int(0) | Value::Uint(0) | Value::Double(0.0) | Value::Duration(0) => true,
        Value::String(_) | Value::Bytes(_) => value.bytes() == 0,
        List(items, _) => items.is_empty(),
        Value::Map(entries) => entries.is_empty(),
        _ => value.instant().is_some_and(|(instant, _)| instant == TIMESTAMPS.start),
    }
}

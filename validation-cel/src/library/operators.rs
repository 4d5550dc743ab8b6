//! The operators that need all of their operands.

use std::cmp::Ordering;

use super::lists;
use crate::tree::Infix::{self, *};
use crate::value::Value::{self, Bytes, Double, Duration, Int, List, Uint, Zero};
use crate::value::{Budget, Equality, Fault, Result};

#[inline]
pub(crate) fn infix(operator: Infix, a: &Value, b: &Value, budget: &Budget) -> Result<Value> {
    let equality = Equality::of_rules(budget);
    let ordered = |test: fn(Ordering) -> bool| {
        budget.spend_bytes(a.bytes().min(b.bytes()))?;
        a.compare(b).map(test)
    };
    Ok(Value::Bool(match (operator, b) {
        (Equal, _) => equality.holds(a, b)?,
        (NotEqual, _) => !equality.holds(a, b)?,
        (Less, _) => ordered(Ordering::is_lt)?,
        (LessOrEqual, _) => ordered(Ordering::is_le)?,
        (Greater, _) => ordered(Ordering::is_gt)?,
        (GreaterOrEqual, _) => ordered(Ordering::is_ge)?,
        (In, List(items, _)) => equality.position(a, items.iter())?.is_some(),
        (In, Value::Map(_) | Value::Object(_)) => b.item(a, budget)?.is_some(),
        (In, _) => return Err(b.is_not("a list or a map")),
        _ => return arithmetic(operator, a, b, budget),
    }))
}

pub(crate) fn negate(value: &Value) -> Result<Value> {
    match *value {
        Int(number) => number.checked_neg().map(Int).ok_or(Fault::Arithmetic),
        Double(number) => Ok(Double(-number)),
        Duration(span) => duration(-span).ok_or(Fault::Arithmetic),
        Zero => Ok(Zero),
        _ => Err(value.is_not("an int or a double")),
    }
}

/// What stands for these operators on quantities and versions.
pub(super) fn compared(method: &'static str, order: Ordering) -> Result<Value> {
    match method {
        "isLessThan" => Ok(order.is_lt().into()),
        "isGreaterThan" => Ok(order.is_gt().into()),
        "compareTo" => Ok(Int(order as i64)),
        _ => Err(Fault::Overload(method)),
    }
}

fn arithmetic(operator: Infix, a: &Value, b: &Value, budget: &Budget) -> Result<Value> {
    budget.spend_bytes(a.bytes() + b.bytes())?;
    let result = match (operator, a, b) {
        // Go counts this as an overflow.
        (Remainder, Int(i64::MIN), Int(-1)) => None,
        (_, Int(a), Int(b)) => integers(operator, *a, *b).map(Int),
        (_, Uint(a), Uint(b)) => integers(operator, *a, *b).map(Uint),
        (Add, Double(a), Double(b)) => Some(Double(a + b)),
        (Subtract, Double(a), Double(b)) => Some(Double(a - b)),
        (Multiply, Double(a), Double(b)) => Some(Double(a * b)),
        (Divide, Double(a), Double(b)) => Some(Double(a / b)),
        (Add, Value::String(a), Value::String(b)) => Some([&**a, b].concat().into()),
        (Add, Bytes(a), Bytes(b)) => Some(Bytes([&**a, b].concat().into())),
        (Add, List(left, _), List(..)) if left.is_empty() => Some(b.clone()),
        (Add, List(a, identity), List(b, _)) => Some(lists::add(a, identity, b, budget)?),
        (Add | Subtract, Duration(a), Duration(b)) => wide(operator, *a, *b).and_then(duration),
        (Add | Subtract, time, Duration(span)) | (Add, Duration(span), time)
            if let Some((instant, offset)) = time.instant() =>
        {
            wide(operator, instant, *span).and_then(|instant| Value::time(instant, offset))
        }
        (Subtract, ..) if let (Some(a), Some(b)) = (a.instant(), b.instant()) => {
            duration(a.0 - b.0)
        }
        (Add | Subtract | Multiply, Zero, Zero) => Some(Zero),
        (_, Zero, _) => return arithmetic(operator, &b.zero(), b, budget),
        (_, _, Zero) => return arithmetic(operator, a, &a.zero(), budget),
        _ => return Err(Fault::Operands(a.type_name(), b.type_name())),
    };
    result.ok_or(Fault::Arithmetic)
}

fn integers<T: Into<i128> + TryFrom<i128>>(operator: Infix, a: T, b: T) -> Option<T> {
    wide(operator, a.into(), b.into())?.try_into().ok()
}

fn wide(operator: Infix, a: i128, b: i128) -> Option<i128> {
    match operator {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Divide => a.checked_div(b),
        _ => a.checked_rem(b),
    }
}

/// Go's durations have 64 bits.
fn duration(nanoseconds: i128) -> Option<Value> {
    i64::try_from(nanoseconds).is_ok().then_some(Duration(nanoseconds))
}

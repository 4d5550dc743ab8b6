//! The operators that need both of their operands.

use std::cmp::Ordering;
use std::rc::Rc;

use cel::{ExecutionError, ResolveResult, Value};

use super::data::Data;
use super::fault::{Budget, Fault, Result};
use super::program::Operator;

pub(super) fn binary(operator: Operator, a: &Data, b: &Data, budget: &Budget) -> Result<Data> {
    let ordered = |test: fn(Ordering) -> bool| Ok(compare(a, b, budget)?.is_some_and(test).into());
    match operator {
        Operator::Add => add(a, b, budget),
        Operator::Subtract => arithmetic(a, b, |a, b| a - b),
        Operator::Multiply => arithmetic(a, b, |a, b| a * b),
        Operator::Divide => arithmetic(a, b, |a, b| a / b),
        Operator::Remainder => arithmetic(a, b, |a, b| a % b),
        Operator::Equal => Ok(a.equals(b, budget)?.into()),
        Operator::NotEqual => Ok((!a.equals(b, budget)?).into()),
        Operator::Less => ordered(Ordering::is_lt),
        Operator::LessOrEqual => ordered(Ordering::is_le),
        Operator::Greater => ordered(Ordering::is_gt),
        Operator::GreaterOrEqual => ordered(Ordering::is_ge),
        Operator::In => Ok(match b {
            Data::List { items, .. } => a.position_in(items.iter(), budget)?.is_some().into(),
            _ => b.item(a, budget)?.is_some().into(),
        }),
    }
}

pub(super) fn negate(value: &Data) -> Result<Data> {
    match value {
        Data::Single(Value::Int(n)) => n.checked_neg().map(Data::from).ok_or(Fault::Arithmetic),
        Data::Single(Value::Float(n)) => Ok((-n).into()),
        _ => Err(value.is_not("an int or a double")),
    }
}

pub(super) fn add(a: &Data, b: &Data, budget: &Budget) -> Result<Data> {
    budget.spend_bytes(a.bytes() + b.bytes())?;
    match (a, b) {
        (Data::Single(Value::Bytes(a)), Data::Single(Value::Bytes(b))) => {
            Ok([a.as_slice(), b].concat().into())
        }
        (Data::List { items: a, ordered }, Data::List { items: b, .. }) => {
            budget.spend(a.len() + b.len())?;
            let mut items = a.to_vec();
            for item in b.iter() {
                // Adding to a set gives the union.
                if *ordered || item.position_in(&items, budget)?.is_none() {
                    items.push(item.clone());
                }
            }
            Ok(Data::List { items: Rc::new(items), ordered: *ordered })
        }
        _ => arithmetic(a, b, |a, b| a + b),
    }
}

fn arithmetic(a: &Data, b: &Data, apply: fn(Value, Value) -> ResolveResult) -> Result<Data> {
    let mismatch = Fault::Operands(a.type_name(), b.type_name());
    let (Data::Single(a), Data::Single(b)) = (a, b) else { return Err(mismatch) };
    apply(a.clone(), b.clone()).map(Data::Single).map_err(|error| match error {
        ExecutionError::UnsupportedBinaryOperator(..) => mismatch,
        _ => Fault::Arithmetic,
    })
}

/// `None` if either is NaN.
fn compare(a: &Data, b: &Data, budget: &Budget) -> Result<Option<Ordering>> {
    budget.spend_bytes(a.bytes().min(b.bytes()))?;
    let is_nan = |value: &Value| matches!(value, Value::Float(number) if number.is_nan());
    match (a, b) {
        (Data::Single(Value::Bytes(a)), Data::Single(Value::Bytes(b))) => Some(a.cmp(b)),
        (Data::Single(a), Data::Single(b)) if is_nan(a) || is_nan(b) => return Ok(None),
        (Data::Single(a), Data::Single(b)) => a.partial_cmp(b),
        _ => None,
    }
    .map(Some)
    .ok_or_else(|| Fault::Operands(a.type_name(), b.type_name()))
}

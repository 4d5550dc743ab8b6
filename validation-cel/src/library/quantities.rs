//! Quantities. Their arithmetic is exact, and fails past 38 significant digits.

use std::rc::Rc;

use validation_language::parse::{Quantity, quantity};

use super::operators::compared;
use crate::value::Value::{self, Int, String as Text};
use crate::value::{Abstract, Amount, Budget, Fault, Result};

const NANO: i64 = -9;
/// Dividing numbers of 128 bits is slow.
const STEPS_PER_CALL: usize = 5;

pub(super) fn call(name: &'static str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    budget.spend(STEPS_PER_CALL)?;
    let wrap = |amount| Value::Abstract(Abstract::Quantity(Rc::new(amount)));
    let (own, rest) = match (name, arguments) {
        ("isQuantity", [Text(text)]) => return Ok(read(text).is_some().into()),
        ("quantity", [Text(text)]) => return read(text).map(wrap).ok_or(Fault::Function(name)),
        (_, [Value::Abstract(Abstract::Quantity(own)), rest @ ..]) => (**own, rest),
        _ => return Err(Fault::Overload(name)),
    };
    let sum = |other| add(own, other, name == "sub").map(wrap).ok_or(Fault::Arithmetic);
    match (name, rest) {
        ("sign", []) => Ok(Int(own.value.scientific().0.signum() as i64)),
        ("isInteger", []) => Ok(integer(own).is_some().into()),
        ("asInteger", []) => integer(own).map(Int).ok_or(Fault::Function(name)),
        ("asApproximateFloat", []) => Ok(approximate(own).into()),
        ("add" | "sub", [Value::Abstract(Abstract::Quantity(other))]) => sum(**other),
        ("add" | "sub", [Int(other)]) => sum(Amount {
            value: Quantity::from_integer((*other).into()),
            exponent: 0,
            is_compact: true,
        }),
        (_, [Value::Abstract(Abstract::Quantity(other))]) => {
            compared(name, own.value.cmp(&other.value))
        }
        _ => Err(Fault::Overload(name)),
    }
}

fn read(text: &str) -> Option<Amount> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    let number = &unsigned[..unsigned.len() - suffix.len()];
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = whole.trim_start_matches('0').len().max(1) + fraction.len();
    let (power, most_digits) = match suffix.strip_suffix('i') {
        Some(_) if !fraction.is_empty() => (0, 0),
        Some(prefix) => (0, 11_usize.saturating_sub(3 * "KMGTPE".find(prefix)?)),
        None => (power(suffix)?, 18),
    };
    let exponent = power.saturating_sub(fraction.len() as i64);
    let is_compact = digits <= most_digits && exponent >= NANO;
    let value = match number {
        // The API server takes a missing number for 0, but only on its way to a compact one.
        "" | "." if is_compact && !text.is_empty() => quantity(&format!("0{suffix}"))?,
        _ => quantity(text)?,
    };
    Some(Amount { value, exponent: if is_compact { exponent } else { NANO }, is_compact })
}

/// The power of ten that a decimal suffix stands for.
fn power(suffix: &str) -> Option<i64> {
    match suffix.strip_prefix(['e', 'E']).map(str::parse) {
        Some(Ok(exponent)) => Some(exponent),
        _ => quantity(&format!("1{suffix}"))?.scientific().1.try_into().ok(),
    }
}

/// How many times 10^`exponent` it is, if that fits.
fn count(value: Quantity, exponent: i64) -> Option<i64> {
    match value.scientific() {
        (0, _) => Some(0),
        (digits, own) => {
            let factor = 10_i128.checked_pow((own - i128::from(exponent)).try_into().ok()?)?;
            digits.checked_mul(factor)?.try_into().ok()
        }
    }
}

/// `1.0` and `1000m` are no integers to the API server.
fn integer(amount: Amount) -> Option<i64> {
    count(amount.value, 0).filter(|_| amount.is_compact && amount.exponent >= 0)
}

fn add(a: Amount, b: Amount, subtracts: bool) -> Option<Amount> {
    let value =
        if subtracts { a.value.checked_sub(b.value) } else { a.value.checked_add(b.value) }?;
    let (zero, are_compact) = (Quantity::from_integer(0), a.is_compact && b.is_compact);
    let exponent = match (a.value == zero, b.value == zero) {
        (_, true) if are_compact => a.exponent,
        (true, _) if are_compact => b.exponent,
        _ => a.exponent.min(b.exponent),
    };
    let fit = [a.value, b.value, value].iter().all(|it| count(*it, exponent).is_some());
    Some(Amount { value, exponent, is_compact: are_compact && fit })
}

/// The count and the power of ten are each rounded, and then their product.
fn approximate(Amount { value, exponent, .. }: Amount) -> f64 {
    let double =
        |digits: i128, exponent: i128| format!("{digits}e{exponent}").parse().unwrap_or(f64::NAN);
    let ((digits, own), exponent) = (value.scientific(), i128::from(exponent));
    // Go builds a power from two tables.
    let (coarse, fine) = (double(1, exponent / 32 * 32), double(1, exponent.abs() % 32));
    double(digits, own - exponent) * if exponent < 0 { coarse / fine } else { coarse * fine }
}

//! Lists and sets.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::mem::discriminant;
use std::rc::Rc;

use super::operators::infix;
use crate::tree::Infix;
use crate::value::Value::{self, Int, List};
use crate::value::{Budget, Equality, Fault, Identity, Index, Result};

pub(super) fn call(name: &'static str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    match (name, arguments) {
        ("lists.range", [Int(count)]) => {
            budget.spend(usize::try_from(*count).unwrap_or(0))?;
            Ok(Value::list((0..*count).map(Int).collect()))
        }
        (_, [List(items, _), rest @ ..]) => method(name, items, rest, budget),
        _ => Err(Fault::Overload(name)),
    }
}

fn method(name: &'static str, items: &[Value], rest: &[Value], budget: &Budget) -> Result<Value> {
    budget.spend(items.len())?;
    let equality = Equality::of_rules(budget);
    let index = |found: Option<usize>| found.map_or(Int(-1), Value::count);
    Ok(match (name, rest) {
        ("sum", []) => (items.iter())
            .try_fold(Value::Zero, |sum, item| infix(Infix::Add, &sum, &item.read()?, budget))?,
        // As in the API server, items that cannot be compared are taken for equal.
        ("min" | "max", []) => {
            let worse = if name == "min" { Ordering::Greater } else { Ordering::Less };
            let better = |best: Value, it| if best.compare(&it) == Ok(worse) { it } else { best };
            comparable(items, budget)?.into_iter().reduce(better).ok_or(Fault::Function(name))?
        }
        ("isSorted", []) => comparable(items, budget)?
            .is_sorted_by(|a, b| a.compare(b) != Ok(Ordering::Greater))
            .into(),
        ("indexOf", [wanted]) => index(equality.position(wanted, items)?),
        ("lastIndexOf", [wanted]) => {
            index(equality.position(wanted, items.iter().rev())?.map(|it| items.len() - 1 - it))
        }
        ("sets.contains", [List(others, _)]) => (!has_any(others, false, items, equality)?).into(),
        ("sets.intersects", [List(others, _)]) => has_any(items, true, others, equality)?.into(),
        ("sets.equivalent", [List(others, _)]) => Value::Bool(
            !has_any(others, false, items, equality)? && !has_any(items, false, others, equality)?,
        ),
        ("sort", []) => sort(items, items, budget)?,
        ("distinct", []) => Value::list(unite(&[], items, equality)?),
        ("reverse", []) => Value::list(items.iter().rev().cloned().collect()),
        ("slice", [Int(start @ 0..), Int(end @ 0..)])
            if let Some(slice) = items.get(*start as usize..*end as usize) =>
        {
            Value::list(slice.to_vec())
        }
        ("flatten", []) => Value::list(flatten(items, 1, budget)?),
        ("flatten", [Int(depth @ 0..)]) => Value::list(flatten(items, *depth, budget)?),
        ("slice", [Int(_), Int(_)]) | ("flatten", [Int(_)]) => return Err(Fault::Function(name)),
        _ => return Err(Fault::Overload(name)),
    })
}

/// The items, which must be of types that have an order.
fn comparable(items: &[Value], budget: &Budget) -> Result<Vec<Value>> {
    let read = |item: &Value| {
        budget.spend_bytes(item.bytes())?;
        let item = item.read()?;
        match item.compare(&item) {
            Ok(_) | Err(Fault::Unordered) => Ok(item),
            Err(_) => Err(item.is_not("a value that has an order")),
        }
    };
    items.iter().map(read).collect()
}

/// Whether any of `these` is inside `those`, or with `false`, outside.
fn has_any(these: &[Value], inside: bool, those: &[Value], equality: Equality) -> Result<bool> {
    for item in these {
        equality.budget.spend(1)?;
        if equality.position(item, those)?.is_some() == inside {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The items in the order of their keys.
pub(crate) fn sort(items: &[Value], keys: &[Value], budget: &Budget) -> Result<Value> {
    let keys = comparable(keys, budget)?;
    let rounds = keys.len().max(1).ilog2() as usize;
    for key in &keys {
        budget.spend(rounds)?;
        budget.spend_bytes(rounds * key.bytes())?;
        // Sorting needs a total order, which ints among doubles do not have.
        key.compare(&keys[0])?;
        if discriminant(&key.zero()) != discriminant(&keys[0].zero()) {
            return Err(Fault::Operands(keys[0].type_name(), key.type_name()));
        }
    }
    let mut pairs = Vec::from_iter(keys.iter().zip(items));
    pairs.sort_by(|a, b| a.0.compare(b.0).unwrap_or(Ordering::Equal));
    Ok(Value::list(pairs.into_iter().map(|(_, item)| item.clone()).collect()))
}

fn flatten(items: &[Value], depth: i64, budget: &Budget) -> Result<Vec<Value>> {
    let mut flat = Vec::new();
    for item in items {
        let before = flat.len();
        match item {
            List(inner, _) if depth > 0 => flat.extend(flatten(inner, depth - 1, budget)?),
            _ => flat.push(item.clone()),
        }
        budget.spend(1 + flat.len() - before)?;
    }
    Ok(flat)
}

/// `a + b`. The left side decides what becomes of items that both have.
pub(super) fn add(a: &[Value], identity: &Identity, b: &[Value], budget: &Budget) -> Result<Value> {
    budget.spend(a.len() + b.len())?;
    let equality = Equality::of_rules(budget);
    let items = match identity {
        Identity::Ordered => [a, b].concat(),
        Identity::Set => unite(a, b, equality)?,
        Identity::Keys(names) => merge(a, b, names, equality)?,
    };
    Ok(List(Rc::new(items), identity.clone()))
}

/// All of `a`, and then each item of `b` that is new.
fn unite(a: &[Value], b: &[Value], equality: Equality) -> Result<Vec<Value>> {
    let (mut united, mut seen) = (a.to_vec(), Index::new(equality));
    a.iter().try_for_each(|item| seen.insert(item, ()))?;
    for item in b {
        if seen.get(item)?.is_none() {
            seen.insert(item, ())?;
            united.push(item.clone());
        }
    }
    Ok(united)
}

/// Each item of `b` takes the place of the one of `a` that has its keys, or else comes last.
fn merge(
    a: &[Value],
    b: &[Value],
    names: &[Cow<'static, str>],
    equality: Equality,
) -> Result<Vec<Value>> {
    let keys_of = |item: &Value| match item {
        Value::Object(fields) => Value::list(
            names.iter().map(|it| fields.get(it).unwrap_or(&Value::Null)).cloned().collect(),
        ),
        other => other.clone(),
    };
    let keys = Vec::from_iter(a.iter().map(keys_of));
    let (mut merged, mut places) = (a.to_vec(), Index::new(equality));
    keys.iter().enumerate().try_for_each(|(place, keys)| places.insert(keys, place))?;
    for item in b {
        match places.get(&keys_of(item))? {
            Some(place) => merged[place] = item.clone(),
            None => merged.push(item.clone()),
        }
    }
    Ok(merged)
}

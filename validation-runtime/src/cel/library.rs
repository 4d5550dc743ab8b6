//! Calls into CEL's standard functions and Kubernetes' libraries.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use cel::common::ast::{CallExpr, Expr};
use cel::context::VariableResolver;
use cel::objects::{Key, OptionalValue};
use cel::{Context, IdedExpr, Value};
use kube_cel::KubeCelExt;

use super::data::Data;
use super::fault::{Budget, Fault, Result};

/// The library copies each value that it takes or gives several times.
const STEPS_PER_VALUE: usize = 10;

static FUNCTIONS: LazyLock<Context> = LazyLock::new(|| Context::default().with_all());

pub(super) fn call(
    name: &'static str,
    is_method: bool,
    arguments: &[Data],
    budget: &Budget,
) -> Result<Data> {
    budget.spend(extra_steps(name, arguments))?;
    let values = Arguments(arguments.iter().map(|it| export(it, budget)).collect::<Result<_>>()?);
    let node = |expr| IdedExpr { id: 0, expr };
    let mut names = (0..arguments.len()).map(|index| node(Expr::Ident(index.to_string())));
    let target = if is_method { names.next().map(Box::new) } else { None };
    let call = node(Expr::Call(CallExpr { func_name: name.into(), target, args: names.collect() }));
    let mut context = FUNCTIONS.new_inner_scope();
    context.set_variable_resolver(&values);
    // The library's errors quote values, so they are dropped. Its arithmetic is not all checked.
    let result = catch_unwind(AssertUnwindSafe(|| context.resolve(&call).ok()));
    import(&result.ok().flatten().ok_or(Fault::Function(name))?, budget)
}

/// What a call may take or build beyond the size of its arguments. It is paid in advance.
fn extra_steps(name: &str, arguments: &[Data]) -> usize {
    let count = |text: &Data, part: &str| text.text().map_or(0, |text| text.matches(part).count());
    match (name, arguments) {
        ("lists.range", [Data::Single(Value::Int(length))]) => {
            usize::try_from(*length).unwrap_or(0).saturating_mul(STEPS_PER_VALUE)
        }
        ("split", [text, at, ..]) => count(text, at.text().unwrap_or("")) * STEPS_PER_VALUE,
        ("replace", [text, from, to, ..]) => {
            count(text, from.text().unwrap_or("")).saturating_mul(to.bytes()) / STEPS_PER_VALUE
        }
        ("join", [Data::List { items, .. }, with]) => {
            items.len().saturating_mul(with.bytes()) / STEPS_PER_VALUE
        }
        ("indexOf" | "lastIndexOf", [text, part, ..]) => {
            text.bytes().saturating_mul(part.bytes()) / STEPS_PER_VALUE.pow(2)
        }
        // A precision may ask for this many digits.
        ("format", [template, _]) => {
            count(template, "%.") * usize::from(u16::MAX) / STEPS_PER_VALUE
        }
        _ => 0,
    }
}

/// Values, named by their positions.
struct Arguments(Vec<Value>);

impl VariableResolver for Arguments {
    fn resolve(&self, name: &str) -> Option<Value> {
        self.0.get(name.parse::<usize>().ok()?).cloned()
    }
}

fn export(data: &Data, budget: &Budget) -> Result<Value> {
    budget.spend(STEPS_PER_VALUE)?;
    budget.spend_bytes(data.bytes())?;
    let entry = |key: Key, value| Ok((key, export(value, budget)?));
    let map = |entries: Result<HashMap<Key, Value>>| entries.map(Value::from);
    match &data.read()? {
        Data::Single(value) => Ok(value.clone()),
        Data::List { items, .. } => items
            .iter()
            .map(|item| export(item, budget))
            .collect::<Result<Vec<_>>>()
            .map(Value::from),
        Data::Map(entries) => map(entries.iter().map(|(key, it)| entry(key.clone(), it)).collect()),
        Data::Object(fields) => {
            map(fields.iter().map(|(name, it)| entry((&**name).into(), it)).collect())
        }
        Data::Optional(None) => Ok(Value::Opaque(Arc::new(OptionalValue::none()))),
        Data::Optional(Some(it)) => {
            Ok(Value::Opaque(Arc::new(OptionalValue::of(export(it, budget)?))))
        }
        other => Err(other.is_not("a value")),
    }
}

fn import(value: &Value, budget: &Budget) -> Result<Data> {
    budget.spend(STEPS_PER_VALUE)?;
    if let Value::Opaque(opaque) = value
        && let Some(optional) = opaque.downcast_ref::<OptionalValue>()
    {
        return optional.value().map(|it| import(it, budget)).transpose().map(Data::optional);
    }
    match value {
        Value::List(items) => {
            items.iter().map(|item| import(item, budget)).collect::<Result<_>>().map(Data::list)
        }
        Value::Map(map) => {
            let entries = map.map.iter().map(|(key, it)| Ok((key.clone(), import(it, budget)?)));
            Ok(Data::Map(Rc::new(entries.collect::<Result<_>>()?)))
        }
        _ => {
            let single = Data::from(value);
            budget.spend_bytes(single.bytes()).map(|()| single)
        }
    }
}

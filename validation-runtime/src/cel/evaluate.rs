//! Walks a program.

use std::collections::BTreeMap;
use std::rc::Rc;

use cel::Value;

use super::data::Data;
use super::fault::{Budget, Fault, Result};
use super::program::{Expr, Fold, Loop, Program, Selection};
use super::{functions, operators};

/// `variables` holds `self`, then `oldSelf` if there is one.
pub(super) fn verdict(program: &Program, variables: Vec<Data>, budget: &Budget) -> Result<bool> {
    Evaluator { variables, budget }.test(&program.expr)
}

struct Evaluator<'a> {
    variables: Vec<Data>,
    budget: &'a Budget,
}

impl Evaluator<'_> {
    fn test(&mut self, expr: &Expr) -> Result<bool> {
        self.value(expr)?.bool()
    }

    fn value(&mut self, expr: &Expr) -> Result<Data> {
        self.budget.spend(1)?;
        match *expr {
            Expr::Null => Ok(Data::NULL),
            Expr::Bool(value) => Ok(value.into()),
            Expr::Int(value) => Ok(value.into()),
            Expr::Uint(value) => Ok(value.into()),
            Expr::Double(value) => Ok(value.into()),
            Expr::Text(text) => self.budget.spend_bytes(text.len()).map(|()| text.into()),
            Expr::Bytes(bytes) => {
                self.budget.spend_bytes(bytes.len()).map(|()| bytes.to_vec().into())
            }
            Expr::Type(name) => Ok(Data::Type(name)),
            Expr::Pattern(pattern) => Ok(pattern.regex().as_str().into()),
            Expr::List(items) => self.list(items),
            Expr::Map(entries) => self.map(entries),
            Expr::This => self.variables[0].read(),
            Expr::Old => self.variables[1].read(),
            Expr::Local(index) => self.variables[self.variables.len() - 1 - index].read(),
            Expr::Select(parent, name, Selection::Test) => {
                let (parent, _) = unwrap(self.value(parent)?);
                Ok(parent.map_or(Ok(false), |it| Ok(it.field(name)?.is_some()))?.into())
            }
            Expr::Select(parent, name, selection) => {
                let (parent, optional) = (self.value(parent)?, selection == Selection::Optional);
                look_up(parent, optional, Fault::NotSet(name.written), |parent| parent.field(name))
            }
            Expr::Index(parent, index, optional) => {
                let (parent, index) = (self.value(parent)?, self.value(index)?);
                look_up(parent, optional, Fault::NoSuchItem, |it| it.item(&index, self.budget))
            }
            Expr::Not(operand) => Ok((!self.test(operand)?).into()),
            Expr::Negate(operand) => operators::negate(&self.value(operand)?),
            Expr::And(a, b) => {
                Ok(decide(false, [a, b].into_iter().map(|it| self.test(it)))?.into())
            }
            Expr::Or(a, b) => Ok(decide(true, [a, b].into_iter().map(|it| self.test(it)))?.into()),
            Expr::If(condition, then, otherwise) => {
                let chosen = if self.test(condition)? { then } else { otherwise };
                self.value(chosen)
            }
            Expr::Binary(operator, a, b) => {
                operators::binary(operator, &self.value(a)?, &self.value(b)?, self.budget)
            }
            Expr::Call { name, is_method, arguments } => self.call(name, is_method, arguments),
            Expr::Loop(each) => self.fold(each),
        }
    }

    /// With `optional`, an optional's value if it has one.
    fn element(&mut self, expr: &Expr, optional: bool) -> Result<Option<Data>> {
        let value = self.value(expr)?;
        if optional { value.option() } else { Ok(Some(value)) }
    }

    fn list(&mut self, items: &[(Expr, bool)]) -> Result<Data> {
        let items =
            items.iter().filter_map(|(it, optional)| self.element(it, *optional).transpose());
        items.collect::<Result<_>>().map(Data::list)
    }

    fn map(&mut self, entries: &[(Expr, Expr, bool)]) -> Result<Data> {
        let mut map = BTreeMap::new();
        for (key, value, optional) in entries {
            let key = self.value(key)?;
            self.budget.spend_bytes(key.bytes())?;
            let key = key.key()?;
            map.extend(self.element(value, *optional)?.map(|value| (key, value)));
        }
        Ok(Data::Map(Rc::new(map)))
    }

    fn call(&mut self, name: &'static str, is_method: bool, arguments: &[Expr]) -> Result<Data> {
        match (name, arguments) {
            ("or" | "orValue", [optional, otherwise]) => match self.value(optional)?.option()? {
                Some(value) if name == "or" => Ok(Data::optional(Some(value))),
                Some(value) => Ok(value),
                None => self.value(otherwise),
            },
            (_, [text, Expr::Pattern(pattern), rest @ ..]) => {
                let (text, rest) = (self.value(text)?, self.values(rest)?);
                functions::search(name, text.text()?, pattern.regex(), &rest, self.budget)
            }
            _ => functions::call(name, is_method, &self.values(arguments)?, self.budget),
        }
    }

    fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Data>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn fold(&mut self, each: &Loop) -> Result<Data> {
        let range = self.value(&each.range)?;
        let bindings: Box<dyn Iterator<Item = (Data, &Data)>> = match &range {
            Data::List { items, .. } => Box::new((0..).map(Data::count).zip(items.iter())),
            Data::Map(map) => Box::new(map.iter().map(|(key, it)| (Value::from(key).into(), it))),
            _ => return Err(range.is_not("a list or a map")),
        };
        let over_keys = matches!(range, Data::Map(_));
        let results = bindings.filter_map(|(key, value)| {
            let outer = self.variables.len();
            self.variables.extend((each.binds_two || over_keys).then_some(key));
            self.variables.extend((each.binds_two || !over_keys).then(|| value.clone()));
            let result = self.turn(each);
            self.variables.truncate(outer);
            result.transpose()
        });
        let truth = |result: Result<Data>| result?.bool();
        Ok(match each.fold {
            Fold::All => decide(false, results.map(truth))?.into(),
            Fold::Exists => decide(true, results.map(truth))?.into(),
            Fold::ExistsOne => {
                let count: Result<usize> = results.map(|it| truth(it).map(usize::from)).sum();
                (count? == 1).into()
            }
            Fold::Collect => Data::list(results.collect::<Result<_>>()?),
        })
    }

    fn turn(&mut self, each: &Loop) -> Result<Option<Data>> {
        let kept = each.filter.as_ref().map_or(Ok(true), |filter| self.test(filter))?;
        kept.then(|| self.value(&each.body)).transpose()
    }
}

/// `&&` and `||`: one `decisive` operand settles the result, whatever faults the others have.
fn decide(decisive: bool, operands: impl Iterator<Item = Result<bool>>) -> Result<bool> {
    let mut result = Ok(!decisive);
    for operand in operands {
        match operand {
            Ok(value) if value == decisive => return Ok(decisive),
            Ok(_) => {}
            Err(Fault::TooCostly) => return operand,
            Err(_) => result = result.and(operand),
        }
    }
    result
}

/// What an optional holds or else the value itself, and whether it was an optional.
fn unwrap(value: Data) -> (Option<Data>, bool) {
    value.option().map_or((Some(value), false), |inner| (inner, true))
}

/// A lookup in an optional is optional too.
fn look_up(
    parent: Data,
    optional: bool,
    missing: Fault,
    find: impl FnOnce(&Data) -> Result<Option<&Data>>,
) -> Result<Data> {
    let (parent, inherited) = unwrap(parent);
    let found = parent.as_ref().map_or(Ok(None), find)?.map(Data::read).transpose()?;
    if optional || inherited { Ok(Data::optional(found)) } else { found.ok_or(missing) }
}

//! Runs the macros that bind variables.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::code::{Code, Frame};
use crate::library::lists;
use crate::tree::Macro;
use crate::value::{Fault, Key, Result, Value};

/// Even a map of one entry takes the room of many values.
pub(super) const STEPS_PER_ENTRY: usize = 10;

pub(super) struct Loop {
    pub kind: Macro,
    pub binds_two: bool,
    pub filter: Option<Code>,
    pub body: Code,
}

/// What one turn of a loop is about.
#[derive(Clone, Copy)]
enum Turn<'a> {
    Item(usize, &'a Value),
    Entry(&'a Key, &'a Value),
}

impl Loop {
    pub fn run(&self, range: &Value, frame: &mut Frame) -> Result<Value> {
        match (self.kind, range) {
            (Macro::OptMap | Macro::OptFlatMap, _) => {
                let Some(value) = range.option()? else { return Ok(Value::Optional(None)) };
                let result = self.within(Turn::Item(0, value), &self.body, frame)?;
                Ok(if self.kind == Macro::OptMap { Value::optional(Some(result)) } else { result })
            }
            (_, Value::List(items, _)) => {
                self.fold(items.iter().enumerate().map(|(at, item)| Turn::Item(at, item)), frame)
            }
            _ => {
                let entries = range.entries(&frame.budget)?;
                self.fold(entries.iter().map(|(key, value)| Turn::Entry(key, value)), frame)
            }
        }
    }

    fn fold<'v>(&self, turns: impl Iterator<Item = Turn<'v>>, frame: &mut Frame) -> Result<Value> {
        let mut test = |turn| self.within(turn, &self.body, frame)?.bool();
        match self.kind {
            Macro::All | Macro::Exists => decide(self.kind == Macro::Exists, turns.map(test)),
            Macro::ExistsOne => {
                let count: Result<usize> = turns.map(|turn| test(turn).map(usize::from)).sum();
                Ok((count? == 1).into())
            }
            Macro::Filter => {
                let kept = |turn| test(turn).map(|is_kept| is_kept.then(|| self.first(turn)));
                turns
                    .map(kept)
                    .filter_map(Result::transpose)
                    .collect::<Result<_>>()
                    .map(Value::list)
            }
            _ => self.transform(turns, frame),
        }
    }

    /// The macros whose body gives a value, and not a verdict.
    fn transform<'v>(
        &self,
        turns: impl Iterator<Item = Turn<'v>>,
        frame: &mut Frame,
    ) -> Result<Value> {
        let (mut firsts, mut results) = (Vec::new(), Vec::new());
        let needs_firsts = matches!(self.kind, Macro::SortBy | Macro::TransformMap);
        for turn in turns {
            if self.filter.as_ref().map_or(Ok(true), |it| self.within(turn, it, frame)?.bool())? {
                results.push(self.within(turn, &self.body, frame)?);
                firsts.extend(needs_firsts.then(|| self.first(turn)));
            }
        }
        let mut map = BTreeMap::new();
        let mut insert = |key: Value, value| {
            frame.budget.spend(STEPS_PER_ENTRY)?;
            frame.budget.spend_bytes(key.bytes())?;
            map.insert(key.key()?, value)
                .map_or(Ok(()), |_| Err(Fault::Function(self.kind.name(2))))
        };
        match self.kind {
            Macro::SortBy => return lists::sort(&firsts, &results, &frame.budget),
            Macro::TransformMap => {
                firsts.into_iter().zip(results).try_for_each(|(key, value)| insert(key, value))?;
            }
            Macro::TransformMapEntry => {
                for result in results {
                    let entries = result.entries(&frame.budget)?;
                    entries
                        .iter()
                        .try_for_each(|(key, it)| insert(key.clone().into(), it.clone()))?;
                }
            }
            _ => return Ok(Value::list(results)),
        }
        Ok(Value::Map(Rc::new(map)))
    }

    /// The value of the first variable.
    #[inline]
    fn first(&self, turn: Turn) -> Value {
        match turn {
            Turn::Item(index, _) if self.binds_two => Value::count(index),
            Turn::Item(_, item) => item.clone(),
            Turn::Entry(key, _) => key.clone().into(),
        }
    }

    /// Runs `code` with the variables bound.
    #[inline]
    fn within(&self, turn: Turn, code: &Code, frame: &mut Frame) -> Result<Value> {
        let outside = frame.locals.len();
        frame.locals.push(self.first(turn));
        if self.binds_two {
            let (Turn::Item(_, second) | Turn::Entry(_, second)) = turn;
            frame.locals.push(second.clone());
        }
        let result = code.run(frame);
        frame.locals.truncate(outside);
        result
    }
}

/// `&&` and `||`: one `decisive` operand settles the result, whatever faults the others have.
pub(super) fn decide(
    decisive: bool,
    operands: impl Iterator<Item = Result<bool>>,
) -> Result<Value> {
    let mut first_fault = None;
    for operand in operands {
        match operand {
            Ok(value) if value == decisive => return Ok(decisive.into()),
            Ok(_) => {}
            Err(Fault::TooCostly) => return Err(Fault::TooCostly),
            Err(fault) => _ = first_fault.get_or_insert(fault),
        }
    }
    first_fault.map_or(Ok((!decisive).into()), Err)
}

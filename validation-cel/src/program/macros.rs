//! Runs the macros that bind variables.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::code::{Code, Frame};
use crate::library::lists;
use crate::tree::Macro;
use crate::value::{Fault, Result, Value};

/// Even a map of one entry takes the room of many values.
pub(super) const STEPS_PER_ENTRY: usize = 10;

pub(super) struct Loop {
    pub kind: Macro,
    pub binds_two: bool,
    pub filter: Option<Code>,
    pub body: Code,
}

impl Loop {
    pub fn run(&self, range: &Value, frame: &mut Frame) -> Result<Value> {
        match (self.kind, range) {
            (Macro::OptMap | Macro::OptFlatMap, _) => {
                let Some(value) = range.option()? else { return Ok(Value::Optional(None)) };
                let result = self.turn(value, value, frame)?;
                Ok(match result {
                    Some(optional) if self.kind == Macro::OptFlatMap => optional,
                    _ => Value::optional(result),
                })
            }
            (_, Value::List(items, _)) if self.binds_two => {
                self.fold((0..).map(Value::count).zip(items.iter()), frame)
            }
            (_, Value::List(items, _)) => self.fold(items.iter().map(|it| (it.clone(), it)), frame),
            _ => {
                let entries = range.entries(&frame.budget)?;
                self.fold(entries.iter().map(|(key, value)| (key.clone().into(), value)), frame)
            }
        }
    }

    /// Each of `bindings` has the first variable's value, and the second's if there is one.
    fn fold<'v>(
        &self,
        bindings: impl Iterator<Item = (Value, &'v Value)>,
        frame: &mut Frame,
    ) -> Result<Value> {
        let budget = frame.budget;
        let turns = bindings.filter_map(|(first, second)| {
            let result = self.turn(&first, second, frame).transpose()?;
            Some(result.map(|result| (first, result)))
        });
        let truth = |turn: Result<(Value, Value)>| turn?.1.bool();
        Ok(match self.kind {
            Macro::All | Macro::Exists => decide(self.kind == Macro::Exists, turns.map(truth))?,
            Macro::ExistsOne => {
                let count: Result<usize> = turns.map(|turn| truth(turn).map(usize::from)).sum();
                (count? == 1).into()
            }
            Macro::Filter => {
                let kept = |(item, verdict): (_, Value)| Ok(verdict.bool()?.then_some(item));
                let items = turns.filter_map(|turn| turn.and_then(kept).transpose());
                Value::list(items.collect::<Result<_>>()?)
            }
            Macro::SortBy => {
                let (items, keys): (Vec<_>, Vec<_>) = turns.collect::<Result<_>>()?;
                lists::sort(&items, &keys, &budget)?
            }
            Macro::TransformMap | Macro::TransformMapEntry => {
                let mut map = BTreeMap::new();
                let mut insert = |key: Value, value| {
                    budget.spend(STEPS_PER_ENTRY)?;
                    budget.spend_bytes(key.bytes())?;
                    let earlier = map.insert(key.key()?, value);
                    earlier.map_or(Ok(()), |_| Err(Fault::Function(self.kind.name(2))))
                };
                for turn in turns {
                    match turn? {
                        (key, value) if self.kind == Macro::TransformMap => insert(key, value)?,
                        (_, entries) => {
                            (entries.entries(&budget)?.iter()).try_for_each(|(key, value)| {
                                insert(key.clone().into(), value.clone())
                            })?
                        }
                    }
                }
                Value::Map(Rc::new(map))
            }
            _ => Value::list(turns.map(|turn| Ok(turn?.1)).collect::<Result<_>>()?),
        })
    }

    /// The body's value, unless the filter drops the turn.
    #[inline]
    fn turn(&self, first: &Value, second: &Value, frame: &mut Frame) -> Result<Option<Value>> {
        let outside = frame.locals.len();
        frame.locals.push(first.clone());
        if self.binds_two {
            frame.locals.push(second.clone());
        }
        let is_kept = self.filter.as_ref().map_or(Ok(true), |filter| filter.test(frame));
        let result = is_kept.and_then(|is_kept| is_kept.then(|| self.body.run(frame)).transpose());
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

//! The types of a macro's variables, and of its result.

use std::sync::Arc;

use super::{Checked, Checker, advice};
use crate::flaw::Flaw;
use crate::tree::{Expr, Macro, Op, Position};
use crate::types::Type;

impl<'a> Checker<'a> {
    pub(super) fn expansion(
        &mut self,
        kind: Macro,
        names: &'a [Arc<str>],
        operands: &'a [Expr],
        position: Position,
    ) -> Checked {
        let range = self.type_of(&operands[0])?;
        let Some(types) = self.bound(kind, names.len(), &range) else {
            return Err(Flaw::new(position, advice::wrong_range(kind, names.len(), &range)));
        };
        let (first, outside) = (types[0].clone(), self.variables.len());
        self.variables.extend(names.iter().map(|name| &**name).zip(types));
        let body = &operands[operands.len() - 1];
        if let [_, filter, _] = operands {
            self.condition(filter, position)?;
        }
        let result = match kind {
            Macro::All | Macro::Exists | Macro::ExistsOne => {
                self.condition(body, position).map(|()| Type::Bool)
            }
            Macro::Filter => self.condition(body, position).map(|()| first.list()),
            Macro::Map | Macro::TransformList => self.type_of(body).map(Type::list),
            Macro::TransformMap => self.type_of(body).map(|value| first.map_to(value)),
            Macro::TransformMapEntry => {
                let entries = self.inference.fresh().map_to(self.inference.fresh());
                self.expect(body, &entries, position).map(|_| entries)
            }
            Macro::SortBy => self.sort_key(body, position).map(|()| range),
            Macro::OptMap => self.type_of(body).map(Type::optional),
            Macro::OptFlatMap => {
                let optional = self.inference.fresh().optional();
                self.expect(body, &optional, position)
            }
        };
        self.variables.truncate(outside);
        result
    }

    /// The types of this many variables, if the macro can run over `range`.
    fn bound(&mut self, kind: Macro, count: usize, range: &Type) -> Option<Vec<Type>> {
        let unwraps = matches!(kind, Macro::OptMap | Macro::OptFlatMap);
        Some(match range {
            open if open.is_open() => vec![self.part_of_open(open); count],
            Type::Optional(value) if unwraps => vec![Type::clone(value)],
            _ if unwraps => return None,
            Type::List(item) => vec![Type::Int, Type::clone(item)].split_off(2 - count),
            Type::Map(..) if kind != Macro::SortBy => {
                range.parameters().take(count).cloned().collect()
            }
            _ => return None,
        })
    }

    fn sort_key(&mut self, key: &'a Expr, position: Position) -> Checked<()> {
        let key = self.type_of(key)?;
        match self.overload(&Op::Method("sort".into()), &[key.clone().list()]) {
            Some(_) => Ok(()),
            None => Err(Flaw::new(position, format!("{key} has no order: sort by a single value"))),
        }
    }
}

//! The type checker. It accepts and refuses as the API server's does.

mod advice;
mod calls;
mod inference;
mod literals;
mod macros;

use std::rc::Rc;

use inference::{Inference, may_be_same, wider};
use validation_language::spelling;

use crate::flaw::Flaw;
use crate::tree::{Expr, Literal, Member, Op, Position};
use crate::types::Type;
use crate::{catalog, overloads, syntax};

type Checked<T = Type> = Result<T, Flaw>;

/// A `result` that is open stands for any.
pub(crate) fn check(rule: &Expr, this: &Type, old: &Type, result: &Type) -> Checked<()> {
    let variables = vec![("self", this.clone()), ("oldSelf", old.clone())];
    let mut checker = Checker { variables, ..Checker::default() };
    let found = checker.type_of(rule)?;
    checker.check_mixtures()?;
    let found = checker.inference.conclude(&found);
    let position = rule.position().unwrap_or_default();
    if checker.inference.gave_up() {
        Err(Flaw::new(position, "the rule builds a type that is too large: simplify it"))
    } else if result.is_open() || may_be_same(&found, result) {
        Ok(())
    } else {
        Err(Flaw::new(position, advice::wrong_result(&found, result)))
    }
}

#[derive(Default)]
struct Checker<'a> {
    /// The innermost is last.
    variables: Vec<(&'a str, Type)>,
    inference: Inference,
    /// The types in each list literal, and on each side of a map literal. They must be one type
    /// when all is inferred.
    mixtures: Vec<(Position, Vec<Type>)>,
    /// The offset of each `has` that looks into an optional.
    optional_tests: Vec<u32>,
}

impl<'a> Checker<'a> {
    fn type_of(&mut self, expr: &'a Expr) -> Checked {
        let found = match expr {
            Expr::Literal(literal) => literal_type(literal),
            Expr::Name(name, position) => {
                self.named(name).map_err(|it| Flaw::new(*position, it))?
            }
            Expr::Apply(op, operands, position) => self.operation(op, operands, *position)?,
            Expr::Gap(_) => Type::Unknown,
        };
        Ok(self.inference.resolve(&found))
    }

    fn variable(&self, name: &str) -> Option<&Type> {
        self.variables.iter().rev().find(|it| it.0 == name).map(|it| &it.1)
    }

    fn named(&self, name: &str) -> Result<Type, String> {
        let of_type = || {
            let spelling = syntax::parse(catalog::type_named(name)?.of).ok()?;
            Some(Type::Type(Rc::new(overloads::spelt(&spelling, &[Type::Dyn, Type::Dyn]))))
        };
        self.variable(name).cloned().or_else(of_type).ok_or_else(|| {
            let known = Vec::from_iter(self.variables.iter().map(|it| it.0));
            spelling::unknown("variable", name, &known)
        })
    }

    fn operation(&mut self, op: &'a Op, operands: &'a [Expr], position: Position) -> Checked {
        match op {
            Op::Select(member) | Op::MaybeSelect(member) | Op::Has(member) => {
                let parent = self.type_of(&operands[0])?;
                if matches!((op, &parent), (Op::Has(_), Type::Optional(_))) {
                    self.optional_tests.push(position.0);
                }
                self.select(op, &parent, member).map_err(|it| Flaw::new(position, it))
            }
            Op::And | Op::Or => {
                operands.iter().try_for_each(|operand| self.condition(operand, position))?;
                Ok(Type::Bool)
            }
            Op::Loop(kind, variables) => self.expansion(*kind, variables, operands, position),
            Op::List => Ok(self.elements(operands.iter(), position)?.list()),
            Op::Map => self.map(operands, position),
            Op::IfPresent => {
                let optional = self.type_of(&operands[0])?;
                match optional {
                    Type::Optional(value) => Ok(Type::clone(&value)),
                    Type::Unknown => Ok(optional),
                    _ => Err(Flaw::new(position, format!("{optional} is no optional: remove `?`"))),
                }
            }
            _ => self.call(op, operands, position),
        }
    }

    /// The type of `expr`, which must fit `wanted`.
    fn expect(&mut self, expr: &'a Expr, wanted: &Type, near: Position) -> Checked {
        let found = self.type_of(expr)?;
        if self.inference.unify([(&found, wanted)]) {
            return Ok(found);
        }
        let message = format!("expected {wanted}, found {found}{}", advice::to_get(wanted, &found));
        Err(Flaw::new(expr.position().unwrap_or(near), message))
    }

    fn condition(&mut self, expr: &'a Expr, near: Position) -> Checked<()> {
        self.expect(expr, &Type::Bool, near).map(drop)
    }

    /// The type of the parts of a value whose own type is open.
    fn part_of_open(&mut self, open: &Type) -> Type {
        self.inference.unify([(&Type::Dyn, open)]);
        wider(&Type::Dyn, open)
    }

    fn select(&mut self, op: &Op, parent: &Type, member: &Member) -> Result<Type, String> {
        let (parent, is_optional) = match parent {
            Type::Optional(parent) => (&**parent, true),
            parent => (parent, matches!(op, Op::MaybeSelect(_))),
        };
        let field = match parent {
            Type::Map(_, value) => Type::clone(value),
            Type::Object(object) => (object.field(&member.field))
                .filter(|_| member.is_well_spelt())
                .ok_or_else(|| advice::unknown_field(&**object, member))?,
            open if open.is_open() => self.part_of_open(open),
            other => return Err(advice::no_fields(other, member)),
        };
        Ok(match op {
            Op::Has(_) => Type::Bool,
            _ if is_optional => field.optional(),
            _ => field,
        })
    }

    fn map(&mut self, operands: &'a [Expr], position: Position) -> Checked {
        let key = self.elements(operands.iter().step_by(2), position)?;
        if !key.is_open() && !matches!(key, Type::String | Type::Int | Type::Uint | Type::Bool) {
            let message = format!("{key} cannot be a key: use a string, an int, a uint or a bool");
            return Err(Flaw::new(position, message));
        }
        Ok(key.map_to(self.elements(operands.iter().skip(1).step_by(2), position)?))
    }

    /// The type that all of them have.
    fn elements(&mut self, exprs: impl Iterator<Item = &'a Expr>, position: Position) -> Checked {
        let types = exprs.map(|expr| self.type_of(expr)).collect::<Checked<Vec<_>>>()?;
        let joined = types.iter().cloned().reduce(|a, b| match self.inference.unify([(&a, &b)]) {
            true => wider(&a, &b),
            false => Type::Dyn,
        });
        self.mixtures.push((position, types));
        Ok(joined.unwrap_or_else(|| self.inference.fresh()))
    }

    fn check_mixtures(&self) -> Checked<()> {
        for (position, types) in &self.mixtures {
            let mut types = types.iter().map(|it| self.inference.conclude(it));
            if let Some(first) = types.find(|it| *it != Type::Unknown)
                && let Some(other) = types.find(|it| !may_be_same(&first, it))
            {
                let message = format!("this mixes {first} and {other}: wrap each in `dyn(…)`");
                return Err(Flaw::new(*position, message));
            }
        }
        Ok(())
    }
}

fn literal_type(literal: &Literal) -> Type {
    match literal {
        Literal::Null => Type::Null,
        Literal::Bool(_) => Type::Bool,
        Literal::Int(_) => Type::Int,
        Literal::Uint(_) => Type::Uint,
        Literal::Double(_) => Type::Double,
        Literal::String(_) => Type::String,
        Literal::Bytes(_) => Type::Bytes,
    }
}

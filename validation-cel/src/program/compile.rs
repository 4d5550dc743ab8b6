//! From each kind of expression to a closure that evaluates it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::code::{Code, Frame, Variable};
use super::macros::{Loop, STEPS_PER_ENTRY, decide};
use crate::catalog::{self, Library};
use crate::library::patterns::Pattern;
use crate::library::{Function, operators};
use crate::overloads;
use crate::tree::{Expr, Member, Op};
use crate::value::{Fault, Result, Value};

#[derive(Default)]
pub(super) struct Compiler {
    /// The names of [`Frame::locals`].
    locals: Vec<Arc<str>>,
}

impl Compiler {
    pub fn compile(&mut self, expr: &Expr) -> Code {
        match expr {
            Expr::Literal(literal) => {
                let literal = literal.clone();
                Code::new(move |_| Ok(literal.clone().into()))
            }
            Expr::Name(..) if let Some(variable) = self.variable(expr) => {
                Code::new(move |frame| frame.get(variable)?.read())
            }
            Expr::Name(name, _) if let Some(named) = catalog::type_named(name) => {
                Code::new(move |_| Ok(Value::Type(named.name)))
            }
            Expr::Apply(op, operands, _) => self.operation(op, operands),
            Expr::Name(..) | Expr::Gap(_) => Code::failing(Fault::Opaque),
        }
    }

    fn each(&mut self, exprs: &[Expr]) -> Vec<Code> {
        exprs.iter().map(|expr| self.compile(expr)).collect()
    }

    fn first<const N: usize>(&mut self, operands: &[Expr]) -> [Code; N] {
        std::array::from_fn(|index| self.compile(&operands[index]))
    }

    fn variable(&self, expr: &Expr) -> Option<Variable> {
        let Expr::Name(name, _) = expr else { return None };
        match (self.locals.iter().rposition(|local| local == name), &**name) {
            (Some(slot), _) => Some(Variable::Local(slot)),
            (None, "self") => Some(Variable::This),
            (None, "oldSelf") => Some(Variable::Old),
            (None, _) => None,
        }
    }

    fn select(&mut self, parent: &Expr, member: Member, is_optional: bool) -> Code {
        let field = move |parent: &Value| {
            let missing = || Fault::NotSet(member.written.clone());
            look_up(parent, is_optional, |parent| parent.field(&member), missing)
        };
        // The most common operation of all, so the variable is not copied for it.
        if let Some(variable) = self.variable(parent) {
            return Code::new(move |frame| field(frame.get(variable)?));
        }
        let parent = self.compile(parent);
        Code::new(move |frame| field(&parent.run(frame)?))
    }

    fn operation(&mut self, op: &Op, operands: &[Expr]) -> Code {
        match op {
            Op::Select(member) => self.select(&operands[0], member.clone(), false),
            Op::MaybeSelect(member) => self.select(&operands[0], member.clone(), true),
            Op::Has(member) => has(self.first(operands), member.clone()),
            Op::Index | Op::MaybeIndex => index(self.first(operands), *op == Op::MaybeIndex),
            Op::Not => {
                let [operand] = self.first(operands);
                Code::new(move |frame| Ok((!operand.test(frame)?).into()))
            }
            Op::Negate => {
                let [operand] = self.first(operands);
                Code::new(move |frame| operators::negate(&operand.run(frame)?))
            }
            Op::And | Op::Or => {
                let (operands, decisive) = (self.each(operands), *op == Op::Or);
                Code::new(move |frame| decide(decisive, operands.iter().map(|it| it.test(frame))))
            }
            Op::If => {
                let [test, then, otherwise] = self.first(operands);
                Code::new(move |frame| {
                    if test.test(frame)? { &then } else { &otherwise }.run(frame)
                })
            }
            &Op::Infix(infix) => {
                let [a, b] = self.first(operands);
                Code::new(move |frame| {
                    operators::infix(infix, &a.run(frame)?, &b.run(frame)?, &frame.budget)
                })
            }
            Op::Method(name) if matches!(&**name, "or" | "orValue") => {
                fallback(self.first(operands), &**name == "orValue")
            }
            Op::Function(_) | Op::Method(_) => self.call(op, operands),
            Op::Loop(kind, names) => {
                let ([range], outside) = (self.first(operands), self.locals.len());
                self.locals.extend(names.iter().cloned());
                let filter = (operands.len() == 3).then(|| self.compile(&operands[1]));
                let body = self.compile(&operands[operands.len() - 1]);
                self.locals.truncate(outside);
                let each = Loop { kind: *kind, binds_two: names.len() == 2, filter, body };
                Code::new(move |frame| each.run(&range.run(frame)?, frame))
            }
            Op::List => list(self.elements(operands)),
            Op::Map => map(self.elements(operands)),
            Op::IfPresent => self.compile(&operands[0]),
        }
    }

    fn call(&mut self, op: &Op, operands: &[Expr]) -> Code {
        let Some(function) = Function::of(op) else { return Code::failing(Fault::Opaque) };
        if overloads::of(op).all(|overload| overload.library == Library::Patterns)
            && let Some(pattern) = operands[1].text().and_then(Pattern::literal)
        {
            let ([text], rest) = (self.first(operands), self.each(&operands[2..]));
            return Code::new(move |frame| {
                let Value::String(text) = text.run(frame)? else {
                    return Err(Fault::Overload(function.name));
                };
                pattern.search(function.name, &text, &all(&rest, frame)?, &frame.budget)
            });
        }
        let arguments = self.each(operands);
        // Most calls need no list of arguments on the heap.
        Code::new(move |frame| match arguments.as_slice() {
            [a] => function.call(&[a.run(frame)?], &frame.budget),
            [a, b] => function.call(&[a.run(frame)?, b.run(frame)?], &frame.budget),
            _ => function.call(&all(&arguments, frame)?, &frame.budget),
        })
    }

    fn elements(&mut self, exprs: &[Expr]) -> Vec<Element> {
        let element = |expr| Element {
            code: self.compile(expr),
            is_optional: matches!(expr, &Expr::Apply(Op::IfPresent, ..)),
        };
        exprs.iter().map(element).collect()
    }
}

fn all(codes: &[Code], frame: &mut Frame) -> Result<Vec<Value>> {
    codes.iter().map(|code| code.run(frame)).collect()
}

fn index([parent, index]: [Code; 2], is_optional: bool) -> Code {
    Code::new(move |frame| {
        let parent = parent.run(frame)?;
        if matches!(parent, Value::Optional(None)) {
            return Ok(parent);
        }
        let index = index.run(frame)?;
        look_up(&parent, is_optional, |it| it.item(&index, &frame.budget), || Fault::NoSuchItem)
    })
}

fn has([parent]: [Code; 1], member: Member) -> Code {
    Code::new(move |frame| {
        Ok(Value::Bool(match &parent.run(frame)? {
            Value::Optional(Some(parent)) => parent.field(&member)?.is_some(),
            parent => parent.field(&member)?.is_some(),
        }))
    })
}

/// A lookup in an optional is optional too.
#[inline]
fn look_up<'v>(
    parent: &'v Value,
    is_optional: bool,
    find: impl FnOnce(&'v Value) -> Result<Option<&'v Value>>,
    missing: impl FnOnce() -> Fault,
) -> Result<Value> {
    let found = match parent {
        Value::Optional(None) => None,
        Value::Optional(Some(parent)) => find(parent)?,
        _ if is_optional => find(parent)?,
        _ => return find(parent)?.ok_or_else(missing)?.read(),
    };
    found.map(Value::read).transpose().map(Value::optional)
}

/// `or`, or if it `unwraps`, `orValue`.
fn fallback([optional, otherwise]: [Code; 2], unwraps: bool) -> Code {
    Code::new(move |frame| match optional.run(frame)? {
        Value::Optional(None) => otherwise.run(frame),
        Value::Optional(Some(value)) if unwraps => value.read(),
        present => Ok(present),
    })
}

/// A part of a list or map literal.
struct Element {
    code: Code,
    is_optional: bool,
}

impl Element {
    fn run(&self, frame: &mut Frame) -> Result<Option<Value>> {
        let value = self.code.run(frame)?;
        Ok(if self.is_optional { value.option()?.cloned() } else { Some(value) })
    }
}

fn list(items: Vec<Element>) -> Code {
    Code::new(move |frame| {
        let mut list = Vec::with_capacity(items.len());
        for item in &items {
            list.extend(item.run(frame)?);
        }
        Ok(Value::list(list))
    })
}

fn map(keys_and_values: Vec<Element>) -> Code {
    Code::new(move |frame| {
        let mut map = BTreeMap::new();
        for [key, value] in keys_and_values.as_chunks().0 {
            let key = key.code.run(frame)?;
            frame.budget.spend(STEPS_PER_ENTRY)?;
            frame.budget.spend_bytes(key.bytes())?;
            let key = key.key()?;
            match value.run(frame)? {
                Some(value) => map.insert(key, value),
                None => map.remove(&key),
            };
        }
        Ok(Value::Map(Rc::new(map)))
    })
}

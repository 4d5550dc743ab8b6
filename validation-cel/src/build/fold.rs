//! Works out, as an expression is built, what needs no object to be known.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use validation_language::pattern::{self, Regex};

use super::{FALSE, NULL, TRUE, all, any, count};
use crate::tree::Infix::{Equal, In, NotEqual};
use crate::tree::{Expr, Literal, Macro, Op};
use crate::{Budget, Program, Reads, Rule, Value};

pub(super) fn apply(op: Op, args: Vec<Expr>) -> Expr {
    match op {
        Op::And => connect(op, args, true),
        Op::Or => connect(op, args, false),
        _ => evaluate(&op, &args)
            .or_else(|| simplify(&op, &args))
            .unwrap_or_else(|| op.verbatim(args)),
    }
}

/// Joins terms with `&&` or `||`. Each matters only if those before it were `neutral`, so it is
/// simplified on that assumption.
fn connect(op: Op, terms: Vec<Expr>, neutral: bool) -> Expr {
    let (mut kept, mut facts) = (Vec::new(), Vec::new());
    let mut terms = terms.into_iter().filter(|term| *term != neutral.into()).peekable();
    while let Some(term) = terms.next() {
        let simpler = if facts.is_empty() { None } else { assume(&term, &facts) };
        let parts = match simpler.unwrap_or(term) {
            Expr::Literal(Literal::Bool(value)) if value == neutral => continue,
            decisive @ Expr::Literal(Literal::Bool(_)) => return decisive,
            Expr::Apply(inner, parts, _) if inner == op => parts.to_vec(),
            term => vec![term],
        };
        // Two things that cannot be said look alike without being the same.
        for part in parts.iter().filter(|part| terms.peek().is_some() && is_sayable(part)) {
            facts.extend([(part.clone(), neutral), (!part.clone(), !neutral)]);
        }
        kept.extend(parts);
    }
    match <[Expr; 1]>::try_from(kept) {
        Ok([only]) => only,
        Err(none) if none.is_empty() => neutral.into(),
        Err(several) => op.verbatim(several),
    }
}

fn is_sayable(expr: &Expr) -> bool {
    expr.find(&|part| matches!(part, Expr::Gap(_)).then_some(())).is_none()
}

/// The expression with what is known put in, or `None` if that changes nothing.
fn assume(expr: &Expr, facts: &[(Expr, bool)]) -> Option<Expr> {
    if let Some((_, value)) = facts.iter().find(|(fact, _)| fact == expr) {
        return Some((*value).into());
    }
    let Expr::Apply(op, args, _) = expr else { return None };
    let changes: Vec<_> = args.iter().map(|arg| assume(arg, facts)).collect();
    changes.iter().any(Option::is_some).then(|| {
        op.clone().of(changes
            .into_iter()
            .zip(args.iter())
            .map(|(new, old)| new.unwrap_or_else(|| old.clone())))
    })
}

fn simplify(op: &Op, args: &[Expr]) -> Option<Expr> {
    use Expr::Apply;
    use Literal::Bool;
    let negated = |terms: &[Expr]| Vec::from_iter(terms.iter().cloned().map(|term| !term));
    let is = |expr: &Expr, value: bool| if value { expr.clone() } else { !expr.clone() };
    Some(match (op, args) {
        (Op::Not, [Apply(Op::Not, inner, _)]) => inner[0].clone(),
        (Op::Not, [Apply(Op::And, terms, _)]) => any(negated(terms)),
        (Op::Not, [Apply(Op::Or, terms, _)]) => all(negated(terms)),
        (Op::Not, [Apply(Op::Infix(Equal), sides, _)]) => Op::Infix(NotEqual).of(sides.to_vec()),
        (Op::Not, [Apply(Op::Infix(NotEqual), sides, _)]) => Op::Infix(Equal).of(sides.to_vec()),
        (
            Op::Infix(Equal),
            [Expr::Literal(Bool(value)), other] | [other, Expr::Literal(Bool(value))],
        ) if is_condition(other) => is(other, *value),
        (Op::Infix(In), [item, list @ Apply(Op::List, items, _)])
            if items.len() < 2 && list.is_constant() =>
        {
            any(items.iter().map(|only| item.clone().equals(only.clone())))
        }
        (Op::If, [Expr::Literal(Bool(holds)), then, otherwise]) => {
            if *holds { then } else { otherwise }.clone()
        }
        (Op::If, [test, then, Expr::Literal(Bool(true))]) if is_presence(test) => {
            is(test, false) | then.clone()
        }
        (Op::If, [test, then, Expr::Literal(Bool(false))]) if is_presence(test) => {
            test.clone() & then.clone()
        }
        (Op::Loop(Macro::All, _), [_, body]) if *body == TRUE => TRUE,
        (Op::Loop(Macro::Exists, _), [_, body]) if *body == FALSE => FALSE,
        (Op::Loop(kind, _), [range, ..]) if range.operands().is_empty() => {
            unroll(*kind, range, &|item| item)?
        }
        _ => return None,
    })
}

/// Whether an expression only asks what is there. Any other may fail, which `&&` and `||` hide.
fn is_presence(expr: &Expr) -> bool {
    match expr {
        Expr::Apply(Op::And | Op::Or | Op::Not, terms, _) => terms.iter().all(is_presence),
        Expr::Apply(Op::Infix(Equal | NotEqual), sides, _) => sides[1] == NULL,
        _ => matches!(expr, Expr::Apply(Op::Has(_), ..)),
    }
}

/// Whether an expression can only be a bool, given that it is compared with one. A field could also be null.
fn is_condition(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Apply(Op::Has(_) | Op::Not | Op::And | Op::Or | Op::Infix(_) | Op::Loop(..), ..)
    )
}

/// An export tries the same few patterns on thousands of defaults, so each is compiled once.
fn is_match(text: &str, source: &str) -> Option<bool> {
    thread_local!(static COMPILED: RefCell<HashMap<String, Option<Regex>>> = RefCell::default());
    COMPILED.with_borrow_mut(|all| {
        let regex = all.entry(source.to_owned()).or_insert_with(|| pattern::compile(source).ok());
        Some(regex.as_ref()?.is_match(text))
    })
}

/// The result of an operation on constants, if it is a literal or a part of one of them.
fn evaluate(op: &Op, args: &[Expr]) -> Option<Expr> {
    let entry = |entries: &[Expr], key: &Expr| {
        entries.chunks(2).find(|it| it[0] == *key).map(|it| it[1].clone())
    };
    match (op, args) {
        _ if !args.iter().all(Expr::is_constant) => None,
        (Op::List | Op::Map | Op::IfPresent, _) => None,
        // It is there for the type checker.
        (Op::Function(name), _) if &**name == "dyn" => None,
        (Op::Has(it), [Expr::Apply(Op::Map, entries, _)]) => {
            Some(entry(entries, &(&*it.field).into()).is_some_and(|it| it != NULL).into())
        }
        (Op::Select(it), [Expr::Apply(Op::Map, entries, _)]) => {
            entry(entries, &(&*it.field).into())
        }
        (Op::Index, [Expr::Apply(Op::Map, entries, _), key]) => entry(entries, key),
        (Op::Method(name), [text, pattern]) if &**name == "matches" => {
            let (Some(text), Some(pattern)) = (text.text(), pattern.text()) else { return None };
            is_match(text, pattern).map(Expr::from)
        }
        _ => {
            let rule = Rule {
                source: "".into(),
                expr: op.clone().verbatim(args.to_vec()),
                reads: Reads::default(),
                is_transition: false,
            };
            Some(
                match Program::new(rule)
                    .evaluate(Value::Null, None, &Budget::new(&Cell::new(0)))
                    .ok()?
                {
                    Value::Bool(value) => value.into(),
                    Value::Int(value) => value.into(),
                    Value::Double(value) => value.into(),
                    Value::String(text) => (&*text).into(),
                    _ => return None,
                },
            )
        }
    }
}

/// A loop over a constant, written out.
pub(super) fn unroll(kind: Macro, range: &Expr, body: &impl Fn(Expr) -> Expr) -> Option<Expr> {
    let stride = match range {
        Expr::Apply(Op::List, ..) if range.is_constant() => 1,
        Expr::Apply(Op::Map, ..) if range.is_constant() => 2,
        _ => return None,
    };
    let results = range.operands().iter().step_by(stride).cloned().map(body);
    match kind {
        Macro::All => Some(all(results)),
        Macro::Exists => Some(any(results)),
        Macro::ExistsOne => Some(count(results).equals(1.into())),
        Macro::Filter | Macro::Map | Macro::TransformList if results.len() == 0 => {
            Some(Op::List.verbatim([]))
        }
        _ => None,
    }
}

//! Works out, as an expression is built, what needs no object to be known.

use std::cmp::Ordering;

use regex_lite::Regex;
use serde_json::Value as Json;

use super::{Expr, FALSE, Op, TRUE, all, any, constant};

pub(super) fn apply(op: Op, args: Vec<Expr>) -> Expr {
    match op {
        Op::And => connect(op, args, true),
        Op::Or => connect(op, args, false),
        _ => evaluate(&op, &args)
            .or_else(|| simplify(&op, &args))
            .unwrap_or_else(|| Expr::Apply(op, args.into())),
    }
}

/// Joins terms with `&&` or `||`. Each matters only if those before it were `neutral`, so it is
/// simplified on that assumption.
fn connect(op: Op, terms: Vec<Expr>, neutral: bool) -> Expr {
    let (mut kept, mut facts) = (Vec::new(), Vec::new());
    let mut terms = terms.into_iter().filter(|term| *term != constant(neutral)).peekable();
    while let Some(term) = terms.next() {
        let simpler = if facts.is_empty() { None } else { assume(&term, &facts) };
        let parts = match simpler.unwrap_or(term) {
            Expr::Const(Json::Bool(value)) if value == neutral => continue,
            decisive @ Expr::Const(Json::Bool(_)) => return decisive,
            Expr::Apply(inner, parts) if inner == op => parts.to_vec(),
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
        Err(none) if none.is_empty() => constant(neutral),
        Err(several) => Expr::Apply(op, several.into()),
    }
}

fn is_sayable(expr: &Expr) -> bool {
    expr.find(&|part| matches!(part, Expr::Impossible(_)).then_some(())).is_none()
}

/// The expression with what is known put in, or `None` if that changes nothing.
fn assume(expr: &Expr, facts: &[(Expr, bool)]) -> Option<Expr> {
    if let Some((_, value)) = facts.iter().find(|(fact, _)| fact == expr) {
        return Some(constant(*value));
    }
    let Expr::Apply(op, args) = expr else { return None };
    let changes: Vec<_> = args.iter().map(|arg| assume(arg, facts)).collect();
    changes.iter().any(Option::is_some).then(|| {
        op.clone().of(changes
            .into_iter()
            .zip(args.iter())
            .map(|(new, old)| new.unwrap_or_else(|| old.clone())))
    })
}

fn simplify(op: &Op, args: &[Expr]) -> Option<Expr> {
    use Expr::{Apply, Const};
    let negated = |terms: &[Expr]| terms.iter().cloned().map(|term| !term).collect::<Vec<_>>();
    let is = |expr: &Expr, value: bool| if value { expr.clone() } else { !expr.clone() };
    Some(match (op, args) {
        (Op::Not, [Apply(Op::Not, inner)]) => inner[0].clone(),
        (Op::Not, [Apply(Op::And, terms)]) => any(negated(terms)),
        (Op::Not, [Apply(Op::Or, terms)]) => all(negated(terms)),
        (Op::Not, [Apply(Op::Infix("=="), sides)]) => Op::Infix("!=").of(sides.to_vec()),
        (Op::Not, [Apply(Op::Infix("!="), sides)]) => Op::Infix("==").of(sides.to_vec()),
        (
            Op::Infix("=="),
            [Const(Json::Bool(value)), other] | [other, Const(Json::Bool(value))],
        ) if is_condition(other) => is(other, *value),
        (Op::Infix("in"), [item, Const(Json::Array(list))]) if list.len() < 2 => {
            any(list.iter().map(|only| item.clone().equals(constant(only.clone()))))
        }
        (Op::If, [Const(Json::Bool(holds)), then, otherwise]) => {
            if *holds { then } else { otherwise }.clone()
        }
        (Op::If, [test, then, Const(Json::Bool(true))]) if is_presence(test) => {
            is(test, false) | then.clone()
        }
        (Op::If, [test, then, Const(Json::Bool(false))]) if is_presence(test) => {
            test.clone() & then.clone()
        }
        (Op::Loop("all", _), [_, body]) if *body == TRUE => TRUE,
        (Op::Loop("exists", _), [_, body]) if *body == FALSE => FALSE,
        _ => return None,
    })
}

/// Whether an expression only asks what is there. Any other may fail, which `&&` and `||` hide.
fn is_presence(expr: &Expr) -> bool {
    match expr {
        Expr::Apply(Op::And | Op::Or | Op::Not, terms) => terms.iter().all(is_presence),
        Expr::Apply(Op::Infix("==" | "!="), sides) => sides[1] == constant(Json::Null),
        _ => matches!(expr, Expr::Apply(Op::Has(_), _)),
    }
}

/// Whether an expression can only be a bool. A field could also be null.
fn is_condition(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Apply(Op::Has(_) | Op::Not | Op::And | Op::Or | Op::Infix(_) | Op::Loop(..), _)
    )
}

fn evaluate(op: &Op, args: &[Expr]) -> Option<Expr> {
    let args: Vec<&Json> = args.iter().map(Expr::known).collect::<Option<_>>()?;
    Some(match (op, args.as_slice()) {
        (Op::Not, [Json::Bool(value)]) => constant(!value),
        (Op::Has(field), [object]) => constant(!object[field].is_null()),
        (Op::Select(field), [object]) | (Op::Index, [object, Json::String(field)]) => {
            constant(object.get(field)?.clone())
        }
        (Op::Infix("in"), [item, Json::Array(list)]) => constant(list.contains(item)),
        (Op::Infix("in"), [Json::String(key), Json::Object(map)]) => {
            constant(map.contains_key(key))
        }
        (Op::Infix(operator), [a, b]) => constant(infix(operator, a, b)?),
        (Op::Function(name), [value]) => constant(function(name, value)?),
        (Op::Method(name), [Json::String(text), Json::String(pattern)]) if name == "matches" => {
            // On ASCII this engine agrees with the API server's.
            constant(Regex::new(pattern).ok().filter(|_| text.is_ascii())?.is_match(text))
        }
        _ => return None,
    })
}

fn infix(operator: &str, a: &Json, b: &Json) -> Option<Json> {
    let integers = a.as_i64().zip(b.as_i64());
    let order = || -> Option<Ordering> {
        integers.map(|(a, b)| a.cmp(&b)).or_else(|| a.as_f64()?.partial_cmp(&b.as_f64()?))
    };
    Some(match operator {
        "==" => order().map_or(a == b, Ordering::is_eq).into(),
        "!=" => order().map_or(a != b, Ordering::is_ne).into(),
        "<" => order()?.is_lt().into(),
        "<=" => order()?.is_le().into(),
        ">" => order()?.is_gt().into(),
        ">=" => order()?.is_ge().into(),
        "+" => integers.and_then(|(a, b)| a.checked_add(b))?.into(),
        "%" => integers.and_then(|(a, b)| a.checked_rem(b))?.into(),
        _ => return None,
    })
}

fn function(name: &str, value: &Json) -> Option<Json> {
    Some(match (name, value) {
        ("size", Json::String(text)) => text.chars().count().into(),
        ("size", Json::Array(items)) => items.len().into(),
        ("size", Json::Object(entries)) => entries.len().into(),
        ("double", Json::Number(number)) => number.as_f64()?.into(),
        ("string", Json::String(_)) => value.clone(),
        _ => return None,
    })
}

/// A loop over a constant, written out.
pub(super) fn unroll(name: &str, range: &Expr, body: &impl Fn(Expr) -> Expr) -> Option<Expr> {
    let items: Vec<_> = match range {
        Expr::Const(Json::Array(items)) => items.iter().cloned().map(constant).collect(),
        Expr::Const(Json::Object(map)) => map.keys().cloned().map(constant).collect(),
        _ => return None,
    };
    match name {
        "all" => Some(all(items.into_iter().map(body))),
        "exists" => Some(any(items.into_iter().map(body))),
        "exists_one" => Some(count(items.into_iter().map(body)).equals(constant(1))),
        _ => items.is_empty().then(|| range.clone()),
    }
}

/// How many of `conditions` hold.
pub(in crate::export) fn count(conditions: impl Iterator<Item = Expr>) -> Expr {
    let ones = conditions.map(|condition| condition.choose(constant(1), constant(0)));
    ones.reduce(|sum, one| sum.infix("+", one)).unwrap_or(constant(0))
}

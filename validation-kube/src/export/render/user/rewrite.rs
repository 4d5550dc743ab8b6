//! The walk over a parsed rule.

use cel::common::ast::operators::*;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr as Ast, LiteralValue};
use cel::parser::Expression;
use serde_json::{Value as Json, json};

use super::term::{Term, converted};
use super::{Value, entry_parts, optional_selection};
use crate::export::Obstacle;
use crate::export::cel::{Expr, Op, all, any, constant, word};
use crate::export::shape::{Kind, List, Unit};

/// The variables in scope, innermost last.
#[derive(Clone)]
pub(super) struct Rewriter<'r, 'a>(pub Vec<(&'r str, Term<'a>)>);

impl<'r, 'a> Rewriter<'r, 'a> {
    pub fn expr(&self, ast: &'r Expression) -> Expr {
        self.term(ast).done()
    }

    fn term(&self, ast: &'r Expression) -> Term<'a> {
        Term::Done(match &ast.expr {
            Ast::Ident(name) => match self.0.iter().rfind(|(variable, _)| variable == name) {
                Some((_, term)) => return term.clone(),
                None => word(name),
            },
            Ast::Literal(value) => literal(value),
            Ast::Select(select) if select.test => self.term(&select.operand).has(&select.field),
            Ast::Select(select) => return self.term(&select.operand).select(&select.field),
            Ast::Call(call) => return self.call(call),
            Ast::Comprehension(it) => {
                return self.repeat(it).unwrap_or(Term::Done(Obstacle::Expression.into()));
            }
            Ast::List(list) if list.optional_indices.is_empty() => {
                Op::List.of(list.elements.iter().map(|it| self.expr(it)))
            }
            Ast::Map(map) => match map
                .entries
                .iter()
                .map(|entry| entry_parts(&entry.expr))
                .collect::<Option<Vec<_>>>()
            {
                Some(entries) => Op::Map.of(entries.into_iter().flatten().map(|it| self.expr(it))),
                None => Obstacle::Expression.into(),
            },
            _ => Obstacle::Expression.into(),
        })
    }

    fn call(&self, call: &'r CallExpr) -> Term<'a> {
        if let Some((parent, name)) = optional_selection(call) {
            return self.term(parent).maybe().select(name);
        }
        if let Some(expr) = self.repeat_with_index(call) {
            return Term::Done(expr);
        }
        let terms: Vec<_> =
            call.target.as_deref().into_iter().chain(&call.args).map(|it| self.term(it)).collect();
        let name = call.func_name.as_str();
        Term::Done(match (name, terms.as_slice()) {
            (INDEX, [parent, key]) => return parent.clone().index(key),
            (OPT_INDEX, [parent, key]) => return parent.clone().maybe().index(key),
            ("value", [Term::Maybe(value)]) => return Term::Value(value.clone()),
            ("hasValue", [Term::Maybe(value)]) => value.is_there(),
            ("orValue", [Term::Maybe(value), other]) => {
                value.is_there().choose(converted(value), other.done())
            }
            ("size", [Term::Value(value)]) if value.shape.is_collection() => {
                value.read(|it| it.wire.clone().through("size"))
            }
            ("size", [Term::Value(value)]) if value.shape.unit() == Some(Unit::Bytes) => {
                value.read(Value::decoded_size)
            }
            (EQUALS, [a, b]) => a.equals(b),
            (NOT_EQUALS, [a, b]) => !a.equals(b),
            (IN, [item, Term::Value(list)])
                if matches!(list.shape.kind, Kind::List(_)) && !list.is_plain() =>
            {
                list.each("exists", |other| item.equals(&Term::Value(other)))
            }
            (IN, [key, Term::Value(map)]) if map.shape.is_collection() => map.holds(key.done()),
            (_, terms) => {
                operation(name, call.target.is_some(), terms.iter().map(Term::done).collect())
            }
        })
    }

    /// A macro with two variables, which the parser leaves as a call.
    fn repeat_with_index(&self, call: &'r CallExpr) -> Option<Expr> {
        let name = ["all", "exists", "existsOne", "transformList"]
            .into_iter()
            .find(|name| *name == call.func_name)?;
        let [
            Expression { expr: Ast::Ident(first), .. },
            Expression { expr: Ast::Ident(second), .. },
            body,
        ] = &call.args[..]
        else {
            return None;
        };
        let Term::Value(range) = self.term(call.target.as_ref()?) else { return None };
        let (Kind::List(List { item: shape, .. }) | Kind::Map { value: shape, .. }) =
            &range.shape.kind
        else {
            return None;
        };
        Some(range.read(|range| {
            range.wire.clone().bind(name, |[key, element]| {
                let bound = [
                    (first.as_str(), Term::Done(key)),
                    (second, Term::Value(range.element(shape, element))),
                ];
                Self([&self.0[..], &bound].concat()).expr(body)
            })
        }))
    }

    /// Finds again the macro that the parser expanded.
    fn repeat(&self, it: &'r ComprehensionExpr) -> Option<Term<'a>> {
        let range = self.term(&it.iter_range);
        let each = |range: &Term<'a>, name, body: &'r Expression| {
            range.each(name, |item| {
                Self([&self.0[..], &[(it.iter_var.as_str(), item)]].concat()).expr(body)
            })
        };
        let appended = |step: &'r Expression| match &step.expr {
            Ast::Call(add) => {
                if let Ast::List(list) = &add.args.get(1)?.expr {
                    list.elements.first()
                } else {
                    None
                }
            }
            _ => None,
        };
        let Ast::Call(step) = &it.loop_step.expr else { return None };
        Some(match (step.func_name.as_str(), step.args.as_slice()) {
            (LOGICAL_AND, [_, body]) => Term::Done(each(&range, "all", body)),
            (LOGICAL_OR, [_, body]) => Term::Done(each(&range, "exists", body)),
            (ADD, _) => Term::Done(each(&range, "map", appended(&it.loop_step)?)),
            (CONDITIONAL, [test, then, _]) => match appended(then) {
                None => Term::Done(each(&range, "exists_one", test)),
                Some(result) => {
                    let kept = range.filtered(each(&range, "filter", test));
                    if result.expr == Ast::Ident(it.iter_var.clone()) {
                        kept
                    } else {
                        Term::Done(each(&kept, "map", result))
                    }
                }
            },
            _ => return None,
        })
    }
}

fn operation(name: &str, is_method: bool, args: Vec<Expr>) -> Expr {
    const INFIX: [&str; 9] = ["+", "-", "*", "/", "%", "<", "<=", ">", ">="];
    let infix = INFIX.into_iter().find(|sign| find_operator(sign) == Some(name));
    match (name, infix) {
        (_, Some(sign)) => Op::Infix(sign).of(args),
        (IN, _) => Op::Infix("in").of(args),
        (LOGICAL_AND, _) => all(args),
        (LOGICAL_OR, _) => any(args),
        (LOGICAL_NOT, _) => Op::Not.of(args),
        (CONDITIONAL, _) => Op::If.of(args),
        (NEGATE, _) => Op::Function("-".to_owned()).of(args),
        // The parser leaves these macros as calls, so their variables would go unconverted.
        ("all" | "exists" | "existsOne" | "optMap" | "optFlatMap" | "sortBy" | "bind", _) => {
            Obstacle::Expression.into()
        }
        ("distinct" | "flatten" | "range" | "reverse" | "slice" | "sort", _) => {
            Obstacle::Function.into()
        }
        _ if name.starts_with("transform") => Obstacle::Expression.into(),
        _ if is_method => Op::Method(name.to_owned()).of(args),
        _ => Op::Function(name.to_owned()).of(args),
    }
}

fn literal(value: &LiteralValue) -> Expr {
    match value {
        LiteralValue::Boolean(it) => constant(*it.inner()),
        LiteralValue::Int(it) => constant(*it.inner()),
        LiteralValue::Double(it) => constant(json!(*it.inner())),
        LiteralValue::String(it) => constant(it.inner()),
        LiteralValue::Null => constant(Json::Null),
        LiteralValue::UInt(it) => word(&format!("{}u", it.inner())),
        LiteralValue::Bytes(it) => word(&format!(
            "b'{}'",
            it.inner().iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>()
        )),
    }
}

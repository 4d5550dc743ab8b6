//! A `cel` rule, rewritten so that it sees values as the runtime shows them: strings parsed,
//! defaults filled in, and equality semantic.

use std::rc::Rc;

use cel::common::ast::operators::*;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr as Ast, LiteralValue};
use cel::parser::{Expression, Parser};
use serde_json::{Value as Json, json};
use validation_runtime::describe::Representation;

use super::Value;
use crate::export::Obstacle;
use crate::export::cel::print::names;
use crate::export::cel::{Dialect, Expr, Op, all, any, constant, word};
use crate::export::check::Input;
use crate::export::place::{Place, Step};
use crate::export::shape::{Kind, List, Scalar, Shape, Unit, Variant};

pub(in crate::export) struct UserRule(Expression);

/// A part of the rule.
#[derive(Clone)]
enum Term<'a> {
    /// A part of the object, which has yet to be converted.
    Value(Value<'a>),
    /// The same, in an optional.
    Maybe(Value<'a>),
    Done(Expr),
}

/// The variables in scope, innermost last.
#[derive(Clone)]
struct Rewriter<'r, 'a>(Vec<(&'r str, Term<'a>)>);

impl UserRule {
    pub fn parse(text: &str) -> Option<Self> {
        Parser::new().enable_optional_syntax(true).parse(text).ok().map(Self)
    }

    pub fn is_transition(&self) -> bool {
        self.0.references().has_variable("oldSelf")
    }

    /// The values at or below `place` that the rule reads.
    pub fn inputs(&self, place: &Place) -> Vec<Input> {
        let mut read = Vec::new();
        reads(&self.0, place, &mut read);
        read
    }

    pub fn convert<'a>(&self, new: &Value<'a>, old: Option<&Value<'a>>) -> Expr {
        let variables = [("self", new), ("oldSelf", old.unwrap_or(new))];
        Rewriter(variables.map(|(name, value)| (name, Term::Value(value.clone()))).into())
            .expr(&self.0)
    }
}

fn reads(ast: &Expression, root: &Place, read: &mut Vec<Input>) {
    if let Some(place) = place_of(ast, root) {
        let is_test = matches!(&ast.expr, Ast::Select(select) if select.test);
        let input = if is_test { Input::IsThere(place) } else { Input::Value(place) };
        return read.extend((!read.contains(&input)).then_some(input));
    }
    let parts: Vec<&Expression> = match &ast.expr {
        Ast::Select(select) => vec![&select.operand],
        Ast::Call(call) => call.target.as_deref().into_iter().chain(&call.args).collect(),
        Ast::Comprehension(it) => vec![&it.iter_range, &it.loop_step],
        Ast::List(list) => list.elements.iter().collect(),
        Ast::Map(map) => {
            map.entries.iter().flat_map(|entry| entry_parts(&entry.expr)).flatten().collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter().for_each(|part| reads(part, root, read));
}

/// The field that a chain of selections from `self` or `oldSelf` ends at.
fn place_of(ast: &Expression, root: &Place) -> Option<Place> {
    let (parent, name) = match &ast.expr {
        Ast::Ident(name) => {
            return matches!(name.as_str(), "self" | "oldSelf").then(|| root.clone());
        }
        Ast::Select(select) => (&*select.operand, select.field.as_str()),
        Ast::Call(call) => optional_selection(call)?,
        _ => return None,
    };
    let parent = place_of(parent, root)?;
    parent.field(&[field_named(parent.shape(), name)?.to_owned()])
}

fn optional_selection(call: &CallExpr) -> Option<(&Expression, &str)> {
    match (call.func_name.as_str(), call.args.as_slice()) {
        (
            OPT_SELECT,
            [parent, Expression { expr: Ast::Literal(LiteralValue::String(name)), .. }],
        ) => Some((parent, name.inner())),
        _ => None,
    }
}

fn entry_parts(entry: &EntryExpr) -> Option<[&Expression; 2]> {
    match entry {
        EntryExpr::MapEntry(entry) if !entry.optional => Some([&entry.key, &entry.value]),
        _ => None,
    }
}

/// The name on the wire of the field that a rule calls `name`.
fn field_named<'s>(shape: &'s Shape, name: &str) -> Option<&'s str> {
    shape.members().iter().find_map(|member| match member.step.field() {
        Some(field) => names(name, field).then_some(field),
        None => field_named(&member.shape, name),
    })
}

impl<'r, 'a> Rewriter<'r, 'a> {
    fn expr(&self, ast: &'r Expression) -> Expr {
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

impl<'a> Term<'a> {
    fn done(&self) -> Expr {
        match self {
            Self::Value(value) => converted(value),
            Self::Maybe(value) => value.is_there().choose(
                converted(value).through("optional.of"),
                Op::Function("optional.none".to_owned()).of([]),
            ),
            Self::Done(expr) => expr.clone(),
        }
    }

    fn maybe(self) -> Self {
        match self {
            Self::Value(value) | Self::Maybe(value)
                if !matches!(value.shape.kind, Kind::Unknown) =>
            {
                Self::Maybe(value)
            }
            _ => Self::Done(Obstacle::Expression.into()),
        }
    }

    fn inside(
        self,
        known: impl Fn(&Value<'a>) -> Option<Value<'a>>,
        otherwise: impl Fn(Expr) -> Expr,
    ) -> Self {
        match &self {
            Self::Value(value) => known(value).map(Self::Value),
            Self::Maybe(value) => {
                Some(known(value).map_or(Self::Done(Obstacle::Expression.into()), Self::Maybe))
            }
            Self::Done(_) => None,
        }
        .unwrap_or_else(|| Self::Done(otherwise(self.done())))
    }

    /// Makes it an error to read a value that is `None`.
    fn demanded(self) -> Self {
        let Self::Value(value) = &self else { return self };
        if value.defaulted {
            return self;
        }
        // Only a policy can read a null.
        let is_readable = value.dialect == Dialect::Policy
            && value.shape.optional
            && matches!(value.wire, Expr::Apply(Op::Select(_), _));
        let error = Op::Function("optional.none".to_owned()).of([]).call("value", []);
        let wire = value.wire.clone();
        Self::Value(value.named(if is_readable {
            value.present.clone().choose(wire, error)
        } else {
            wire
        }))
    }

    fn select(self, name: &str) -> Self {
        self.inside(|value| field(value, name), |expr| expr.select(name)).demanded()
    }

    fn has(self, name: &str) -> Expr {
        match self.inside(|value| field(value, name), |expr| expr.has(name)) {
            Self::Value(field) | Self::Maybe(field) => field.is_there(),
            Self::Done(expr) => expr,
        }
    }

    fn index(self, key: &Self) -> Self {
        let element = |value: &Value<'a>| match &value.shape.kind {
            Kind::Map { value: shape, .. } => Some(value.entry(key.done(), shape)),
            Kind::List(list) => {
                let size = value.read(|it| it.wire.clone().through("size"));
                let item = value.element(&list.item, value.wire.clone().index(key.done()));
                let inside = key.done().infix(">=", constant(0)) & key.done().infix("<", size);
                Some(Value { present: inside & item.present.clone(), ..item })
            }
            _ => None,
        };
        self.inside(element, |expr| expr.index(key.done())).demanded()
    }

    fn each(&self, name: &'static str, body: impl Fn(Self) -> Expr) -> Expr {
        match self {
            Self::Value(list) if matches!(list.shape.kind, Kind::List(_)) => {
                list.each(name, |item| body(Self::Value(item)))
            }
            Self::Value(map) if map.shape.is_collection() => {
                map.read(|it| it.wire.clone().each(name, |key| body(Self::Done(key))))
            }
            _ => self.done().each(name, |item| body(Self::Done(item))),
        }
    }

    /// Some of this list's items, which `wire` stands for.
    fn filtered(&self, wire: Expr) -> Self {
        match self {
            Self::Value(list) if matches!(list.shape.kind, Kind::List(_)) => {
                Self::Value(list.named(wire))
            }
            _ => Self::Done(wire),
        }
    }

    fn equals(&self, other: &Self) -> Expr {
        let is_unordered =
            |value: &Value| matches!(&value.shape.kind, Kind::List(list) if !list.ordered);
        match (self, other) {
            (Self::Maybe(a), Self::Maybe(b)) => {
                a.is_there().equals(b.is_there())
                    & (!a.is_there() | Self::Value(a.clone()).equals(&Self::Value(b.clone())))
            }
            (Self::Value(a), Self::Value(b))
                if is_alike(a, b)
                    && (a.shape.scalar().is_none() || a.shape.unit() == Some(Unit::Bytes)) =>
            {
                a.equals(b)
            }
            (Self::Value(set), other) if is_unordered(set) => {
                let (set, other) = (converted(set), other.done());
                let size = |list: &Expr| list.clone().through("size");
                size(&set).equals(size(&other))
                    & Op::Function("sets.equivalent".to_owned()).of([set, other])
            }
            _ => self.done().equals(other.done()),
        }
    }
}

/// Whether two values are compared by the same rules.
fn is_alike(a: &Value, b: &Value) -> bool {
    match (&a.shape.kind, &b.shape.kind) {
        (Kind::List(a), Kind::List(b)) => a.ordered == b.ordered,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

fn field<'a>(parent: &Value<'a>, name: &str) -> Option<Value<'a>> {
    match &parent.shape.kind {
        Kind::Map { value, .. } => Some(parent.entry(constant(name), value)),
        Kind::Enum(variants) => in_variants(parent, variants, name),
        _ => match field_named(&parent.shape, name) {
            Some(name) => Some(parent.member(name)),
            None => {
                let mut flattened = parent.shape.members().iter().filter(|it| it.step.stays());
                flattened.find_map(|member| field(&parent.step(&member.step, &member.shape), name))
            }
        },
    }
}

/// An enum's tag, or a field that has one type in all the variants that have it.
fn in_variants<'a>(parent: &Value<'a>, variants: &[Variant], name: &str) -> Option<Value<'a>> {
    if let Representation::Internal { tag } | Representation::Adjacent { tag, .. } =
        &variants.first()?.described.representation
        && names(name, tag)
        && variants.iter().all(|variant| !variant.described.other)
    {
        return Some(
            parent
                .step(&Step::Field(tag.clone()), &Rc::new(Shape::new(Kind::Scalar(Scalar::Text)))),
        );
    }
    let mut found = variants.iter().filter_map(|Variant { content, .. }| {
        let value = parent.step(&content.step, &content.shape);
        match content.step.field() {
            Some(own) => names(name, own).then_some(value),
            None => field(&value, name),
        }
    });
    found.next().and_then(|first| {
        found.try_fold(first, |all, next| {
            let is_alike = all.shape.scalar().is_some_and(|it| Some(it) == next.shape.scalar())
                && all.defaulted == next.defaulted;
            is_alike.then(|| Value { reached: all.reached.clone() | next.reached, ..all })
        })
    })
}

/// The value with the type that a rule expects of it.
fn converted(value: &Value) -> Expr {
    value.read(|it| match &it.shape.kind {
        Kind::Scalar(_) => match it.shape.unit() {
            Some(Unit::Quantity) => it.text(),
            Some(Unit::Bytes) => Obstacle::Expression.into(),
            _ => it.parsed(),
        },
        Kind::List(list) if list.item.scalar().is_some() => {
            let item = it.element(&list.item, word("item"));
            if converted(&item) == item.wire {
                it.wire.clone()
            } else {
                it.each("map", |item| converted(&item))
            }
        }
        _ if it.is_plain() => it.wire.clone(),
        _ => Obstacle::Expression.into(),
    })
}

//! Follows the parts of the object through a rule, to convert each where it is used.

use std::rc::Rc;

use validation_runtime::describe::Representation;

use super::{Value, field_named};
use crate::export::Obstacle;
use crate::export::cel::print::names;
use crate::export::cel::{Dialect, Expr, Op, constant, word};
use crate::export::place::Step;
use crate::export::shape::{Kind, Scalar, Shape, Unit, Variant};

/// A part of the rule.
#[derive(Clone)]
pub(super) enum Term<'a> {
    /// A part of the object, which has yet to be converted.
    Value(Value<'a>),
    /// The same, in an optional.
    Maybe(Value<'a>),
    Done(Expr),
}

impl<'a> Term<'a> {
    pub fn done(&self) -> Expr {
        match self {
            Self::Value(value) => converted(value),
            Self::Maybe(value) => value.is_there().choose(
                converted(value).through("optional.of"),
                Op::Function("optional.none".to_owned()).of([]),
            ),
            Self::Done(expr) => expr.clone(),
        }
    }

    pub fn maybe(self) -> Self {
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

    pub fn select(self, name: &str) -> Self {
        self.inside(|value| field(value, name), |expr| expr.select(name)).demanded()
    }

    pub fn has(self, name: &str) -> Expr {
        match self.inside(|value| field(value, name), |expr| expr.has(name)) {
            Self::Value(field) | Self::Maybe(field) => field.is_there(),
            Self::Done(expr) => expr,
        }
    }

    pub fn index(self, key: &Self) -> Self {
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

    pub fn each(&self, name: &'static str, body: impl Fn(Self) -> Expr) -> Expr {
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
    pub fn filtered(&self, wire: Expr) -> Self {
        match self {
            Self::Value(list) if matches!(list.shape.kind, Kind::List(_)) => {
                Self::Value(list.named(wire))
            }
            _ => Self::Done(wire),
        }
    }

    pub fn equals(&self, other: &Self) -> Expr {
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
            // A CRD's type checker refuses to compare a double with an integer.
            (Self::Value(it), number) | (number, Self::Value(it))
                if it.shape.scalar() == Some(Scalar::Float) =>
            {
                let number = number.done();
                let is_integer = matches!(&number, Expr::Const(json) if json.is_i64());
                converted(it).equals(if is_integer { number.through("double") } else { number })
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
pub(super) fn converted(value: &Value) -> Expr {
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

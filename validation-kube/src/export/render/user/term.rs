//! Follows the parts of the object through a rule, to convert each where it is used.

use validation_cel::Member;
use validation_language::parse::Unit;
use validation_runtime::describe::Representation;

use super::Value;
use crate::export::Obstacle;
use crate::export::cel::{Expr, Infix, Macro, Op, constant, function, word};
use crate::model::{Kind, Scalar, Shape, Step, Variant};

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
            Self::Maybe(value) => value
                .is_there()
                .choose(converted(value).through("optional.of"), function("optional.none", [])),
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
        let is_readable = !value.dialect.is_crd
            && value.shape.optional
            && matches!(value.wire, Expr::Apply(Op::Select(_), ..));
        let error = function("optional.none", []).call("value", []);
        let wire = value.wire.clone();
        Self::Value(value.named(if is_readable {
            value.present.clone().choose(wire, error)
        } else {
            wire
        }))
    }

    pub fn select(self, name: &Member) -> Self {
        self.inside(|value| field(value, name), |expr| Op::Select(name.clone()).of([expr]))
            .demanded()
    }

    pub fn has(self, name: &Member) -> Expr {
        match self.inside(|value| field(value, name), |expr| Op::Has(name.clone()).of([expr])) {
            Self::Value(field) | Self::Maybe(field) => field.is_there(),
            Self::Done(expr) => expr,
        }
    }

    pub fn index(self, key: &Self) -> Self {
        let element = |value: &Value<'a>| match &value.shape.kind {
            Kind::Map { value: shape, .. } => Some(value.entry(key.done(), shape)),
            Kind::List(list) => {
                let size = value.read(|it| it.wire.clone().size());
                let item = value.element(&list.item, value.wire.clone().index(key.done()));
                let inside = key.done().infix(Infix::GreaterOrEqual, constant(0))
                    & key.done().infix(Infix::Less, size);
                Some(Value { present: inside & item.present.clone(), ..item })
            }
            _ => None,
        };
        self.inside(element, |expr| expr.index(key.done())).demanded()
    }

    /// `list + self`, where that unites sets and merges map lists by key.
    pub fn merged_into(&self, list: &Value<'a>) -> Expr {
        let Some(identity) = list.shape.list() else { return Obstacle::Expression.into() };
        match self {
            Self::Value(other) if other.shape.list().is_some() => list.read(|a| {
                other.read(|b| {
                    if a.is_identified_by_server() {
                        return a.wire.clone().infix(Infix::Add, b.wire.clone());
                    }
                    let copies = |of: &Value<'a>, kind, item: &Value<'a>| {
                        of.each(kind, |it| it.identifies(item, identity))
                    };
                    let replaced = |own: Value<'a>| {
                        copies(b, Macro::Exists, &own)
                            .choose(copies(b, Macro::Filter, &own).index(constant(0)), own.wire)
                    };
                    let kept = if identity.keys.is_empty() {
                        a.wire.clone()
                    } else {
                        a.each(Macro::Map, replaced)
                    };
                    kept.infix(
                        Infix::Add,
                        b.each(Macro::Filter, |item| !copies(a, Macro::Exists, &item)),
                    )
                })
            }),
            _ if identity.keys.is_empty()
                && list.element(&identity.item, word("item")).is_plain() =>
            {
                list.read(|a| {
                    a.wire
                        .clone()
                        .infix(Infix::Add, self.done().bind(Macro::Filter, |[item]| !a.holds(item)))
                })
            }
            _ => Obstacle::Expression.into(),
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
                let size = |list: &Expr| list.clone().size();
                size(&set).equals(size(&other)) & function("sets.equivalent", [set, other])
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

fn field<'a>(parent: &Value<'a>, name: &Member) -> Option<Value<'a>> {
    match &parent.shape.kind {
        Kind::Map { value, .. } => Some(parent.entry(constant(&*name.written), value)),
        Kind::Enum(variants) => in_variants(parent, variants, name),
        _ => match parent
            .shape
            .route(&name.field)
            .filter(|route| route.iter().any(|it| !it.step.stays()))
        {
            Some(_) => Some(parent.member(&name.field)),
            None => {
                let mut flattened = parent
                    .shape
                    .members()
                    .iter()
                    .filter(|it| it.step.stays() && it.shape.hidden.is_none());
                flattened.find_map(|member| field(&parent.step(&member.step, &member.shape), name))
            }
        },
    }
}

/// An enum's tag, or a field that has one type in all the variants that have it.
fn in_variants<'a>(parent: &Value<'a>, variants: &[Variant], name: &Member) -> Option<Value<'a>> {
    if let Representation::Internal { tag } | Representation::Adjacent { tag, .. } =
        &variants.first()?.representation
        && *name.field == **tag
        && variants.iter().all(|variant| !variant.other)
    {
        return Some(
            parent.step(&Step::Field(tag.clone()), &Shape::new(Kind::Scalar(Scalar::Text)).into()),
        );
    }
    let mut found = variants.iter().filter_map(|Variant { content, .. }| {
        let value = parent.step(&content.step, &content.shape);
        match content.step.field() {
            Some(own) => (*name.field == *own).then_some(value),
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
        Kind::List(list) if list.item.scalar().is_some() || list.item.names().is_some() => {
            let item = it.element(&list.item, word("item"));
            if converted(&item) == item.wire {
                it.wire.clone()
            } else {
                it.each(Macro::Map, |item| converted(&item))
            }
        }
        _ if it.is_plain() || matches!(it.wire, Expr::Gap(_)) => it.wire.clone(),
        _ => Obstacle::Expression.into(),
    })
}

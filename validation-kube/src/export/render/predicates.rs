//! What each test asks of its subject.

use validation_runtime::describe::{GroupKind, Limit, Literal, Transition};

use super::{Renderer, Scope, Value};
use crate::export::Obstacle;
use crate::export::cel::{Dialect, Expr, Op, TRUE, any, constant, count};
use crate::export::check::{Operand, Test};
use crate::export::shape::{Kind, Scalar, Unit};

/// `old` is the subject's counterpart, for a transition test.
pub(super) fn holds<'a>(test: &Test, new: &Scope<'a>, old: Option<&Scope<'a>>) -> Expr {
    let value = &assumed(test, new.value());
    let stored = old.map(|old| assumed(test, old.value()));
    match (test, &stored) {
        (Test::Set(true), _) => value.is_set(),
        (Test::Set(false), _) => !value.is_set(),
        (Test::Compare(sign, operand), _) => {
            against(value, operand, new, |a, b| compare(a, sign, b))
        }
        (Test::MultipleOf(operand), _) => against(value, operand, new, is_multiple),
        (Test::Size(limit, size), _) => value.read(|it| within(it, *limit, *size)),
        (Test::Matches(pattern, true), _) => value.read(|it| it.text().matches(pattern)),
        (Test::Matches(pattern, false), _) => value.read(|it| !it.text().matches(pattern)),
        (Test::Function(function), _) => value.read(function),
        (Test::Library(name), _) => {
            let validator = Op::Function(format!("format.{name}")).of([]);
            !validator.call("validate", [value.text()]).call("hasValue", [])
        }
        (Test::Among(values, true), _) => value.is_among(values),
        (Test::Among(values, false), _) => !value.is_among(values),
        (Test::Unique { .. }, _) => copies_within(value, |_| constant(1)),
        (Test::KeyOf(place), _) => names_an_item(value, &new.get(place).or_empty()),
        (Test::Group(kind, members), _) => {
            let set = members.iter().map(|member| new.get(member).is_set());
            match kind {
                GroupKind::Union => count(set).equals(constant(1)),
                GroupKind::ZeroOrOneOf => count(set).infix("<=", constant(1)),
                GroupKind::AtLeastOneOf => any(set),
            }
        }
        (Test::Holds(guard), _) => Renderer::CREATE.guard(guard, new),
        (Test::Cel(rule), _) => rule.convert(value, stored.as_ref()),
        (Test::Impossible(obstacle), _) => (*obstacle).into(),
        (Test::Immutable, Some(stored)) => value.equals(stored),
        (Test::Update(transition), Some(stored)) => allows(*transition, value, stored),
        (Test::Monotonic, Some(stored)) => parsed_pair(value, stored, |a, b| a.compare(">=", b)),
        (Test::Immutable | Test::Update(_) | Test::Monotonic, None) => TRUE,
    }
}

/// The subject, given that it is judged.
fn assumed<'a>(test: &Test, value: &Value<'a>) -> Value<'a> {
    let known = !test.sees_none() && !value.defaulted && !value.shape.is_collection();
    Value {
        reached: TRUE,
        present: if known { TRUE } else { value.present.clone() },
        ..value.clone()
    }
}

type Relation<'r, 'a> = &'r dyn Fn(&Value<'a>, &Value<'a>) -> Expr;

fn against<'a>(
    value: &Value<'a>,
    operand: &Operand,
    scope: &Scope<'a>,
    relation: impl Fn(&Value<'a>, &Value<'a>) -> Expr,
) -> Expr {
    let relation: Relation = &relation;
    let fixed = |other: Value<'a>| value.read(|it| !it.parses() | relation(it, &other));
    match operand {
        Operand::Literal(literal) => fixed(value.literal(literal)),
        Operand::Field { place, or } => {
            let other = scope.get(place);
            let otherwise = or.as_ref().map_or(TRUE, |literal| fixed(other.literal(literal)));
            other.is_some().choose(parsed_pair(value, &other, relation), otherwise)
        }
    }
}

/// A string that does not parse passes, as its format refuses it.
fn parsed_pair<'a>(
    a: &Value<'a>,
    b: &Value<'a>,
    relation: impl Fn(&Value<'a>, &Value<'a>) -> Expr,
) -> Expr {
    a.read(|a| b.read(|b| !a.parses() | !b.parses() | relation(a, b)))
}

fn compare<'a>(value: &Value<'a>, sign: &'static str, other: &Value<'a>) -> Expr {
    let Kind::Enum(variants) = &value.shape.kind else { return value.compare(sign, other) };
    let names = variants.iter().map(|v| [Literal::String(v.described.name.clone())]);
    !any(names.map(|name| value.is_among(&name) & other.is_among(&name)))
}

fn is_multiple(value: &Value, step: &Value) -> Expr {
    let number = |it: &Value| match (it.shape.scalar(), it.shape.unit()) {
        (Some(Scalar::Integer), _) => it.parsed(),
        (_, Some(Unit::Duration)) => it.parsed().through("int"),
        _ => Obstacle::Arithmetic.into(),
    };
    let is_zero = |number: Expr| number.equals(constant(0));
    is_zero(number(step))
        .choose(is_zero(number(value)), is_zero(number(value).infix("%", number(step))))
}

fn within(value: &Value, limit: Limit, size: u64) -> Expr {
    let measure = match &value.shape.kind {
        Kind::List(list) if list.is_rust_set => return within_set(value, limit, size),
        Kind::Scalar(Scalar::Typed(Unit::Bytes)) => {
            return bounded(value.decoded_size(), limit, size);
        }
        _ if value.shape.is_collection() => value.wire.clone(),
        _ if limit == Limit::MaxBytes => value.text().through("bytes"),
        _ => value.text(),
    };
    bounded(measure.through("size"), limit, size)
}

/// A Rust set holds one of each item that was sent.
fn within_set(set: &Value, limit: Limit, size: u64) -> Expr {
    let Kind::List(list) = &set.shape.kind else { return TRUE };
    let sent = set.wire.clone();
    let exact = set.schema.list_type() == "set"
        || (limit == Limit::MinItems && size <= 1)
        || matches!(sent, Expr::Const(_));
    let distinct = match set.dialect {
        Dialect::Crd if exact => sent,
        Dialect::Policy if set.element(&list.item, TRUE).is_plain() => {
            let first =
                |[index, item]: [Expr; 2]| sent.clone().call("indexOf", [item]).equals(index);
            sent.clone().bind("transformList", first).each("filter", |is_first| is_first)
        }
        _ => Obstacle::Repeats.into(),
    };
    bounded(distinct.through("size"), limit, size)
}

fn bounded(measure: Expr, limit: Limit, size: u64) -> Expr {
    let least = matches!(limit, Limit::MinLength | Limit::MinItems | Limit::MinProperties);
    measure.infix(if least { ">=" } else { "<=" }, constant(size.min(i64::MAX as u64)))
}

pub(super) fn no_new_repeats<'a>(new: &Value<'a>, old: &Value<'a>) -> Expr {
    copies_within(new, |item| copies(old, item))
}

/// Whether each item has one copy, or no more than `allowed`.
fn copies_within<'a>(list: &Value<'a>, allowed: impl Fn(&Value<'a>) -> Expr) -> Expr {
    let Kind::List(identity) = &list.shape.kind else { return Obstacle::Unsupported.into() };
    // Repeats vanish when a Rust set is read.
    if identity.is_rust_set && identity.keys.is_empty() {
        return TRUE;
    }
    let list = Value { reached: TRUE, ..list.clone() };
    list.read(|list| {
        list.each("all", |item| {
            let single = list.each("exists_one", |other| item.identifies(&other, identity));
            match allowed(&item) {
                one if one == constant(1) => single,
                allowed => single | copies(list, &item).infix("<=", allowed),
            }
        })
    })
}

fn copies<'a>(list: &Value<'a>, item: &Value<'a>) -> Expr {
    let Kind::List(identity) = &list.shape.kind else { return Obstacle::Unsupported.into() };
    list.count(|other| item.identifies(&other, identity))
}

fn names_an_item<'a>(name: &Value<'a>, holder: &Value<'a>) -> Expr {
    name.read(|name| match &holder.shape.kind {
        Kind::List(list) => holder.each("exists", |item| match list.keys.first() {
            Some(key) => name.equals(&item.member(key)),
            None => name.equals(&item),
        }),
        _ if name.shape.unit().is_some() => Obstacle::Unsupported.into(),
        _ if name.shape.scalar() == Some(Scalar::Integer) => {
            holder.holds(name.parsed().through("string"))
        }
        _ => holder.holds(name.parsed()),
    })
}

fn allows<'a>(transition: Transition, new: &Value<'a>, old: &Value<'a>) -> Expr {
    match transition {
        Transition::NoSet => old.is_set() | !new.is_set(),
        Transition::NoUnset => !old.is_set() | new.is_set(),
        Transition::NoModify => !old.is_set() | !new.is_set() | new.equals(old),
        Transition::NoAddItem => is_subset(new, old),
        Transition::NoRemoveItem => is_subset(old, new),
    }
}

fn is_subset<'a>(these: &Value<'a>, those: &Value<'a>) -> Expr {
    let Kind::List(list) = &these.shape.kind else {
        return these.read(|map| map.wire.clone().each("all", |key| those.holds(key)));
    };
    // The search is quadratic, so a list that did not change is spared it.
    these.is_verbatim(those)
        | these.each("all", |item| those.each("exists", |other| item.identifies(&other, list)))
}

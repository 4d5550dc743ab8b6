//! What each test asks of its subject.

use validation_language::formats::{Format, Part};
use validation_language::parse::Unit;
use validation_language::tags::{Counted, Quorum, Relation, Takes, ValueTag};
use validation_runtime::describe::{Argument, Literal};

use super::{Scope, Value, lists, user};
use crate::export::Obstacle;
use crate::export::cel::{Expr, Infix, Macro, TRUE, any, constant, count, function};
use crate::model::{Kind, Scalar, Test};

/// `old` is the subject's counterpart, for a transition test.
pub(super) fn holds<'a>(test: &Test, new: &Scope<'a>, old: Option<&Scope<'a>>) -> Expr {
    let (value, stored) = (&assumed(test, new.value()), old.map(|old| assumed(test, old.value())));
    let named = |name: &String| [Literal::String(name.clone())];
    match test {
        Test::Nothing => TRUE,
        Test::Value(tag, argument) => on_value(*tag, argument, value, stored.as_ref()),
        Test::Related(tag, place, or) => {
            let other = new.get(place);
            let otherwise =
                or.as_ref().map_or(TRUE, |literal| against(*tag, value, &other.literal(literal)));
            other.is_some().choose(against(*tag, value, &other), otherwise)
        }
        Test::Part(part) => value.read(|it| has_part(it, *part)),
        Test::Validator(format) => {
            let validator =
                function(&format!("format.{}", format.validator.unwrap_or_default()), []);
            value.read(|it| !validator.clone().call("validate", [it.text()]).call("hasValue", []))
        }
        Test::Excludes(name) => !value.is_among(&named(name)),
        Test::Unique(identity) => lists::is_unique(value, identity),
        Test::KeyOf { wanted, holder } => {
            lists::names_an_item(value, &new.get(holder).or_empty()).equals((*wanted).into())
        }
        Test::Group(quorum, members) => {
            let set = members.iter().map(|member| new.get(&member.place).is_set());
            match quorum {
                Quorum::ExactlyOne => count(set).equals(constant(1)),
                Quorum::AtMostOne => count(set).infix(Infix::LessOrEqual, constant(1)),
                Quorum::AtLeastOne => any(set),
            }
        }
        Test::Selected { discriminator, member, name, is_partial } => {
            let (discriminator, is_set) = (new.get(discriminator), new.get(&member.place).is_set());
            let is_named = discriminator.is_among(&named(name));
            if *is_partial {
                !is_set | !discriminator.is_set() | is_named
            } else {
                is_named.equals(is_set)
            }
        }
        Test::Dependency { other, required } => {
            !value.is_set() | new.get(other).is_set().equals((*required).into())
        }
        Test::OnlyIn { discriminator, modes } => {
            new.get(discriminator).is_among(modes) | !value.is_set()
        }
        Test::Cel(rule) => {
            user::convert(&rule.rule, rule.optional_old_self, value, stored.as_ref())
        }
        Test::Readable => Obstacle::Reader.into(),
        Test::Custom(_) => Obstacle::Rust.into(),
        Test::Unknown => Obstacle::Unsupported.into(),
    }
}

/// The subject, given that it is judged.
pub(super) fn assumed<'a>(test: &Test, value: &Value<'a>) -> Value<'a> {
    let known = !test.sees_none() && !value.defaulted && !value.shape.is_collection();
    Value {
        reached: TRUE,
        present: if known { TRUE } else { value.present.clone() },
        ..value.clone()
    }
}

fn on_value<'a>(
    tag: ValueTag,
    argument: &Argument,
    new: &Value<'a>,
    old: Option<&Value<'a>>,
) -> Expr {
    use ValueTag::*;
    let if_stored = |allows: &dyn Fn(&Value<'a>) -> Expr| old.map_or(TRUE, allows);
    let matches = || {
        new.read(|it| {
            if let Argument::Text(pattern) = argument { it.text().matches(pattern) } else { TRUE }
        })
    };
    match (tag, argument) {
        (_, Argument::Constant(literal)) => against(tag, new, &new.literal(literal)),
        (_, Argument::Size(size)) => within(new, tag, *size),
        (_, Argument::Values(values)) => new.is_among(values),
        (Optional, _) => TRUE,
        (Required, _) => new.is_set(),
        (Forbidden, _) => !new.is_set(),
        (Pattern, _) => matches(),
        (NotPattern, _) => !matches(),
        (Immutable, _) => if_stored(&|old| new.repairs(old)),
        (Monotonic, _) => if_stored(&|old| against(Minimum, new, old)),
        (NoSet, _) => if_stored(&|old| old.is_set() | !new.is_set()),
        (NoUnset, _) => if_stored(&|old| !old.is_set() | new.is_set() | old.is_malformed()),
        (NoModify, _) => if_stored(&|old| !old.is_set() | !new.is_set() | new.repairs(old)),
        (NoAddItem, _) => if_stored(&|old| lists::is_subset(new, old, false)),
        (NoRemoveItem, _) => if_stored(&|old| lists::is_subset(old, new, true)),
        (
            Minimum | Maximum | ExclusiveMinimum | ExclusiveMaximum | MultipleOf | Neq | MinLength
            | MaxLength | MaxBytes | MinItems | MaxItems | MinProperties | MaxProperties
            | EnumValues | Format,
            _,
        ) => Obstacle::Unsupported.into(),
    }
}

/// `None` for a relation that is no comparison.
fn sign(relation: Relation) -> Option<Infix> {
    Some(match relation {
        Relation::AtLeast => Infix::GreaterOrEqual,
        Relation::AtMost => Infix::LessOrEqual,
        Relation::Above => Infix::Greater,
        Relation::Below => Infix::Less,
        Relation::Differs => Infix::NotEqual,
        Relation::MultipleOf => return None,
    })
}

/// A string that does not parse passes, as its format refuses it.
fn against<'a>(tag: ValueTag, value: &Value<'a>, other: &Value<'a>) -> Expr {
    let stands = |a: &Value<'a>, b: &Value<'a>| match (tag.relation().and_then(sign), &a.shape.kind)
    {
        (None, _) => is_multiple(a, b),
        (Some(_), Kind::Enum(variants)) => {
            let names = variants.iter().map(|it| [Literal::String(it.name.clone())]);
            !any(names.map(|name| a.is_among(&name) & b.is_among(&name)))
        }
        (Some(sign), _) => a.compare(sign, b),
    };
    value.read(|a| other.read(|b| !a.parses() | !b.parses() | stands(a, b)))
}

fn is_multiple(value: &Value, step: &Value) -> Expr {
    let number = |it: &Value| match (it.shape.scalar(), it.shape.unit()) {
        (Some(Scalar::Integer), _) => it.parsed(),
        (_, Some(Unit::Duration)) => it.parsed().through("int"),
        _ => Obstacle::Arithmetic.into(),
    };
    let is_zero = |number: Expr| number.equals(constant(0));
    is_zero(number(step)).choose(
        is_zero(number(value)),
        is_zero(number(value).infix(Infix::Remainder, number(step))),
    )
}

fn within(value: &Value, tag: ValueTag, size: u64) -> Expr {
    let Takes::Size(relation, counted) = tag.spec().takes else {
        return Obstacle::Unsupported.into();
    };
    let is_least = relation == Relation::AtLeast;
    let measure = |it: &Value| match &it.shape.kind {
        Kind::List(list) if list.is_rust_set => distinct_items(it, is_least && size <= 1).size(),
        _ if it.shape.unit() == Some(Unit::Bytes) => it.decoded_size(),
        _ if it.shape.is_collection() => it.wire.clone().size(),
        _ if counted == Counted::Bytes => it.text().through("bytes").size(),
        _ => it.text().size(),
    };
    let sign = if is_least { Infix::GreaterOrEqual } else { Infix::LessOrEqual };
    let fits = value.read(|it| measure(it).infix(sign, constant(size.min(i64::MAX as u64))));
    if value.shape.empty_counts { !value.is_there() | fits } else { fits }
}

/// A Rust set holds one of each item that was sent.
fn distinct_items(set: &Value, repeats_are_moot: bool) -> Expr {
    let sent = set.wire.clone();
    match set.shape.element() {
        _ if repeats_are_moot
            || sent.is_constant()
            || (set.dialect.is_crd && set.schema.list_type() == "set") =>
        {
            sent
        }
        Some(item) if set.element(item, TRUE).is_plain() && !item.has_spellings() => {
            let first =
                |[index, item]: [Expr; 2]| sent.clone().call("indexOf", [item]).equals(index);
            sent.clone().bind(Macro::TransformList, first).each(Macro::Filter, |is_first| is_first)
        }
        _ => Obstacle::Repeats.into(),
    }
}

fn has_part(value: &Value, part: Part) -> Expr {
    match part {
        // CEL cannot ask whether a time or a duration is in range, but fails on one that is not.
        Part::InRange => {
            let least = match value.shape.unit() {
                Some(Unit::Duration) => "-2562047h47m16.854775808s",
                _ => "0001-01-01T00:00:00Z",
            };
            value.compare(Infix::GreaterOrEqual, &value.literal(&Literal::String(least.into())))
        }
        Part::Rule(source) => validation_cel::Rule::new(source)
            .map_or(Obstacle::Unsupported.into(), |rule| user::convert(&rule, false, value, None)),
        Part::Keyword(name)
            if let Some((text, format)) = value.wire.text().zip(Format::named(name)) =>
        {
            format.accepts(text).into()
        }
        Part::Longest(_)
        | Part::Matches(_)
        | Part::Lacks(_)
        | Part::Keyword(_)
        | Part::Inexpressible => Obstacle::Inexpressible.into(),
    }
}

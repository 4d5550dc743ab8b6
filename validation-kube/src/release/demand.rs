//! What a rule asks of a value, in a form that lets two rules be compared.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use validation_runtime::describe::{Limit, Literal, Operand, Rule, Transition, Type};
use validation_runtime::parse;

use crate::rules::Shape;

/// Each format, and a wider one that accepts all of its strings.
const WIDER_FORMATS: &[(&str, &str)] = &[
    ("k8s-uuid", "k8s-short-name"),
    ("k8s-port-name", "k8s-short-name"),
    ("k8s-short-name", "k8s-long-name"),
    ("k8s-short-name", "k8s-label-key"),
    ("k8s-short-name", "k8s-label-value"),
    ("k8s-long-name", "k8s-long-name-caseless"),
    ("k8s-long-name", "k8s-resource-pool-name"),
    ("k8s-long-name-caseless", "k8s-path-segment-name"),
    ("k8s-label-value", "k8s-path-segment-name"),
    ("k8s-extended-resource-name", "k8s-prefixed-label-key"),
    ("k8s-prefixed-label-key", "k8s-label-key"),
    ("k8s-env-var-name", "k8s-env-var-name-relaxed"),
    ("ipv4", "k8s-ip"),
    ("ipv6", "k8s-ip"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Demand<'a> {
    /// The tag refuses nothing by itself.
    Nothing,
    /// The field is there, though it may be empty.
    Present,
    /// The value lies on this side of a constant, or on it if the bound is inclusive.
    Bound {
        side: Ordering,
        limit: Literal,
        inclusive: bool,
    },
    /// The value is one of these, by their `Debug` form.
    OneOf(BTreeSet<String>),
    /// No two items agree on these keys. With no key, no two are equal.
    Unique(BTreeSet<&'a str>),
    /// The field is set only when a discriminator has one of these values.
    OnlyInModes(BTreeSet<String>),
    AtMostOne(BTreeSet<String>),
    AtLeastOne(BTreeSet<String>),
    /// The member is set exactly when the discriminator has this name.
    Selected {
        member: String,
        discriminator: String,
        name: &'a str,
    },
    Rule(&'a Rule),
}

impl<'a> Demand<'a> {
    /// The demand of a tag that needs no other tag to be understood.
    pub fn of(rule: &'a Rule, shape: Shape<'_>) -> Self {
        let bound = |side, limit: &Literal, inclusive: bool| match *limit {
            Literal::Integer(limit) if !inclusive && shape == Shape::Plain(&Type::Integer) => {
                let limit = Literal::Integer(limit.saturating_add(side as i128));
                Self::Bound { side, limit, inclusive: true }
            }
            _ => Self::Bound { side, limit: limit.clone(), inclusive },
        };
        match rule {
            Rule::Minimum(Operand::Literal(limit)) => bound(Ordering::Greater, limit, true),
            Rule::Maximum(Operand::Literal(limit)) => bound(Ordering::Less, limit, true),
            Rule::ExclusiveMinimum(Operand::Literal(limit)) => {
                bound(Ordering::Greater, limit, false)
            }
            Rule::ExclusiveMaximum(Operand::Literal(limit)) => bound(Ordering::Less, limit, false),
            Rule::EnumValues(values) => Self::one_of(values),
            Rule::Size(limit, 0) if is_minimum(*limit) => Self::Nothing,
            Rule::Optional
            | Rule::ListType(_)
            | Rule::Unique(_)
            | Rule::ListMapKey(_)
            | Rule::CustomUnique
            | Rule::UnionDiscriminator { .. }
            | Rule::ModeDiscriminator { .. }
            | Rule::Opaque
            | Rule::Sensitive => Self::Nothing,
            rule => Self::Rule(rule),
        }
    }

    pub fn one_of(values: &[Literal]) -> Self {
        Self::OneOf(values.iter().map(|value| format!("{value:?}")).collect())
    }

    /// Whether every value that meets this demand is known to meet `other`.
    pub fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Rule(Rule::Required), Self::Present) => true,
            (
                Self::Bound { side, limit, inclusive },
                Self::Bound { side: other_side, limit: other, inclusive: other_inclusive },
            ) if side == other_side => match order(limit, other) {
                Some(Ordering::Equal) => *other_inclusive || !inclusive,
                order => order == Some(*side),
            },
            (Self::Unique(keys), Self::Unique(others)) => {
                others.is_empty() || (!keys.is_empty() && keys.is_subset(others))
            }
            (Self::OneOf(few), Self::OneOf(many))
            | (Self::OnlyInModes(few), Self::OnlyInModes(many))
            | (Self::AtLeastOne(few), Self::AtLeastOne(many))
            | (Self::AtMostOne(many), Self::AtMostOne(few)) => few.is_subset(many),
            (Self::Rule(rule), Self::Rule(other)) => rule_implies(rule, other),
            _ => self == other,
        }
    }

    pub fn always_holds(&self) -> bool {
        match self {
            Self::AtMostOne(members) => members.len() < 2,
            demand => *demand == Self::Nothing,
        }
    }

    /// Whether only running it tells what it accepts.
    pub fn is_opaque(&self) -> bool {
        use Rule::{Cel, Custom, NotPattern, Pattern};
        matches!(self, Self::Rule(Pattern(_) | NotPattern(_) | Custom { .. } | Cel { .. }))
    }

    /// Whether a field that has no value at all fails it.
    pub fn refuses_absence(&self) -> bool {
        use Limit::{MinItems, MinProperties};
        matches!(
            self,
            Self::Present | Self::Rule(Rule::Required | Rule::Size(MinItems | MinProperties, _))
        )
    }

    /// Whether `optional` beside it matters: it may refuse `""`, `0`, `false` or an empty list.
    pub fn may_refuse_zero(&self) -> bool {
        match self {
            Self::Bound { side, limit, inclusive } => match order(&Literal::Integer(0), limit) {
                Some(Ordering::Equal) => !inclusive,
                order => order != Some(*side),
            },
            Self::OneOf(_) => true,
            Self::Rule(Rule::Size(limit, _)) => is_minimum(*limit),
            Self::Rule(rule) => !matches!(
                rule,
                Rule::Required
                    | Rule::Forbidden
                    | Rule::MultipleOf(_)
                    | Rule::Immutable
                    | Rule::Update(_)
                    | Rule::DependentRequired(_)
                    | Rule::DependentForbidden(_)
            ),
            _ => false,
        }
    }
}

fn is_minimum(limit: Limit) -> bool {
    matches!(limit, Limit::MinLength | Limit::MinItems | Limit::MinProperties)
}

fn rule_implies(rule: &Rule, other: &Rule) -> bool {
    use Operand::Literal as Constant;
    match (rule, other) {
        (Rule::Size(limit, size), Rule::Size(other_limit, other)) if limit == other_limit => {
            if is_minimum(*limit) {
                size >= other
            } else {
                size <= other
            }
        }
        (Rule::Size(Limit::MaxBytes, size), Rule::Size(Limit::MaxLength, other)) => size <= other,
        (
            Rule::MultipleOf(Constant(Literal::Integer(factor))),
            Rule::MultipleOf(Constant(Literal::Integer(other))),
        ) => factor.checked_rem(*other) == Some(0),
        (Rule::MultipleOf(Constant(value)), Rule::MultipleOf(Constant(other))) => {
            order(value, other) == Some(Ordering::Equal)
        }
        (Rule::ExclusiveMinimum(bound), Rule::Minimum(other))
        | (Rule::ExclusiveMaximum(bound), Rule::Maximum(other)) => bound == other,
        (Rule::Format(format), Rule::Format(other)) => format_implies(format, other),
        (Rule::Cel { rule, .. }, Rule::Cel { rule: other, .. }) => rule == other,
        (Rule::Immutable, Rule::Update(_) | Rule::Monotonic)
        | (Rule::Update(Transition::NoModify), Rule::Monotonic) => true,
        _ => rule == other,
    }
}

fn format_implies(format: &str, other: &str) -> bool {
    let mut wider = WIDER_FORMATS.iter().filter(|(narrow, _)| *narrow == format);
    format == other || wider.any(|(_, wide)| format_implies(wide, other))
}

pub(super) fn order(a: &Literal, b: &Literal) -> Option<Ordering> {
    match (a, b) {
        (Literal::Integer(a), Literal::Integer(b)) => Some(a.cmp(b)),
        (Literal::Float(a), Literal::Float(b)) => a.partial_cmp(b),
        (Literal::Integer(a), Literal::Float(b)) => (*a as f64).partial_cmp(b),
        (Literal::String(a), Literal::String(b)) => order_parsed(a, b),
        (Literal::Integer(a), Literal::String(b)) => order_parsed(&a.to_string(), b),
        (_, Literal::Integer(_)) => order(b, a).map(Ordering::reverse),
        _ => None,
    }
}

/// Two strings that are both quantities and both durations, such as `1m` and `2m`, are in the same
/// order either way, so the type of the field is not needed.
fn order_parsed(a: &str, b: &str) -> Option<Ordering> {
    let as_quantities = || Some(parse::quantity(a)?.cmp(&parse::quantity(b)?));
    let parsers = [parse::duration, parse::date_time, parse::date];
    parsers.iter().find_map(|parse| Some(parse(a)?.cmp(&parse(b)?))).or_else(as_quantities)
}

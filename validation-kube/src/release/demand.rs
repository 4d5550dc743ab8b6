//! What a rule asks of a value, in a form that lets two rules be compared.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::BTreeSet;

use validation_language::formats::Format;
use validation_language::parse;
use validation_language::tags::ValueTag::{
    self, Forbidden, Immutable, Monotonic, NoModify, Required,
};
use validation_language::tags::{Counted, Relation};
use validation_runtime::describe::{Argument, Literal};

use crate::model::{Constraint, Identity, Scalar, Test};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Demand {
    /// The tag refuses nothing by itself.
    Nothing,
    /// The field is there, though it may be empty.
    Present,
    /// The value, or so many of its parts, lies on this side of a constant, or on it if `inclusive`.
    Bound {
        counted: Option<Counted>,
        side: Ordering,
        limit: Literal,
        inclusive: bool,
    },
    /// Any other row of the table of tags.
    Tag(ValueTag, Argument),
    /// A row whose argument is this other field.
    Related(ValueTag, String),
    /// This Rust type can read the value.
    Readable(String),
    /// The value is not this variant.
    Excluded,
    /// No two items agree on these keys. With no key, no two are equal.
    Unique(BTreeSet<String>),
    /// The field is set only when one of these holds.
    OnlyIf(BTreeSet<String>),
    AtMostOne(BTreeSet<String>),
    AtLeastOne(BTreeSet<String>),
    /// One that implies only itself.
    Exact(String),
    /// The same, where only running it tells what it accepts.
    Opaque(String),
}

impl Demand {
    /// Groups have theirs made from the fields of both releases.
    pub fn of(Constraint { test, subject, inputs, source, .. }: &Constraint) -> Self {
        match test {
            Test::Value(tag, argument) => {
                Self::of_tag(*tag, argument, subject.shape().scalar() == Some(Scalar::Integer))
            }
            Test::Related(tag, other, or) => Self::Related(*tag, format!("{other} {or:?}")),
            Test::Excludes(_) => Self::Excluded,
            Test::Unique(Identity::By(parts)) => Self::Unique(
                parts
                    .iter()
                    .map(|it| it.path.join(".") + if it.caseless { CASELESS } else { "" })
                    .filter(|it| !it.is_empty())
                    .collect(),
            ),
            Test::Unique(_) => Self::Unique(
                subject.shape().list().into_iter().flat_map(|list| list.keys.clone()).collect(),
            ),
            Test::KeyOf { wanted, holder } => Self::Exact(format!("{wanted} {holder}")),
            Test::Dependency { other, required } => {
                Self::OnlyIf([format!("{other} {required}")].into())
            }
            Test::OnlyIn { discriminator, modes } => {
                Self::OnlyIf(modes.iter().map(|mode| format!("{discriminator} {mode}")).collect())
            }
            Test::Cel(user) => {
                Self::Opaque(format!("{} {}", user.rule.expr, user.optional_old_self))
            }
            Test::Custom(function) => Self::Opaque(format!(
                "{function} {:?}",
                Vec::from_iter(inputs.iter().map(|it| it.place().to_string()))
            )),
            Test::Unknown | Test::Part(_) | Test::Validator(_) => {
                Self::Opaque(source.written.clone())
            }
            Test::Nothing | Test::Readable | Test::Group(..) | Test::Selected { .. } => {
                Self::Nothing
            }
        }
    }

    pub fn of_tag(tag: ValueTag, argument: &Argument, is_integer: bool) -> Self {
        let (side, inclusive) = match tag.relation() {
            Some(relation @ (Relation::AtLeast | Relation::Above)) => {
                (Greater, relation == Relation::AtLeast)
            }
            Some(relation @ (Relation::AtMost | Relation::Below)) => {
                (Less, relation == Relation::AtMost)
            }
            _ => return Self::Tag(tag, argument.clone()),
        };
        let bound =
            |limit, inclusive| Self::Bound { counted: tag.counted(), side, limit, inclusive };
        match *argument {
            Argument::Size(0) if side == Greater => Self::Nothing,
            Argument::Size(size) => bound(Literal::Integer(size.into()), true),
            Argument::Constant(Literal::Integer(limit)) if is_integer && !inclusive => {
                bound(Literal::Integer(limit.saturating_add(side as i128)), true)
            }
            Argument::Constant(ref limit) => bound(limit.clone(), inclusive),
            _ => Self::Tag(tag, argument.clone()),
        }
    }

    pub fn plain(tag: ValueTag) -> Self {
        Self::Tag(tag, Argument::Nothing)
    }

    /// Whether every value that meets this demand is known to meet `other`.
    pub fn implies(&self, other: &Self) -> bool {
        use Argument::{Constant, Text, Values};
        let length = |side, limit: u64| Self::Bound {
            counted: Some(Counted::Characters),
            side,
            limit: Literal::Integer(limit.into()),
            inclusive: true,
        };
        match (self, other) {
            _ if self == other => true,
            (Self::Tag(Required, _), Self::Present) => true,
            (
                Self::Tag(Required, _),
                Self::Bound { counted: Some(_), side: Greater, limit, .. },
            ) => *limit == Literal::Integer(1),
            (Self::Tag(ValueTag::EnumValues, Values(values)), _) => {
                values.iter().all(|value| other.accepts(value)) && !other.refuses_absence()
            }
            (
                Self::Bound { counted, side, limit, inclusive },
                Self::Bound {
                    counted: theirs,
                    side: other_side,
                    limit: other,
                    inclusive: other_inclusive,
                },
            ) => {
                let measures = counted == theirs
                    || (*counted, *theirs) == (Some(Counted::Bytes), Some(Counted::Characters));
                measures
                    && side == other_side
                    && order(limit, other).is_some_and(|order| {
                        order == *side || (order == Equal && (*other_inclusive || !inclusive))
                    })
            }
            (Self::Tag(ValueTag::Format, Text(name)), _)
                if let Some(format) = Format::named(name) =>
            {
                match other {
                    Self::Tag(ValueTag::Format, Text(other)) => {
                        Format::named(other).is_some_and(|other| format.implies(other))
                    }
                    _ => {
                        format.longest().is_some_and(|most| length(Less, most).implies(other))
                            || (!format.accepts("") && length(Greater, 1).implies(other))
                    }
                }
            }
            (
                Self::Tag(ValueTag::MultipleOf, Constant(factor)),
                Self::Tag(ValueTag::MultipleOf, Constant(step)),
            ) => other.accepts(factor) || order(factor, step) == Some(Equal),
            (Self::Tag(Immutable, _), Self::Tag(other, _)) => other.spec().is_transition,
            (Self::Tag(NoModify, _), Self::Tag(Monotonic, _)) => true,
            (Self::Related(tag, field), Self::Related(other, same)) => {
                field == same
                    && matches!(
                        (tag.relation(), other.relation()),
                        (Some(Relation::Above), Some(Relation::AtLeast | Relation::Differs))
                            | (Some(Relation::Below), Some(Relation::AtMost | Relation::Differs))
                    )
            }
            (Self::Readable(narrow), Self::Readable(wide)) => {
                narrow.replace(['v', 'V', '4', '6'], "") == *wide
            }
            (Self::Unique(keys), Self::Unique(others)) => {
                others.is_empty()
                    || (!keys.is_empty()
                        && keys.iter().all(|key| {
                            others.contains(key) || others.contains(key.trim_end_matches(CASELESS))
                        }))
            }
            (Self::OnlyIf(few), Self::OnlyIf(many))
            | (Self::AtLeastOne(few), Self::AtLeastOne(many))
            | (Self::AtMostOne(many), Self::AtMostOne(few)) => few.is_subset(many),
            _ => false,
        }
    }

    /// `false` also if only running the rule would tell.
    pub fn accepts(&self, value: &Literal) -> bool {
        let is = |other: &Literal| {
            value == other
                || (!matches!(value, Literal::String(_)) && order(value, other) == Some(Equal))
        };
        match (self, value) {
            (Self::Nothing | Self::Present, _) => true,
            (Self::Bound { counted, side, .. }, _) => {
                let limit = match (counted, value) {
                    (None, _) => value.clone(),
                    (Some(Counted::Characters), Literal::String(text)) => {
                        Literal::Integer(text.chars().count() as i128)
                    }
                    (Some(Counted::Bytes), Literal::String(text)) => {
                        Literal::Integer(text.len() as i128)
                    }
                    _ => return false,
                };
                Self::Bound { counted: *counted, side: *side, limit, inclusive: true }.implies(self)
            }
            (Self::Tag(Required, _), _) => !is_zero(value),
            (Self::Tag(Forbidden, _) | Self::OnlyIf(_), _) => is_zero(value),
            (Self::Tag(ValueTag::EnumValues, Argument::Values(values)), _) => values.iter().any(is),
            (Self::Tag(ValueTag::Neq, Argument::Constant(other)), _) => {
                value != other && order(value, other) != Some(Equal)
            }
            (Self::Tag(ValueTag::Format, Argument::Text(name)), Literal::String(text)) => {
                Format::named(name).is_some_and(|it| it.accepts(text))
            }
            (
                Self::Tag(ValueTag::MultipleOf, Argument::Constant(Literal::Integer(step))),
                Literal::Integer(value),
            ) => value.checked_rem(*step) == Some(0),
            _ => false,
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
        matches!(self, Self::Opaque(_) | Self::Tag(ValueTag::Pattern | ValueTag::NotPattern, _))
    }

    pub fn is_transition(&self) -> bool {
        matches!(self, Self::Tag(tag, _) if tag.spec().is_transition)
    }

    /// Whether a field that has no value at all fails it.
    pub fn refuses_absence(&self) -> bool {
        matches!(
            self,
            Self::Present
                | Self::Tag(Required, _)
                | Self::Bound { counted: Some(Counted::Items | Counted::Keys), side: Greater, .. }
        )
    }

    /// Whether `optional` beside it matters: it may refuse `""`, `0`, `false` or an empty list.
    pub fn may_refuse_zero(&self) -> bool {
        match self {
            Self::Bound { counted: Some(_), side, .. } => *side == Greater,
            Self::Bound { .. } => !self.accepts(&Literal::Integer(0)),
            Self::Tag(Required | Forbidden | ValueTag::MultipleOf, _) => false,
            Self::Tag(..) | Self::Related(..) | Self::Exact(_) | Self::Opaque(_) => {
                !self.is_transition()
            }
            _ => false,
        }
    }
}

const CASELESS: &str = " in any case";

pub(super) fn is_zero(value: &Literal) -> bool {
    [Literal::Bool(false), Literal::Integer(0), Literal::Float(0.0), Literal::String(String::new())]
        .contains(value)
}

fn order(a: &Literal, b: &Literal) -> Option<Ordering> {
    match (a, b) {
        (Literal::Integer(a), Literal::Integer(b)) => Some(a.cmp(b)),
        (Literal::Float(a), Literal::Float(b)) => a.partial_cmp(b),
        (Literal::Integer(a), Literal::Float(b)) => (*a as f64).partial_cmp(b),
        (Literal::String(a), Literal::String(b)) => parse::order(a, b),
        (Literal::Integer(a), Literal::String(b)) => parse::order(&a.to_string(), b),
        (_, Literal::Integer(_)) => order(b, a).map(Ordering::reverse),
        _ => None,
    }
}

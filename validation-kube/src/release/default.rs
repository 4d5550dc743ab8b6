//! What an object that lacks a field is taken to hold, and which rules may refuse that.

use std::cmp::Ordering;
use std::ptr;

use validation_runtime::describe::{
    Body, DefaultValue, Description, Field, Limit, Literal, Operand, Rule,
};

use super::claim::{Claim, NO_DEFAULT, Zero};
use super::demand::{Demand, order};
use crate::rules::{Place, Presence, Shape, Step};

/// The value of a field that is left out. `None` if it is not known.
pub(super) fn of<'a>(place: &Place<'_>, description: &'a Description) -> Option<&'a DefaultValue> {
    let Step::Field(name) = place.step else { return None };
    let mut fields = description.definitions.values().flat_map(|it| fields(&it.body));
    // A step borrows its field's name, which tells the field from its namesakes in other types.
    match fields.find(|field| ptr::eq(field.name.as_str(), name)) {
        Some(field) if field.defaulted => field.default.0.as_ref(),
        _ => (place.presence == Presence::Optional).then_some(&DefaultValue::Unset),
    }
}

fn fields(body: &Body) -> Vec<&Field> {
    match body {
        Body::Struct(fields) | Body::Tuple(fields) => fields.iter().collect(),
        Body::Enum(variants) => variants.iter().flat_map(|it| fields(&it.body)).collect(),
        _ => Vec::new(),
    }
}

/// Whether the default of `parent` may have something at `child`.
pub(super) fn may_hold(
    default: Option<&DefaultValue>,
    parent: &Place<'_>,
    child: &Place<'_>,
) -> bool {
    match (default, child.step) {
        (Some(DefaultValue::Single(Literal::String(value))), Step::Variant(name, _)) => {
            value == name
        }
        (Some(DefaultValue::Composite), _) => true,
        (None, _) => parent.shape == Shape::Object,
        _ => false,
    }
}

/// Whether the claim is not known to accept the default.
pub(super) fn may_break(default: Option<&DefaultValue>, claim: &Claim<'_>) -> bool {
    use Rule::{Immutable, Monotonic, Required, Update};
    let is_skipped = claim.zero == Zero::Skipped;
    match (default, &claim.demand) {
        // The default of a struct fills in the fields that have none of their own.
        _ if claim.text == NO_DEFAULT => false,
        (Some(DefaultValue::Unset), demand) => demand.refuses_absence() && !is_skipped,
        (_, Demand::Nothing | Demand::Rule(Immutable | Monotonic | Update(_))) => false,
        (Some(DefaultValue::Single(value)), _) if is_skipped && is_zero(value) => false,
        (Some(DefaultValue::Single(value)), demand) => !accepts(demand, value),
        (Some(DefaultValue::Composite), Demand::Present | Demand::Rule(Required)) => {
            !claim.target.is_empty()
        }
        _ => true,
    }
}

/// `false` also if only running the rule would tell.
fn accepts(demand: &Demand<'_>, value: &Literal) -> bool {
    match (demand, value) {
        (Demand::Present, _) => true,
        (Demand::Bound { side, .. }, _) => {
            Demand::Bound { side: *side, limit: value.clone(), inclusive: true }.implies(demand)
        }
        (Demand::OneOf(_), _) => Demand::one_of(std::slice::from_ref(value)).implies(demand),
        (Demand::Rule(Rule::Required), _) => !is_zero(value),
        (Demand::Rule(Rule::Neq(Operand::Literal(other))), _) => {
            value != other && order(value, other) != Some(Ordering::Equal)
        }
        (Demand::Rule(Rule::Size(limit, size)), Literal::String(text)) => match limit {
            Limit::MinLength => text.chars().count() as u64 >= *size,
            Limit::MaxLength => text.chars().count() as u64 <= *size,
            _ => *limit == Limit::MaxBytes && text.len() as u64 <= *size,
        },
        (
            Demand::Rule(Rule::MultipleOf(Operand::Literal(Literal::Integer(factor)))),
            Literal::Integer(value),
        ) => value.checked_rem(*factor) == Some(0),
        (
            Demand::OnlyInModes(_)
            | Demand::Rule(
                Rule::Forbidden | Rule::DependentRequired(_) | Rule::DependentForbidden(_),
            ),
            _,
        ) => is_zero(value),
        _ => false,
    }
}

fn is_zero(value: &Literal) -> bool {
    match value {
        Literal::Bool(value) => !value,
        Literal::Integer(value) => *value == 0,
        Literal::Float(value) => *value == 0.0,
        Literal::String(value) => value.is_empty(),
    }
}

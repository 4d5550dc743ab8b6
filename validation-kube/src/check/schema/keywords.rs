//! The keywords that judge one value. Their errors read like those of the tags.

use std::cell::OnceCell;

use serde_json::Value as Json;
use validation_language::pattern::{self, Regex};
use validation_language::tags::{Counted, Takes, ValueTag};
use validation_runtime::describe::{Argument, Literal};
use validation_runtime::{Error, Reason};

use crate::model::{Constraint, Test, literal};

pub(super) struct Keyword {
    tag: ValueTag,
    argument: Argument,
    demand: String,
    pattern: OnceCell<Option<Regex>>,
}

impl Keyword {
    pub fn new(constraint: &Constraint) -> Option<Self> {
        let Test::Value(tag, argument) = constraint.test.clone() else { return None };
        Some(Self { tag, argument, demand: constraint.message.clone(), pattern: OnceCell::new() })
    }

    /// A keyword passes a value of another type than it is for.
    pub fn flaw(&self, value: &Json, may_tell_length: bool) -> Option<Error> {
        if self.holds(value)? {
            return None;
        }
        let spec = self.tag.spec();
        let error = |aside: &str| Error::new(spec.reason, "", format!("{}{aside}", self.demand));
        let error = match (spec.reason, self.size(value)) {
            (Reason::TooLong, Some(size)) if may_tell_length => error(&format!(", but has {size}")),
            (Reason::TooLong, _) => error(""),
            (Reason::TooFew | Reason::TooMany, Some(size)) => error("").with_value(size),
            _ => showing(error(""), value),
        };
        Some(if spec.origin.is_empty() { error } else { error.with_origin(spec.origin) })
    }

    fn holds(&self, value: &Json) -> Option<bool> {
        match (self.tag.spec().takes, &self.argument) {
            (Takes::Operand(relation), Argument::Constant(bound)) => {
                let bound = match *bound {
                    Literal::Integer(bound) => bound as f64,
                    Literal::Float(bound) => bound,
                    _ => return None,
                };
                // For a whole number, the API server drops the fraction of the bound.
                let (number, bound) =
                    (value.as_f64()?, if value.is_i64() { bound.trunc() } else { bound });
                relation.holds(number.partial_cmp(&bound)?).or(Some(is_multiple(number, bound)))
            }
            (Takes::Size(relation, _), Argument::Size(bound)) => {
                relation.holds((self.size(value)? as u64).cmp(bound))
            }
            (Takes::Pattern, Argument::Text(source)) => {
                let text = value.as_str()?;
                Some(
                    self.pattern
                        .get_or_init(|| pattern::compile(source).ok())
                        .as_ref()?
                        .is_match(text),
                )
            }
            // The export lets null through an enum of strings, and the API server through no other.
            (Takes::Values, Argument::Values(all)) if value.is_null() => {
                Some(all.iter().all(|it| matches!(it, Literal::String(_))))
            }
            (Takes::Values, Argument::Values(all)) => Some(all.contains(&literal(value)?)),
            _ => None,
        }
    }

    fn size(&self, value: &Json) -> Option<usize> {
        match (self.tag.counted()?, value) {
            (Counted::Characters, Json::String(text)) => Some(text.chars().count()),
            (Counted::Items, Json::Array(items)) => Some(items.len()),
            (Counted::Keys, Json::Object(entries)) => Some(entries.len()),
            _ => None,
        }
    }
}

/// As in the API server, a fraction may be off by a rounding error.
fn is_multiple(number: f64, factor: f64) -> bool {
    let (quotient, is_whole) = (number / factor, number.fract() == 0.0 && factor.fract() == 0.0);
    let tolerance = if is_whole { 0.0 } else { 1e-9 * quotient.abs() };
    (quotient - quotient.round()).abs() <= tolerance
}

/// Quotes the value, if it is a single one.
pub(super) fn showing(error: Error, value: &Json) -> Error {
    match value {
        Json::String(text) => error.with_value(text),
        Json::Array(_) | Json::Object(_) => error,
        _ => error.with_value(format_args!("{value}")),
    }
}

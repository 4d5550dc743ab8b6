//! Tags that no value can satisfy, or that every value does.

use std::cmp::Ordering;

use super::Checker;
use crate::model::{Literal, Tag};

/// A lower limit, an upper limit, and whether the two may be equal.
pub const RANGES: &[(&str, &str, bool)] = &[
    ("minimum", "maximum", true),
    ("minimum", "exclusive_maximum", false),
    ("exclusive_minimum", "maximum", false),
    ("exclusive_minimum", "exclusive_maximum", false),
    ("min_length", "max_length", true),
    ("min_length", "max_bytes", true),
    ("min_items", "max_items", true),
    ("min_properties", "max_properties", true),
];

impl Checker<'_> {
    pub(super) fn contradictions(&self, tags: &[Tag]) {
        let all = |name: &'static str| tags.iter().filter(move |tag| tag.is(name));
        for other in
            all("optional").chain(all("forbidden")).filter(|_| all("required").next().is_some())
        {
            self.refuse(
                other,
                format!("`{}` contradicts `required`: keep one of them", other.name),
            );
        }
        for &(lower, upper, may_meet) in RANGES {
            for (low, high) in all(lower).flat_map(|low| all(upper).map(move |high| (low, high))) {
                let Some((least, most)) = low.constant().zip(high.constant()) else { continue };
                if compare(&least.value, &most.value)
                    .is_some_and(|order| order.is_gt() || (order.is_eq() && !may_meet))
                {
                    self.refuse(low, format!("no value passes both `{lower} = {least}` and `{upper} = {most}`: correct one of them"));
                }
            }
        }
        for again in tags.iter().filter(|tag| tag.reading().is_some()).skip(1) {
            self.refuse(
                again,
                "an earlier `format` already gives this string its type: keep one of them",
            );
        }
    }

    pub(super) fn argument(&self, tag: &Tag) {
        let sign =
            tag.constant().and_then(|constant| compare(&constant.value, &Literal::Integer(0)));
        let spells_zero = |text: &str| !text.contains(|digit| matches!(digit, '1'..='9'));
        let is_zero = matches!(tag.constant().map(|it| &it.value), Some(Literal::String(text)) if spells_zero(text));
        if tag.is("multiple_of") && (is_zero || sign.is_some_and(Ordering::is_le)) {
            self.refuse(tag, "`multiple_of` needs a number above 0");
        }
    }
}

/// The order of two number literals.
pub fn compare(a: &Literal, b: &Literal) -> Option<Ordering> {
    let float = |literal: &Literal| match *literal {
        Literal::Integer(number) => Some(number as f64),
        Literal::Float(number) => Some(number),
        _ => None,
    };
    match (a, b) {
        (Literal::Integer(a), Literal::Integer(b)) => Some(a.cmp(b)),
        _ => float(a)?.partial_cmp(&float(b)?),
    }
}

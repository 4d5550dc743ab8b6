//! Tags that no value can satisfy, or that every value does.

use std::cmp::Ordering;

use validation_language::parse;
use validation_language::tags::ValueTag::{self, Forbidden, Optional, Required};

use super::{Checker, List};
use crate::model::{Constant, Literal, Tag, ranges};

impl Checker<'_> {
    pub(super) fn contradictions(&self, tags: &[Tag]) {
        let all = |name: ValueTag| tags.iter().filter(move |tag| tag.is(name));
        for other in all(Optional).chain(all(Forbidden)).filter(|_| all(Required).next().is_some())
        {
            self.refuse(
                other,
                format!("`{}` contradicts `required`: keep one of them", other.name),
            );
        }
        for (limits @ [(low, least), (_, most)], may_meet) in ranges(tags) {
            if compare(&least.value, &most.value)
                .is_some_and(|order| order.is_gt() || (order.is_eq() && !may_meet))
            {
                self.refuse(low, empty_range(limits));
            }
        }
        for again in tags.iter().filter(|tag| tag.unit().is_some()).skip(1) {
            self.refuse(
                again,
                "an earlier `format` already gives this string its type: keep one of them",
            );
        }
    }

    /// `optional` stops on an empty list or map, which is all that a minimum of 1 refuses.
    pub(super) fn idle_minimums(&self, list: &List) {
        let wrappers = list.around.iter().rev().take_while(|tag| tag.is_wrapper()).count();
        if list.enclosing().iter().take(wrappers + 1).copied().flatten().any(|tag| tag.is(Optional))
        {
            let is_one =
                |tag: &&Tag| tag.constant().is_some_and(|it| it.value == Literal::Integer(1));
            for tag in list.tags.iter().filter(|tag| tag.is_least_count()).filter(is_one) {
                let name = &tag.name;
                self.refuse(tag, format!(
                    "`optional` skips an empty value, so `{name} = 1` can never fail: on an `Option`, \
                     write `{name} = 1` alone, which lets `None` pass and refuses an empty one"
                ));
            }
        }
    }

    pub(super) fn argument(&self, tag: &Tag) {
        let sign =
            tag.constant().and_then(|constant| compare(&constant.value, &Literal::Integer(0)));
        let spells_zero = |text: &str| !text.contains(|digit| matches!(digit, '1'..='9'));
        let is_zero = matches!(tag.constant().map(|it| &it.value), Some(Literal::String(text)) if spells_zero(text));
        if tag.is(ValueTag::MultipleOf) && (is_zero || sign.is_some_and(Ordering::is_le)) {
            self.refuse(tag, "`multiple_of` needs a number above 0");
        }
    }
}

/// What is wrong with two limits that leave no room between them.
pub fn empty_range([(low, least), (high, most)]: [(&Tag, &Constant); 2]) -> String {
    format!(
        "no value passes both `{} = {least}` and `{} = {most}`: correct one of them",
        low.name, high.name
    )
}

/// The order of two literals, if it is the same whatever they stand for.
pub fn compare(a: &Literal, b: &Literal) -> Option<Ordering> {
    let float = |literal: &Literal| match *literal {
        Literal::Integer(number) => Some(number as f64),
        Literal::Float(number) => Some(number),
        _ => None,
    };
    match (a, b) {
        (Literal::Integer(a), Literal::Integer(b)) => Some(a.cmp(b)),
        (Literal::String(a), Literal::String(b)) => parse::order(a, b),
        _ => float(a)?.partial_cmp(&float(b)?),
    }
}

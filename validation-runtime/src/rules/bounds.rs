//! Comparisons with an operand: `minimum = 1`, `maximum = field(limit)`, `neq = "root"`.

use std::fmt::{self, Display};

use validation_language::tags::{Relation, ValueTag};
use validation_language::wording::{ANOTHER_VALUE, Quoted, joined};

use super::operand::{Choices, Operand};
use crate::error::Shown;
use crate::value::domain::{Divisible, Enumerable, Ordered, Single};
use crate::value::{Domain, Rule, Site, Slot};
use crate::walk::{Atom, Finding, Flow, Scope};

macro_rules! comparisons {
    ($($tag:ident: $domain:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $tag<O>(pub O);

        impl<S: Site, O: Operand<<Domain<S> as $domain>::Checked>> Rule<S> for $tag<O>
        where
            Domain<S>: $domain,
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn apply(self, slot: Slot<'_, S>) -> Flow {
                if let (Some(value), Some(operand)) = (slot.single(), self.0.atom())
                    && !stands(value, const { ValueTag::$tag.relation().unwrap() }, operand)
                    && slot.must_explain()
                {
                    let operand = self.0;
                    let spelled = fmt::from_fn(|f| operand.spell(f));
                    refuse(slot.pair.scope.with(operand.facts()), ValueTag::$tag, slot.shown(), &spelled);
                }
                Flow::GO
            }
        }
    )*};
}

comparisons!(
    Minimum: Ordered, Maximum: Ordered, ExclusiveMinimum: Ordered, ExclusiveMaximum: Ordered,
    MultipleOf: Divisible, Neq: Single
);

/// NaN fails every bound.
#[inline(always)]
fn stands(value: Atom, relation: Relation, operand: Atom) -> bool {
    match (relation, value.compare(operand)) {
        (Relation::MultipleOf, _) => value.is_multiple_of(operand),
        (Relation::Differs, _) => value != operand,
        (_, Some(order)) => relation.holds(order) == Some(true),
        (_, None) => false,
    }
}

/// Reports a tag of the table, in the table's words.
#[cold]
pub(super) fn refuse(scope: Scope, tag: ValueTag, value: Option<Shown>, argument: &dyn Display) {
    if tag == ValueTag::Neq && scope.is_sensitive() {
        return scope.report_with(Finding::of(tag, None), || ANOTHER_VALUE.into());
    }
    scope.report(Finding::of(tag, value), format_args!("{}", tag.demand(argument)));
}

#[derive(Clone, Copy)]
pub struct EnumValues<C>(pub C);

impl<S: Site, C: Choices<<Domain<S> as Enumerable>::Checked>> Rule<S> for EnumValues<C>
where
    Domain<S>: Enumerable,
{
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        if slot.single().is_some_and(|value| !self.0.contain(value)) && slot.must_explain() {
            let values = fmt::from_fn(|f| self.0.list(f, ""));
            refuse(slot.pair.scope, ValueTag::EnumValues, slot.shown(), &values);
        }
        Flow::GO
    }
}

/// Refuses an enum's variant, unless the stored value has the same one. It holds the variant's
/// name, unless that is lost in a catch-all, and the names that are supported.
#[derive(Clone, Copy)]
pub struct EnumExclude(pub Option<&'static str>, pub &'static [&'static str]);

impl<S: Site> Rule<S> for EnumExclude {
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        if slot.baseline().is_none() && slot.pair.scope.explains::<S::Mode>() {
            let supported = joined(self.1.iter().map(|name| Quoted(name)), ", ");
            refuse(slot.pair.scope, ValueTag::EnumValues, self.0.map(Shown::text), &supported);
        }
        Flow::GO
    }
}

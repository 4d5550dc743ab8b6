//! Comparisons with an operand: `minimum = 1`, `maximum = field(limit)`, `neq = "root"`.

use std::cmp::Ordering;
use std::fmt;

use super::operand::{Choices, Operand};
use crate::Reason;
use crate::engine::atom::Atom;
use crate::engine::slot::{Domain, Finding, NO_ORIGIN, Site, Slot};
use crate::error::Shown;
use crate::kinds::Kind;
use crate::kinds::domain::{Divisible, Enumerable, Ordered, Single};

macro_rules! bounds {
    ($($name:ident $origin:literal $words:literal $holds:ident;)*) => {$(
        #[inline]
        pub fn $name(self, bound: impl Operand<<Domain<S> as Ordered>::Checked>)
        where
            Domain<S>: Ordered,
        {
            if self.breaks(&bound, |value, bound| value.compare(bound).is_some_and(Ordering::$holds)) {
                self.cold(move |slot| slot.refuse_for(bound, $origin, $words));
            }
        }
    )*};
}

impl<'a, S: Site> Slot<'a, S> {
    bounds! {
        minimum "minimum" "be at least" is_ge;
        maximum "maximum" "be at most" is_le;
        exclusive_minimum "exclusiveMinimum" "be greater than" is_gt;
        exclusive_maximum "exclusiveMaximum" "be less than" is_lt;
    }

    #[inline]
    pub fn multiple_of(self, step: impl Operand<<Domain<S> as Divisible>::Checked>)
    where
        Domain<S>: Divisible,
    {
        if self.breaks(&step, |value, step| value.is_multiple_of(step)) {
            self.cold(move |slot| slot.refuse_for(step, "multipleOf", "be a multiple of"));
        }
    }

    #[inline]
    pub fn neq(self, other: impl Operand<<Domain<S> as Single>::Checked>)
    where
        Domain<S>: Single,
    {
        if self.breaks(&other, |value, other| value != other) {
            self.cold(move |slot| {
                if slot.pair.scope.is_sensitive() {
                    // Naming the other value would name this one.
                    slot.refuse(Reason::Invalid, "neq", format_args!("must have another value"));
                } else {
                    slot.refuse_for(other, "neq", "differ from");
                }
            });
        }
    }

    #[inline]
    pub fn enum_values<C: Choices<<Domain<S> as Enumerable>::Checked>>(self, values: C)
    where
        Domain<S>: Enumerable,
    {
        if self.single().is_some_and(|value| !values.contain(value)) {
            self.cold(move |slot| {
                let values = fmt::from_fn(|f| values.list(f, ""));
                slot.refuse(
                    Reason::NotSupported,
                    NO_ORIGIN,
                    format_args!("supported values: {values}"),
                );
            });
        }
    }

    /// Refuses an enum's variant, unless the stored value has the same one.
    #[inline]
    pub fn enum_exclude(self, name: Option<&str>, detail: &'static str) {
        if self.baseline().is_none() {
            let finding = Finding {
                reason: Reason::NotSupported,
                origin: NO_ORIGIN,
                value: name.map(Shown::text),
            };
            self.report(self.pair.scope, finding, || detail.into());
        }
    }

    /// The value, unless it is `None` or a string that does not parse, which its format reports.
    #[inline]
    pub(crate) fn single(&self) -> Option<Atom<'a>> {
        self.pair.new.and_then(S::Kind::atom)
    }

    #[inline]
    fn breaks<D>(&self, operand: &impl Operand<D>, holds: impl Fn(Atom, Atom) -> bool) -> bool {
        self.single().zip(operand.atom()).is_some_and(|(value, operand)| !holds(value, operand))
    }

    fn refuse_for<D>(self, operand: impl Operand<D>, origin: &'static str, words: &str) {
        self.with(operand.facts()).refuse(
            Reason::Invalid,
            origin,
            format_args!("must {words} {operand}"),
        );
    }
}

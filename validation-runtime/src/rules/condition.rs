//! Tags that depend on other fields: `when` and `if_mode`.

use std::ops::{BitOr, Not};

use super::operand::Choices;
use super::presence::Unsettable;
use crate::engine::flow::Flow;
use crate::engine::slot::{Domain, Mode, Site, Slot};
use crate::kinds::Kind;
use crate::kinds::domain::Single;

/// Whether a condition holds now, and whether it held for the stored object.
#[derive(Clone, Copy)]
pub struct Truth {
    pub(crate) now: bool,
    pub(crate) before: bool,
}

impl Truth {
    #[inline]
    pub(crate) fn changed(self) -> bool {
        self.now != self.before
    }
}

impl Not for Truth {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self { now: !self.now, before: !self.before }
    }
}

impl BitOr for Truth {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { now: self.now || other.now, before: self.before || other.before }
    }
}

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub fn set(self) -> Truth
    where
        S::Presence: Unsettable,
    {
        Truth { now: self.is_set(), before: self.was_set() }
    }

    #[inline]
    pub fn is(self, values: impl Choices<<Domain<S> as Single>::Checked>) -> Truth
    where
        Domain<S>: Single,
    {
        self.satisfies(|leaf| S::Kind::atom(leaf).is_some_and(|atom| values.contain(atom)))
    }

    #[inline]
    pub fn satisfies(self, test: impl Fn(&S::Leaf) -> bool) -> Truth {
        Truth { now: self.value().is_some_and(&test), before: self.stored().is_some_and(&test) }
    }

    /// The slot for tags that apply under `condition`.
    #[inline]
    pub fn when(self, condition: Truth) -> Option<Self> {
        condition.now.then(|| self.with(Flow::FRESH.when(S::Mode::UPDATE && !condition.before)))
    }

    /// The slot for a rule that also reads another field.
    #[inline]
    pub fn recheck_if(self, input_changed: impl FnOnce() -> bool) -> Self {
        self.with(Flow::RECHECK.when(self.counterpart().is_some() && input_changed()))
    }
}

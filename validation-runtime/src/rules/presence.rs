//! `required`, `optional`, `forbidden` and `zero_is_none`.

use validation_language::tags::ValueTag;
use validation_language::wording;

use crate::value::presence::{OptionalZero, Presence, Requirable, Unsettable};
use crate::value::{Domain, Kind, Rule, Site, Slot};
use crate::walk::{Finding, Flow, Mode, Scope, Step};

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub(crate) fn counts_as_set(leaf: Option<&S::Leaf>) -> bool {
        let Some(leaf) = leaf else { return false };
        !S::Kind::is_empty(leaf) && (S::Presence::OPTIONAL || !S::Kind::is_zero(leaf))
    }

    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        Self::counts_as_set(self.pair.new)
    }

    #[inline]
    pub(crate) fn was_set(&self) -> bool {
        S::Mode::UPDATE && Self::counts_as_set(self.stored())
    }

    /// Whether nothing has to be set here.
    #[inline]
    pub(crate) fn demands_nothing(&self) -> bool {
        self.pair.scope.facts.has(Flow::PARTIAL.and(Flow::CLEARED))
    }
}

#[derive(Clone, Copy)]
pub struct Optional;

impl<S: Site> Rule<S> for Optional {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        match (slot.is_set(), slot.was_set()) {
            (true, was_set) => Flow::FRESH.when(slot.counterpart().is_some() && !was_set),
            (false, true) => Flow::CLEARED,
            (false, false) => Flow::SKIP,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Required<const EXCLUDES_ZERO: bool>;

impl<S: Site, const EXCLUDES_ZERO: bool> Rule<S> for Required<EXCLUDES_ZERO>
where
    S::Presence: Requirable<EXCLUDES_ZERO>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        if slot.is_set() || slot.demands_nothing() {
            return Optional.apply(slot);
        }
        if slot.must_explain() {
            refuse(slot.pair.scope, ValueTag::Required);
        }
        Flow::FAIL
    }
}

/// With `ON_HOLDER` it stands on a struct or a variant, which it then forbids as a whole.
#[derive(Clone, Copy)]
pub struct Forbidden<const ON_HOLDER: bool>;

impl<S: Site<Presence: Unsettable>> Rule<S> for Forbidden<false> {
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        Forbidden::<true>.apply(slot)
    }
}

impl<S: Site> Rule<S> for Forbidden<true> {
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        if !slot.is_set() {
            return Flow::SKIP;
        }
        if slot.must_explain() {
            refuse(slot.pair.scope, ValueTag::Forbidden);
        }
        Flow::FAIL
    }
}

/// Runs nothing, but has the compiler check that `zero_is_none` can work.
#[derive(Clone, Copy)]
pub struct ExpectZero;

impl<S: Site> Rule<S> for ExpectZero
where
    (S::Presence, Domain<S>): OptionalZero,
{
    #[inline]
    fn apply(self, _: Slot<'_, S>) -> Flow {
        Flow::GO
    }
}

#[cold]
fn refuse(scope: Scope, tag: ValueTag) {
    let demand = match (tag, scope.trail.step) {
        (_, Step::Among(_)) => wording::some_items(tag == ValueTag::Required),
        // Its reason says it all.
        (ValueTag::Required, _) => "",
        _ => tag.spec().words,
    };
    scope.report_with(Finding::of(tag, None), || demand.into());
}

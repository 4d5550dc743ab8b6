//! What gates decide about the tags beside them, and what a value inherits from its parents.

use std::ops::BitOr;

/// A set of facts about the rules still to run. Gates return one, and their union is applied.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flow(u16);

impl Flow {
    pub const GO: Self = Self(0);
    /// Stop, with nothing wrong.
    pub const SKIP: Self = Self(1);
    /// Stop, because a gate failed.
    pub(crate) const FAIL: Self = Self(1 << 1);
    pub(crate) const STOP: Self = Self::SKIP.and(Self::FAIL);
    /// Another input changed, so an unchanged value is judged too.
    pub(crate) const RECHECK: Self = Self(1 << 2);
    /// The rules never applied to the stored value, so it earns no allowance.
    pub(crate) const NO_ALLOWANCE: Self = Self(1 << 3);
    pub(crate) const FRESH: Self = Self::RECHECK.and(Self::NO_ALLOWANCE);
    /// An optional value was cleared, which only transition rules judge.
    pub(crate) const CLEARED: Self = Self(1 << 4);
    /// The five facts above, for tags that are not enforced, stand this many bits higher.
    const ADVISORY_SHIFT: u16 = 5;
    const DECISIONS: Self = Self((1 << Self::ADVISORY_SHIFT) - 1);

    /// Values stay out of errors.
    pub const SENSITIVE: Self = Self(1 << 10);
    /// serde makes the value from another, so the client sent nothing of what is inside it.
    pub const CONVERTED: Self = Self(1 << 11);
    /// Nothing has to be set.
    pub(crate) const PARTIAL: Self = Self(1 << 12);
    /// The value is a map's key, which its path does not show.
    pub(crate) const KEY: Self = Self(1 << 13);
    /// `None` differs from an empty list or map. What the value holds does not inherit this.
    pub(crate) const EMPTY_COUNTS: Self = Self(1 << 14);
    /// The struct whose fields come next has a counterpart. They do not inherit this.
    pub(crate) const PAIRED: Self = Self(1 << 15);

    #[inline(always)]
    pub(super) const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(super) const fn bits(self) -> u16 {
        self.0
    }

    #[inline(always)]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether any of `facts` holds.
    #[inline(always)]
    pub(crate) const fn has(self, facts: Self) -> bool {
        self.0 & facts.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::GO }
    }

    #[inline(always)]
    pub(crate) const fn without(self, facts: Self) -> Self {
        Self(self.0 & !facts.0)
    }

    /// Keeps those of these `decisions` from the tags that are enforced.
    #[inline]
    pub(crate) fn only_advisory(self, decisions: Self) -> Self {
        let moved = self.0 & decisions.0 & Self::DECISIONS.0;
        Self(self.0 & !moved | moved << Self::ADVISORY_SHIFT)
    }

    /// These facts as a tag that is not enforced sees them.
    #[inline]
    pub(crate) fn for_advisory_tags(self) -> Self {
        Self(self.0 | self.0 >> Self::ADVISORY_SHIFT & Self::DECISIONS.0)
    }
}

impl BitOr for Flow {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

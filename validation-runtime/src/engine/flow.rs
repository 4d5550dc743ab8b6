//! What gates decide about the tags beside them, and what a value inherits from its parents.

use std::ops::BitOr;

/// A set of facts about the rules still to run. Gates return one, and their union is applied.
#[derive(Clone, Copy, Default, PartialEq)]
#[must_use]
pub struct Flow(u8);

impl Flow {
    pub const GO: Self = Self(0);
    /// Stop, with nothing wrong.
    pub const SKIP: Self = Self(1);
    /// Stop, because a gate failed.
    pub(crate) const FAIL: Self = Self(1 << 1);
    pub(crate) const STOP: Self = Self(Self::SKIP.0 | Self::FAIL.0);
    /// Another input changed, so an unchanged value is judged too.
    pub(crate) const RECHECK: Self = Self(1 << 2);
    /// The rules never applied to the stored value, so it earns no allowance.
    pub(crate) const NO_ALLOWANCE: Self = Self(1 << 3);
    pub(crate) const FRESH: Self = Self(Self::RECHECK.0 | Self::NO_ALLOWANCE.0);
    /// `STOP`, for tags that are not enforced.
    pub(crate) const ADVISORY_STOP: Self = Self(1 << 4);
    /// `FRESH`, for tags that are not enforced.
    pub(crate) const ADVISORY_FRESH: Self = Self(1 << 5);
    /// Values stay out of errors.
    pub(crate) const SENSITIVE: Self = Self(1 << 6);

    /// The value is a map's key, which its path does not show.
    pub(crate) const KEY: Self = Self(1 << 7);

    /// Whether any of `facts` holds.
    #[inline]
    pub(crate) fn has(self, facts: Self) -> bool {
        self.0 & facts.0 != 0
    }

    #[inline]
    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::GO }
    }

    /// These facts as a tag that is not enforced sees them.
    #[inline]
    pub(crate) fn for_advisory_tags(self) -> Self {
        self | Self::SKIP.when(self.has(Self::ADVISORY_STOP))
            | Self::FRESH.when(self.has(Self::ADVISORY_FRESH))
    }

    /// Turns any of `from` into `to`.
    #[inline]
    pub(crate) fn replace(self, from: Self, to: Self) -> Self {
        Self(self.0 & !from.0) | to.when(self.has(from))
    }
}

impl BitOr for Flow {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

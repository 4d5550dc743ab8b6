//! How closely two values are compared, and how deep that may go.

use std::cell::Cell;
use std::hash::{BuildHasher, Hasher as _};

/// How many structs, enums and directly nested collections may lie on one path.
pub const MAX_DEPTH: u16 = 256;

/// Comparing a whole item before descending into it is quickest, but reads the item once for
/// each ancestor that does so. Only ancestors this near the root do, which keeps time linear.
const COMPARE_FIRST_DEPTH: u16 = 6;

/// How much stack a run may use, out of the 2 MiB that a thread has by default. Only large
/// recursive types in a debug build get here before [`MAX_DEPTH`].
const MAX_STACK_BYTES: usize = 3 << 19;

/// No type needs so much stack that fewer levels than this could overflow it.
const SHALLOW: u16 = 8;

pub type Hasher = foldhash::fast::FoldHasher<'static>;

/// What it takes for two values to count as the same.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// Nothing tells them apart. The walk skips only such values, because a rule may see spelling.
    Exact,
    /// They mean the same. This is the equality of ratcheting and of sets.
    Equal,
    /// They mean the same, but for what is malformed in the second, which is the stored one.
    Repaired,
}

#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    /// The level in the high bits, and the likeness in the low two. It then fits two registers.
    state: u32,
    too_deep: &'a Cell<bool>,
}

impl<'a> Comparison<'a> {
    #[inline(always)]
    pub(crate) fn new(likeness: Likeness, level: u16, too_deep: &'a Cell<bool>) -> Self {
        Self { state: u32::from(level) << 2 | likeness as u32, too_deep }
    }

    #[inline(always)]
    pub(crate) fn is(self, likeness: Likeness) -> bool {
        self.state & 3 == likeness as u32
    }

    #[inline(always)]
    pub(crate) fn by(self, likeness: Likeness) -> Self {
        Self::new(likeness, self.level(), self.too_deep)
    }

    #[inline(always)]
    fn level(self) -> u16 {
        (self.state >> 2) as u16
    }

    /// One level further down. Past the limit the run is marked, and will be refused.
    #[inline]
    pub(crate) fn deeper(self) -> Option<Self> {
        if self.level() >= SHALLOW && self.is_at_limit() {
            return None;
        }
        Some(Self { state: self.state + (1 << 2), ..self })
    }

    #[cold]
    fn is_at_limit(self) -> bool {
        // `too_deep` lies in the frame that started the run.
        let used =
            std::ptr::from_ref(self.too_deep).addr().abs_diff(std::ptr::from_ref(&self).addr());
        let at_limit = self.level() >= MAX_DEPTH || used > MAX_STACK_BYTES;
        self.too_deep.set(self.too_deep.get() || at_limit);
        at_limit
    }

    /// The comparison of a collection's items, which may count as a level.
    #[inline]
    pub(crate) fn of_items(self, nest: bool) -> Option<Self> {
        if nest { self.deeper() } else { Some(self) }
    }

    /// Whether an item is compared whole before the walk enters it.
    #[inline]
    pub(crate) fn comes_first(self, is_composite: bool) -> bool {
        !is_composite || self.level() <= COMPARE_FIRST_DEPTH
    }
}

/// The positions in a new collection outside which every item equals the one stored there.
#[derive(Clone, Copy)]
pub struct Window {
    start: usize,
    end: usize,
}

impl Window {
    pub const ALL: Self = Self { start: 0, end: usize::MAX };

    /// The smallest window around the items that are not `unchanged`, if anything changed.
    #[inline]
    pub(crate) fn around(
        unchanged: impl Iterator<Item = bool>,
        new: usize,
        old: usize,
    ) -> Option<Self> {
        let mut window = Self { start: new.min(old), end: if new > old { new } else { 0 } };
        for (index, unchanged) in unchanged.enumerate() {
            if !unchanged {
                window = Self { start: window.start.min(index), end: window.end.max(index + 1) };
            }
        }
        (new != old || window.end > 0).then_some(window)
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    #[inline]
    pub(crate) fn of<I: Iterator + Clone>(self, items: I) -> impl Iterator<Item = I::Item> + Clone {
        items.skip(self.start).take(self.len())
    }
}

/// Hashes `items` so that their order does not count.
pub(crate) fn hash_unordered<T>(
    items: impl Iterator<Item = T>,
    state: &mut Hasher,
    hash: impl Fn(T, &mut Hasher),
) {
    let sum = items.fold(0_u64, |sum, item| {
        let mut state = state.clone();
        hash(item, &mut state);
        sum.wrapping_add(state.finish())
    });
    state.write_u64(sum);
}

/// A hasher with a secret seed, so that keys cannot be crafted to collide.
#[inline]
pub(crate) fn random_hasher() -> Hasher {
    foldhash::fast::RandomState::default().build_hasher()
}

/// A hasher that gives the same result on every run.
#[inline]
pub(crate) fn fixed_hasher() -> Hasher {
    foldhash::fast::FixedState::default().build_hasher()
}

#[inline]
pub(crate) fn finish(seeded: &Hasher, hash: impl FnOnce(&mut Hasher)) -> u64 {
    let mut state = seeded.clone();
    hash(&mut state);
    state.finish()
}

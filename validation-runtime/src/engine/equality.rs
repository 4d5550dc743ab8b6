//! Semantic equality and its hash, for ratcheting, transitions and sets alike.

use std::cell::Cell;
use std::hash::{BuildHasher, Hasher as _};

use super::value::{Leaf, Value};
use crate::kinds::{Compare, Kind};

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

#[derive(Clone, Copy)]
pub struct Depth<'a> {
    pub(crate) level: u16,
    pub(crate) exceeded: &'a Cell<bool>,
}

impl Depth<'_> {
    /// One level further down. Past the limit the run is marked, and will be refused.
    #[inline]
    pub(crate) fn deeper(self) -> Option<Self> {
        if self.level >= SHALLOW && self.is_at_limit() {
            return None;
        }
        Some(Self { level: self.level + 1, ..self })
    }

    #[cold]
    fn is_at_limit(self) -> bool {
        // `exceeded` lies in the frame that started the run.
        let used =
            std::ptr::from_ref(self.exceeded).addr().abs_diff(std::ptr::from_ref(&self).addr());
        let at_limit = self.level >= MAX_DEPTH || used > MAX_STACK_BYTES;
        self.exceeded.set(self.exceeded.get() || at_limit);
        at_limit
    }

    /// The depth of a collection's items. Only a collection in a collection counts as a level,
    /// since a struct counts itself.
    #[inline]
    pub(crate) fn of_items<K: Kind>(self) -> Option<Self> {
        if K::COLLECTION { self.deeper() } else { Some(self) }
    }

    #[inline]
    pub(crate) fn compares_first<K: Kind>(self) -> bool {
        !K::COMPOSITE || self.level <= COMPARE_FIRST_DEPTH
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

/// Whether two leaves are equal. `None` equals an empty collection.
#[inline]
pub(crate) fn same_leaf<K: Compare>(
    a: Option<&K::Leaf>,
    b: Option<&K::Leaf>,
    depth: Depth,
) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => K::same(a, b, depth),
        (Some(only), None) | (None, Some(only)) => K::is_empty(only),
        (None, None) => true,
    }
}

#[inline]
pub fn same<T: Value<V> + ?Sized, V>(a: &T, b: &T, depth: Depth) -> bool {
    let (a, b) = (T::leaf(a), T::leaf(b));
    (!T::JUDGES_EMPTY || a.is_some() == b.is_some()) && same_leaf::<T::Kind>(a, b, depth)
}

#[inline]
pub fn hash<T: Value<V> + ?Sized, V>(value: &T, state: &mut Hasher, depth: Depth) {
    let present = |leaf: &&Leaf<T, V>| !T::Kind::is_empty(leaf);
    match T::leaf(value).filter(present) {
        Some(leaf) => T::Kind::hash(leaf, state, depth),
        None => state.write_u8(0xA5),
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

/// An order for the contents of hash tables that is the same on every run.
pub(crate) fn sort_key<T: Value<V>, V>(value: &T, depth: Depth) -> impl Ord + use<T, V> {
    (
        T::leaf(value).and_then(T::Kind::show),
        finish(&fixed_hasher(), |state| hash::<T, V>(value, state, depth)),
    )
}

//! Finding items in lists: by scanning short ones, which allocates nothing, and by hashing long ones.

use std::marker::PhantomData;

use hashbrown::HashTable;

use super::identity::Identity;
use crate::error::Shown;
use crate::value::{self, Value};
use crate::walk::{Comparison, Hasher, finish, fixed_hasher, random_hasher};

/// The longest list that is never put in a hash table.
pub(crate) const SHORT: usize = 32;

/// How many scans of a long list cost less than hashing it.
pub(crate) const FEW: usize = 4;

/// What makes two items copies of each other.
pub(crate) trait Criterion<T>: Copy {
    fn same(self, a: &T, b: &T) -> bool;

    fn hash(self, item: &T, state: &mut Hasher);

    /// What the copies have in common.
    fn show(self, item: &T) -> Option<Shown>;

    #[inline]
    fn digest(self, item: &T, hasher: &Hasher) -> u64 {
        finish(hasher, |state| self.hash(item, state))
    }
}

/// Items, seen through `V`, that share the identity `I`.
pub(crate) struct By<'a, I, V>(Comparison<'a>, PhantomData<(I, V)>);

#[inline]
pub(crate) fn by<I, V>(comparison: Comparison<'_>) -> By<'_, I, V> {
    By(comparison, PhantomData)
}

impl<I, V> Copy for By<'_, I, V> {}

impl<I, V> Clone for By<'_, I, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Value<V>, I: Identity, V> Criterion<T> for By<'_, I, V> {
    #[inline]
    fn same(self, a: &T, b: &T) -> bool {
        I::same::<T, V>(a, b, self.0)
    }

    #[inline]
    fn hash(self, item: &T, state: &mut Hasher) {
        I::hash::<T, V>(item, state, self.0);
    }

    fn show(self, item: &T) -> Option<Shown> {
        I::show::<T, V>(item)
    }
}

/// The items that are copies of each other.
pub(crate) struct Copies<'a, T> {
    pub first: &'a T,
    pub count: usize,
}

/// Looks up the copies of an item.
pub(crate) struct Index<'a, Items, T, C> {
    items: Items,
    criterion: C,
    scans: usize,
    table: Option<(Hasher, HashTable<Copies<'a, T>>)>,
}

impl<'a, Items: ExactSizeIterator<Item = &'a T> + Clone, T, C: Criterion<T>>
    Index<'a, Items, T, C>
{
    #[inline]
    pub(crate) fn new(items: Items, criterion: C) -> Self {
        Self { items, criterion, scans: 0, table: None }
    }

    #[inline]
    pub(crate) fn first(&mut self, item: &T) -> Option<&'a T> {
        if self.scans() { self.scan(item).next() } else { Some(self.look_up(item)?.first) }
    }

    #[inline]
    pub(crate) fn copies(&mut self, item: &T) -> Option<Copies<'a, T>> {
        if !self.scans() {
            return self.look_up(item);
        }
        let mut copies = self.scan(item);
        Some(Copies { first: copies.next()?, count: 1 + copies.count() })
    }

    /// Whether one of its items has a copy.
    #[inline(never)]
    pub(crate) fn has_copy(&mut self, item: &T) -> bool {
        self.copies(item).is_some_and(|copies| copies.count > 1)
    }

    #[inline]
    fn scans(&mut self) -> bool {
        self.scans += 1;
        self.items.len() <= SHORT || self.scans <= FEW
    }

    #[inline]
    fn scan(&self, item: &T) -> impl Iterator<Item = &'a T> {
        let criterion = self.criterion;
        self.items.clone().filter(move |other| criterion.same(item, other))
    }

    fn look_up(&mut self, item: &T) -> Option<Copies<'a, T>> {
        let criterion = self.criterion;
        let (hasher, table) = self.table.get_or_insert_with(|| {
            let (hasher, mut table) = (random_hasher(), HashTable::with_capacity(self.items.len()));
            for first in self.items.clone() {
                let digest = |it: &Copies<T>| criterion.digest(it.first, &hasher);
                let entry = table.entry(
                    criterion.digest(first, &hasher),
                    |it| criterion.same(first, it.first),
                    digest,
                );
                entry.or_insert(Copies { first, count: 0 }).get_mut().count += 1;
            }
            (hasher, table)
        });
        let found =
            table.find(criterion.digest(item, hasher), |it| criterion.same(item, it.first))?;
        Some(Copies { ..*found })
    }
}

/// Whether any item has a copy.
#[inline]
pub(crate) fn has_repeats<'a, T: 'a>(
    mut items: impl ExactSizeIterator<Item = &'a T> + Clone,
    criterion: impl Criterion<T>,
) -> bool {
    // Each item sets four bits of one word. Only an item that finds them all set may be a copy.
    let (mut short, mut long) = ([0_u64; SHORT], Vec::new());
    let words = if items.len() <= SHORT {
        &mut short[..]
    } else {
        long.resize(2 * items.len(), 0);
        &mut long
    };
    let (hasher, mut index) = (fixed_hasher(), Index::new(items.clone(), criterion));
    items.any(|item| {
        let hash = criterion.digest(item, &hasher);
        let word = &mut words[((u128::from(hash) * words.len() as u128) >> 64) as usize];
        let bits = [0, 6, 12, 18].iter().fold(0, |bits, shift| bits | 1 << ((hash >> shift) % 64));
        let may_repeat = *word & bits == bits;
        *word |= bits;
        may_repeat && index.has_copy(item)
    })
}

/// Whether two lists of one length hold the same items, given that their first items differ.
///
/// No two items are compared twice, or nested sets would take exponential time.
pub(crate) fn is_permutation<'a, T: Value<V> + 'a, V>(
    mut a: impl ExactSizeIterator<Item = &'a T>,
    b: impl Iterator<Item = &'a T> + Clone,
    comparison: Comparison,
) -> bool {
    // After an edit the first item has no equal at all, which one scan shows.
    let Some(first) = a.next() else { return true };
    let moved = b.clone().skip(1).position(|other| value::same::<T, V>(first, other, comparison));
    let Some(moved) = moved else { return false };
    let b = b.enumerate().filter(|(index, _)| *index != moved + 1).map(|(_, item)| item);

    if a.len() <= SHORT {
        let mut pool = [(0, first); SHORT];
        pool.iter_mut().zip(b).for_each(|(place, item)| place.1 = item);
        let len = a.len();
        return take_each::<T, V>(a, &mut pool[..len], comparison);
    }
    let hasher = random_hasher();
    let hashed =
        |item| (finish(&hasher, |state| value::hash::<T, V>(item, state, comparison)), item);
    let (mut a, mut b): (Vec<_>, Vec<_>) = (a.map(hashed).collect(), b.map(hashed).collect());
    a.sort_unstable_by_key(|(hash, _)| *hash);
    b.sort_unstable_by_key(|(hash, _)| *hash);
    a.iter().zip(&b).all(|(a, b)| a.0 == b.0)
        && a.chunk_by(|x, y| x.0 == y.0).zip(b.chunk_by_mut(|x, y| x.0 == y.0)).all(
            |(run, pool)| take_each::<T, V>(run.iter().map(|(_, item)| *item), pool, comparison),
        )
}

/// Whether each item finds an equal of its own in `pool`.
fn take_each<'a, T: Value<V> + 'a, V>(
    items: impl Iterator<Item = &'a T>,
    pool: &mut [(u64, &T)],
    comparison: Comparison,
) -> bool {
    items.enumerate().all(|(taken, item)| {
        let found = pool[taken..]
            .iter()
            .position(|(_, other)| value::same::<T, V>(item, other, comparison));
        found.inspect(|found| pool.swap(taken, taken + found)).is_some()
    })
}

//! Finding items in lists: by scanning short ones, which allocates nothing, and by hashing long ones.

use std::marker::PhantomData;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::identity::Identity;
use crate::engine::equality::{self, Depth, Hasher, finish, fixed_hasher, random_hasher};
use crate::engine::value::Value;

/// The longest list that is never put in a hash table.
pub(crate) const SHORT: usize = 32;

/// How many scans of a long list cost less than hashing it.
pub(crate) const FEW: usize = 4;

/// The items that share an identity.
pub(crate) struct Copies<'a, T> {
    pub first: &'a T,
    pub count: usize,
}

/// Looks up items by the identity `I`.
pub(crate) struct Index<'a, 'd, Items, T, I, V> {
    items: Items,
    depth: Depth<'d>,
    scans: usize,
    table: Option<(Hasher, HashTable<Copies<'a, T>>)>,
    identity: PhantomData<(I, V)>,
}

impl<'a, 'd, Items, T, I, V> Index<'a, 'd, Items, T, I, V>
where
    Items: ExactSizeIterator<Item = &'a T> + Clone,
    T: Value<V>,
    I: Identity,
{
    #[inline]
    pub(crate) fn new(items: Items, depth: Depth<'d>) -> Self {
        Self { items, depth, scans: 0, table: None, identity: PhantomData }
    }

    /// The first item with the identity of `item`.
    #[inline]
    pub(crate) fn first(&mut self, item: &T) -> Option<&'a T> {
        if self.scans() {
            self.scan(item).next()
        } else {
            self.look_up(item).map(|copies| copies.first)
        }
    }

    #[inline]
    pub(crate) fn copies(&mut self, item: &T) -> Option<Copies<'a, T>> {
        if !self.scans() {
            return self.look_up(item);
        }
        let mut copies = self.scan(item);
        Some(Copies { first: copies.next()?, count: 1 + copies.count() })
    }

    #[inline]
    fn scans(&mut self) -> bool {
        self.scans += 1;
        self.items.len() <= SHORT || self.scans <= FEW
    }

    #[inline]
    fn scan(&self, item: &T) -> impl Iterator<Item = &'a T> {
        let depth = self.depth;
        self.items.clone().filter(move |other| I::same::<T, V>(item, other, depth))
    }

    fn look_up(&mut self, item: &T) -> Option<Copies<'a, T>> {
        let depth = self.depth;
        let (hasher, table) = self.table.get_or_insert_with(|| {
            let (hasher, mut table) = (random_hasher(), HashTable::with_capacity(self.items.len()));
            for first in self.items.clone() {
                let entry = entry::<T, I, V, _>(
                    &mut table,
                    first,
                    |copies: &Copies<T>| copies.first,
                    &hasher,
                    depth,
                );
                entry.or_insert(Copies { first, count: 0 }).get_mut().count += 1;
            }
            (hasher, table)
        });
        let hash = hash_of::<T, I, V>(item, hasher, depth);
        let found = table.find(hash, |copies| I::same::<T, V>(item, copies.first, depth))?;
        Some(Copies { ..*found })
    }
}

#[inline]
fn hash_of<T: Value<V>, I: Identity, V>(item: &T, hasher: &Hasher, depth: Depth) -> u64 {
    finish(hasher, |state| I::hash::<T, V>(item, state, depth))
}

#[inline]
fn entry<'t, 'a, T: Value<V> + 'a, I: Identity, V, E>(
    table: &'t mut HashTable<E>,
    item: &T,
    item_of: impl Fn(&E) -> &'a T,
    hasher: &Hasher,
    depth: Depth,
) -> Entry<'t, E> {
    table.entry(
        hash_of::<T, I, V>(item, hasher, depth),
        |entry| I::same::<T, V>(item, item_of(entry), depth),
        |entry| hash_of::<T, I, V>(item_of(entry), hasher, depth),
    )
}

/// Whether two items share an identity.
#[inline]
pub(crate) fn has_repeats<'a, T: Value<V> + 'a, I: Identity, V>(
    mut items: impl ExactSizeIterator<Item = &'a T> + Clone,
    depth: Depth,
) -> bool {
    if items.len() > SHORT {
        let (hasher, mut table) = (random_hasher(), HashTable::with_capacity(items.len()));
        return items.any(|item| {
            match entry::<T, I, V, &T>(&mut table, item, |seen| seen, &hasher, depth) {
                Entry::Occupied(_) => true,
                Entry::Vacant(place) => {
                    place.insert(item);
                    false
                }
            }
        });
    }
    // One bit for each hash seen spares almost every comparison.
    let (hasher, mut seen) = (fixed_hasher(), [0_u64; 8]);
    items.clone().enumerate().any(|(index, item)| {
        let hash = hash_of::<T, I, V>(item, &hasher, depth);
        let (word, bit) = (&mut seen[(hash >> 61) as usize], 1 << (hash % 64));
        let suspect = *word & bit != 0;
        *word |= bit;
        suspect && items.clone().take(index).any(|earlier| I::same::<T, V>(item, earlier, depth))
    })
}

/// Whether two lists of one length hold the same items, given that their first items differ.
///
/// No two items are compared twice, or nested sets would take exponential time.
pub(crate) fn is_permutation<'a, T: Value<V> + 'a, V>(
    mut a: impl ExactSizeIterator<Item = &'a T>,
    b: impl Iterator<Item = &'a T> + Clone,
    depth: Depth,
) -> bool {
    // After an edit the first item has no equal at all, which one scan shows.
    let Some(first) = a.next() else { return true };
    let moved = b.clone().skip(1).position(|other| equality::same::<T, V>(first, other, depth));
    let Some(moved) = moved else { return false };
    let b = b.enumerate().filter(|(index, _)| *index != moved + 1).map(|(_, item)| item);

    if a.len() <= SHORT {
        let mut pool = [(0, first); SHORT];
        pool.iter_mut().zip(b).for_each(|(place, item)| place.1 = item);
        let len = a.len();
        return take_each::<T, V>(a, &mut pool[..len], depth);
    }
    let hasher = random_hasher();
    let hashed = |item| (finish(&hasher, |state| equality::hash::<T, V>(item, state, depth)), item);
    let (mut a, mut b): (Vec<_>, Vec<_>) = (a.map(hashed).collect(), b.map(hashed).collect());
    a.sort_unstable_by_key(|(hash, _)| *hash);
    b.sort_unstable_by_key(|(hash, _)| *hash);
    a.iter().zip(&b).all(|(a, b)| a.0 == b.0)
        && a.chunk_by(|x, y| x.0 == y.0)
            .zip(b.chunk_by_mut(|x, y| x.0 == y.0))
            .all(|(run, pool)| take_each::<T, V>(run.iter().map(|(_, item)| *item), pool, depth))
}

/// Whether each item finds an equal of its own in `pool`.
fn take_each<'a, T: Value<V> + 'a, V>(
    items: impl Iterator<Item = &'a T>,
    pool: &mut [(u64, &T)],
    depth: Depth,
) -> bool {
    items.enumerate().all(|(taken, item)| {
        let found =
            pool[taken..].iter().position(|(_, other)| equality::same::<T, V>(item, other, depth));
        found.inspect(|found| pool.swap(taken, taken + found)).is_some()
    })
}

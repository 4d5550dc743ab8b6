//! The kinds of leaf, each with its equality and its way of descending, and the views that choose one.

pub mod foreign;
pub mod list;
pub mod map;
pub mod record;
pub mod scalar;
pub mod stand_in;
pub mod text;
pub mod view;

use crate::value::{Kind, Value, hash};
use crate::walk::{Comparison, Likeness, Scope, finish, fixed_hasher};

/// An order for the contents of hash tables that is the same on every run.
pub(crate) fn sort_key<T: Value<V>, V>(value: &T, comparison: Comparison) -> impl Ord + use<T, V> {
    let comparison = comparison.by(Likeness::Equal);
    let digest = finish(&fixed_hasher(), |state| hash::<T, V>(value, state, comparison));
    (T::leaf(value).and_then(T::Kind::show), digest)
}

/// Visits the contents of a hash table so that findings come in the order of `key`, with each
/// one's rank.
fn visit_sorted<T, K: Ord>(
    scope: &Scope,
    items: impl Iterator<Item = T> + Clone,
    key: impl FnMut(&T) -> K,
    mut visit: impl FnMut(usize, T),
) {
    let mut unsorted = || items.clone().enumerate().for_each(|(index, item)| visit(index, item));
    if !scope.run().passes_unsorted(&mut unsorted) {
        let mut sorted: Vec<T> = items.collect();
        sorted.sort_by_cached_key(key);
        sorted.into_iter().enumerate().for_each(|(index, item)| visit(index, item));
    }
}

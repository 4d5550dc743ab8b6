//! Which stored item a new one continues.

use super::identity::{Atomic, Identity};
use super::search::{Index, by};
use super::{List, Sequence};
use crate::value::{self, ItemKind, Kind, Value};
use crate::walk::{Flow, Likeness, Scope, Window};

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> List<L, I, V> {
    /// Visits each item that may have changed, with an equal stored item if there is one, and
    /// otherwise with the first stored item of its identity.
    #[inline]
    pub(super) fn pair_with_stored<'a>(
        new: &'a L,
        old: &'a L,
        window: Window,
        scope: &Scope,
        visit: &mut dyn FnMut(usize, &'a L::Item, Option<&'a L::Item>),
    ) {
        let (exact, equal) = (scope.comparison(Likeness::Exact), scope.comparison(Likeness::Equal));
        let is_identical = |a, b: &&L::Item| value::same::<_, V>(a, *b, exact);
        let mut identical = Index::new(old.items(), by::<Atomic, V>(exact));
        let mut by_value = Index::new(old.items(), by::<Atomic, V>(equal));
        let mut by_identity = Index::new(old.items(), by::<I, V>(equal));
        let mut in_place = window.of(old.items());
        // The ends of a window are known to differ, but may be all that does.
        let compares =
            window.len() > 1 && (!I::KEYED || exact.comes_first(ItemKind::<Self>::COMPOSITE));
        let rechecks = scope.facts.has(Flow::RECHECK);
        Self::for_each(new, window, scope, |index, item| {
            let mut search = |first| match identical.first(item) {
                Some(twin) => (Some(twin), true),
                None => (by_value.first(item).or(first), false),
            };
            let (stored, is_twin) = match in_place
                .next()
                .filter(|old| compares && is_identical(item, old))
            {
                Some(twin) => (Some(twin), true),
                None if !I::KEYED => search(None),
                None => match by_identity.copies(item) {
                    Some(copies) if copies.count > 1 => search(Some(copies.first)),
                    Some(only) => (Some(only.first), compares && is_identical(item, &only.first)),
                    None => (None, false),
                },
            };
            if !is_twin || rechecks {
                visit(index, item, stored);
            }
        });
    }
}

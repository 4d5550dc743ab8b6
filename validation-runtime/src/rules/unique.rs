//! Uniqueness under `list_type` and `unique`.

use std::collections::HashMap;
use std::ptr;

use crate::Reason;
use crate::engine::equality::Depth;
use crate::engine::scope::Step;
use crate::engine::slot::{Finding, NO_ORIGIN, Pair, Site, Slot};
use crate::kinds::list::ListKind;
use crate::kinds::list::identity::Identity;
use crate::kinds::list::search::{FEW, Index, has_repeats};
use crate::kinds::{Collection, Kind};

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub fn unique(self)
    where
        S::Kind: ListKind,
    {
        if let Some(new) = self.pair.new.filter(|new| S::Kind::len(new) > 1)
            && may_gain_repeats::<S::Kind>(new, self.baseline().flatten(), &self.pair)
        {
            self.cold(move |slot| slot.refuse_repeats(new));
        }
    }

    /// Reports each copy beyond the first, and beyond as many as the stored list had.
    fn refuse_repeats(self, new: &<S::Kind as Kind>::Leaf)
    where
        S::Kind: ListKind,
    {
        let (scope, depth) = (self.pair.scope, self.pair.scope.depth());
        let index = |list| index_of::<S::Kind>(list, depth);
        let (mut in_new, mut in_old) = (index(new), self.baseline().flatten().map(index));
        let mut seen = HashMap::new();
        for (position, item) in S::Kind::items(new).enumerate() {
            let first = in_new.first(item).unwrap_or(item);
            let (first_position, copy) = seen.entry(ptr::from_ref(first)).or_insert((position, 0));
            *copy += 1;
            let mut stored =
                || in_old.as_mut().and_then(|old| old.copies(item)).map_or(0, |old| old.count);
            if *copy > 1 && *copy > stored() {
                let value =
                    <S::Kind as ListKind>::Identity::show::<_, <S::Kind as Collection>::View>(item);
                let finding = Finding { reason: Reason::Duplicate, origin: NO_ORIGIN, value };
                let detail = || format!("repeats item {first_position}").into();
                self.report(scope.child(Step::Index(position)), finding, detail);
            }
        }
    }

    #[inline]
    pub fn expect_list(self)
    where
        S::Kind: ListKind,
    {
    }
}

/// Whether `new` has a repeat that `old` may not have had.
#[inline]
fn may_gain_repeats<K: ListKind>(
    new: &K::Leaf,
    old: Option<&K::Leaf>,
    pair: &Pair<K::Leaf>,
) -> bool {
    let (depth, window) = (pair.scope.depth(), pair.window);
    if let Some(old) = old {
        let mut in_place = window.of(K::items(old));
        let mut moved = window.of(K::items(new)).filter(|item| {
            !in_place
                .next()
                .is_some_and(|old| K::Identity::same::<K::Item, K::View>(item, old, depth))
        });
        let mut in_new = index_of::<K>(new, depth);
        let repeats = |item| in_new.copies(item).is_some_and(|copies| copies.count > 1);
        if window.len() <= FEW {
            return moved.any(repeats);
        }
        if moved.next().is_none() {
            return false;
        }
    }
    has_repeats::<_, K::Identity, K::View>(K::items(new), depth)
}

#[inline]
fn index_of<'a, K: ListKind>(
    list: &'a K::Leaf,
    depth: Depth<'a>,
) -> Index<'a, 'a, impl ExactSizeIterator<Item = &'a K::Item> + Clone, K::Item, K::Identity, K::View>
{
    Index::new(K::items(list), depth)
}

//! Lists and sets, whose items pair by identity.

pub mod identity;
pub(crate) mod search;

use std::hash::Hasher as _;
use std::marker::PhantomData;

use identity::{Atomic, Identity};
use search::{Index, is_permutation};

use super::domain::Incomparable;
use super::{Collection, Compare, Holds, Kind, Refine, descend_into_items, items_have_rules};
#[cfg(feature = "cel")]
use crate::cel;
#[cfg(feature = "describe")]
use crate::describe::{Builder, Type};
use crate::engine::equality::{self, Depth, Hasher, Window, hash_unordered};
use crate::engine::scope::{Scope, Step};
use crate::engine::slot::{Mode, Pair};
use crate::engine::value::{Peel, Value, is_or_holds_secret};
use crate::engine::view::Plain;
use crate::error::Shown;

pub trait Sequence {
    type Item;

    /// Whether it is a Rust set, whose order never counts.
    const SET: bool = false;
    /// Whether the order of `items` differs from run to run.
    const HASHED: bool = false;

    fn items(&self) -> impl ExactSizeIterator<Item = &Self::Item> + Clone;

    fn with_empty(f: impl FnOnce(&Self));
}

/// A list whose items have the identity `I` and are seen through `V`.
pub struct List<L: ?Sized, I = Atomic, V = Plain>(PhantomData<(I, V)>, PhantomData<L>);

impl<L: Sequence + ?Sized, I, V> Holds for List<L, I, V> {
    type Item = L::Item;
}

impl<L: Sequence + ?Sized, I, V> Kind for List<L, I, V> {
    type Leaf = L;
    type Domain = Incomparable;
    type Refined<R: Refine> = List<L, R::Identity<I>, R::Items<V>>;

    const COLLECTION: bool = true;

    #[inline]
    fn is_empty(leaf: &L) -> bool {
        leaf.items().len() == 0
    }

    fn with_empty(f: impl FnOnce(&L)) {
        L::with_empty(f);
    }
}

type ItemKind<L, V> = <<L as Sequence>::Item as Peel<V>>::Kind;

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> List<L, I, V> {
    const ORDERED: bool = I::ORDERED && !L::SET;

    #[inline]
    fn unchanged<'a>(new: &'a L, old: &'a L, depth: Depth<'a>) -> impl Iterator<Item = bool> {
        new.items().zip(old.items()).map(move |(new, old)| equality::same::<_, V>(new, old, depth))
    }

    /// Visits each item that may have changed, with an equal stored item if there is one, and
    /// otherwise with the first stored item of its identity.
    #[inline]
    fn pair_with_stored<'a>(
        new: &'a L,
        old: &'a L,
        pair: &Pair<'_, L>,
        mut visit: impl FnMut(usize, &'a L::Item, Option<&'a L::Item>),
    ) {
        let depth = pair.scope.depth();
        let compares_first = I::KEYED && depth.compares_first::<ItemKind<L, V>>();
        let same = |a, b: &&L::Item| equality::same::<_, V>(a, *b, depth);
        let mut by_value = Index::<_, _, Atomic, V>::new(old.items(), depth);
        let mut by_identity = Index::<_, _, I, V>::new(old.items(), depth);
        let mut in_place = pair.window.of(old.items());
        // The ends of a window are known to differ, but may be all that does.
        let tries_in_place = pair.window.len() > 1 && (compares_first || !I::KEYED);
        Self::for_each(new, pair.window, &pair.scope, |index, item| {
            let beside = in_place.next().filter(|old| tries_in_place && same(item, old));
            let (equal, first) = match beside {
                Some(_) => (beside, None),
                None if !I::KEYED => (by_value.first(item), None),
                None => match by_identity.copies(item) {
                    Some(copies) if copies.count > 1 => (by_value.first(item), Some(copies.first)),
                    only => {
                        let only = only.map(|copies| copies.first);
                        (only.filter(|old| tries_in_place && same(item, old)), only)
                    }
                },
            };
            if equal.is_none() || pair.rechecks() {
                visit(index, item, equal.or(first));
            }
        });
    }
}

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> Compare for List<L, I, V> {
    const HAS_RULES: bool = items_have_rules::<L::Item, V>();

    #[inline]
    fn same(a: &L, b: &L, depth: Depth) -> bool {
        if Self::len(a) != Self::len(b) {
            return false;
        }
        let Some(depth) = depth.of_items::<ItemKind<L, V>>() else { return true };
        Self::unchanged(a, b, depth).position(|same| !same).is_none_or(|first| {
            !Self::ORDERED
                && is_permutation::<_, V>(a.items().skip(first), b.items().skip(first), depth)
        })
    }

    fn hash(leaf: &L, state: &mut Hasher, depth: Depth) {
        let Some(depth) = depth.of_items::<ItemKind<L, V>>() else { return };
        state.write_usize(Self::len(leaf));
        let hash = |item, state: &mut Hasher| equality::hash::<L::Item, V>(item, state, depth);
        if Self::ORDERED {
            leaf.items().for_each(|item| hash(item, state));
        } else {
            hash_unordered(leaf.items(), state, hash);
        }
    }

    fn holds_secret(leaf: &L, depth: Depth) -> bool {
        leaf.items().any(|item| is_or_holds_secret::<_, V>(item, depth))
    }

    #[inline]
    fn changes(new: &L, old: &L, depth: Depth) -> Option<Window> {
        if L::HASHED || !depth.compares_first::<ItemKind<L, V>>() {
            return Some(Window::ALL);
        }
        let unchanged = Self::unchanged(new, old, depth.of_items::<ItemKind<L, V>>()?);
        Window::around(unchanged, Self::len(new), Self::len(old))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn descend<U: Mode>(_: &L, pair: Pair<'_, L>) {
        if items_have_rules::<L::Item, V>() {
            descend_into_items::<Self, U>(pair);
        }
    }

    #[cfg(feature = "cel")]
    const OUTLINE: cel::Outline = cel::Outline::List;

    #[cfg(feature = "cel")]
    fn parts() -> impl cel::Parts {
        L::Item::part()
    }

    #[cfg(feature = "cel")]
    fn to_cel(leaf: &L, reads: &cel::Reads, converter: cel::Converter) -> cel::Data {
        converter.list::<_, V>(leaf.items(), Self::ORDERED, reads)
    }

    #[cfg(feature = "describe")]
    fn describe(builder: &mut Builder) -> Type {
        let item = Box::new(L::Item::describe(builder));
        if L::SET { Type::Set(item) } else { Type::List(item) }
    }
}

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> Collection for List<L, I, V> {
    type View = V;
    type Item = L::Item;

    #[inline]
    fn len(leaf: &L) -> usize {
        leaf.items().len()
    }

    #[inline]
    fn pair_items<'a, U: Mode>(
        new: &'a L,
        old: Option<&'a L>,
        pair: Pair<'_, L>,
        mut visit: impl FnMut(Scope<'_>, &'a L::Item, Option<&'a L::Item>),
    ) {
        let mut visit = |index, new, old| visit(pair.scope.next(Step::Index(index)), new, old);
        match old {
            Some(old) if U::UPDATE => Self::pair_with_stored(new, old, &pair, visit),
            _ => Self::for_each(new, Window::ALL, &pair.scope, |index, item| {
                visit(index, item, None)
            }),
        }
    }

    fn missing_items(
        these: &L,
        those: Option<&L>,
        scope: &Scope,
        mut visit: impl FnMut(Scope<'_>, Option<Shown>),
    ) {
        let depth = scope.depth();
        let mut those =
            those.map(|those| (those.items(), Index::<_, _, I, V>::new(those.items(), depth)));
        Self::for_each(these, Window::ALL, scope, |index, item| {
            let found = those.as_mut().is_some_and(|(in_place, all)| {
                in_place.next().is_some_and(|other| I::same::<_, V>(item, other, depth))
                    || all.first(item).is_some()
            });
            if !found {
                visit(scope.child(Step::Index(index)), I::show::<_, V>(item));
            }
        });
    }
}

#[diagnostic::on_unimplemented(
    message = "this tag needs a list",
    label = "the tagged value is not one",
    note = "for a map write `min_properties`, `max_properties` or `entry`; for a string, `min_length` or `max_length`"
)]
pub trait ListKind: Collection<Leaf: Sequence<Item = Self::Item>> {
    type Identity: Identity;

    #[inline]
    fn items<'a>(list: &'a Self::Leaf) -> impl ExactSizeIterator<Item = &'a Self::Item> + Clone
    where
        Self::Item: 'a,
    {
        list.items()
    }

    /// Visits the items in `window` with their positions, which in a hash set are by rank.
    #[inline]
    fn for_each<'a>(
        list: &'a Self::Leaf,
        window: Window,
        scope: &Scope,
        mut visit: impl FnMut(usize, &'a Self::Item),
    ) where
        Self::Item: 'a,
    {
        if <Self::Leaf>::HASHED {
            let order =
                |item: &&Self::Item| equality::sort_key::<_, Self::View>(*item, scope.depth());
            scope.visit_sorted(list.items(), order, visit);
        } else {
            for (index, item) in window.of(list.items().enumerate()) {
                visit(index, item);
            }
        }
    }
}

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> ListKind for List<L, I, V> {
    type Identity = I;
}

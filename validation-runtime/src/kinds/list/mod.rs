//! Lists and sets, whose items pair by identity.

pub mod identity;
mod pairing;
pub(crate) mod search;

use std::hash::Hasher as _;
use std::marker::PhantomData;

use identity::{Atomic, Identity};
use search::{Index, by, is_permutation};

use super::{sort_key, visit_sorted};
use crate::error::Shown;
use crate::value::domain::Incomparable;
use crate::value::{
    self, Collection, Compare, Holds, Inspector, ItemKind, Kind, ListOrder, Pair, Plain, Refine,
    Value,
};
use crate::walk::{
    Base, Comparison, Flag, Flow, Hasher, Likeness, Mode, Scope, Step, Window, hash_unordered, when,
};

pub trait Sequence {
    type Item;
    /// Whether the order of `items` differs from run to run.
    type Hashed: Flag;

    /// Whether it is a Rust set, whose order never counts.
    const SET: bool = false;

    fn items(&self) -> impl ExactSizeIterator<Item = &Self::Item> + Clone;

    #[inline]
    fn len(&self) -> usize {
        self.items().len()
    }

    /// The items with the positions that paths give them.
    #[inline]
    fn numbered(&self) -> impl Iterator<Item = (usize, &Self::Item)> + Clone {
        self.items().enumerate()
    }

    /// The same, one at a time.
    #[inline]
    fn each<'a>(&'a self, mut visit: impl FnMut(usize, &'a Self::Item)) {
        self.numbered().for_each(|(index, item)| visit(index, item));
    }

    /// Calls `f` with the list that it is a selection from, and the window that holds there.
    #[inline]
    fn with_whole(&self, window: Window, f: impl FnOnce(&Self, Window)) {
        f(self, window);
    }

    /// Whether it has this item of that list.
    #[inline]
    fn selects(&self, _: &Self::Item) -> bool {
        true
    }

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
        leaf.len() == 0
    }

    fn with_empty(f: impl FnOnce(&L)) {
        L::with_empty(f);
    }
}

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> List<L, I, V> {
    const ORDERED: bool = I::ORDERED && !L::SET;

    #[inline]
    fn unchanged<'a>(new: &'a L, old: &'a L, inside: Comparison<'a>) -> impl Iterator<Item = bool> {
        new.items().zip(old.items()).map(move |(new, old)| value::same::<_, V>(new, old, inside))
    }

    /// Visits the items in `window` with their positions, which in a hash set are by rank.
    #[inline]
    fn for_each<'a>(
        list: &'a L,
        window: Window,
        scope: &Scope,
        mut visit: impl FnMut(usize, &'a L::Item),
    ) {
        if L::Hashed::IS_ON {
            when!(L::Hashed, {
                let comparison = scope.comparison(Likeness::Equal);
                visit_sorted(
                    scope,
                    list.items(),
                    |item| sort_key::<_, V>(*item, comparison),
                    visit,
                );
            });
        } else {
            for (index, item) in window.of(list.numbered()) {
                visit(index, item);
            }
        }
    }
}

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> Compare for List<L, I, V> {
    const HAS_RULES: bool = L::Item::MAY_HAVE_RULES;
    const STRANDS_TRANSITIONS: bool = if I::KEYED {
        <L::Item as Value<V>>::STRANDS_TRANSITIONS
    } else {
        L::Item::FAR_TRANSITIONS
    };

    #[inline]
    fn same(a: &L, b: &L, comparison: Comparison) -> bool {
        if a.len() != b.len() {
            return false;
        }
        let Some(inside) = comparison.of_items(ItemKind::<Self>::NESTS) else { return true };
        let Some(first) = Self::unchanged(a, b, inside).position(|same| !same) else { return true };
        // A condition of its own keeps the search from being compiled for ordered lists.
        if Self::ORDERED {
            return false;
        }
        (!inside.is(Likeness::Exact) || L::Hashed::IS_ON)
            && is_permutation::<_, V>(a.items().skip(first), b.items().skip(first), inside)
    }

    fn hash(leaf: &L, state: &mut Hasher, comparison: Comparison) {
        let Some(inside) = comparison.of_items(ItemKind::<Self>::NESTS) else { return };
        state.write_usize(leaf.len());
        let hash = |item, state: &mut Hasher| value::hash::<L::Item, V>(item, state, inside);
        if Self::ORDERED || (inside.is(Likeness::Exact) && !L::Hashed::IS_ON) {
            leaf.items().for_each(|item| hash(item, state));
        } else {
            hash_unordered(leaf.items(), state, hash);
        }
    }

    #[inline]
    fn changes(new: &L, old: &L, comparison: Comparison) -> Option<Window> {
        if L::Hashed::IS_ON || !comparison.comes_first(ItemKind::<Self>::COMPOSITE) {
            return Some(Window::ALL);
        }
        let inside = comparison.of_items(ItemKind::<Self>::NESTS)?;
        Window::around(Self::unchanged(new, old, inside), new.len(), old.len())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn descend<M: Mode>(_: &L, pair: Pair<'_, L>) {
        Self::each_item::<M>(pair, L::Item::check::<M>);
    }

    fn inspect<N: Inspector>(leaf: &L, inspector: N) -> N::Output {
        let order = match I::ORDER {
            _ if L::Hashed::IS_ON => ListOrder::Hashed,
            ListOrder::Counts if L::SET => ListOrder::Set,
            order => order,
        };
        inspector.list::<_, V>(leaf.items(), order)
    }
}

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> Collection for List<L, I, V> {
    type View = V;
    type Item = L::Item;

    #[inline]
    fn len(leaf: &L) -> usize {
        leaf.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each_item<M: Mode>(
        pair: Pair<'_, L>,
        mut visit: impl FnMut(Scope<'_>, &L::Item, Option<&L::Item>),
    ) {
        let (Some(new), mut scope) = (pair.new, pair.scope) else { return };
        if ItemKind::<Self>::NESTS && !scope.deepen() {
            return;
        }
        let base = scope.base::<M>();
        match pair.old {
            Some(Some(old)) if M::UPDATE => {
                _ = when!(M::Update, {
                    old.with_whole(pair.window, |whole, window| {
                        Self::pair_with_stored(
                            new,
                            whole,
                            window,
                            &scope,
                            &mut |at, new, stored| {
                                let fresh =
                                    Flow::FRESH.when(stored.is_some_and(|it| !old.selects(it)));
                                visit(base.child(Step::Index(at)).with(fresh), new, stored);
                            },
                        );
                    })
                })
            }
            _ if L::Hashed::IS_ON => {
                _ = when!(L::Hashed, {
                    Self::for_each(new, Window::ALL, &scope, |index, item| {
                        visit(base.child(Step::Index(index)), item, None);
                    })
                })
            }
            _ => new.each(
                #[cfg_attr(not(debug_assertions), inline(always))]
                |index, item| visit(base.child(Step::Index(index)), item, None),
            ),
        }
    }

    fn missing_items(
        these: &L,
        those: Option<&L>,
        base: Base<'_>,
        mut visit: impl FnMut(Scope<'_>, &L::Item, Option<Shown>),
    ) {
        let scope = base.child(Step::Stay);
        let equal = scope.comparison(Likeness::Equal);
        let mut those =
            those.map(|those| (those.items(), Index::new(those.items(), by::<I, V>(equal))));
        Self::for_each(these, Window::ALL, &scope, |index, item| {
            let found = those.as_mut().is_some_and(|(in_place, all)| {
                in_place.next().is_some_and(|other| I::same::<_, V>(item, other, equal))
                    || all.first(item).is_some()
            });
            if !found {
                visit(base.child(Step::Index(index)), item, I::show::<_, V>(item));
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

    /// Visits all the items with their positions, in an order that is the same on every run.
    fn in_order<'a>(list: &'a Self::Leaf, scope: &Scope, visit: impl FnMut(usize, &'a Self::Item))
    where
        Self::Item: 'a;
}

impl<L: Sequence<Item: Value<V>> + ?Sized, I: Identity, V> ListKind for List<L, I, V> {
    type Identity = I;

    fn in_order<'a>(list: &'a L, scope: &Scope, mut visit: impl FnMut(usize, &'a L::Item))
    where
        L::Item: 'a,
    {
        let mut items: Vec<_> = list.numbered().collect();
        when!(L::Hashed, {
            items.sort_by_cached_key(|(_, it)| {
                sort_key::<_, V>(*it, scope.comparison(Likeness::Equal))
            });
            items.iter_mut().enumerate().for_each(|(rank, item)| item.0 = rank);
        });
        items.into_iter().for_each(|(index, item)| visit(index, item));
    }
}

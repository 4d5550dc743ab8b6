//! Maps, whose entries pair by key.

use std::marker::PhantomData;

use super::domain::Incomparable;
use super::{Collection, Compare, Holds, Kind, Refine, descend_into_items, items_have_rules};
#[cfg(feature = "cel")]
use crate::cel;
#[cfg(feature = "describe")]
use crate::describe::{Builder, Type};
use crate::engine::equality::{self, Depth, Hasher, Window, hash_unordered};
use crate::engine::flow::Flow;
use crate::engine::scope::{Scope, Show, Step};
use crate::engine::slot::{Mode, Pair, Slot};
use crate::engine::value::{Peel, SlotOf, Value, is_or_holds_secret};
use crate::engine::view::Plain;
use crate::error::Shown;

pub trait Mapping: Default {
    type Key: Eq;
    type Value;

    /// Whether the order of `entries` differs from run to run.
    const HASHED: bool = false;

    fn entries(&self) -> impl ExactSizeIterator<Item = (&Self::Key, &Self::Value)> + Clone;

    fn find(&self, key: &Self::Key) -> Option<&Self::Value>;
}

/// A map whose values are seen through `V`.
pub struct Map<M, V = Plain>(PhantomData<(M, V)>);

type Joined<'a, M> =
    (&'a <M as Mapping>::Key, &'a <M as Mapping>::Value, Option<&'a <M as Mapping>::Value>);

/// Each entry of `new` with the value that `old` has for its key. Maps with much the same keys
/// mostly list them in the same order, which saves the lookup.
#[inline]
fn join<'a, M: Mapping>(
    new: &'a M,
    old: Option<&'a M>,
    window: Window,
) -> impl Iterator<Item = Joined<'a, M>> + Clone {
    let mut old = old.map(|old| (old, window.of(old.entries()).peekable()));
    window.of(new.entries()).map(move |(key, value)| {
        let stored =
            old.as_mut().and_then(|(old, in_step)| match in_step.next_if(|(own, _)| *own == key) {
                Some((_, stored)) => Some(stored),
                // An entry before it was removed, so catch up by one.
                None => old.find(key).inspect(|_| _ = in_step.nth(1)),
            });
        (key, value, stored)
    })
}

impl<M: Mapping, V> Holds for Map<M, V> {
    type Item = M::Value;
}

impl<M: Mapping, V> Kind for Map<M, V> {
    type Leaf = M;
    type Domain = Incomparable;
    type Refined<R: Refine> = Map<M, R::Items<V>>;

    const COLLECTION: bool = true;

    #[inline]
    fn is_empty(leaf: &M) -> bool {
        leaf.entries().len() == 0
    }

    fn with_empty(f: impl FnOnce(&M)) {
        f(&M::default());
    }
}

impl<M: Mapping<Key: Value, Value: Value<V>>, V> Map<M, V> {
    #[inline]
    fn item_depth(depth: Depth) -> Option<Depth> {
        depth.of_items::<<M::Value as Peel<V>>::Kind>()
    }

    #[inline]
    fn unchanged<'a>(new: &'a M, old: &'a M, depth: Depth<'a>) -> impl Iterator<Item = bool> {
        join(new, Some(old), Window::ALL).map(move |(_, new, old)| {
            old.is_some_and(|old| equality::same::<M::Value, V>(new, old, depth))
        })
    }

    #[inline]
    fn for_each<'a>(
        entries: impl Iterator<Item = Joined<'a, M>> + Clone,
        scope: &Scope,
        mut visit: impl FnMut(Joined<'a, M>),
    ) where
        M: 'a,
    {
        if M::HASHED {
            let order =
                |(key, ..): &Joined<M>| equality::sort_key::<M::Key, Plain>(key, scope.depth());
            scope.visit_sorted(entries, order, |_, entry| visit(entry));
        } else {
            entries.for_each(visit);
        }
    }
}

impl<M: Mapping<Key: Value, Value: Value<V>>, V> Compare for Map<M, V> {
    const HAS_RULES: bool =
        items_have_rules::<M::Value, V>() || items_have_rules::<M::Key, Plain>();

    #[inline]
    fn same(a: &M, b: &M, depth: Depth) -> bool {
        Self::len(a) == Self::len(b)
            && Self::item_depth(depth)
                .is_none_or(|depth| Self::unchanged(a, b, depth).all(|same| same))
    }

    fn hash(leaf: &M, state: &mut Hasher, depth: Depth) {
        let Some(depth) = Self::item_depth(depth) else { return };
        hash_unordered(leaf.entries(), state, |(key, value), state| {
            equality::hash::<M::Key, Plain>(key, state, depth);
            equality::hash::<M::Value, V>(value, state, depth);
        });
    }

    fn holds_secret(leaf: &M, depth: Depth) -> bool {
        leaf.entries().any(|(_, value)| is_or_holds_secret::<_, V>(value, depth))
    }

    #[inline]
    fn changes(new: &M, old: &M, depth: Depth) -> Option<Window> {
        if !depth.compares_first::<<M::Value as Peel<V>>::Kind>() {
            return Some(Window::ALL);
        }
        let unchanged = Self::unchanged(new, old, Self::item_depth(depth)?);
        Window::around(unchanged, Self::len(new), Self::len(old))
    }

    #[inline]
    fn descend<U: Mode>(_: &M, pair: Pair<'_, M>) {
        if <M::Key as Value>::HAS_RULES {
            Self::each_key::<U>(pair, <M::Key as Value>::descend);
        }
        if items_have_rules::<M::Value, V>() {
            descend_into_items::<Self, U>(pair);
        }
    }

    #[cfg(feature = "cel")]
    const OUTLINE: cel::Outline = cel::Outline::Map;

    #[cfg(feature = "cel")]
    fn parts() -> impl cel::Parts {
        M::Value::part()
    }

    #[cfg(feature = "cel")]
    fn to_cel(leaf: &M, reads: &cel::Reads, converter: cel::Converter) -> cel::Data {
        converter.map::<_, _, V>(leaf.entries(), reads)
    }

    #[cfg(feature = "describe")]
    fn describe(builder: &mut Builder) -> Type {
        let key = Box::new(<M::Key as Value>::describe(builder));
        Type::Map { key, value: Box::new(M::Value::describe(builder)) }
    }
}

impl<M: Mapping<Key: Value, Value: Value<V>>, V> Collection for Map<M, V> {
    type View = V;
    type Item = M::Value;

    #[inline]
    fn len(leaf: &M) -> usize {
        leaf.entries().len()
    }

    #[inline]
    fn pair_items<'a, U: Mode>(
        new: &'a M,
        old: Option<&'a M>,
        pair: Pair<'_, M>,
        mut visit: impl FnMut(Scope<'_>, &'a M::Value, Option<&'a M::Value>),
    ) {
        Self::for_each(join(new, old, pair.window), &pair.scope, |(key, new, old)| {
            visit(pair.scope.next(Step::Key(key)), new, old);
        });
    }

    fn missing_items(
        these: &M,
        those: Option<&M>,
        scope: &Scope,
        mut visit: impl FnMut(Scope<'_>, Option<Shown>),
    ) {
        let missing = join(these, those, Window::ALL).filter(|(.., other)| other.is_none());
        Self::for_each(missing, scope, |(key, ..)| visit(scope.child(Step::Key(key)), key.show()));
    }
}

#[diagnostic::on_unimplemented(
    message = "this tag needs a map",
    label = "the tagged value is not one",
    note = "for a list write `min_items`, `max_items`, `each_val` or `item`"
)]
pub trait MapKind: Collection<Leaf: Mapping<Key = Self::Key, Value = Self::Item>> {
    type Key: Value + Eq;

    #[inline]
    fn entries<'a>(map: &'a Self::Leaf) -> impl Iterator<Item = (&'a Self::Key, &'a Self::Item)>
    where
        Self::Key: 'a,
        Self::Item: 'a,
    {
        map.entries()
    }

    /// Visits the keys that are new, or all of them in a recheck. Their path is the map's.
    fn each_key<U: Mode>(
        pair: Pair<'_, Self::Leaf>,
        visit: impl FnMut(SlotOf<'_, Self::Key, Plain, U>),
    );
}

impl<M: Mapping<Key: Value, Value: Value<V>>, V> MapKind for Map<M, V> {
    type Key = M::Key;

    #[inline]
    fn each_key<U: Mode>(pair: Pair<'_, M>, mut visit: impl FnMut(SlotOf<'_, M::Key, Plain, U>)) {
        let Some(new) = pair.new else { return };
        let old = if U::UPDATE { pair.old.flatten() } else { None };
        Self::for_each(join(new, old, pair.window), &pair.scope, |(key, _, old)| {
            if old.is_none() || pair.rechecks() {
                visit(Slot::of::<M::Key, Plain>(
                    pair.scope.with(Flow::KEY),
                    Some(key),
                    old.map(|_| key),
                ));
            }
        });
    }
}

//! Maps, whose entries pair by key.

use std::marker::PhantomData;

use super::{sort_key, visit_sorted};
use crate::error::Shown;
use crate::value::domain::Incomparable;
use crate::value::{
    self, Collection, Compare, Holds, Inspector, ItemKind, Kind, Pair, Plain, Refine, Value,
};
use crate::walk::{
    Base, Comparison, Flag, Flow, Hasher, Likeness, Mode, Scope, Show, Step, Window,
    hash_unordered, when,
};

pub trait Mapping: Default {
    type Key: Eq;
    type Value;

    /// Whether the order of `entries` differs from run to run.
    type Hashed: Flag;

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
    fn unchanged<'a>(new: &'a M, old: &'a M, inside: Comparison<'a>) -> impl Iterator<Item = bool> {
        join(new, Some(old), Window::ALL).map(move |(_, new, old)| {
            old.is_some_and(|old| value::same::<M::Value, V>(new, old, inside))
        })
    }

    /// Visits the entries that may have changed, so that findings come in a fixed order.
    #[inline]
    fn for_each<'a, U: Mode>(pair: &Pair<'a, M>, mut visit: impl FnMut(Joined<'a, M>)) {
        let Some(new) = pair.new else { return };
        let old = if U::UPDATE { pair.old.flatten() } else { None };
        let entries = join(new, old, if U::UPDATE { pair.window } else { Window::ALL });
        if M::Hashed::IS_ON && U::EXPLAINS {
            when!(M::Hashed, {
                let comparison = pair.scope.comparison(Likeness::Equal);
                let order = |(key, ..): &Joined<M>| sort_key::<M::Key, Plain>(key, comparison);
                visit_sorted(&pair.scope, entries, order, |_, entry| visit(entry));
            });
        } else {
            entries.for_each(visit);
        }
    }
}

impl<M: Mapping<Key: Value, Value: Value<V>>, V> Compare for Map<M, V> {
    const HAS_RULES: bool = M::Value::MAY_HAVE_RULES || <M::Key as Value>::MAY_HAVE_RULES;
    const STRANDS_TRANSITIONS: bool =
        <M::Value as Value<V>>::STRANDS_TRANSITIONS || <M::Key as Value>::FAR_TRANSITIONS;

    #[inline]
    fn same(a: &M, b: &M, comparison: Comparison) -> bool {
        let inside = || comparison.of_items(ItemKind::<Self>::NESTS);
        Self::len(a) == Self::len(b)
            && inside().is_none_or(|inside| Self::unchanged(a, b, inside).all(|same| same))
    }

    fn hash(leaf: &M, state: &mut Hasher, comparison: Comparison) {
        let Some(inside) = comparison.of_items(ItemKind::<Self>::NESTS) else { return };
        hash_unordered(leaf.entries(), state, |(key, value), state| {
            value::hash::<M::Key, Plain>(key, state, inside);
            value::hash::<M::Value, V>(value, state, inside);
        });
    }

    #[inline]
    fn changes(new: &M, old: &M, comparison: Comparison) -> Option<Window> {
        if !comparison.comes_first(ItemKind::<Self>::COMPOSITE) {
            return Some(Window::ALL);
        }
        let inside = comparison.of_items(ItemKind::<Self>::NESTS)?;
        Window::around(Self::unchanged(new, old, inside), Self::len(new), Self::len(old))
    }

    #[inline]
    fn descend<U: Mode>(_: &M, pair: Pair<'_, M>) {
        if <M::Key as Value>::HAS_RULES {
            Self::each_key::<U>(pair, <M::Key as Value>::check::<U>);
        }
        if M::Value::MAY_HAVE_RULES {
            Self::each_item::<U>(pair, M::Value::check::<U>);
        }
    }

    fn inspect<I: Inspector>(leaf: &M, inspector: I) -> I::Output {
        inspector.map::<_, _, V>(leaf.entries())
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
    fn each_item<U: Mode>(
        mut pair: Pair<'_, M>,
        mut visit: impl FnMut(Scope<'_>, &M::Value, Option<&M::Value>),
    ) {
        if !ItemKind::<Self>::NESTS || pair.scope.deepen() {
            let base = pair.scope.base::<U>();
            Self::for_each::<U>(&pair, |(key, new, old)| {
                visit(base.child(Step::Key(key)), new, old)
            });
        }
    }

    fn missing_items(
        these: &M,
        those: Option<&M>,
        base: Base<'_>,
        mut visit: impl FnMut(Scope<'_>, &M::Value, Option<Shown>),
    ) {
        let (scope, window) = (base.child(Step::Stay), Window::ALL);
        let pair = Pair { scope, new: Some(these), old: Some(those), window };
        Self::for_each::<crate::walk::Update>(&pair, |(key, value, other)| {
            if other.is_none() {
                visit(base.child(Step::Key(key)), value, key.show());
            }
        });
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
        visit: impl FnMut(Scope<'_>, &Self::Key, Option<&Self::Key>),
    );
}

impl<M: Mapping<Key: Value, Value: Value<V>>, V> MapKind for Map<M, V> {
    type Key = M::Key;

    #[inline]
    fn each_key<U: Mode>(
        pair: Pair<'_, M>,
        mut visit: impl FnMut(Scope<'_>, &M::Key, Option<&M::Key>),
    ) {
        Self::for_each::<U>(&pair, |(key, _, old)| {
            if old.is_none() || pair.rechecks() {
                visit(pair.scope.with(Flow::KEY), key, old.map(|_| key));
            }
        });
    }
}

//! Structs, enums and tuples.

use std::hash::Hash;
use std::marker::PhantomData;

use crate::error::Shown;
use crate::value::domain::Named;
use crate::value::{
    self, Compare, Contents, Ids, Inspector, Kind, Label, Pair, Parent, Plain, Record, Refine,
    Sealed, Value, VariantLabel, Visitor, shown,
};
use crate::walk::{Atom, Comparison, Hasher, Mode, Step, Window};

/// The struct or enum `T`, with the rules of `L`.
pub struct Fields<T, L = Plain>(PhantomData<(T, L)>);

impl<T: Record<L>, L> Fields<T, L> {
    #[inline]
    pub(crate) fn variant(leaf: &T) -> Option<&'static VariantLabel> {
        Some(&T::VARIANTS[T::variant(leaf)?])
    }
}

impl<T: Record<L>, L> Kind for Fields<T, L> {
    type Leaf = T;
    type Domain = Named<T, L>;
    type Refined<R: Refine> = Self;

    const COMPOSITE: bool = true;

    #[inline]
    fn atom(leaf: &T) -> Option<Atom<'_>> {
        Some(Atom::Text(Self::variant(leaf)?.name))
    }

    fn show(leaf: &T) -> Option<Shown> {
        let VariantLabel { name, contents, .. } = Self::variant(leaf)?;
        let mut payload = ShowPayload((*contents == Contents::Name).then(|| Shown::text(name)));
        T::zip(leaf, leaf, &mut payload);
        payload.0
    }
}

impl<T: Record<L>, L> Compare for Fields<T, L> {
    const HAS_RULES: bool = T::HAS_RULES;

    #[inline]
    fn same(a: &T, b: &T, comparison: Comparison) -> bool {
        comparison.deeper().is_none_or(|inside| T::zip(a, b, &mut Same::<All>::new(inside)))
    }

    #[inline]
    fn hash(leaf: &T, state: &mut Hasher, comparison: Comparison) {
        if let Some(inside) = comparison.deeper() {
            T::variant(leaf).inspect(|variant| variant.hash(state));
            T::zip(leaf, leaf, &mut Hashing::<All>::new(state, inside));
        }
    }

    #[inline]
    fn changes(_: &T, _: &T, _: Comparison) -> Option<Window> {
        Some(Window::ALL)
    }

    #[inline]
    fn zip(a: &T, b: &T, visitor: &mut impl Visitor) -> bool {
        T::zip(a, b, visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn descend<M: Mode>(new: &T, pair: Pair<'_, T>) {
        let mut scope = pair.scope;
        if scope.deepen() {
            // A struct that was `None` has no counterpart.
            let (old, is_paired) = match pair.old {
                Some(Some(old)) if M::UPDATE => (old, true),
                _ => (new, false),
            };
            T::check::<M>(Parent::new(&scope, is_paired), new, old);
        }
    }

    fn inspect<I: Inspector>(leaf: &T, inspector: I) -> I::Output {
        inspector.record::<T, L>(leaf)
    }
}

/// Shows what a newtype variant holds.
struct ShowPayload(Option<Shown>);

impl Visitor for ShowPayload {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &Label, value: &T, _: &T) -> bool {
        self.0 = shown::<T, V>(value)
            .filter(|_| matches!(label.step, Step::Stay) && !label.is_sensitive);
        false
    }
}

/// A choice of fields, made at compile time.
pub trait Selection {
    const IDS: Ids;

    fn has(id: u64) -> bool;
}

pub struct All;

impl Selection for All {
    const IDS: Ids = Ids::All;

    #[inline]
    fn has(_: u64) -> bool {
        true
    }
}

/// The field `ID` and those of `Rest`.
pub struct Key<const ID: u64, Rest = ()>(PhantomData<Rest>);

impl<const ID: u64, Rest: Selection> Selection for Key<ID, Rest> {
    const IDS: Ids = Ids::Plus(ID, &Rest::IDS);

    #[inline]
    fn has(id: u64) -> bool {
        id == ID || Rest::has(id)
    }
}

impl Selection for () {
    const IDS: Ids = Ids::None;

    #[inline]
    fn has(_: u64) -> bool {
        false
    }
}

/// Compares the selected fields.
pub(crate) struct Same<'a, S>(Comparison<'a>, PhantomData<S>);

impl<'a, S> Same<'a, S> {
    #[inline]
    pub(crate) fn new(comparison: Comparison<'a>) -> Self {
        Self(comparison, PhantomData)
    }
}

impl<S: Selection> Visitor for Same<'_, S> {
    const FIELDS: Ids = S::IDS;

    #[inline]
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &Label, a: &T, b: &T) -> bool {
        !S::has(label.id) || value::same::<T, V>(a, b, self.0)
    }

    #[inline]
    fn unlisted(
        &mut self,
        are_equal: impl FnOnce() -> bool,
        _: impl FnOnce() -> Option<Sealed>,
    ) -> bool {
        !matches!(S::IDS, Ids::All) || are_equal()
    }
}

/// Hashes the selected fields.
pub(crate) struct Hashing<'a, S>(&'a mut Hasher, Comparison<'a>, PhantomData<S>);

impl<'a, S> Hashing<'a, S> {
    #[inline]
    pub(crate) fn new(state: &'a mut Hasher, comparison: Comparison<'a>) -> Self {
        Self(state, comparison, PhantomData)
    }
}

impl<S: Selection> Visitor for Hashing<'_, S> {
    const FIELDS: Ids = S::IDS;

    #[inline]
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &Label, value: &T, _: &T) -> bool {
        if S::has(label.id) {
            value::hash::<T, V>(value, self.0, self.1);
        }
        true
    }
}

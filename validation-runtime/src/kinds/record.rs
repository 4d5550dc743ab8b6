//! Structs, enums and tuples.

use std::hash::Hash;
use std::marker::PhantomData;

use super::domain::Named;
use super::{Compare, Kind, Refine};
#[cfg(feature = "cel")]
use crate::cel;
use crate::engine::atom::Atom;
use crate::engine::equality::{self, Depth, Hasher, Window};
use crate::engine::record::{Label, Record, Visitor};
use crate::engine::scope::Step;
use crate::engine::slot::{Mode, Pair, Slot};
use crate::engine::value::{Value, is_or_holds_secret, shown};
use crate::error::Shown;

pub struct Fields<T>(PhantomData<T>);

impl<T: Record> Kind for Fields<T> {
    type Leaf = T;
    type Domain = Named<T>;
    type Refined<R: Refine> = Self;

    const COMPOSITE: bool = true;

    #[inline]
    fn atom(leaf: &T) -> Option<Atom<'_>> {
        T::variant(leaf).map(|(name, _)| Atom::Text(name))
    }

    fn show(leaf: &T) -> Option<Shown> {
        let (name, is_whole) = T::variant(leaf)?;
        let mut payload = ShowPayload(is_whole.then(|| Shown::text(name)));
        T::zip(leaf, leaf, &mut payload);
        payload.0
    }
}

impl<T: Record> Compare for Fields<T> {
    const HAS_RULES: bool = T::HAS_RULES;

    #[inline]
    fn same(a: &T, b: &T, depth: Depth) -> bool {
        depth.deeper().is_none_or(|depth| T::zip(a, b, &mut Same::<All>::new(depth)))
    }

    #[inline]
    fn hash(leaf: &T, state: &mut Hasher, depth: Depth) {
        if let Some(depth) = depth.deeper() {
            Self::atom(leaf).inspect(|variant| variant.hash(state));
            T::zip(leaf, leaf, &mut Hashing::<All>::new(state, depth));
        }
    }

    fn holds_secret(leaf: &T, depth: Depth) -> bool {
        !T::zip(leaf, leaf, &mut NoSecret(depth))
    }

    #[inline]
    fn changes(_: &T, _: &T, _: Depth) -> Option<Window> {
        Some(Window::ALL)
    }

    #[inline]
    fn zip(a: &T, b: &T, visitor: &mut impl Visitor) -> bool {
        T::zip(a, b, visitor)
    }

    #[cfg(feature = "cel")]
    const OUTLINE: cel::Outline = T::OUTLINE;

    #[cfg(feature = "cel")]
    fn parts() -> impl cel::Parts {
        T::parts()
    }

    #[cfg(feature = "cel")]
    fn to_cel(leaf: &T, reads: &cel::Reads, converter: cel::Converter) -> cel::Data {
        converter.record(leaf, reads)
    }

    /// Inlined, so that the path is copied from registers. Reading it back from memory stalls.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn descend<U: Mode>(new: &T, pair: Pair<'_, T>) {
        if let Some(scope) = pair.scope.deeper() {
            // A struct that was `None` has no counterpart.
            let old = if let Some(None) = pair.old { None } else { pair.old };
            let path = scope.path;
            let scope = scope.anchored(&path);
            T::check::<U>(Slot { pair: Pair { scope, new: Some(new), old, ..pair }, rule: None });
        }
    }
}

struct NoSecret<'a>(Depth<'a>);

impl Visitor for NoSecret<'_> {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: Label, value: &T, _: &T) -> bool {
        !label.sensitive && !is_or_holds_secret::<T, V>(value, self.0)
    }
}

/// Shows what a newtype variant holds.
struct ShowPayload(Option<Shown>);

impl Visitor for ShowPayload {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: Label, value: &T, _: &T) -> bool {
        self.0 =
            shown::<T, V>(value).filter(|_| matches!(label.step, Step::Stay) && !label.sensitive);
        false
    }
}

/// A choice of fields, made at compile time.
pub trait Selection {
    fn has(id: u64) -> bool;
}

pub struct All;

impl Selection for All {
    #[inline]
    fn has(_: u64) -> bool {
        true
    }
}

/// The field `ID` and those of `Rest`.
pub struct Key<const ID: u64, Rest = ()>(PhantomData<Rest>);

impl<const ID: u64, Rest: Selection> Selection for Key<ID, Rest> {
    #[inline]
    fn has(id: u64) -> bool {
        id == ID || Rest::has(id)
    }
}

impl Selection for () {
    #[inline]
    fn has(_: u64) -> bool {
        false
    }
}

/// Compares the selected fields.
pub(crate) struct Same<'a, S>(Depth<'a>, PhantomData<S>);

impl<'a, S> Same<'a, S> {
    #[inline]
    pub(crate) fn new(depth: Depth<'a>) -> Self {
        Self(depth, PhantomData)
    }
}

impl<S: Selection> Visitor for Same<'_, S> {
    #[inline]
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: Label, a: &T, b: &T) -> bool {
        !S::has(label.id) || equality::same::<T, V>(a, b, self.0)
    }
}

/// Hashes the selected fields.
pub(crate) struct Hashing<'a, S>(&'a mut Hasher, Depth<'a>, PhantomData<S>);

impl<'a, S> Hashing<'a, S> {
    #[inline]
    pub(crate) fn new(state: &'a mut Hasher, depth: Depth<'a>) -> Self {
        Self(state, depth, PhantomData)
    }
}

impl<S: Selection> Visitor for Hashing<'_, S> {
    #[inline]
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: Label, value: &T, _: &T) -> bool {
        if S::has(label.id) {
            equality::hash::<T, V>(value, self.0, self.1);
        }
        true
    }
}

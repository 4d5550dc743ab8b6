//! Numbers, bools, durations and times: values that are one [`Atom`].

use std::hash::Hash;
use std::marker::PhantomData;

use super::{Compare, Kind, Refine};
use crate::engine::atom::Atom;
use crate::engine::equality::{Depth, Hasher};
use crate::error::Shown;

pub trait Primitive {
    type Domain;

    fn atom(&self) -> Atom<'static>;

    fn show(&self) -> Shown;
}

pub struct Scalar<T>(PhantomData<T>);

impl<T: Primitive> Kind for Scalar<T> {
    type Leaf = T;
    type Domain = T::Domain;
    type Refined<R: Refine> = Self;

    #[inline]
    fn is_zero(leaf: &T) -> bool {
        let atom = leaf.atom();
        matches!(atom, Atom::Bool(false) | Atom::Duration(0)) || atom == Atom::Integer(0)
    }

    #[inline]
    fn atom(leaf: &T) -> Option<Atom<'_>> {
        Some(leaf.atom())
    }

    fn show(leaf: &T) -> Option<Shown> {
        Some(leaf.show())
    }
}

impl<T: Primitive> Compare for Scalar<T> {
    #[inline]
    fn same(a: &T, b: &T, _: Depth) -> bool {
        a.atom() == b.atom()
    }

    #[inline]
    fn hash(leaf: &T, state: &mut Hasher, _: Depth) {
        leaf.atom().hash(state);
    }
}

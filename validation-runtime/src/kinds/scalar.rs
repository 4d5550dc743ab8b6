//! Numbers, bools, durations and times: values that are one [`Atom`].

use std::hash::Hash;
use std::marker::PhantomData;

use crate::error::Shown;
use crate::value::{Compare, Kind, Refine};
use crate::walk::{Atom, Comparison, Hasher, Likeness};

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
    fn same(a: &T, b: &T, comparison: Comparison) -> bool {
        let (a, b) = (a.atom(), b.atom());
        if comparison.is(Likeness::Exact) { a.is_identical(b) } else { a == b }
    }

    #[inline]
    fn hash(leaf: &T, state: &mut Hasher, _: Comparison) {
        leaf.atom().hash(state);
    }
}

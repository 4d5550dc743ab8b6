//! Values that we know only through the standard library's traits.

use std::fmt::Display;
use std::hash::Hash;
use std::marker::PhantomData;
use std::path::Path;

use crate::error::Shown;
use crate::value::domain::Incomparable;
use crate::value::{Compare, Inspector, Kind, Refine};
use crate::walk::{Comparison, Hasher};

/// A value that differs from itself holds a NaN. Two such values cannot be told apart, and count
/// as equal so that an unchanged one is accepted.
#[inline]
#[expect(clippy::eq_op, reason = "this is the test for NaN")]
pub fn is_equal<T: PartialEq + ?Sized>(a: &T, b: &T) -> bool {
    a == b || (a != a && b != b)
}

/// An `opaque` value with nothing but `PartialEq`.
pub struct Unknown<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Kind for Unknown<T> {
    type Leaf = T;
    type Domain = Incomparable;
    type Refined<R: Refine> = Self;
}

impl<T: PartialEq + ?Sized> Compare for Unknown<T> {
    #[inline]
    fn same(a: &T, b: &T, _: Comparison) -> bool {
        is_equal(a, b)
    }

    #[inline]
    fn hash(_: &T, _: &mut Hasher, _: Comparison) {}
}

/// A value that is a string on the wire and is compared whole, such as an IP address.
pub struct Token<T>(PhantomData<T>);

impl<T: Display> Kind for Token<T> {
    type Leaf = T;
    type Domain = Incomparable;
    type Refined<R: Refine> = Self;

    fn show(leaf: &T) -> Option<Shown> {
        Some(Shown::text(&leaf.to_string()))
    }
}

impl<T: Display + Eq + Hash> Compare for Token<T> {
    #[inline]
    fn same(a: &T, b: &T, _: Comparison) -> bool {
        a == b
    }

    #[inline]
    fn hash(leaf: &T, state: &mut Hasher, _: Comparison) {
        leaf.hash(state);
    }
}

/// A path, which is a string on the wire.
pub struct FilePath;

impl Kind for FilePath {
    type Leaf = Path;
    type Domain = Incomparable;
    type Refined<R: Refine> = Self;
}

impl Compare for FilePath {
    #[inline]
    fn same(a: &Path, b: &Path, _: Comparison) -> bool {
        a == b
    }

    #[inline]
    fn hash(leaf: &Path, state: &mut Hasher, _: Comparison) {
        leaf.hash(state);
    }

    fn inspect<I: Inspector>(leaf: &Path, inspector: I) -> I::Output {
        inspector.text(&leaf.to_string_lossy(), None)
    }
}

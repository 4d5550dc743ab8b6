//! Values that we know only through the standard library's traits.

use std::fmt::Display;
use std::hash::Hash;
use std::marker::PhantomData;
use std::path::Path;

use super::domain::Incomparable;
use super::{Compare, Kind, Refine};
#[cfg(feature = "cel")]
use crate::cel;
#[cfg(feature = "describe")]
use crate::describe::{Builder, Type};
use crate::engine::equality::{Depth, Hasher};
use crate::error::Shown;

/// An `opaque` value with nothing but `PartialEq`.
pub struct Unknown<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Kind for Unknown<T> {
    type Leaf = T;
    type Domain = Incomparable;
    type Refined<R: Refine> = Self;
}

impl<T: PartialEq + ?Sized> Compare for Unknown<T> {
    #[cfg(feature = "cel")]
    const OUTLINE: cel::Outline = cel::Outline::Opaque;

    /// A value that differs from itself holds a NaN. Two such values cannot be told apart, and
    /// count as equal so that an unchanged one is accepted.
    #[inline]
    #[expect(clippy::eq_op, reason = "this is the test for NaN")]
    fn same(a: &T, b: &T, _: Depth) -> bool {
        a == b || (a != a && b != b)
    }

    #[inline]
    fn hash(_: &T, _: &mut Hasher, _: Depth) {}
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
    fn same(a: &T, b: &T, _: Depth) -> bool {
        a == b
    }

    #[inline]
    fn hash(leaf: &T, state: &mut Hasher, _: Depth) {
        leaf.hash(state);
    }

    #[cfg(feature = "describe")]
    fn describe(_: &mut Builder) -> Type {
        Type::String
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
    fn same(a: &Path, b: &Path, _: Depth) -> bool {
        a == b
    }

    #[inline]
    fn hash(leaf: &Path, state: &mut Hasher, _: Depth) {
        leaf.hash(state);
    }

    #[cfg(feature = "cel")]
    fn to_cel(leaf: &Path, reads: &cel::Reads, converter: cel::Converter) -> cel::Data {
        <super::text::Str>::to_cel(&leaf.to_string_lossy(), reads, converter)
    }
}

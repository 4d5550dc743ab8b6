//! Strings, compared as text or by the value that a `format` gives them.

use std::hash::{Hash, Hasher as _};
use std::marker::PhantomData;

use super::{Compare, Kind, Refine, domain};
#[cfg(feature = "cel")]
use crate::cel;
#[cfg(feature = "describe")]
use crate::describe::{Builder, Type};
use crate::engine::atom::Atom;
use crate::engine::equality::{Depth, Hasher};
use crate::error::Shown;
use crate::parse;

/// How a string is read.
pub trait Reading {
    type Domain;

    /// Whether CEL sees a string, and not what it is read as.
    #[cfg(feature = "cel")]
    const IS_CEL_STRING: bool = false;

    #[inline]
    fn atom(_: &str) -> Option<Atom<'_>> {
        None
    }

    /// What decides equality. A string without one equals only itself.
    #[inline]
    fn key(text: &str) -> Option<Key<'_>> {
        Self::atom(text).map(Key::Atom)
    }
}

#[derive(Eq, Hash, PartialEq)]
pub enum Key<'a> {
    Atom(Atom<'a>),
    Bytes(parse::Bytes<'a>),
}

pub struct AsText;

impl Reading for AsText {
    type Domain = domain::Text;

    #[cfg(feature = "cel")]
    const IS_CEL_STRING: bool = true;

    #[inline]
    fn atom(text: &str) -> Option<Atom<'_>> {
        Some(Atom::Text(text))
    }

    #[inline]
    fn key(_: &str) -> Option<Key<'_>> {
        None
    }
}

macro_rules! readings {
    ($($reading:ident: $atom:ident = $parse:ident, $is_cel_string:literal;)*) => {$(
        pub struct $reading;

        impl Reading for $reading {
            type Domain = domain::$atom;

            #[cfg(feature = "cel")]
            const IS_CEL_STRING: bool = $is_cel_string;

            #[inline]
            fn atom(text: &str) -> Option<Atom<'_>> {
                parse::$parse(text).map(Atom::$atom)
            }
        }
    )*};
}

readings! {
    AsQuantity: Quantity = quantity, true;
    AsDuration: Duration = duration, false;
    AsDate: Time = date, false;
    AsDateTime: Time = date_time, false;
}

pub struct AsBytes;

impl Reading for AsBytes {
    type Domain = domain::Incomparable;

    fn key(text: &str) -> Option<Key<'_>> {
        parse::base64(text).map(Key::Bytes)
    }
}

/// A string that is read as `R` says. It is also the refinement that a `format` makes.
pub struct Str<R = AsText>(PhantomData<R>);

impl<R: Reading> Refine for Str<R> {
    type Text<Base: Kind<Leaf = str>> = Self;
    type Identity<Base> = Base;
    type Items<Base> = Base;
}

impl<R: Reading> Kind for Str<R> {
    type Leaf = str;
    type Domain = R::Domain;
    type Refined<F: Refine> = F::Text<Self>;

    #[inline]
    fn is_zero(leaf: &str) -> bool {
        leaf.is_empty()
    }

    #[inline]
    fn atom(leaf: &str) -> Option<Atom<'_>> {
        R::atom(leaf)
    }

    fn show(leaf: &str) -> Option<Shown> {
        Some(Shown::text(leaf))
    }
}

impl<R: Reading> Compare for Str<R> {
    #[inline]
    fn same(a: &str, b: &str, _: Depth) -> bool {
        a == b || R::key(a).is_some_and(|a| Some(a) == R::key(b))
    }

    #[inline]
    fn hash(leaf: &str, state: &mut Hasher, _: Depth) {
        match R::key(leaf) {
            Some(key) => key.hash(state),
            None => state.write(leaf.as_bytes()),
        }
    }

    #[cfg(feature = "cel")]
    fn to_cel(leaf: &str, _: &cel::Reads, converter: cel::Converter) -> cel::Data {
        converter.text::<R>(leaf)
    }

    #[cfg(feature = "describe")]
    fn describe(_: &mut Builder) -> Type {
        Type::String
    }
}

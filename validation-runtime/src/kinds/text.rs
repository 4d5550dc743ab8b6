//! Strings, compared as text or by the value that a `format` gives them.

use std::hash::{Hash, Hasher as _};
use std::marker::PhantomData;

use validation_language::parse::{self, Unit};

use crate::error::Shown;
use crate::value::{Compare, Inspector, Kind, Refine, domain};
use crate::walk::{Atom, Comparison, Hasher, Likeness};

/// How a string is read.
pub trait Reading {
    type Domain;

    const UNIT: Option<Unit>;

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

    const UNIT: Option<Unit> = None;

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
    ($($reading:ident: $atom:ident = $parse:ident, $unit:ident;)*) => {$(
        pub struct $reading;

        impl Reading for $reading {
            type Domain = domain::$atom;

            const UNIT: Option<Unit> = Some(Unit::$unit);

            #[inline]
            fn atom(text: &str) -> Option<Atom<'_>> {
                parse::$parse(text).map(Atom::$atom)
            }
        }
    )*};
}

readings! {
    AsQuantity: Quantity = quantity, Quantity;
    AsDuration: Duration = duration, Duration;
    AsDate: Time = date, Date;
    AsTime: Time = date_time, Time;
}

pub struct AsBytes;

impl Reading for AsBytes {
    type Domain = domain::Incomparable;

    const UNIT: Option<Unit> = Some(Unit::Bytes);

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

    const UNIT: Option<Unit> = R::UNIT;

    #[inline]
    fn is_malformed(leaf: &str) -> bool {
        R::UNIT.is_some() && !leaf.is_empty() && R::key(leaf).is_none()
    }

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
    fn same(new: &str, old: &str, comparison: Comparison) -> bool {
        let means_the_same = || match R::key(old) {
            Some(old) => R::key(new) == Some(old),
            None => comparison.is(Likeness::Repaired) && Self::is_malformed(old),
        };
        new == old || (R::UNIT.is_some() && !comparison.is(Likeness::Exact) && means_the_same())
    }

    #[inline]
    fn hash(leaf: &str, state: &mut Hasher, comparison: Comparison) {
        match if comparison.is(Likeness::Exact) { None } else { R::key(leaf) } {
            Some(key) => key.hash(state),
            None => state.write(leaf.as_bytes()),
        }
    }

    fn inspect<I: Inspector>(leaf: &str, inspector: I) -> I::Output {
        inspector.text(leaf, R::UNIT)
    }
}

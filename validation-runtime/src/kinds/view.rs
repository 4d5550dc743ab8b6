//! Views: what a field's own tags say about how its value is compared and descended into.

use std::marker::PhantomData;

use super::foreign::Unknown;
use crate::value::presence::{Always, Optional, Presence};
use crate::value::{Compare, Items, Kind, Leaf, Pair, Peel, Plain, Refine, Traits, Value};
use crate::walk::{Flow, Mode};

/// The view `V`, with its kind refined by `R`.
pub struct With<V, R>(PhantomData<(V, R)>);

impl<T: Peel<V> + ?Sized, V, R: Refine> Peel<With<V, R>> for T {
    type Kind = <T::Kind as Kind>::Refined<R>;
    type Presence = T::Presence;

    // What cannot be `None` itself says nothing of an `Option` around it.
    const TRAITS: Traits = match R::TRAITS.has(Traits::EMPTY_COUNTS) && !T::Presence::OPTIONAL {
        true => T::TRAITS,
        false => T::TRAITS.and(R::TRAITS),
    };

    #[inline]
    fn leaf(this: &Self) -> Option<&Leaf<T, V>> {
        match T::leaf(this) {
            Some(leaf)
                if const { R::TRAITS.has(Traits::ZERO_IS_NONE) } && T::Kind::is_zero(leaf) =>
            {
                None
            }
            leaf => leaf,
        }
    }

    #[inline]
    fn check_wrappers<M: Mode>(pair: Pair<'_, Leaf<T, V>>) -> Flow {
        T::check_wrappers::<M>(pair)
    }
}

impl<T: Peel<V> + ?Sized, V, R: Refine> Value<With<V, R>> for T where
    <T::Kind as Kind>::Refined<R>: Compare
{
}

macro_rules! marks {
    ($($(#[$doc:meta])* $name:ident = $traits:ident;)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Refine for $name {
            type Text<Base: Kind<Leaf = str>> = Base;
            type Identity<Base> = Base;
            type Items<Base> = Base;

            const TRAITS: Traits = Traits::$traits;
        }
    )*};
}

marks! {
    /// The refinement of `partial`.
    Partial = PARTIAL;
    /// The refinement of a minimum size that stands alone.
    EmptyCounts = EMPTY_COUNTS;
    /// The refinement of `zero_is_none`.
    ZeroIsNone = ZERO_IS_NONE;
}

/// `opaque` on a type that is seen through `V`.
pub struct Opaque<V>(PhantomData<V>);

impl<T: Peel<V> + ?Sized, V> Peel<Opaque<V>> for T {
    type Kind = T::Kind;
    type Presence = T::Presence;

    const TRAITS: Traits = T::TRAITS.unchecked();

    #[inline]
    fn leaf(this: &Self) -> Option<&Leaf<T, V>> {
        T::leaf(this)
    }
}

impl<T: Value<V> + ?Sized, V> Value<Opaque<V>> for T {}

/// A type of which only `PartialEq` is known.
pub struct Foreign;

impl<T: PartialEq + ?Sized> Peel<Foreign> for T {
    type Kind = Unknown<T>;
    type Presence = Always;

    #[inline]
    fn leaf(this: &T) -> Option<&T> {
        Some(this)
    }
}

impl<T: PartialEq + ?Sized> Value<Foreign> for T {}

/// An `Option` of such a type.
pub struct OptionalForeign;

impl<T: PartialEq> Peel<OptionalForeign> for Option<T> {
    type Kind = Unknown<T>;
    type Presence = Optional;

    #[inline]
    fn leaf(this: &Self) -> Option<&T> {
        this.as_ref()
    }
}

impl<T: PartialEq> Value<OptionalForeign> for Option<T> {}

/// A collection of such a type.
pub type ForeignItems = With<Plain, Items<Foreign>>;

/// `Fits::<T, V>::YES` says whether `T` can be seen through `V`: where it can, the inherent
/// constant hides the one of [`Unfit`].
pub struct Fits<T: ?Sized, V>(PhantomData<V>, PhantomData<T>);

impl<T: Value<V> + ?Sized, V> Fits<T, V> {
    pub const YES: bool = true;
}

pub trait Unfit {
    const YES: bool = false;
}

impl<T: ?Sized, V> Unfit for Fits<T, V> {}

/// Stands for a type parameter in [`Fits`], where a constant cannot name one.
#[derive(Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Parameter;

/// Chooses `Yes` if `FIRST`, and otherwise `No`.
pub struct Choose<const FIRST: bool, Yes, No>(PhantomData<(Yes, No)>);

pub trait Chosen {
    type Type;
}

impl<Yes, No> Chosen for Choose<true, Yes, No> {
    type Type = Yes;
}

impl<Yes, No> Chosen for Choose<false, Yes, No> {
    type Type = No;
}

pub type If<const FIRST: bool, Yes, No> = <Choose<FIRST, Yes, No> as Chosen>::Type;

/// The most telling view that fits an `opaque` type, so that the tags beside it still work.
pub type BestOpaque<const PLAIN: bool, const ITEMS: bool, const OPTION: bool> =
    Opaque<If<PLAIN, Plain, If<ITEMS, ForeignItems, If<OPTION, OptionalForeign, Foreign>>>>;

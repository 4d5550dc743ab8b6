//! Views: what a field's own tags say about how its value is compared and descended into.

use std::marker::PhantomData;

use super::flow::Flow;
use super::slot::{Mode, Pair};
use super::value::{Leaf, Peel, Value};
#[cfg(feature = "describe")]
use crate::describe::{Builder, Type};
use crate::kinds::foreign::Unknown;
use crate::kinds::{Compare, Kind, Refine};
use crate::rules::presence::{Always, Optional};

/// The type as it is.
pub struct Plain;

/// The view `V`, with its kind refined by `R`.
pub struct With<V, R>(PhantomData<(V, R)>);

impl<T: Peel<V> + ?Sized, V, R: Refine> Peel<With<V, R>> for T {
    type Kind = <T::Kind as Kind>::Refined<R>;
    type Presence = T::Presence;

    const SENSITIVE: bool = T::SENSITIVE;
    const OPAQUE: bool = T::OPAQUE;
    const WRAPPED: bool = T::WRAPPED;
    const JUDGES_TEXT: bool = T::JUDGES_TEXT;
    const JUDGES_EMPTY: bool = T::JUDGES_EMPTY;

    #[inline]
    fn leaf(this: &Self) -> Option<&Leaf<T, V>> {
        T::leaf(this)
    }

    #[inline]
    fn check_wrappers<U: Mode>(pair: Pair<'_, Leaf<T, V>>) -> Flow {
        T::check_wrappers::<U>(pair)
    }
}

impl<T: Peel<V> + ?Sized, V, R: Refine> Value<With<V, R>> for T where
    <T::Kind as Kind>::Refined<R>: Compare
{
}

/// `opaque` on a type that is seen through `V`.
pub struct Opaque<V>(PhantomData<V>);

impl<T: Peel<V> + ?Sized, V> Peel<Opaque<V>> for T {
    type Kind = T::Kind;
    type Presence = T::Presence;

    const SENSITIVE: bool = T::SENSITIVE;
    const OPAQUE: bool = true;

    #[inline]
    fn leaf(this: &Self) -> Option<&Leaf<T, V>> {
        T::leaf(this)
    }
}

impl<T: Value<V> + ?Sized, V> Value<Opaque<V>> for T {
    #[cfg(feature = "describe")]
    fn describe(builder: &mut Builder) -> Type {
        T::describe(builder)
    }
}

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
pub type ForeignItems = With<Plain, crate::kinds::Items<Foreign>>;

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

/// The most telling view that fits an `opaque` type, so that the tags beside it still work.
pub type Best<const PLAIN: bool, const ITEMS: bool, const OPTION: bool> =
    Opaque<<Choice<PLAIN, ITEMS, OPTION> as Choose>::View>;

pub struct Choice<const PLAIN: bool, const ITEMS: bool, const OPTION: bool>;

pub trait Choose {
    type View;
}

impl<const ITEMS: bool, const OPTION: bool> Choose for Choice<true, ITEMS, OPTION> {
    type View = Plain;
}

impl<const OPTION: bool> Choose for Choice<false, true, OPTION> {
    type View = ForeignItems;
}

impl Choose for Choice<false, false, true> {
    type View = OptionalForeign;
}

impl Choose for Choice<false, false, false> {
    type View = Foreign;
}

/// Compiles only if `T` can be seen through `V`.
pub const fn has_rules<T: Value<V> + ?Sized, V>() {}

/// `V`, made to depend on a call of [`has_rules`].
pub type Checked<const HAS_RULES: bool, V> = <Choice<HAS_RULES, true, true> as Pass<V>>::View;

pub trait Pass<V> {
    type View;
}

impl<V> Pass<V> for Choice<true, true, true> {
    type View = V;
}

//! `Option`, pointers and other types that stand for the value they hold.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use crate::value::presence::Optional;
use crate::value::{Leaf, Lens, Pair, Peel, Traits, Value};
use crate::walk::{Flow, Mode};

impl<T: Peel<L>, L: Lens> Peel<L> for Option<T> {
    type Kind = T::Kind;
    type Presence = Optional;

    const TRAITS: Traits = T::TRAITS;

    #[inline]
    fn leaf(this: &Self) -> Option<&Leaf<T, L>> {
        if let Some(value) = this { T::leaf(value) } else { None }
    }

    /// A newtype that is `None` is not judged, and one that was `None` has no counterpart.
    #[inline]
    fn check_wrappers<M: Mode>(pair: Pair<'_, Leaf<T, L>>) -> Flow {
        let old = pair.old.filter(Option::is_some);
        pair.new.map_or(Flow::GO, |_| T::check_wrappers::<M>(Pair { old, ..pair }))
    }
}

impl<T: Value<L>, L: Lens> Value<L> for Option<T> {
    const OWN_TRANSITIONS: bool = T::OWN_TRANSITIONS;
    const NEAR_TRANSITIONS: bool = T::NEAR_TRANSITIONS;
    const FAR_TRANSITIONS: bool = T::FAR_TRANSITIONS;
    const STRANDS_TRANSITIONS: bool = T::STRANDS_TRANSITIONS;
}

#[cfg(feature = "describe")]
impl<T: crate::describe::Describe<L>, L: Lens> crate::describe::Describe<L> for Option<T> {
    fn describe(builder: &mut crate::describe::Builder) -> crate::describe::Type {
        T::describe(builder).optional_if(true)
    }
}

/// Makes a type of your own validate as another type that it can lend out.
///
/// Use it where `#[derive(Validate)]` does not fit, such as for a string type with a private
/// representation. Every tag that suits the inner type then suits yours. Generic parameters go
/// in square brackets before the type: `validate_as!([T] Stack<T> => [T], |stack| &stack.0)`.
///
/// ```
/// use validation_runtime::{Validate, validate_as};
///
/// struct Interned(&'static str, u32);
/// validate_as!(Interned => str, |name| name.0);
///
/// #[derive(Validate)]
/// struct Spec {
///     #[k8s(max_length = 3)]
///     name: Interned,
/// }
///
/// assert!(Spec { name: Interned("long", 7) }.validate().is_err());
/// ```
#[macro_export]
macro_rules! validate_as {
    ([$($generics:tt)*] $outer:ty => $inner:ty, |$this:pat_param| $lend:expr $(,)?) => {
        $crate::__lend!([$($generics)*] $outer => $inner, |$this| $lend);
    };
    ($outer:ty => $inner:ty, |$this:pat_param| $lend:expr $(,)?) => {
        $crate::__lend!([] $outer => $inner, |$this| $lend);
    };
}

/// `validate_as!`, for any lens, or for a type that is a narrower reader than what it lends.
#[doc(hidden)]
#[macro_export]
macro_rules! __lend {
    ([$($generics:tt)*] $outer:ty => $inner:ty, |$this:pat_param| $lend:expr $(, reader = $reader:literal)?) => {
        $crate::__lend!([$($generics)*] $outer => $inner, |$this| $lend, lens = $crate::__private::Plain $(, reader = $reader)?);
    };
    ([$($generics:tt)*] $outer:ty => $inner:ty, |$this:pat_param| $lend:expr, lens = $lens:ty $(, reader = $reader:literal)?) => {
        const _: () = {
            use $crate::__private as rt;

            impl<$($generics)*> rt::Peel<$lens> for $outer where $inner: rt::Peel<$lens> {
                type Kind = <$inner as rt::Peel<$lens>>::Kind;
                type Presence = <$inner as rt::Peel<$lens>>::Presence;

                const TRAITS: rt::Traits = <$inner as rt::Peel<$lens>>::TRAITS;

                #[inline]
                fn leaf($this: &Self) -> rt::Option<&rt::Leaf<$inner, $lens>> {
                    <$inner as rt::Peel<$lens>>::leaf($lend)
                }

                #[inline]
                fn check_wrappers<__Mode: rt::Mode>(pair: rt::Pair<'_, rt::Leaf<$inner, $lens>>) -> rt::Flow {
                    <$inner as rt::Peel<$lens>>::check_wrappers::<__Mode>(pair)
                }
            }

            impl<$($generics)*> rt::Value<$lens> for $outer where $inner: rt::Value<$lens> {
                const OWN_TRANSITIONS: bool = <$inner as rt::Value<$lens>>::OWN_TRANSITIONS;
                const NEAR_TRANSITIONS: bool = <$inner as rt::Value<$lens>>::OWN_TRANSITIONS;
                const FAR_TRANSITIONS: bool = <$inner as rt::Value<$lens>>::NEAR_TRANSITIONS;
                const STRANDS_TRANSITIONS: bool = <$inner as rt::Value<$lens>>::STRANDS_TRANSITIONS;
            }

            $crate::__if_describing! {
                impl<$($generics)*> rt::describe::Describe<$lens> for $outer where $inner: rt::describe::Describe<$lens> {
                    fn describe(builder: &mut rt::describe::Builder) -> rt::describe::Type {
                        let ty = <$inner as rt::describe::Describe<$lens>>::describe(builder);
                        $(builder.narrow($reader);)?
                        ty
                    }
                }
            }
        };
    };
}

macro_rules! pointers {
    ($($pointer:ty $(: $bound:ident)?),*) => {$(
        __lend!([T: ?Sized $(+ $bound)?, L: Lens] $pointer => T, |this| this, lens = L);
    )*};
}

pointers!(&T, &mut T, Box<T>, Rc<T>, Arc<T>, Cow<'_, T>: ToOwned);
validate_as!(String => str, |this| this);

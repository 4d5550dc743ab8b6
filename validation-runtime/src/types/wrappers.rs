//! `Option`, pointers and other types that stand for the value they hold.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

#[cfg(feature = "describe")]
use crate::describe::{Builder, Type};
use crate::engine::flow::Flow;
use crate::engine::slot::{Mode, Pair};
use crate::engine::value::{Leaf, Peel, Value};
use crate::rules::presence::Optional;

impl<T: Peel> Peel for Option<T> {
    type Kind = T::Kind;
    type Presence = Optional;

    const SENSITIVE: bool = T::SENSITIVE;
    const OPAQUE: bool = T::OPAQUE;
    const WRAPPED: bool = T::WRAPPED;
    const JUDGES_EMPTY: bool = T::JUDGES_EMPTY;
    const JUDGES_TEXT: bool = T::JUDGES_TEXT;

    #[inline]
    fn leaf(this: &Self) -> Option<&Leaf<T>> {
        if let Some(value) = this { T::leaf(value) } else { None }
    }

    /// A newtype that is `None` is not judged, and one that was `None` has no counterpart.
    #[inline]
    fn check_wrappers<U: Mode>(pair: Pair<'_, Leaf<T>>) -> Flow {
        let old = pair.old.filter(Option::is_some);
        pair.new.map_or(Flow::GO, |_| T::check_wrappers::<U>(Pair { old, ..pair }))
    }
}

impl<T: Value> Value for Option<T> {
    const OWN_TRANSITIONS: bool = T::OWN_TRANSITIONS;
    const TRANSITIONS: bool = T::TRANSITIONS;
    const UNPAIRED_TRANSITIONS: bool = T::UNPAIRED_TRANSITIONS;

    #[cfg(feature = "describe")]
    fn describe(builder: &mut Builder) -> Type {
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
        const _: () = {
            use $crate::__private as rt;

            impl<$($generics)*> rt::Peel for $outer where $inner: rt::Peel {
                type Kind = <$inner as rt::Peel>::Kind;
                type Presence = <$inner as rt::Peel>::Presence;

                const SENSITIVE: bool = <$inner as rt::Peel>::SENSITIVE;
                const OPAQUE: bool = <$inner as rt::Peel>::OPAQUE;
                const WRAPPED: bool = <$inner as rt::Peel>::WRAPPED;
                const JUDGES_EMPTY: bool = <$inner as rt::Peel>::JUDGES_EMPTY;
                const JUDGES_TEXT: bool = <$inner as rt::Peel>::JUDGES_TEXT;

                #[inline]
                fn leaf($this: &Self) -> ::core::option::Option<&rt::Leaf<$inner>> {
                    <$inner as rt::Peel>::leaf($lend)
                }

                #[inline]
                fn check_wrappers<__Mode: rt::Mode>(pair: rt::Pair<'_, rt::Leaf<$inner>>) -> rt::Flow {
                    <$inner as rt::Peel>::check_wrappers::<__Mode>(pair)
                }
            }

            impl<$($generics)*> rt::Value for $outer where $inner: rt::Value {
                const OWN_TRANSITIONS: bool = <$inner as rt::Value>::OWN_TRANSITIONS;
                const TRANSITIONS: bool = <$inner as rt::Value>::OWN_TRANSITIONS;
                const UNPAIRED_TRANSITIONS: bool = <$inner as rt::Value>::UNPAIRED_TRANSITIONS;

                $crate::__describe_as!(|builder| <$inner as rt::Value>::describe(builder));
            }
        };
    };
    ($outer:ty => $inner:ty, |$this:pat_param| $lend:expr $(,)?) => {
        $crate::validate_as!([] $outer => $inner, |$this| $lend);
    };
}

/// Writes `Value::describe` if this crate, not the caller's, has the feature `describe`.
#[cfg(feature = "describe")]
#[doc(hidden)]
#[macro_export]
macro_rules! __describe_as {
    (|$builder:pat_param| $type:expr) => {
        #[inline]
        fn describe($builder: &mut $crate::describe::Builder) -> $crate::describe::Type {
            $type
        }
    };
}

#[cfg(not(feature = "describe"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __describe_as {
    (|$builder:pat_param| $type:expr) => {};
}

validate_as!([T: ?Sized] &T => T, |this| this);
validate_as!([T: ?Sized] &mut T => T, |this| this);
validate_as!([T: ?Sized] Box<T> => T, |this| this);
validate_as!([T: ?Sized] Rc<T> => T, |this| this);
validate_as!([T: ?Sized] Arc<T> => T, |this| this);
validate_as!([T: ToOwned + ?Sized] Cow<'_, T> => T, |this| this);
validate_as!(String => str, |this| this);

//! Tuples, whose fields stand at `[0]`, `[1]` and so on.

use validation_language::name_id;

use crate::kinds::record::Fields;
use crate::value::presence::Always;
use crate::value::{Field, Label, Parent, Peel, Record, Value, Visitor};
use crate::walk::{Mode, Step};

macro_rules! tuples {
    ([$($index:tt $item:ident)*]) => {};
    ([$($index:tt $item:ident)*] $next_index:tt $next:ident $($rest:tt)*) => {
        tuple!($($index $item)* $next_index $next);
        tuples!([$($index $item)* $next_index $next] $($rest)*);
    };
}

macro_rules! tuple {
    ($($index:tt $item:ident)*) => {
        impl<$($item: Value),*> Peel for ($($item,)*) {
            type Kind = Fields<Self>;
            type Presence = Always;

            #[inline]
            fn leaf(this: &Self) -> Option<&Self> {
                Some(this)
            }
        }

        impl<$($item: Value),*> Value for ($($item,)*) {
            const OWN_TRANSITIONS: bool = $($item::OWN_TRANSITIONS)||*;
            const NEAR_TRANSITIONS: bool = $($item::NEAR_TRANSITIONS)||*;
            const FAR_TRANSITIONS: bool = $($item::FAR_TRANSITIONS)||*;
            const STRANDS_TRANSITIONS: bool = $($item::STRANDS_TRANSITIONS)||*;
        }

        impl<const ID: u64, $($item: Value),*> Field<ID> for ($($item,)*) {}

        impl<$($item: Value),*> Record for ($($item,)*) {
            const LABELS: &'static [Label] = &[$(
                Label { id: name_id(stringify!($index)), step: Step::Index($index), is_sensitive: false }
            ),*];

            #[inline]
            fn zip<W: Visitor>(a: &Self, b: &Self, visitor: &mut W) -> bool {
                $($item::visit(visitor, &Self::LABELS[$index], &a.$index, &b.$index))&&*
            }

            #[inline]
            fn check<M: Mode>(parent: Parent<'_, M>, new: &Self, old: &Self) {
                $($item::untagged(parent, &Self::LABELS[$index], &new.$index, &old.$index);)*
            }
        }

        #[cfg(feature = "describe")]
        impl<$($item: crate::describe::Describe),*> crate::describe::Describe for ($($item,)*) {
            fn describe(builder: &mut crate::describe::Builder) -> crate::describe::Type {
                builder.reads("");
                crate::describe::Type::Tuple(vec![$($item::describe(builder)),*])
            }
        }

        #[cfg(feature = "cel")]
        impl<$($item),*> crate::cel::outline::Outlined<crate::value::Plain> for ($($item,)*) {}
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);

//! Tuples, whose fields stand at `[0]`, `[1]` and so on.

use crate::engine::record::{Field, Label, Record, This, Visitor, name_id};
use crate::engine::scope::Step;
use crate::engine::slot::Mode;
use crate::engine::value::{Peel, Value};
use crate::engine::view::Plain;
use crate::kinds::record::Fields;
use crate::rules::presence::Always;

const fn label(index: usize, name: &str) -> Label {
    Label { id: name_id(name), step: Step::Index(index), sensitive: false }
}

macro_rules! tuples {
    ([$($index:tt $item:ident)*]) => {};
    ([$($index:tt $item:ident)*] $next_index:tt $next:ident $($rest:tt)*) => {
        tuple!($($index $item)* $next_index $next);
        tuples!([$($index $item)* $next_index $next] $($rest)*);
    };
}

macro_rules! fields {
    ([$($item:ident)*]) => {};
    ([$($item:ident)*] $index:tt $($rest:tt)*) => {
        impl<$($item: Value),*> Field<{ name_id(stringify!($index)) }> for ($($item,)*) {
            type View = Plain;
            const LABEL: Label = label($index, stringify!($index));
        }
        fields!([$($item)*] $($rest)*);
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
            const TRANSITIONS: bool = $($item::TRANSITIONS)||*;
            const UNPAIRED_TRANSITIONS: bool = $($item::UNPAIRED_TRANSITIONS)||*;

            crate::__describe_as!(|builder| crate::describe::Type::Tuple(vec![$($item::describe(builder)),*]));
        }

        fields!([$($item)*] $($index)*);

        impl<$($item: Value),*> Record for ($($item,)*) {
            #[inline]
            fn zip(a: &Self, b: &Self, visitor: &mut impl Visitor) -> bool {
                $($item::visit(visitor, const { label($index, stringify!($index)) }, &a.$index, &b.$index))&&*
            }

            #[inline]
            fn check<U: Mode>(this: This<'_, Self, U>) {
                let (new, old) = (this.value(), this.stored());
                $($item::check($item::slot(&this, const { &label($index, stringify!($index)) }, new.map(|it| &it.$index), old.map(|it| &it.$index)));)*
            }
        }
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);

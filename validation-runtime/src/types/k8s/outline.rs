//! Lets the compiler check the fields that a `cel` rule reads in a row of the table.

use crate::cel::outline::Part;
use crate::value::Peel;

/// The outline of a struct from each field's Rust name and wire name, without its type.
macro_rules! outline {
    ($($field:ident $wire_name:literal)*) => {
        const OUTLINE: cel::Outline = cel::Outline::Record(&[$(cel::Member {
            id: validation_language::name_id(stringify!($field)),
            route: &[$wire_name],
        }),*]);

        fn parts() -> impl cel::Parts {
            use $crate::types::k8s::outline::{part_of, parts_of};
            parts_of(|it: &Self| $crate::types::k8s::outline::outline!(@pair $((part_of(&it.$field)))*))
        }
    };
    (@pair ($only:expr)) => { $only };
    (@pair $(($a:expr) ($b:expr))+) => { $crate::types::k8s::outline::outline!(@pair $((($a, $b)))+) };
    (@pair $odd:tt $(($a:expr) ($b:expr))+) => { $crate::types::k8s::outline::outline!(@pair $odd $((($a, $b)))+) };
}

pub(super) use outline;

pub(super) fn part_of<T: Peel>(_field: &T) -> Part<T::Kind> {
    Part::NEW
}

pub(super) fn parts_of<T, P: Default>(_fields: fn(&T) -> P) -> P {
    P::default()
}

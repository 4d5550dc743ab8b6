//! What a row of the table stands for.
//!
//! There are hundreds, so a row expands to little, and to generic or inline code that is
//! compiled only for the types that a program uses.

#[cfg(feature = "describe")]
use crate::describe::{self, Body, Builder, Definition, Type, Unrecorded};
use crate::engine::record::{Field, Label, Record, This, name_id};
use crate::engine::scope::Step;
use crate::engine::slot::Mode;
use crate::engine::value::Value;

/// A struct: each field's Rust name and wire name, then the fields that have rules under them.
macro_rules! record {
    ($type:path { $($field:ident $wire_name:literal)* } $(check $($checked:ident)+)?) => {
        const _: () = {
            use $crate::__private::*;
            use $crate::types::k8s::rows::{self, Row};

            impl Row for $type {
                const NAMES: &[(&str, &str)] = &[$((stringify!($field), $wire_name)),*];
            }

            impl Peel for $type {
                type Kind = Fields<Self>;
                type Presence = Always;

                #[inline]
                fn leaf(this: &Self) -> Option<&Self> {
                    Some(this)
                }
            }

            impl Value for $type {
                $crate::__describe_as!(|builder| rows::describe::<Self>(builder, stringify!($type), |builder| {
                    vec![$(rows::type_of::<Self, _>(builder, |it| &it.$field)),*]
                }));
            }

            // A tag also names the field in a closure, so the compiler refuses an unknown one.
            impl<const ID: u64> Field<ID> for $type {
                type View = Plain;
                const LABEL: Label = rows::label::<Self>(ID);
            }

            impl Record for $type {
                const HAS_RULES: bool = !stringify!($($($checked)+)?).is_empty();

                #[cfg(feature = "cel")]
                $crate::types::k8s::outline::outline!($($field $wire_name)*);

                #[inline]
                fn zip(a: &Self, b: &Self, visitor: &mut impl Visitor) -> bool {
                    let [$($field),*] = rows::labels::<Self, _>();
                    $(visitor.field::<_, Plain>($field, &a.$field, &b.$field))&&*
                }

                #[inline]
                fn check<U: Mode>(_this: This<'_, Self, U>) {
                    $($(rows::check::<{ $crate::engine::record::name_id(stringify!($checked)) }, _, _, _>(&_this, |it| &it.$checked);)+)?
                }
            }
        };
    };
}

/// A newtype around any JSON.
macro_rules! json {
    ($type:path) => {
        $crate::validate_as!($type => serde_json::Value, |json| &json.0);
    };
}

pub(super) use {json, record};

pub(super) trait Row: Record {
    /// Each field's Rust name and wire name, in the order of [`Record::zip`].
    const NAMES: &[(&str, &str)];
}

const fn label_at<T: Row>(index: usize) -> Label {
    let (rust_name, wire_name) = T::NAMES[index];
    Label { id: name_id(rust_name), step: Step::Field(wire_name), sensitive: false }
}

pub(super) const fn label<T: Row>(id: u64) -> Label {
    let mut index = 0;
    while label_at::<T>(index).id != id {
        index += 1;
    }
    label_at::<T>(index)
}

#[inline]
pub(super) fn labels<T: Row, const N: usize>() -> [Label; N] {
    const {
        let (mut labels, mut index) = ([label_at::<T>(0); N], 1);
        while index < N {
            labels[index] = label_at::<T>(index);
            index += 1;
        }
        labels
    }
}

#[inline]
pub(super) fn check<const ID: u64, T: Row + Field<ID>, F: Value, U: Mode>(
    this: &This<'_, T, U>,
    field: impl Fn(&T) -> &F,
) {
    F::check(F::slot(
        this,
        const { &T::LABEL },
        this.value().map(&field),
        this.stored().map(&field),
    ));
}

#[cfg(feature = "describe")]
pub(super) fn describe<T: Row>(
    builder: &mut Builder,
    path: &str,
    types: impl FnOnce(&mut Builder) -> Vec<Type>,
) -> Type {
    let name = path.rsplit([':', ' ']).next().unwrap_or(path);
    builder.define::<T>(name, |builder| {
        let fields = T::NAMES.iter().zip(types(builder)).map(|(&(rust_name, wire_name), ty)| {
            describe::Field {
                name: wire_name.to_owned(),
                defaulted: !matches!(ty, Type::Optional(_) | Type::Time),
                ty,
                flatten: false,
                default: Unrecorded(None),
                tags: Vec::new(),
                rust_name: Unrecorded(rust_name),
            }
        });
        Definition { tags: Vec::new(), body: Body::Struct(fields.collect()) }
    })
}

/// Describes a field's type, so that the table need not spell it.
#[cfg(feature = "describe")]
pub(super) fn type_of<T, F: Value>(builder: &mut Builder, _field: fn(&T) -> &F) -> Type {
    F::describe(builder)
}

//! What a row of the table stands for.
//!
//! There are hundreds, so a row expands to little, and to generic or inline code that is
//! compiled only for the types that a program uses.

use validation_language::name_id;

#[cfg(feature = "describe")]
use crate::describe::{Body, Builder, DefaultValue, Describe, Field, Literal, Type, Unrecorded};
use crate::value::Label;
use crate::walk::Step;

/// A struct: each field's position, Rust name and wire name, then the fields that have rules under them.
macro_rules! record {
    ($type:path { $($position:literal $field:ident $wire_name:literal)* } $(check $($checked:ident)+)?) => {
        const _: () = {
            use $crate::__private::*;
            use $crate::types::k8s::rows;

            impl Peel for $type {
                type Kind = Fields<Self>;
                type Presence = Always;

                #[inline]
                fn leaf(this: &Self) -> Option<&Self> {
                    Some(this)
                }
            }

            impl Value for $type {}

            // A tag also names the field in a closure, so the compiler refuses an unknown one.
            impl<const ID: u64> Field<ID> for $type {}

            impl Record for $type {
                const HAS_RULES: bool = !stringify!($($($checked)+)?).is_empty();
                const LABELS: &[Label] = &[$(rows::label(stringify!($field), $wire_name)),*];

                #[inline]
                fn zip<W: Visitor>(a: &Self, b: &Self, visitor: &mut W) -> bool {
                    let [$($field),*] = Self::LABELS else { return false };
                    $((Skips::<W, Self, Plain, $position>::YES || visitor.field::<_, Plain>($field, &a.$field, &b.$field)))&&*
                }

                #[inline]
                #[allow(unused_variables)]
                fn check<M: Mode>(parent: Parent<'_, M>, new: &Self, old: &Self) {
                    let [$($field),*] = Self::LABELS else { return };
                    $($(<_ as Value>::untagged(parent, $checked, &new.$checked, &old.$checked);)+)?
                }
            }

            #[cfg(feature = "describe")]
            impl describe::Describe for $type {
                #[inline]
                fn describe(builder: &mut describe::Builder) -> describe::Type {
                    rows::describe::<Self>(builder, stringify!($type), |builder| {
                        vec![$(rows::field::<Self, _>(builder, $wire_name, stringify!($field), |it| &it.$field)),*]
                    })
                }
            }

            #[cfg(feature = "cel")]
            impl cel::Outlined<Plain> for $type {
                $crate::types::k8s::outline::outline!($($field $wire_name)*);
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

pub(super) const fn label(rust_name: &str, wire_name: &'static str) -> Label {
    Label { id: name_id(rust_name), step: Step::Field(wire_name), is_sensitive: false }
}

#[cfg(feature = "describe")]
pub(super) fn describe<T>(
    builder: &mut Builder,
    path: &str,
    fields: fn(&mut Builder) -> Vec<Field>,
) -> Type {
    builder.define::<T>(path.rsplit([':', ' ']).next().unwrap_or(path), |builder| {
        let body = Body::Struct(fields(builder));
        builder.definition(body, Vec::new())
    })
}

/// Describes a field, whose type the table then need not spell.
#[cfg(feature = "describe")]
pub(super) fn field<T, F: Describe>(
    builder: &mut Builder,
    name: &str,
    rust_name: &'static str,
    _: fn(&T) -> &F,
) -> Field {
    let ty = F::describe(builder);
    let defaulted = !matches!(ty, Type::Optional(_) | Type::Time);
    let default = match ty {
        Type::List(_) | Type::Map { .. } => Some(DefaultValue::Unset),
        Type::String => Some(DefaultValue::Single(Literal::String(String::new()))),
        Type::Integer => Some(DefaultValue::Single(Literal::Integer(0))),
        Type::Bool => Some(DefaultValue::Single(Literal::Bool(false))),
        _ => None,
    };
    Field {
        defaulted,
        default: Unrecorded(default),
        ..builder.field(name, rust_name, ty, Vec::new())
    }
}

//! The types that are a single value on the wire.

use std::hash::Hash;

use k8s_openapi::ByteString;
use k8s_openapi::apimachinery::pkg::api::resource;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{MicroTime, Time};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::jiff::Timestamp;
use validation_language::formats::FORMATS;
use validation_language::parse::Unit;

#[cfg(feature = "cel")]
use crate::cel::outline::{Class, Outline, Outlined};
use crate::error::Shown;
use crate::kinds::text::{AsQuantity, Str};
use crate::rules::reach::IntOrStr;
use crate::rules::size::BytesKind;
use crate::rules::text::TypedFormat;
use crate::types::scalars::leaf;
use crate::validate_as;
use crate::value::presence::{Always, Emptiable};
use crate::value::{
    Compare, Inspector, Kind, Pair, Peel, Plain, Refine, SlotOf, Traits, Value, domain,
};
use crate::walk::{Atom, Comparison, Flow, Hasher, Mode};

validate_as!(Time => Timestamp, |time| &time.0);
validate_as!(MicroTime => Timestamp, |time| &time.0);

impl Peel for resource::Quantity {
    type Kind = Str<AsQuantity>;
    type Presence = Emptiable;

    const TRAITS: Traits = Traits::WRAPPED;

    #[inline]
    fn leaf(this: &Self) -> Option<&str> {
        Some(&this.0)
    }

    #[inline]
    fn check_wrappers<M: Mode>(pair: Pair<'_, str>) -> Flow {
        SlotOf::<Self, Plain, M> { pair }.apply(TypedFormat::<QUANTITY_ROW>)
    }
}

const QUANTITY_ROW: usize = {
    let mut row = 0;
    while !matches!(FORMATS[row].unit, Some(Unit::Quantity)) {
        row += 1;
    }
    row
};

impl Value for resource::Quantity {}

#[cfg(feature = "describe")]
impl crate::describe::Describe for resource::Quantity {
    fn describe(builder: &mut crate::describe::Builder) -> crate::describe::Type {
        builder.reads("");
        crate::describe::Type::Quantity
    }
}

/// Bytes are never shown, since they are often a secret's.
pub struct Bytes;

leaf!([] ByteString: Bytes, Emptiable, Bytes whole);

impl Kind for Bytes {
    type Leaf = ByteString;
    type Domain = domain::Incomparable;
    type Refined<R: Refine> = Self;

    #[inline]
    fn is_zero(leaf: &ByteString) -> bool {
        leaf.0.is_empty()
    }
}

#[diagnostic::do_not_recommend]
impl BytesKind for Bytes {
    #[inline]
    fn size(leaf: &ByteString) -> usize {
        leaf.0.len()
    }
}

impl Compare for Bytes {
    #[inline]
    fn same(a: &ByteString, b: &ByteString, _: Comparison) -> bool {
        a == b
    }

    #[inline]
    fn hash(leaf: &ByteString, state: &mut Hasher, _: Comparison) {
        leaf.0.hash(state);
    }

    fn inspect<I: Inspector>(leaf: &ByteString, inspector: I) -> I::Output {
        inspector.bytes(&leaf.0)
    }
}

#[cfg(feature = "cel")]
impl Outlined for Bytes {
    const OUTLINE: Outline = Outline::Single(Class::Bytes);
}

#[cfg(feature = "cel")]
impl Outlined for IntOrText {}

/// `80` and `"80"` differ: the second is a port's name.
pub struct IntOrText;

leaf!([] IntOrString: IntOrText, Always, IntOrString whole);

impl Kind for IntOrText {
    type Leaf = IntOrString;
    type Domain = domain::IntOrString;
    type Refined<R: Refine> = Self;

    #[inline]
    fn atom(leaf: &IntOrString) -> Option<Atom<'_>> {
        Some(match leaf {
            IntOrString::Int(number) => Atom::Integer((*number).into()),
            IntOrString::String(text) => Atom::Text(text),
        })
    }

    fn show(leaf: &IntOrString) -> Option<Shown> {
        Some(match leaf {
            IntOrString::Int(number) => Shown::Integer((*number).into()),
            IntOrString::String(text) => Shown::text(text),
        })
    }
}

impl Compare for IntOrText {
    #[inline]
    fn same(a: &IntOrString, b: &IntOrString, _: Comparison) -> bool {
        a == b
    }

    #[inline]
    fn hash(leaf: &IntOrString, state: &mut Hasher, _: Comparison) {
        Self::atom(leaf).hash(state);
    }

    fn inspect<I: Inspector>(leaf: &IntOrString, inspector: I) -> I::Output {
        inspector.single(Self::atom(leaf), &|| None)
    }
}

impl IntOrStr for IntOrString {
    #[inline]
    fn int(&self) -> Option<&i32> {
        if let Self::Int(number) = self { Some(number) } else { None }
    }

    #[inline]
    fn string(&self) -> Option<&String> {
        if let Self::String(text) = self { Some(text) } else { None }
    }
}

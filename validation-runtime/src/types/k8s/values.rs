//! The types that are a single value on the wire.

use std::hash::Hash;

use k8s_openapi::ByteString;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{MicroTime, Time};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::jiff::Timestamp;

use crate::engine::atom::Atom;
use crate::engine::equality::{Depth, Hasher};
use crate::engine::flow::Flow;
use crate::engine::slot::{Mode, Pair};
use crate::engine::value::{Peel, SlotOf, Value};
use crate::engine::view::Plain;
use crate::error::Shown;
use crate::kinds::text::{AsQuantity, Str};
use crate::kinds::{Compare, Kind, Refine, domain};
use crate::rules::presence::{Always, Emptiable};
use crate::rules::reach::IntOrStr;
use crate::rules::size::BytesKind;
use crate::types::scalars::leaf;
use crate::{formats, validate_as};

validate_as!(Time => Timestamp, |time| &time.0);
validate_as!(MicroTime => Timestamp, |time| &time.0);

impl Peel for Quantity {
    type Kind = Str<AsQuantity>;
    type Presence = Emptiable;

    const WRAPPED: bool = true;

    #[inline]
    fn leaf(this: &Self) -> Option<&str> {
        Some(&this.0)
    }

    #[inline]
    fn check_wrappers<U: Mode>(pair: Pair<'_, str>) -> Flow {
        SlotOf::<Self, Plain, U>::new(pair)
            .typed_format(formats::k8s_quantity, "format=k8s-quantity");
        Flow::GO
    }
}

impl Value for Quantity {
    crate::__describe_as!(|_| crate::describe::Type::Quantity);
}

/// Bytes are never shown, since they are often a secret's.
pub struct Bytes;

leaf!([] ByteString: Bytes, Emptiable, Bytes);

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
    fn same(a: &ByteString, b: &ByteString, _: Depth) -> bool {
        a == b
    }

    #[inline]
    fn hash(leaf: &ByteString, state: &mut Hasher, _: Depth) {
        leaf.0.hash(state);
    }

    #[cfg(feature = "cel")]
    fn to_cel(
        leaf: &ByteString,
        _: &crate::cel::Reads,
        converter: crate::cel::Converter,
    ) -> crate::cel::Data {
        converter.bytes(&leaf.0)
    }

    crate::__describe_as!(|_| crate::describe::Type::Bytes);
}

/// `80` and `"80"` differ: the second is a port's name.
pub struct IntOrText;

leaf!([] IntOrString: IntOrText, Always, IntOrString);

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
    fn same(a: &IntOrString, b: &IntOrString, _: Depth) -> bool {
        a == b
    }

    #[inline]
    fn hash(leaf: &IntOrString, state: &mut Hasher, _: Depth) {
        Self::atom(leaf).hash(state);
    }

    crate::__describe_as!(|_| crate::describe::Type::IntOrString);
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

//! `serde_json`'s values, which have no rules but are compared by meaning: `1` equals `1.0`.

use std::hash::Hash;

use serde_json::{Number, Value as Json};

use super::scalars::{leaf, primitive};
use crate::engine::atom::Atom;
use crate::engine::equality::{Depth, Hasher};
use crate::error::Shown;
use crate::kinds::domain::{Float, Incomparable};
use crate::kinds::list::List;
use crate::kinds::map::{Map, Mapping};
use crate::kinds::{Compare, Kind, Refine};
use crate::rules::presence::{BareNumber, Emptiable};
#[cfg(feature = "cel")]
use crate::{cel, kinds::scalar::Scalar, kinds::text::Str};

type Object = serde_json::Map<String, Json>;

pub struct AnyJson;

leaf!([] Json: AnyJson, Emptiable, Any);
leaf!([] Object: Map<Self>, Emptiable, Any);
primitive!([] Number: Float, BareNumber, Float, |number| atom(number), Shown::verbatim(number));

/// Whole numbers become integers, so that equal numbers hash alike.
fn atom(number: &Number) -> Atom<'static> {
    let float = number.as_f64().unwrap_or(f64::NAN);
    let whole = (float.fract() == 0.0 && float.abs() < 1e38).then_some(float as i128);
    number.as_i128().or(whole).map_or(Atom::Float(float), Atom::Integer)
}

impl Mapping for Object {
    type Key = String;
    type Value = Json;

    fn entries(&self) -> impl ExactSizeIterator<Item = (&String, &Json)> + Clone {
        self.iter()
    }

    fn find(&self, key: &String) -> Option<&Json> {
        self.get(key)
    }
}

impl Kind for AnyJson {
    type Leaf = Json;
    type Domain = Incomparable;
    type Refined<R: Refine> = Self;

    /// An `Option` reads `null` as `None`.
    fn is_empty(leaf: &Json) -> bool {
        leaf.is_null()
    }
}

impl Compare for AnyJson {
    #[cfg(feature = "cel")]
    const OUTLINE: cel::Outline = cel::Outline::Dynamic;

    #[cfg(feature = "cel")]
    fn to_cel(leaf: &Json, reads: &cel::Reads, converter: cel::Converter) -> cel::Data {
        match leaf {
            Json::Null => cel::Data::NULL,
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => Scalar::to_cel(number, reads, converter),
            Json::String(text) => <Str>::to_cel(text, reads, converter),
            Json::Array(items) => converter.deeper(|it| List::<[Json]>::to_cel(items, reads, it)),
            Json::Object(entries) => {
                converter.deeper(|it| Map::<Object>::to_cel(entries, reads, it))
            }
        }
    }

    fn same(a: &Json, b: &Json, depth: Depth) -> bool {
        match (a, b) {
            (Json::Number(a), Json::Number(b)) => atom(a) == atom(b),
            (Json::Array(a), Json::Array(b)) => {
                depth.deeper().is_none_or(|depth| List::<[Json]>::same(a, b, depth))
            }
            (Json::Object(a), Json::Object(b)) => {
                depth.deeper().is_none_or(|depth| Map::<Object>::same(a, b, depth))
            }
            _ => a == b,
        }
    }

    fn hash(leaf: &Json, state: &mut Hasher, depth: Depth) {
        match leaf {
            Json::Number(number) => atom(number).hash(state),
            Json::Array(items) => {
                depth.deeper().map_or((), |depth| List::<[Json]>::hash(items, state, depth))
            }
            Json::Object(entries) => {
                depth.deeper().map_or((), |depth| Map::<Object>::hash(entries, state, depth))
            }
            _ => leaf.hash(state),
        }
    }
}

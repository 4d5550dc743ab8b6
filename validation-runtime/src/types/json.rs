//! `serde_json`'s values, which have no rules but are compared by meaning: `1` equals `1.0`.

use std::hash::Hash;

use serde_json::{Number, Value as Json};

use super::scalars::{leaf, primitive};
use crate::error::Shown;
use crate::kinds::list::List;
use crate::kinds::map::{Map, Mapping};
use crate::value::domain::{Float, Incomparable};
use crate::value::presence::{BareNumber, Emptiable};
use crate::value::{Compare, Inspector, Kind, Refine};
use crate::walk::{Atom, Comparison, Hasher, Likeness, No};

type Object = serde_json::Map<String, Json>;

pub struct AnyJson;

leaf!([] Json: AnyJson, Emptiable, Any whole);
leaf!([] Object: Map<Self>, Emptiable, Any whole);
primitive!([] Number: Float, BareNumber, Float whole, |number| atom(number), Shown::verbatim(number));

/// Whole numbers become integers, so that equal numbers hash alike.
fn atom(number: &Number) -> Atom<'static> {
    let float = number.as_f64().unwrap_or(f64::NAN);
    let whole = (float.fract() == 0.0 && float.abs() < 1e38).then_some(float as i128);
    number.as_i128().or(whole).map_or(Atom::Float(float), Atom::Integer)
}

impl Mapping for Object {
    type Key = String;
    type Value = Json;
    type Hashed = No;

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

    const NESTS: bool = true;

    /// An `Option` reads `null` as `None`.
    fn is_empty(leaf: &Json) -> bool {
        leaf.is_null()
    }
}

impl Compare for AnyJson {
    fn same(a: &Json, b: &Json, comparison: Comparison) -> bool {
        match (a, b) {
            (Json::Number(a), Json::Number(b)) if !comparison.is(Likeness::Exact) => {
                atom(a) == atom(b)
            }
            (Json::Array(a), Json::Array(b)) => List::<[Json]>::same(a, b, comparison),
            (Json::Object(a), Json::Object(b)) => Map::<Object>::same(a, b, comparison),
            _ => a == b,
        }
    }

    fn hash(leaf: &Json, state: &mut Hasher, comparison: Comparison) {
        match leaf {
            Json::Number(number) => atom(number).hash(state),
            Json::Array(items) => List::<[Json]>::hash(items, state, comparison),
            Json::Object(entries) => Map::<Object>::hash(entries, state, comparison),
            _ => leaf.hash(state),
        }
    }

    fn inspect<I: Inspector>(leaf: &Json, inspector: I) -> I::Output {
        match leaf {
            Json::Null => inspector.null(),
            Json::Bool(flag) => inspector.single(Some(Atom::Bool(*flag)), &|| None),
            Json::Number(number) => inspector.single(Some(atom(number)), &|| None),
            Json::String(text) => inspector.text(text, None),
            Json::Array(items) => List::<[Json]>::inspect(items, inspector),
            Json::Object(entries) => Map::<Object>::inspect(entries, inspector),
        }
    }
}

#[cfg(feature = "cel")]
impl crate::cel::outline::Outlined for AnyJson {}

//! What makes an item of a list the same item after an update.

use std::fmt::Write;
use std::marker::PhantomData;

use crate::engine::equality::{self, Depth, Hasher};
use crate::engine::record::{Label, Visitor};
use crate::engine::value::{Value, shown};
use crate::error::Shown;
use crate::kinds::record::{Hashing, Same, Selection};
use crate::kinds::{Compare, Kind, Refine};

/// By default an item is identified by its whole value.
pub trait Identity {
    /// Whether reordering the list changes it.
    const ORDERED: bool;
    /// Whether an item can change and keep its identity.
    const KEYED: bool = false;

    #[inline]
    fn same<T: Value<V>, V>(a: &T, b: &T, depth: Depth) -> bool {
        equality::same::<T, V>(a, b, depth)
    }

    #[inline]
    fn hash<T: Value<V>, V>(item: &T, state: &mut Hasher, depth: Depth) {
        equality::hash::<T, V>(item, state, depth);
    }

    fn show<T: Value<V>, V>(item: &T) -> Option<Shown> {
        shown::<T, V>(item)
    }
}

/// A list that gives its items no identity.
pub struct Atomic;

impl Identity for Atomic {
    const ORDERED: bool = true;
}

/// `list_type = "set"`, or with `ORDERED`, `unique = "set"`.
pub struct Whole<const ORDERED: bool>;

impl<const ORDERED: bool> Identity for Whole<ORDERED> {
    const ORDERED: bool = ORDERED;
}

/// `list_type = "map"`, or with `ORDERED`, `unique = "map"`.
pub struct Keyed<Keys, const ORDERED: bool>(PhantomData<Keys>);

impl<Keys: Selection, const ORDERED: bool> Identity for Keyed<Keys, ORDERED> {
    const ORDERED: bool = ORDERED;
    const KEYED: bool = true;

    #[inline]
    fn same<T: Value<V>, V>(a: &T, b: &T, depth: Depth) -> bool {
        match (T::leaf(a), T::leaf(b)) {
            (Some(a), Some(b)) => T::Kind::zip(a, b, &mut Same::<Keys>::new(depth)),
            (a, b) => a.is_none() && b.is_none(),
        }
    }

    #[inline]
    fn hash<T: Value<V>, V>(item: &T, state: &mut Hasher, depth: Depth) {
        if let Some(item) = T::leaf(item) {
            T::Kind::zip(item, item, &mut Hashing::<Keys>::new(state, depth));
        }
    }

    fn show<T: Value<V>, V>(item: &T) -> Option<Shown> {
        let item = T::leaf(item).filter(|_| !T::SENSITIVE)?;
        let mut keys = ShowKeys::<Keys>(String::new(), PhantomData);
        T::Kind::zip(item, item, &mut keys);
        (!keys.0.is_empty()).then(|| Shown::Verbatim(keys.0 + "}"))
    }
}

/// Writes `{"port":80,"protocol":"TCP"`.
struct ShowKeys<Keys>(String, PhantomData<Keys>);

impl<Keys: Selection> Visitor for ShowKeys<Keys> {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: Label, value: &T, _: &T) -> bool {
        if Keys::has(label.id)
            && !label.sensitive
            && let Some(value) = shown::<T, V>(value)
        {
            let lead = if self.0.is_empty() { '{' } else { ',' };
            return write!(self.0, "{lead}\"{}\":{value}", label.step).is_ok();
        }
        true
    }
}

/// The refinement that `list_type` and `unique` make.
pub struct Identified<I>(PhantomData<I>);

impl<I> Refine for Identified<I> {
    type Text<Base: Kind<Leaf = str>> = Base;
    type Identity<Base> = I;
    type Items<Base> = Base;
}

//! What makes an item of a list the same item after an update.

use std::fmt::Write;
use std::marker::PhantomData;

use crate::error::Shown;
use crate::kinds::record::{Hashing, Same, Selection};
use crate::value::{
    self, Compare, Ids, Kind, Label, ListOrder, Refine, Traits, Value, Visitor, shown,
};
use crate::walk::{Comparison, Hasher, Step};

/// By default an item is identified by its whole value.
pub trait Identity {
    /// Whether reordering the list changes it.
    const ORDERED: bool;
    /// Whether an item can change and keep its identity.
    const KEYED: bool = false;
    const ORDER: ListOrder = if Self::ORDERED { ListOrder::Counts } else { ListOrder::Set };

    #[inline]
    fn same<T: Value<V>, V>(a: &T, b: &T, comparison: Comparison) -> bool {
        value::same::<T, V>(a, b, comparison)
    }

    #[inline]
    fn hash<T: Value<V>, V>(item: &T, state: &mut Hasher, comparison: Comparison) {
        value::hash::<T, V>(item, state, comparison);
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
    const ORDER: ListOrder = if ORDERED { ListOrder::Counts } else { ListOrder::Keyed(Keys::has) };

    #[inline]
    fn same<T: Value<V>, V>(a: &T, b: &T, comparison: Comparison) -> bool {
        match (T::leaf(a), T::leaf(b)) {
            (Some(a), Some(b)) => T::Kind::zip(a, b, &mut Same::<Keys>::new(comparison)),
            (a, b) => a.is_none() && b.is_none(),
        }
    }

    #[inline]
    fn hash<T: Value<V>, V>(item: &T, state: &mut Hasher, comparison: Comparison) {
        if let Some(item) = T::leaf(item) {
            T::Kind::zip(item, item, &mut Hashing::<Keys>::new(state, comparison));
        }
    }

    fn show<T: Value<V>, V>(item: &T) -> Option<Shown> {
        let item = T::leaf(item).filter(|_| !T::TRAITS.has(Traits::SENSITIVE))?;
        let mut keys = ShowKeys::<Keys>(String::new(), PhantomData);
        T::Kind::zip(item, item, &mut keys);
        (!keys.0.is_empty()).then(|| Shown::Verbatim(keys.0 + "}"))
    }
}

/// Writes `{"port":80,"protocol":"TCP"`.
struct ShowKeys<Keys>(String, PhantomData<Keys>);

impl<Keys: Selection> Visitor for ShowKeys<Keys> {
    const FIELDS: Ids = Keys::IDS;

    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &Label, value: &T, _: &T) -> bool {
        if Keys::has(label.id)
            && !label.is_sensitive
            && let Step::Field(name) = label.step
            && let Some(value) = shown::<T, V>(value)
        {
            let lead = if self.0.is_empty() { '{' } else { ',' };
            return write!(self.0, "{lead}\"{name}\":{value}").is_ok();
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

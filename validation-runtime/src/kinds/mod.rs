//! The kinds of leaf, each with its equality and its way of descending.

pub mod domain;
pub mod foreign;
pub mod list;
pub mod map;
pub mod record;
pub mod scalar;
pub mod text;

use std::marker::PhantomData;

#[cfg(feature = "cel")]
use crate::cel;
#[cfg(feature = "describe")]
use crate::describe::{Builder, Type};
use crate::engine::atom::Atom;
use crate::engine::equality::{Depth, Hasher, Window};
use crate::engine::record::Visitor;
use crate::engine::scope::Scope;
use crate::engine::slot::{Mode, Pair, Slot};
use crate::engine::value::{Peel, SlotOf, Value};
use crate::error::Shown;

pub trait Kind: Sized {
    type Leaf: ?Sized;
    /// Which constants and other fields the leaf can be compared with.
    type Domain;
    /// This kind under a tag's refinement. One that does not apply changes nothing here, and
    /// is refused at its tag.
    type Refined<R: Refine>: Kind<Leaf = Self::Leaf>;

    /// A list or a map.
    const COLLECTION: bool = false;
    /// A collection, a struct or an enum.
    const COMPOSITE: bool = Self::COLLECTION;

    /// Whether it is a collection without items, which equals `None`.
    #[inline]
    fn is_empty(_: &Self::Leaf) -> bool {
        false
    }

    /// Whether it is `""`, `0` or `false`, which is unset outside an `Option`.
    #[inline]
    fn is_zero(_: &Self::Leaf) -> bool {
        false
    }

    #[inline]
    fn atom(_: &Self::Leaf) -> Option<Atom<'_>> {
        None
    }

    /// Composite values are never shown, so no parent's error can hold a sensitive field.
    fn show(_: &Self::Leaf) -> Option<Shown> {
        None
    }

    /// Calls `f` with the value that `None` stands for, if there is one.
    fn with_empty(_: impl FnOnce(&Self::Leaf)) {}
}

#[diagnostic::on_unimplemented(
    message = "this collection holds a type that has no validation rules",
    note = "add `#[derive(Validate)]` to that type, or write `#[k8s(each_val(opaque))]`"
)]
pub trait Compare: Kind {
    const HAS_RULES: bool = false;

    fn same(a: &Self::Leaf, b: &Self::Leaf, depth: Depth) -> bool;

    fn hash(leaf: &Self::Leaf, state: &mut Hasher, depth: Depth);

    /// Where the two may differ. `None` is certain; `Some` need not be.
    #[inline]
    fn changes(new: &Self::Leaf, old: &Self::Leaf, depth: Depth) -> Option<Window> {
        (!Self::same(new, old, depth)).then_some(Window::ALL)
    }

    /// See [`Record::zip`](crate::engine::record::Record::zip).
    #[inline]
    fn zip(_: &Self::Leaf, _: &Self::Leaf, _: &mut impl Visitor) -> bool {
        true
    }

    /// Whether anything inside the leaf is `sensitive`.
    fn holds_secret(_: &Self::Leaf, _: Depth) -> bool {
        false
    }

    /// Runs the rules of what the leaf holds. `new` is that of `pair`, known not to be `None`.
    #[inline]
    fn descend<U: Mode>(_new: &Self::Leaf, _pair: Pair<'_, Self::Leaf>) {}

    #[cfg(feature = "cel")]
    const OUTLINE: cel::Outline = cel::Outline::Single;

    #[cfg(feature = "cel")]
    fn parts() -> impl cel::Parts {
        cel::text_part()
    }

    #[cfg(feature = "cel")]
    fn to_cel(leaf: &Self::Leaf, _: &cel::Reads, _: cel::Converter) -> cel::Data {
        cel::convert::single::<Self>(leaf)
    }

    #[cfg(feature = "describe")]
    fn describe(_: &mut Builder) -> Type {
        Type::Any
    }
}

/// What a tag changes about a kind.
pub trait Refine {
    /// The kind of a string.
    type Text<Base: Kind<Leaf = str>>: Kind<Leaf = str>;
    /// The identity of a list's items.
    type Identity<Base>;
    /// The view of a collection's items.
    type Items<Base>;
}

/// The refinement of `each_val`: items are seen through `V`.
pub struct Items<V>(PhantomData<V>);

impl<V> Refine for Items<V> {
    type Text<Base: Kind<Leaf = str>> = Base;
    type Identity<Base> = Base;
    type Items<Base> = V;
}

/// The type of the items of a list or map, whether or not they have rules.
#[diagnostic::on_unimplemented(
    message = "this tag needs a list or a map",
    label = "the tagged value is neither"
)]
pub trait Holds {
    type Item;
}

pub type ItemSlot<'a, K, U> = SlotOf<'a, <K as Collection>::Item, <K as Collection>::View, U>;

#[diagnostic::on_unimplemented(
    message = "this tag needs a list or a map",
    label = "the tagged value is neither"
)]
pub trait Collection: Compare {
    type View;
    type Item: Value<Self::View>;

    fn len(leaf: &Self::Leaf) -> usize;

    /// Visits each item that may have changed, with its counterpart. The scope is anchored.
    fn pair_items<'a, U: Mode>(
        new: &'a Self::Leaf,
        old: Option<&'a Self::Leaf>,
        pair: Pair<'_, Self::Leaf>,
        visit: impl FnMut(Scope<'_>, &'a Self::Item, Option<&'a Self::Item>),
    );

    /// Visits the place and the name of each item of `these` whose identity `those` lacks.
    fn missing_items(
        these: &Self::Leaf,
        those: Option<&Self::Leaf>,
        scope: &Scope,
        visit: impl FnMut(Scope<'_>, Option<Shown>),
    );

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each_item<U: Mode>(
        pair: Pair<'_, Self::Leaf>,
        mut visit: impl FnMut(ItemSlot<'_, Self, U>),
    ) {
        let scope = pair.scope.for_items::<<Self::Item as Peel<Self::View>>::Kind>();
        if let (Some(new), Some(scope)) = (pair.new, scope) {
            let old = if U::UPDATE { pair.old.flatten() } else { None };
            let path = scope.path;
            let pair = Pair { scope: scope.anchored(&path), ..pair };
            Self::pair_items::<U>(new, old, pair, |scope, new, old| {
                visit(Slot::of::<Self::Item, Self::View>(scope, Some(new), old));
            });
        }
    }
}

/// Whether the items may have rules. It looks no deeper, because types can be recursive.
const fn items_have_rules<T: Value<V>, V>() -> bool {
    T::WRAPPED || (!T::OPAQUE && T::Kind::COMPOSITE)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn descend_into_items<K: Collection, U: Mode>(pair: Pair<'_, K::Leaf>) {
    K::each_item::<U>(pair, K::Item::check);
}

//! What every kind of leaf has: its equality, and its way of descending.

use std::marker::PhantomData;

use validation_language::parse::Unit;

use super::{Inspector, Pair, Peel, Traits, Value, Visitor};
use crate::error::Shown;
use crate::walk::{Atom, Base, Comparison, Hasher, Mode, Scope, Window};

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

    /// Whether it counts as a level of nesting as an item. A struct counts itself.
    const NESTS: bool = Self::COLLECTION;

    /// What a string of this kind is read as.
    const UNIT: Option<Unit> = None;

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

    /// Whether it is a string that cannot be read as its unit.
    #[inline]
    fn is_malformed(_: &Self::Leaf) -> bool {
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
    note = "add `#[derive(Validate)]` to that type, or write `#[k8s(with = StandIn)]` or `#[k8s(each_val(opaque))]`"
)]
pub trait Compare: Kind {
    const HAS_RULES: bool = false;
    /// Whether it holds transition rules under items that it cannot pair with stored ones.
    const STRANDS_TRANSITIONS: bool = false;

    fn same(new: &Self::Leaf, old: &Self::Leaf, comparison: Comparison) -> bool;

    /// Agrees with [`same`](Self::same).
    fn hash(leaf: &Self::Leaf, state: &mut Hasher, comparison: Comparison);

    /// Where the two may differ. `None` is certain; `Some` need not be.
    #[inline]
    fn changes(new: &Self::Leaf, old: &Self::Leaf, comparison: Comparison) -> Option<Window> {
        if Self::same(new, old, comparison) { None } else { Some(Window::ALL) }
    }

    /// See [`Record::zip`](super::Record::zip).
    #[inline]
    fn zip(_: &Self::Leaf, _: &Self::Leaf, _: &mut impl Visitor) -> bool {
        true
    }

    /// Runs the rules of what the leaf holds. `new` is that of `pair`, known not to be `None`.
    #[inline]
    fn descend<M: Mode>(_new: &Self::Leaf, _pair: Pair<'_, Self::Leaf>) {}

    /// Shows the inspector what the leaf is.
    fn inspect<I: Inspector>(leaf: &Self::Leaf, inspector: I) -> I::Output {
        inspector.single(Self::atom(leaf), &|| Self::show(leaf))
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

    const TRAITS: Traits = Traits::NONE;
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

/// The kind of a collection's items.
pub type ItemKind<K> = <<K as Collection>::Item as Peel<<K as Collection>::View>>::Kind;

#[diagnostic::on_unimplemented(
    message = "this tag needs a list or a map",
    label = "the tagged value is neither"
)]
pub trait Collection: Compare {
    type View;
    type Item: Value<Self::View>;

    fn len(leaf: &Self::Leaf) -> usize;

    /// Visits each item that may have changed, with its counterpart.
    fn each_item<M: Mode>(
        pair: Pair<'_, Self::Leaf>,
        visit: impl FnMut(Scope<'_>, &Self::Item, Option<&Self::Item>),
    );

    /// Visits the place and the name of each item of `these` whose identity `those` lacks.
    fn missing_items(
        these: &Self::Leaf,
        those: Option<&Self::Leaf>,
        base: Base<'_>,
        visit: impl FnMut(Scope<'_>, &Self::Item, Option<Shown>),
    );
}

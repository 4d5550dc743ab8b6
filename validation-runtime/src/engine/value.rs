//! How the engine sees a Rust type: as a leaf of some [`Kind`] under any number of wrappers.
//!
//! Both traits take a [view](super::view), with which a field's tags refine what its type says.

use super::atom::Atom;
use super::equality::Depth;
use super::flow::Flow;
use super::record::{Label, Parent, Visitor};
use super::scope::Show;
use super::slot::{Mode, Of, Pair, Site, Slot};
use super::view::Plain;
#[cfg(feature = "describe")]
use crate::describe::{Builder, Type};
use crate::error::Shown;
use crate::kinds::{Compare, Kind};
use crate::rules::presence::Presence;

pub type Leaf<T, V = Plain> = <<T as Peel<V>>::Kind as Kind>::Leaf;

pub type SlotOf<'a, T, V, U> = Slot<'a, Of<<T as Peel<V>>::Kind, <T as Peel<V>>::Presence, U>>;

/// Sees through `Option`, pointers and newtypes. A collection has this whatever its items are,
/// so that they can be `opaque`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no validation rules",
    label = "this type is not known to `Validate`",
    note = "add `#[derive(Validate)]` to it, or mark the field `#[k8s(opaque)]` to leave it unchecked"
)]
pub trait Peel<V = Plain> {
    type Kind: Kind;
    type Presence: Presence;

    const SENSITIVE: bool = false;
    /// Whether the leaf's contents are left unchecked.
    const OPAQUE: bool = false;
    /// Whether a newtype on the way to the leaf has tags.
    const WRAPPED: bool = false;
    /// Whether those tags can refuse an empty collection. They do not run on `None`, so the two
    /// must then count as different, or an update could store what a create refuses.
    const JUDGES_EMPTY: bool = false;
    /// Whether they look at a string's spelling, which a `format` further out must then not ignore.
    const JUDGES_TEXT: bool = false;

    fn leaf(this: &Self) -> Option<&Leaf<Self, V>>;

    /// Runs the tags of the newtypes on the way to the leaf, outermost first.
    #[inline]
    fn check_wrappers<U: Mode>(_: Pair<'_, Leaf<Self, V>>) -> Flow {
        Flow::GO
    }
}

/// A type that can be compared and validated all the way down.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no validation rules",
    label = "this type is not known to `Validate`",
    note = "add `#[derive(Validate)]` to it, or mark the field `#[k8s(opaque)]` to leave it unchecked"
)]
pub trait Value<V = Plain>: Peel<V, Kind: Compare> {
    /// Whether the type's own tags hold a transition rule.
    const OWN_TRANSITIONS: bool = false;
    /// The same for all that it holds. Pointers and collections look only one type further,
    /// because a recursive constant does not compile.
    const TRANSITIONS: bool = false;
    /// Whether it is a list without identity, whose items have transition rules.
    const UNPAIRED_TRANSITIONS: bool = false;

    const HAS_RULES: bool = Self::WRAPPED || (!Self::OPAQUE && <Self::Kind as Compare>::HAS_RULES);

    /// The slot of a field of this type, under an anchored `parent`.
    #[inline]
    fn slot<'a, S: Site>(
        parent: &Slot<'a, S>,
        label: &'static Label,
        new: Option<&'a Self>,
        old: Option<&'a Self>,
    ) -> SlotOf<'a, Self, V, S::Mode> {
        Slot::of::<Self, V>(label.scope_under(parent.pair.scope), new, old)
    }

    /// The slot of a field of this type, unless it is known to be unchanged.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<'a, U: Mode>(
        parent: &Parent<'a, U>,
        label: &'static Label,
        new: &'a Self,
        old: &'a Self,
    ) -> Option<SlotOf<'a, Self, V, U>> {
        let old = if parent.has_counterpart { Some(old) } else { None };
        Slot::of::<Self, V>(label.scope_under(parent.scope), Some(new), old).changed()
    }

    /// Checks a field that has no tags but its type's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_field<U: Mode>(parent: &Parent<'_, U>, label: &'static Label, new: &Self, old: &Self) {
        if Self::HAS_RULES
            && let Some(slot) = Self::field(parent, label, new, old)
        {
            Self::descend(slot);
        }
    }

    /// Checks a value that has no tags but its type's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check<S: Site<Leaf = Leaf<Self, V>>>(slot: Slot<'_, S>) {
        if Self::HAS_RULES
            && let Some(slot) = slot.changed()
        {
            Self::descend(slot);
        }
    }

    /// Runs the type's own rules on a value that changed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn descend<S: Site<Leaf = Leaf<Self, V>>>(mut slot: Slot<'_, S>) {
        if Self::WRAPPED {
            let Some(inside) = slot.after(Self::check_wrappers::<S::Mode>(slot.pair)) else {
                return;
            };
            slot = inside;
        }
        if const { !Self::OPAQUE && <Self::Kind as Compare>::HAS_RULES }
            && let Some(new) = slot.pair.new
        {
            <S::Kind as Compare>::descend::<S::Mode>(new, slot.pair);
        }
    }

    /// Ends a newtype's tags: runs those of this type, which it holds, and passes on what the
    /// gates decided.
    #[inline]
    fn unwrap<S: Site<Leaf = Leaf<Self, V>>>(slot: Slot<'_, S>) -> Flow {
        slot.pair.scope.facts | Self::check_wrappers::<S::Mode>(slot.pair)
    }

    #[inline]
    fn visit(visitor: &mut impl Visitor, label: Label, a: &Self, b: &Self) -> bool {
        visitor.field::<Self, V>(label, a, b)
    }

    #[cfg(feature = "cel")]
    fn part() -> crate::cel::Part<Self::Kind> {
        Default::default()
    }

    #[cfg(feature = "describe")]
    fn describe(builder: &mut Builder) -> Type {
        <Self::Kind as Compare>::describe(builder).optional_if(<Self::Presence>::OPTIONAL)
    }
}

/// A value as an error may quote it: only a single one, and never a sensitive one.
pub(crate) fn shown<T: Peel<V> + ?Sized, V>(value: &T) -> Option<Shown> {
    T::leaf(value).filter(|_| !T::SENSITIVE).and_then(T::Kind::show)
}

impl<T: Peel> Show for T {
    fn show(&self) -> Option<Shown> {
        shown::<T, Plain>(self)
    }
}

#[inline]
pub(crate) fn atom_of<'a, T: Peel<V> + ?Sized, V>(value: &'a T) -> Option<Atom<'a>>
where
    Leaf<T, V>: 'a,
{
    T::leaf(value).and_then(T::Kind::atom)
}

pub(crate) fn is_or_holds_secret<T: Value<V> + ?Sized, V>(value: &T, depth: Depth) -> bool {
    let inside = |leaf| depth.deeper().is_none_or(|depth| T::Kind::holds_secret(leaf, depth));
    T::SENSITIVE || T::leaf(value).is_some_and(inside)
}

//! The two traits of a type that can be validated.
//!
//! Both take a view, with which a field's tags refine what its type says.

use super::presence::Presence;
use super::{Compare, Kind, Label, Of, Pair, Parent, Rule, Slot, Visitor};
use crate::error::Shown;
use crate::walk::{Atom, Comparison, Flow, Hasher, Mode, Scope, Show, Window, when};

/// Whose rules a type has: its own, or a stand-in's. Wrappers and collections pass it on.
///
/// Implement it to declare a *family*: one name for the stand-ins of many types.
///
/// ```
/// use std::ops::Range;
/// use validation_runtime::{Lens, Validate};
///
/// struct Strict;
/// impl Lens for Strict {}
///
/// type Ports = Range<u16>;
///
/// #[derive(Validate)]
/// #[k8s(remote = Ports, family = Strict)]
/// struct PortsRules {
///     #[k8s(minimum = 1024)]
///     start: u16,
/// }
///
/// #[derive(Validate)]
/// struct Spec {
///     #[k8s(with = Strict)]
///     ports: Vec<Ports>,
/// }
///
/// let errors = Spec { ports: vec![80..90, 8080..8090] }.validate().unwrap_err();
/// assert_eq!(errors.to_string(), "ports[0].start: Invalid value: 80: must be at least 1024");
/// ```
pub trait Lens {}

/// The type as it is.
pub struct Plain;

impl Lens for Plain {}

pub type Leaf<T, V = Plain> = <<T as Peel<V>>::Kind as Kind>::Leaf;

pub type SiteOf<T, V, M> = Of<<T as Peel<V>>::Kind, <T as Peel<V>>::Presence, M>;

pub type SlotOf<'a, T, V, M> = Slot<'a, SiteOf<T, V, M>>;

/// What a type, and the newtypes on the way to its leaf, say about it.
#[derive(Clone, Copy)]
pub struct Traits {
    /// What its slot starts with.
    pub(crate) facts: Flow,
    flags: u8,
}

impl Traits {
    pub const NONE: Self = Self::flag(0);
    pub const SENSITIVE: Self = Self { facts: Flow::SENSITIVE, flags: 0 };
    pub const CONVERTED: Self = Self { facts: Flow::CONVERTED, flags: 0 };
    pub const EMPTY_COUNTS: Self = Self { facts: Flow::EMPTY_COUNTS, flags: 0 };
    /// The leaf's contents are left unchecked.
    pub const OPAQUE: Self = Self::flag(1);
    /// A newtype on the way has tags.
    pub const WRAPPED: Self = Self::flag(1 << 1);
    /// Those tags look at a string's spelling, which a `format` further out must then not ignore.
    pub const JUDGES_TEXT: Self = Self::flag(1 << 2);
    /// Its type's rules demand nothing.
    pub const PARTIAL: Self = Self::flag(1 << 3);
    /// A newtype on the way has made sure that its transition rules can fire.
    pub const NEWTYPE: Self = Self::flag(1 << 4);
    /// A leaf that is `""`, `0` or `false` reads as `None`.
    pub const ZERO_IS_NONE: Self = Self::flag(1 << 5);

    const fn flag(flags: u8) -> Self {
        Self { facts: Flow::GO, flags }
    }

    pub const fn and(self, other: Self) -> Self {
        Self { facts: self.facts.and(other.facts), flags: self.flags | other.flags }
    }

    /// What is left of them under `opaque`.
    pub(crate) const fn unchecked(self) -> Self {
        Self { facts: self.facts, ..Self::OPAQUE }
    }

    pub const fn has(self, other: Self) -> bool {
        self.flags & other.flags != 0 || self.facts.has(other.facts)
    }
}

/// Sees through `Option`, pointers and newtypes. A collection has this whatever its items are,
/// so that they can be `opaque`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no validation rules",
    label = "this type is not known to `Validate`",
    note = "if it is yours, add `#[derive(Validate)]` to it, or use `validate_as!`",
    note = "if it is another crate's, write a stand-in with `#[k8s(remote = …)]` and put `#[k8s(with = StandIn)]` on the field",
    note = "or put `#[k8s(opaque)]` on the field to leave it unchecked; for the `status` of a `CustomResource`, write `#[kube(attr = \"k8s(subfield(status, opaque))\")]`"
)]
pub trait Peel<V = Plain> {
    type Kind: Kind;
    type Presence: Presence;

    const TRAITS: Traits = Traits::NONE;

    fn leaf(this: &Self) -> Option<&Leaf<Self, V>>;

    /// Runs the tags of the newtypes on the way to the leaf, outermost first.
    #[inline]
    fn check_wrappers<M: Mode>(_: Pair<'_, Leaf<Self, V>>) -> Flow {
        Flow::GO
    }
}

/// A type that can be compared and validated all the way down.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no validation rules",
    label = "this type is not known to `Validate`",
    note = "if it is yours, add `#[derive(Validate)]` to it, or use `validate_as!`",
    note = "if it is another crate's, write a stand-in with `#[k8s(remote = …)]` and put `#[k8s(with = StandIn)]` on the field",
    note = "or put `#[k8s(opaque)]` on the field to leave it unchecked; for the `status` of a `CustomResource`, write `#[kube(attr = \"k8s(subfield(status, opaque))\")]`"
)]
pub trait Value<V = Plain>: Peel<V, Kind: Compare> {
    /// Whether the type's own tags hold a transition rule.
    const OWN_TRANSITIONS: bool = false;
    /// The same for all that it holds, up to the types behind one pointer or collection.
    /// A constant cannot look further without a bound, because types can be recursive.
    const NEAR_TRANSITIONS: bool = false;
    /// The same, up to the types behind two.
    const FAR_TRANSITIONS: bool = false;

    const IS_WRAPPED: bool = Self::TRAITS.has(Traits::WRAPPED);
    const IS_OPAQUE: bool = Self::TRAITS.has(Traits::OPAQUE);
    const DESCENDS: bool = !Self::IS_OPAQUE && <Self::Kind as Compare>::HAS_RULES;
    const HAS_RULES: bool = Self::IS_WRAPPED || Self::DESCENDS;
    /// Whether it may have rules. This looks no deeper, because types can be recursive.
    const MAY_HAVE_RULES: bool = Self::IS_WRAPPED || (!Self::IS_OPAQUE && Self::Kind::COMPOSITE);
    /// Whether it holds transition rules that can never fire, and has not said so itself.
    const STRANDS_TRANSITIONS: bool = !Self::TRAITS.has(Traits::OPAQUE.and(Traits::NEWTYPE))
        && <Self::Kind as Compare>::STRANDS_TRANSITIONS;

    /// The slot of a value that may be missing, beside one that may be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn slot<'a, M: Mode>(
        mut scope: Scope<'a>,
        new: Option<&'a Self>,
        old: Option<&'a Self>,
    ) -> SlotOf<'a, Self, V, M> {
        scope.facts = scope.facts.and(Self::TRAITS.facts);
        let new = if let Some(new) = new { Self::leaf(new) } else { None };
        let old = match old {
            Some(old) if M::UPDATE => Some(Self::leaf(old)),
            _ => None,
        };
        Slot { pair: Pair { scope, new, old, window: Window::ALL } }
    }

    /// The slot of a field, unless it is known to be unchanged.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open<'a, M: Mode>(
        parent: Parent<'a, M>,
        label: &'static Label,
        new: &'a Self,
        old: &'a Self,
    ) -> Option<SlotOf<'a, Self, V, M>> {
        let old = if M::UPDATE && parent.is_paired() { Some(old) } else { None };
        let slot = Self::slot::<M>(parent.scope_of(label), Some(new), old);
        if M::UPDATE { slot.changed() } else { Some(slot) }
    }

    /// Checks a field whose tags are all rules.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<M: Mode>(
        parent: Parent<'_, M>,
        label: &'static Label,
        new: &Self,
        old: &Self,
        gates: impl Rule<SiteOf<Self, V, M>>,
        rules: impl Rule<SiteOf<Self, V, M>>,
    ) {
        macro_rules! check {
            () => {
                if let Some(mut slot) = Self::open(parent, label, new, old)
                    && slot.pair.pass(gates.apply(slot))
                {
                    rules.apply(slot);
                    if Self::HAS_RULES {
                        Self::descend::<M, Self::Kind>(slot.pair);
                    }
                }
            };
        }
        if const { M::IS_RARE && cfg!(not(debug_assertions)) } {
            // One copy then serves all the fields that have this type and such tags.
            std::convert::identity(
                #[inline(never)]
                move || check!(),
            )();
        } else {
            check!();
        }
    }

    /// Checks a field that has no tags but its type's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn untagged<M: Mode>(parent: Parent<'_, M>, label: &'static Label, new: &Self, old: &Self) {
        if Self::HAS_RULES {
            let old = if M::UPDATE && parent.is_paired() { Some(old) } else { None };
            Self::check::<M>(parent.scope_of(label), new, old);
        }
    }

    /// Checks a value that has no tags but its type's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check<M: Mode>(scope: Scope<'_>, new: &Self, old: Option<&Self>) {
        let slot = Self::slot::<M>(scope, Some(new), old);
        let changed = when!(M::Update, slot.changed());
        if let Some(slot) = if let Some(changed) = changed { changed } else { Some(slot) } {
            Self::descend::<M, Self::Kind>(slot.pair);
        }
    }

    /// Runs the type's own rules on a value that changed, which the tags beside it take for a `K`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn descend<M: Mode, K: Compare<Leaf = Leaf<Self, V>>>(mut pair: Pair<'_, Leaf<Self, V>>) {
        if const { Self::TRAITS.has(Traits::PARTIAL) } {
            pair.scope.facts = pair.scope.facts.and(Flow::PARTIAL);
        }
        if Self::IS_WRAPPED && !pair.pass(Self::check_wrappers::<M>(pair)) {
            return;
        }
        if Self::DESCENDS
            && let Some(new) = pair.new
        {
            K::descend::<M>(new, pair);
        }
    }

    #[inline(always)]
    fn visit(visitor: &mut impl Visitor, label: &'static Label, a: &Self, b: &Self) -> bool {
        visitor.field::<Self, V>(label, a, b)
    }
}

/// The type `T`. If `HAS_RULES` does not compile, the compiler says no more about what uses this.
pub type Checked<T, const HAS_RULES: bool> = <T as Given<HAS_RULES>>::Type;

pub trait Given<const CONDITION: bool> {
    type Type: ?Sized;
}

impl<T: ?Sized> Given<true> for T {
    type Type = T;
}

pub const fn has_rules<T: Value<V> + ?Sized, V>() -> bool {
    true
}

/// Whether two leaves are the same. Unless `empty_counts`, `None` equals an empty collection.
#[inline]
pub(super) fn same_leaf<K: Compare>(
    new: Option<&K::Leaf>,
    old: Option<&K::Leaf>,
    empty_counts: bool,
    comparison: Comparison,
) -> bool {
    use crate::walk::Likeness::{Exact, Repaired};
    match (new, old) {
        (Some(new), Some(old)) => K::same(new, old, comparison),
        (None, Some(old)) if comparison.is(Repaired) && K::is_malformed(old) => true,
        (Some(only), None) | (None, Some(only)) => {
            K::is_empty(only) && !empty_counts && !comparison.is(Exact)
        }
        (None, None) => true,
    }
}

#[inline]
pub(crate) fn same<T: Value<V> + ?Sized, V>(new: &T, old: &T, comparison: Comparison) -> bool {
    let empty_counts = const { T::TRAITS.has(Traits::EMPTY_COUNTS) };
    same_leaf::<T::Kind>(T::leaf(new), T::leaf(old), empty_counts, comparison)
}

#[inline]
pub(crate) fn hash<T: Value<V> + ?Sized, V>(value: &T, state: &mut Hasher, comparison: Comparison) {
    match T::leaf(value) {
        Some(leaf) if !T::Kind::is_empty(leaf) => T::Kind::hash(leaf, state, comparison),
        _ => std::hash::Hasher::write_u8(state, 0xA5),
    }
}

/// A value as an error may quote it: only a single one, and never a sensitive one.
pub(crate) fn shown<T: Peel<V> + ?Sized, V>(value: &T) -> Option<Shown> {
    T::leaf(value).filter(|_| !T::TRAITS.has(Traits::SENSITIVE)).and_then(T::Kind::show)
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

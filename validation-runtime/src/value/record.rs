//! What the derive implements for a struct or an enum.

use std::any::Any;
use std::marker::PhantomData;

use super::presence::Always;
use super::{Compare, Of, Pair, Plain, Site, Slot, SlotOf, Value};
use crate::walk::{Base, Flow, Mode, Scope, Step, Window};

/// A struct or an enum, with the rules of `L`.
pub trait Record<L = Plain>: Sized {
    const HAS_RULES: bool = true;
    /// Those of its fields.
    const LABELS: &'static [Label] = &[];
    /// Those of an enum's variants.
    const VARIANTS: &'static [VariantLabel] = &[];

    /// Shows the visitor each field of `a` beside that of `b`, until it returns `false`.
    /// Different variants give `false`. Equality, hashing and list keys are all built on this.
    fn zip<W: Visitor>(a: &Self, b: &Self, visitor: &mut W) -> bool;

    /// Runs the tags of the type and of its fields. With no counterpart, `old` is `new` again.
    fn check<M: Mode>(parent: Parent<'_, M>, new: &Self, old: &Self);

    /// The position of an enum's variant.
    #[inline]
    fn variant(_: &Self) -> Option<usize> {
        None
    }
}

/// What the slots of a struct's fields start from. It does not name the struct, so the code for a
/// field of some type is compiled once for all the structs that have one.
pub struct Parent<'a, M>(Base<'a>, PhantomData<M>);

impl<M> Copy for Parent<'_, M> {}

impl<M> Clone for Parent<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, M: Mode> Parent<'a, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(scope: &'a Scope<'a>, is_paired: bool) -> Self {
        Self(scope.base::<M>().with(Flow::PAIRED.when(is_paired)), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn is_paired(self) -> bool {
        self.0.facts().has(Flow::PAIRED)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn scope_of(self, label: &'static Label) -> Scope<'a> {
        self.0.child(Step::Of(&label.step)).with(Flow::SENSITIVE.when(label.is_sensitive))
    }

    /// The slot of the struct itself, whose kind is `K`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn slot<K: Compare>(
        self,
        new: &'a K::Leaf,
        old: &'a K::Leaf,
    ) -> Slot<'a, Of<K, Always, M>> {
        let old = if M::UPDATE && self.is_paired() { Some(Some(old)) } else { None };
        let scope = self.0.child(Step::Stay);
        Slot { pair: Pair { scope, new: Some(new), old, window: Window::ALL } }
    }
}

/// A struct's place in the walk, its new value and its stored one.
type Sides<'a, T, M> = (Parent<'a, M>, &'a T, &'a T);

impl<'a, S: Site> Slot<'a, S> {
    /// What [`Record::check`] was given.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fields(&'a self) -> Option<Sides<'a, S::Leaf, S::Mode>> {
        let (new, old) = (self.pair.new?, self.stored());
        Some((Parent::new(&self.pair.scope, old.is_some()), new, old.unwrap_or(new)))
    }

    /// The slot of a field that may be missing, as it is under `None` or in another variant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<T: Value<V> + ?Sized, V>(
        &'a self,
        label: &'static Label,
        new: Option<&'a T>,
        old: Option<&'a T>,
    ) -> SlotOf<'a, T, V, S::Mode> {
        let scope = Parent::<S::Mode>::new(&self.pair.scope, false).scope_of(label);
        T::slot::<S::Mode>(scope, new, old)
    }
}

/// Some fields' ids, in a form that a constant can look into.
pub enum Ids {
    All,
    /// This one, and those.
    Plus(u64, &'static Ids),
    /// Not these, but the rest of those.
    Minus(&'static Ids, &'static Ids),
    None,
}

impl Ids {
    pub const fn has(&self, id: u64) -> bool {
        match *self {
            Self::All => true,
            Self::Plus(own, others) => own == id || others.has(id),
            Self::Minus(left_out, others) => !left_out.has(id) && others.has(id),
            Self::None => false,
        }
    }
}

/// Whether the visitor `W` has no use for the field of `R` at `POSITION`. Under this condition the
/// compiler leaves out the visit, and so the code for all that the field holds.
pub struct Skips<W, R, L, const POSITION: usize>(PhantomData<(W, R, L)>);

impl<W: Visitor, R: Record<L>, L, const POSITION: usize> Skips<W, R, L, POSITION> {
    pub const YES: bool = !W::FIELDS.has(R::LABELS[POSITION].id);
}

pub trait Visitor {
    /// It ignores all other fields, so it need not be shown them.
    const FIELDS: Ids = Ids::All;

    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &'static Label, a: &T, b: &T) -> bool;

    /// Visits the fields that a stand-in does not list. They can only be compared, and perhaps copied.
    fn unlisted(
        &mut self,
        _are_equal: impl FnOnce() -> bool,
        _copy: impl FnOnce() -> Option<Sealed>,
    ) -> bool {
        true
    }
}

/// A copy of a value, and the function that compares it with another such copy.
pub type Sealed = (Box<dyn Any>, fn(&dyn Any, &dyn Any) -> bool);

/// How a field is known: to tags by the hash of its Rust name, to people by its step in a path.
#[derive(Clone, Copy)]
pub struct Label {
    pub id: u64,
    pub step: Step<'static>,
    pub is_sensitive: bool,
}

impl Label {
    /// The one of `labels` that has this id.
    pub const fn find(mut labels: &[Self], id: u64) -> Option<&Self> {
        while let [label, rest @ ..] = labels {
            if label.id == id {
                return Some(label);
            }
            labels = rest;
        }
        None
    }
}

/// How a variant is written.
pub struct VariantLabel {
    pub rust_name: &'static str,
    pub name: &'static str,
    /// The field that holds its name.
    pub tag: Option<&'static str>,
    /// The field that holds its contents.
    pub content: Option<&'static str>,
    pub contents: Contents,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    /// Named or numbered fields.
    Fields,
    /// The value of its one field.
    Newtype,
    /// Nothing: its name is the whole value.
    Name,
    /// Nothing, and it stands for every unknown name.
    AnyName,
    Null,
}

/// Lets the tags of another type name this field, which is seen through `V`. That is inferred,
/// because an associated type could not name a private stand-in.
pub trait Field<const ID: u64, L = Plain, V = Plain>: Record<L> {}

/// An enum has a variant with this Rust or serde name.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no variant of this name",
    label = "did you mean one of {Names}?",
    note = "a variant answers to its Rust name and to its serde name"
)]
pub trait Variant<const ID: u64, Names, L = Plain> {
    const WIRE_NAME: &'static str;
}

/// A record whose variant can be compared with a constant.
pub trait Enum<L = Plain>: Record<L> {
    /// A tuple of types named as its variants are, since an error message can print only types.
    type Names;
}

/// An enum whose variants hold nothing, so that the variant is the whole value.
pub trait UnitEnum<L = Plain>: Enum<L> {}

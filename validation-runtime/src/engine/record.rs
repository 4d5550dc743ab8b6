//! What the derive implements for a struct or an enum.

use std::marker::PhantomData;

use super::flow::Flow;
use super::scope::{Scope, Step};
use super::slot::{Mode, Of, Site, Slot};
use super::value::Value;
#[cfg(feature = "cel")]
use crate::cel;
use crate::kinds::record::Fields;
use crate::rules::presence::Always;

pub type This<'a, T, U> = Slot<'a, Of<Fields<T>, Always, U>>;

pub trait Record: Sized {
    const HAS_RULES: bool = true;
    /// Those of its fields, for [`Field`] to choose from.
    const LABELS: &'static [Label] = &[];

    /// Shows the visitor each field of `a` beside that of `b`, until it returns `false`.
    /// Different variants give `false`. Equality, hashing and list keys are all built on this.
    fn zip(a: &Self, b: &Self, visitor: &mut impl Visitor) -> bool;

    /// Runs the tags of the type and of its fields.
    fn check<U: Mode>(this: This<'_, Self, U>);

    /// An enum's variant: its name on the wire, and whether that name is the whole value.
    #[inline]
    fn variant(_: &Self) -> Option<(&'static str, bool)> {
        None
    }

    #[cfg(feature = "cel")]
    const OUTLINE: cel::Outline = cel::Outline::Dynamic;

    #[cfg(feature = "cel")]
    fn parts() -> impl cel::Parts {
        cel::text_part()
    }

    #[cfg(feature = "cel")]
    fn layout(_: &Self) -> cel::Layout {
        cel::Layout::STRUCT
    }
}

/// What the slots of a struct's fields start from. It does not name the struct, so the code for a
/// field of some type is compiled once for all the structs that have one.
pub struct Parent<'a, U> {
    pub(crate) scope: Scope<'a>,
    pub(crate) has_counterpart: bool,
    mode: PhantomData<U>,
}

type Fielded<'a, U, T> = (Parent<'a, U>, &'a T, &'a T);

impl<'a, S: Site> Slot<'a, S> {
    /// The struct and its counterpart. Without one it stands in for itself, and is not read.
    #[inline]
    pub fn fields(&self) -> Option<Fielded<'a, S::Mode, S::Leaf>> {
        #[expect(
            clippy::question_mark,
            reason = "`?` is one more function for each struct in a debug build"
        )]
        let Some(new) = self.pair.new else { return None };
        let (old, has_counterpart) = match self.pair.old {
            Some(Some(old)) if S::Mode::UPDATE => (old, true),
            _ => (new, false),
        };
        Some((Parent { scope: self.pair.scope, has_counterpart, mode: PhantomData }, new, old))
    }
}

pub trait Visitor {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: Label, a: &T, b: &T) -> bool;
}

/// How a field is known: to tags by the hash of its Rust name, to people by its step in a path.
#[derive(Clone, Copy)]
pub struct Label {
    pub id: u64,
    pub step: Step<'static>,
    pub sensitive: bool,
}

impl Label {
    #[inline]
    pub(crate) fn scope_under<'a>(&'static self, parent: Scope<'a>) -> Scope<'a> {
        parent.next(Step::Of(&self.step)).with(Flow::SENSITIVE.when(self.sensitive))
    }
}

/// The number by which tags know a field or a variant: the FNV-1a hash of its name.
pub const fn name_id(name: &str) -> u64 {
    let (mut id, mut rest) = (0xcbf2_9ce4_8422_2325_u64, name.as_bytes());
    while let [byte, tail @ ..] = rest {
        (id, rest) = ((id ^ *byte as u64).wrapping_mul(0x0100_0000_01b3), tail);
    }
    id
}

/// Lets the tags of another type name this field.
pub trait Field<const ID: u64>: Record {
    type View;

    const LABEL: Label = {
        let mut index = 0;
        while Self::LABELS[index].id != ID {
            index += 1;
        }
        Self::LABELS[index]
    };
}

/// An enum has a variant with this Rust or serde name.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no variant of this name",
    label = "did you mean one of {Names}?",
    note = "a variant answers to its Rust name and to its serde name"
)]
pub trait Variant<const ID: u64, Names> {
    const WIRE_NAME: &'static str;
}

/// A record whose variant can be compared with a constant.
pub trait Enum {
    /// A tuple of types named as its variants are, since an error message can print only types.
    type Names;
}

/// An enum whose variants hold nothing, so that the variant is the whole value.
pub trait UnitEnum: Enum {}

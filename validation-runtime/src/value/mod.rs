//! How the walk sees a Rust type: as a leaf of some [`Kind`] under any number of wrappers.
//!
//! A [`Slot`] is such a leaf beside its stored counterpart, and a [`Rule`] judges a slot.

pub mod domain;
mod inspect;
mod kind;
mod peel;
pub mod presence;
mod record;
mod rule;
mod slot;

pub use inspect::{Inspector, ListOrder};
pub use kind::{Collection, Compare, Holds, ItemKind, Items, Kind, Refine};
pub use peel::{Checked, Leaf, Lens, Peel, Plain, SiteOf, SlotOf, Traits, Value, has_rules};
pub(crate) use peel::{atom_of, hash, same, shown};
pub use record::{
    Contents, Enum, Field, Ids, Label, Parent, Record, Sealed, Skips, UnitEnum, Variant,
    VariantLabel, Visitor,
};
pub use rule::{Named, Rule, Worded};
pub use slot::{Domain, Of, Pair, Site, Slot};

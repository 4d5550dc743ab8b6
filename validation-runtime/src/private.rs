//! What generated code names. None of it is stable.

pub use core::marker::PhantomData;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f64, i128, str, u64, usize};
pub use std::boxed::Box;

pub use validation_language::tags::Quorum;

pub use crate::kinds::list::identity::{Atomic, Identified, Keyed, Whole};
pub use crate::kinds::map::MapKind;
pub use crate::kinds::record::{Fields, Key, Selection};
pub use crate::kinds::stand_in::{
    BestUnlisted, Compared, Has, Lacks, Listed, Unlisted, is_identical, on_wire,
};
pub use crate::kinds::text::{AsBytes, AsDate, AsDuration, AsQuantity, AsTime, Str};
pub use crate::kinds::view::{
    BestOpaque, EmptyCounts, Fits, Foreign, ForeignItems, Opaque, OptionalForeign, Parameter,
    Partial, Unfit, With, ZeroIsNone,
};
pub use crate::rules::bounds::*;
pub use crate::rules::condition::Condition;
pub use crate::rules::matching::{Filter, Filtered};
pub use crate::rules::operand::{Constant, Int, Operand, Readings, Real, Spelling};
#[cfg(feature = "regex")]
pub use crate::rules::pattern::*;
pub use crate::rules::presence::*;
pub use crate::rules::reach::{EachKey, EachVal, ExpectKeys, ExpectList, ExpectPairing, item_name};
pub use crate::rules::size::*;
pub use crate::rules::text::*;
pub use crate::rules::total::Total;
pub use crate::rules::transition::*;
pub use crate::rules::unique::Unique;
pub use crate::rules::wrapper::{Allowance, Guard};
pub use crate::value::domain::{ComparesWith, Divisible, Enumerable, Exact, Ordered, Single};
pub use crate::value::presence::{Always, Requirable};
pub use crate::value::{
    Checked, Collection, Compare, Contents, Enum, Field, Holds, Ids, Items, Kind, Label, Leaf,
    Lens, Named, Pair, Parent, Peel, Plain, Record, Skips, Slot, SlotOf, Traits, UnitEnum, Value,
    Variant, VariantLabel, Visitor, Worded, has_rules,
};
pub use crate::walk::{Flow, Mode, Step, Teller, Wording};
pub use crate::{RuleId, Validate};

#[cfg(feature = "regex")]
validation_language::expect_every_tag!();

#[cfg(feature = "describe")]
pub mod describe {
    pub use crate::describe::*;
}

#[cfg(feature = "cel")]
pub mod cel {
    pub use crate::Reason;
    pub use crate::cel::LazyRule;
    pub use crate::cel::outline::*;
}

/// The minor version of Kubernetes that the program chose for k8s-openapi.
pub const KUBERNETES_MINOR: &str = env!("KUBERNETES_MINOR");

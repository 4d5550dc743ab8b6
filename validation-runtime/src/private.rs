//! What generated code names. None of it is stable.

pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f64, i128, str};
pub use std::boxed::Box;

pub use crate::RuleId;
#[cfg(feature = "describe")]
pub use crate::describe;
pub use crate::engine::flow::Flow;
pub use crate::engine::record::{Enum, Field, Label, Record, This, UnitEnum, Variant, Visitor};
pub use crate::engine::scope::Step;
pub use crate::engine::slot::{Mode, Pair, Slot};
pub use crate::engine::value::{Leaf, Peel, SlotOf, Value};
pub use crate::engine::view::{
    Best, Checked, Fits, Foreign, ForeignItems, Opaque, OptionalForeign, Parameter, Plain, Unfit,
    With, has_rules,
};
pub use crate::kinds::domain::{ComparesWith, Divisible, Enumerable, Exact, Ordered, Single};
pub use crate::kinds::list::identity::{Atomic, Identified, Keyed, Whole};
pub use crate::kinds::map::MapKind;
pub use crate::kinds::record::{Fields, Key};
pub use crate::kinds::text::{AsBytes, AsDate, AsDateTime, AsDuration, AsQuantity, Str};
pub use crate::kinds::{Collection, Compare, Holds, Items, Kind};
pub use crate::rules::operand::{Constant, Int, Operand, Readings, Real, Spelling};
#[cfg(feature = "regex")]
pub use crate::rules::pattern::Pattern;
pub use crate::rules::presence::{Always, Requirable};
pub use crate::rules::reach::{expect_key, key_is};
pub use crate::rules::size::size;
pub use crate::rules::text::{StrKind, TextKind, expect_parsable};
pub use crate::rules::transition::expect_paired;
pub use crate::rules::wrapper::{Allowance, Guard};

#[cfg(feature = "cel")]
pub mod cel {
    pub use crate::cel::convert::{Body, Layout};
    pub use crate::cel::outline::{Hop, Member, Outline, Parts, check, text_part};
    pub use crate::cel::program::*;
}

pub mod formats {
    pub use crate::formats::*;
}

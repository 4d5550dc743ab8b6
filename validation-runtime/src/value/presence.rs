//! How a type can be unset.

use super::domain::{Boolean, Integer, Text};

pub trait Presence {
    /// Inside an `Option`, `""`, `0` and `false` are set.
    const OPTIONAL: bool = false;
}

/// By being `None`.
pub struct Optional;
/// By being empty: a string or a collection.
pub struct Emptiable;
/// By being zero, which may also be meant.
pub struct BareNumber;
/// By being `false`, which may also be meant.
pub struct BareBool;
/// Never.
pub struct Always;

impl Presence for Optional {
    const OPTIONAL: bool = true;
}
impl Presence for Emptiable {}
impl Presence for BareNumber {}
impl Presence for BareBool {}
impl Presence for Always {}

#[diagnostic::on_unimplemented(
    message = "`required` cannot tell whether this value was given",
    label = "wrap the field's type in `Option`",
    note = "a bare struct or enum is always set, and a bare `false` or `0` counts as unset",
    note = "on a bare number, `required` works beside a bound that excludes 0, such as `minimum = 1`"
)]
pub trait Requirable<const EXCLUDES_ZERO: bool> {}

#[diagnostic::do_not_recommend]
impl<const EXCLUDES_ZERO: bool> Requirable<EXCLUDES_ZERO> for Optional {}
#[diagnostic::do_not_recommend]
impl<const EXCLUDES_ZERO: bool> Requirable<EXCLUDES_ZERO> for Emptiable {}
#[diagnostic::do_not_recommend]
impl Requirable<true> for BareNumber {}

#[diagnostic::on_unimplemented(
    message = "this tag asks whether the value is set, and this one always is",
    label = "wrap the field's type in `Option`"
)]
pub trait Unsettable {}

#[diagnostic::do_not_recommend]
impl Unsettable for Optional {}
#[diagnostic::do_not_recommend]
impl Unsettable for Emptiable {}
#[diagnostic::do_not_recommend]
impl Unsettable for BareNumber {}
#[diagnostic::do_not_recommend]
impl Unsettable for BareBool {}

/// A presence and a domain.
#[diagnostic::on_unimplemented(
    message = "`zero_is_none` needs an `Option` of a plain string, an integer or a bool",
    label = "the field's type is not one",
    note = "outside an `Option`, `\"\"`, `0` and `false` are already unset: write `optional`"
)]
pub trait OptionalZero {}

#[diagnostic::do_not_recommend]
impl OptionalZero for (Optional, Text) {}
#[diagnostic::do_not_recommend]
impl<T> OptionalZero for (Optional, Integer<T>) {}
#[diagnostic::do_not_recommend]
impl OptionalZero for (Optional, Boolean) {}

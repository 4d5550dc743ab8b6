//! How a type can be unset.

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

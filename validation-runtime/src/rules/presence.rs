//! `required`, `optional` and `forbidden`.

use crate::Reason;
use crate::engine::flow::Flow;
use crate::engine::slot::{NO_ORIGIN, Site, Slot};
use crate::kinds::Kind;

/// How a type can be unset.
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

#[diagnostic::on_unimplemented(
    message = "`None` counts as an empty list or map, so this minimum would refuse it",
    label = "add `optional` to allow `None`, or `required` to refuse it"
)]
pub trait NotOptional {}

#[diagnostic::do_not_recommend]
impl NotOptional for Emptiable {}
#[diagnostic::do_not_recommend]
impl NotOptional for BareNumber {}
#[diagnostic::do_not_recommend]
impl NotOptional for BareBool {}
#[diagnostic::do_not_recommend]
impl NotOptional for Always {}

#[inline]
pub(crate) fn is_set<S: Site>(leaf: Option<&S::Leaf>) -> bool {
    leaf.is_some_and(|leaf| {
        !S::Kind::is_empty(leaf) && (S::Presence::OPTIONAL || !S::Kind::is_zero(leaf))
    })
}

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        is_set::<S>(self.pair.new)
    }

    #[inline]
    pub(crate) fn was_set(&self) -> bool {
        is_set::<S>(self.stored())
    }

    #[inline]
    pub fn optional(self) -> Flow {
        if self.is_set() {
            Flow::FRESH.when(self.counterpart().is_some() && !self.was_set())
        } else {
            Flow::SKIP
        }
    }

    #[inline]
    pub fn required<const EXCLUDES_ZERO: bool>(self, detail: &'static str) -> Flow
    where
        S::Presence: Requirable<EXCLUDES_ZERO>,
    {
        if self.is_set() {
            return self.optional();
        }
        self.cold(move |slot| slot.refuse_as(Reason::Required, NO_ORIGIN, || detail.into()));
        Flow::FAIL
    }

    #[inline]
    pub fn forbidden(self, detail: &'static str) -> Flow {
        if !self.is_set() {
            return Flow::SKIP;
        }
        self.cold(move |slot| slot.refuse_as(Reason::Forbidden, NO_ORIGIN, || detail.into()));
        Flow::FAIL
    }

    #[inline]
    pub fn expect_unsettable(self) -> Self
    where
        S::Presence: Unsettable,
    {
        self
    }

    #[inline]
    pub fn expect_not_optional(self) -> Self
    where
        S::Presence: NotOptional,
    {
        self
    }
}

//! `format`.

use validation_language::formats::{self, FORMATS};

use crate::Reason;
use crate::error::Shown;
use crate::kinds::text::{Reading, Str};
use crate::value::{Kind, Rule, Site, Slot};
use crate::walk::{Finding, Flow, Scope};

#[diagnostic::on_unimplemented(
    message = "this tag needs a string",
    label = "the tagged value is not one",
    note = "for the items of a list or map, wrap the tag in `each_val(…)`"
)]
pub trait StrKind: Kind {
    fn text(leaf: &Self::Leaf) -> &str;
}

#[diagnostic::do_not_recommend]
impl<R: Reading> StrKind for Str<R> {
    #[inline]
    fn text(leaf: &str) -> &str {
        leaf
    }
}

#[diagnostic::on_unimplemented(
    message = "this tag needs a string that is compared as text",
    label = "the tagged value is not one",
    note = "for a list write `min_items` or `max_items`, or wrap the tag in `each_val(…)`",
    note = "a number, a quantity, a duration or a time takes `minimum` and `maximum`"
)]
pub trait TextKind: StrKind {}

#[diagnostic::do_not_recommend]
impl TextKind for Str {}

/// Refuses a `format` that would hide a change of spelling from a newtype's own tags.
#[track_caller]
pub const fn expect_parsable(judges_text: bool) {
    assert!(
        !judges_text,
        "this `format` has the string compared by value, but its newtype has tags that look at its \
         text: move the `format` onto the newtype, and replace those tags with bounds"
    );
}

impl<'a, S: Site<Kind: StrKind>> Slot<'a, S> {
    #[inline]
    pub(crate) fn text(&self) -> Option<&'a str> {
        Some(S::Kind::text(self.pair.new?))
    }
}

/// The format in this row of the table.
#[derive(Clone, Copy)]
pub struct Format<const ROW: usize>;

impl<S: Site<Kind: TextKind>, const ROW: usize> Rule<S> for Format<ROW> {
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        TypedFormat::<ROW>.apply(slot)
    }
}

/// A format that also gives the string its type.
#[derive(Clone, Copy)]
pub struct TypedFormat<const ROW: usize>;

impl<S: Site<Kind: StrKind>, const ROW: usize> Rule<S> for TypedFormat<ROW> {
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        let format = const { &FORMATS[ROW] };
        if let Some(text) = slot.text()
            && !format.accepts(text)
            && slot.must_explain()
        {
            refuse(slot.pair.scope, format, text);
        }
        Flow::GO
    }
}

#[cold]
fn refuse(scope: Scope, format: &'static formats::Format, text: &str) {
    // A type that has such a format is often given it again, for its bounds' sake.
    if format.unit.is_some() {
        let path = scope.sent_path();
        if scope
            .run()
            .has(scope.stage, |it| it.origin() == Some(format.origin) && *it.field() == path)
            && !scope.facts.has(Flow::KEY)
        {
            return;
        }
    }
    for (reason, detail) in format.flaws(text, !scope.is_sensitive()) {
        let value = (reason != Reason::TooLong).then(|| Shown::text(text));
        scope.report_with(Finding { value, ..Finding::new(reason, format.origin) }, || detail);
    }
}

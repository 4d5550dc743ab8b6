//! `format`.

use crate::Reason;
use crate::engine::slot::{Finding, Site, Slot};
use crate::error::Shown;
use crate::formats::Verdict;
use crate::kinds::Kind;
use crate::kinds::text::{Reading, Str};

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

impl<'a, S: Site> Slot<'a, S> {
    #[inline]
    pub(crate) fn text(&self) -> Option<&'a str>
    where
        S::Kind: StrKind,
    {
        self.pair.new.map(S::Kind::text)
    }

    #[inline]
    pub fn format(self, format: impl Fn(&str) -> Verdict, origin: &'static str)
    where
        S::Kind: TextKind,
    {
        self.typed_format(format, origin);
    }

    /// A format that also gives the string its type.
    #[inline]
    pub fn typed_format(self, format: impl Fn(&str) -> Verdict, origin: &'static str)
    where
        S::Kind: StrKind,
    {
        if let Some(text) = self.text() {
            let verdict = format(text);
            if !verdict.is_ok() {
                self.cold(move |slot| slot.refuse_format(text, verdict, origin));
            }
        }
    }

    fn refuse_format(self, text: &str, verdict: Verdict, origin: &'static str) {
        let scope = self.pair.scope;
        for flaw in verdict.flaws().filter(|_| !self.is_unchanged()) {
            let reason = flaw.reason();
            let value = (reason != Reason::TooLong).then(|| Shown::text(text));
            let detail =
                || if scope.is_sensitive() { flaw.expected().into() } else { flaw.detail(text) };
            self.report(scope, Finding { reason, origin, value }, detail);
        }
    }
}

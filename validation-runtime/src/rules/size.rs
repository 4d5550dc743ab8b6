//! Limits on the length of a string and on the size of a list or map.

use validation_language::tags::ValueTag;

use super::text::TextKind;
use crate::Reason;
use crate::error::Shown;
use crate::kinds::list::ListKind;
use crate::kinds::map::MapKind;
use crate::kinds::text::{AsBytes, Str};
use crate::value::{Collection, Kind, Rule, Site, Slot};
use crate::walk::{Finding, Flow, Scope};

/// A limit that is given as a constant expression.
pub const fn size(limit: i128) -> usize {
    assert!(limit >= 0, "a size limit cannot be negative");
    if limit > usize::MAX as i128 { usize::MAX } else { limit as usize }
}

#[diagnostic::on_unimplemented(
    message = "this tag needs a string that is compared as text, or a `ByteString`",
    label = "the tagged value is neither",
    note = "for a list write `max_items`, or wrap the tag in `each_val(…)`",
    note = "a number, a quantity, a duration or a time takes `maximum`"
)]
pub trait BytesKind: Kind {
    fn size(leaf: &Self::Leaf) -> usize;
}

#[diagnostic::do_not_recommend]
impl BytesKind for Str {
    #[inline]
    fn size(leaf: &str) -> usize {
        leaf.len()
    }
}

#[derive(Clone, Copy)]
pub struct MinLength(pub usize);

#[diagnostic::do_not_recommend]
impl BytesKind for Str<AsBytes> {
    #[inline]
    fn size(leaf: &str) -> usize {
        leaf.trim_end_matches('=').len() * 3 / 4
    }
}

impl<S: Site<Kind: TextKind>> Rule<S> for MinLength {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        let Some(text) = slot.text() else { return Flow::GO };
        // A character has at most four bytes, so most strings need no counting.
        if text.len() < self.0.saturating_mul(4).saturating_sub(3)
            && !has_chars(text, self.0)
            && (slot.is_set() || !slot.demands_nothing())
            && slot.must_explain()
        {
            refuse_length(slot.pair.scope, ValueTag::MinLength, self.0, text);
        }
        Flow::GO
    }
}

#[derive(Clone, Copy)]
pub struct MaxLength(pub usize);

impl<S: Site<Kind: TextKind>> Rule<S> for MaxLength {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        let Some(text) = slot.text() else { return Flow::GO };
        if text.len() > self.0 && has_more_chars(text, self.0) && slot.must_explain() {
            refuse_length(slot.pair.scope, ValueTag::MaxLength, self.0, text);
        }
        Flow::GO
    }
}

#[inline]
fn has_chars(text: &str, least: usize) -> bool {
    match text.as_bytes() {
        bytes if bytes.len() < least => false,
        bytes if bytes[..least].is_ascii() => true,
        _ => has_more_chars(text, least - 1),
    }
}

#[cold]
fn has_more_chars(text: &str, count: usize) -> bool {
    text.chars().count() > count
}

#[derive(Clone, Copy)]
pub struct MaxBytes(pub usize);

impl<S: Site<Kind: BytesKind>> Rule<S> for MaxBytes {
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        let size = slot.pair.new.map_or(0, S::Kind::size);
        if size > self.0 && slot.must_explain() {
            refuse(slot.pair.scope, ValueTag::MaxBytes, self.0, size, slot.shown());
        }
        Flow::GO
    }
}

macro_rules! counts {
    ($($least:ident, $most:ident: $kind:ident;)*) => {$(
        /// It is `ALONE` without `required` or `optional`. It then lets `None` pass.
        #[derive(Clone, Copy)]
        pub struct $least<const ALONE: bool>(pub usize);

        impl<S: Site<Kind: $kind>, const ALONE: bool> Rule<S> for $least<ALONE> {
            #[inline]
            fn apply(self, mut slot: Slot<'_, S>) -> Flow {
                let size = match slot.pair.new {
                    Some(new) => S::Kind::len(new),
                    None if ALONE => return Flow::GO,
                    None => 0,
                };
                // `None` passed, so it is no excuse for an empty one.
                slot.pair.scope = slot.pair.scope.with(Flow::EMPTY_COUNTS.when(ALONE));
                if size < self.0 && !slot.demands_nothing() && slot.must_explain() {
                    refuse(slot.pair.scope, ValueTag::$least, self.0, size, None);
                }
                Flow::GO
            }
        }

        #[derive(Clone, Copy)]
        pub struct $most(pub usize);

        impl<S: Site<Kind: $kind>> Rule<S> for $most {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn apply(self, slot: Slot<'_, S>) -> Flow {
                let size = if let Some(new) = slot.pair.new { S::Kind::len(new) } else { 0 };
                if size <= self.0 {
                    return Flow::GO;
                }
                if slot.must_explain() {
                    refuse(slot.pair.scope, ValueTag::$most, self.0, size, None);
                }
                Flow::FAIL
            }
        }
    )*};
}

counts! {
    MinItems, MaxItems: ListKind;
    MinProperties, MaxProperties: MapKind;
}

#[cold]
fn refuse_length(scope: Scope, tag: ValueTag, bound: usize, text: &str) {
    refuse(scope, tag, bound, text.chars().count(), Some(Shown::text(text)));
}

#[cold]
fn refuse(scope: Scope, tag: ValueTag, bound: usize, size: usize, shown: Option<Shown>) {
    // Kubernetes' frame has a count where the value stands. A long string is not quoted.
    let (value, tells_size) = match tag.spec().reason {
        Reason::TooShort => (shown, false),
        Reason::TooLong => (shown.filter(|_| scope.facts.has(Flow::KEY)), !scope.is_sensitive()),
        _ => (i64::try_from(size).ok().map(Shown::Integer), false),
    };
    let aside = format_args!(", but has {size}");
    let finding = Finding { aside: tells_size.then_some(aside), ..Finding::of(tag, value) };
    scope.report(finding, format_args!("{}", tag.demand(bound)));
}

//! Limits on the length of a string and on the size of a list or map.

use std::fmt;

use super::text::TextKind;
use crate::Reason;
use crate::engine::flow::Flow;
use crate::engine::slot::{Finding, Site, Slot};
use crate::error::Shown;
use crate::error::sentence;
use crate::kinds::list::ListKind;
use crate::kinds::map::MapKind;
use crate::kinds::text::Str;
use crate::kinds::{Collection, Kind};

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

struct Limit {
    reason: Reason,
    origin: &'static str,
    words: &'static str,
    unit: &'static str,
}

macro_rules! limits {
    ($($name:ident = $reason:ident $origin:literal $words:literal $unit:literal;)*) => {$(
        const $name: &Limit =
            &Limit { reason: Reason::$reason, origin: $origin, words: $words, unit: $unit };
    )*};
}

limits! {
    MIN_LENGTH = TooShort "minLength" "at least" "character";
    MAX_LENGTH = TooLong "maxLength" "at most" "character";
    MAX_BYTES = TooLong "maxBytes" "at most" "byte";
    MIN_ITEMS = TooFew "minItems" "at least" "item";
    MAX_ITEMS = TooMany "maxItems" "at most" "item";
    MIN_PROPERTIES = TooFew "minProperties" "at least" "key";
    MAX_PROPERTIES = TooMany "maxProperties" "at most" "key";
}

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub fn min_length(self, min: usize)
    where
        S::Kind: TextKind,
    {
        // A character has at most four bytes, so most strings need no counting.
        if let Some(text) = self.text()
            && text.len() < min.saturating_mul(4).saturating_sub(3)
            && text.bytes().filter(|byte| *byte as i8 >= -0x40).nth(min - 1).is_none()
        {
            self.cold(move |slot| slot.refuse_size(MIN_LENGTH, min, text.chars().count()));
        }
    }

    #[inline]
    pub fn max_length(self, max: usize)
    where
        S::Kind: TextKind,
    {
        if let Some(text) = self.text().filter(|text| text.len() > max) {
            self.cold(move |slot| {
                let length = text.chars().count();
                if length > max {
                    slot.refuse_size(MAX_LENGTH, max, length);
                }
            });
        }
    }

    #[inline]
    pub fn max_bytes(self, max: usize)
    where
        S::Kind: BytesKind,
    {
        if let Some(size) = self.pair.new.map(S::Kind::size).filter(|size| *size > max) {
            self.cold(move |slot| slot.refuse_size(MAX_BYTES, max, size));
        }
    }

    #[inline]
    pub fn min_items(self, min: usize)
    where
        S::Kind: ListKind,
    {
        self.at_least(MIN_ITEMS, min);
    }

    #[inline]
    pub fn max_items(self, max: usize) -> Flow
    where
        S::Kind: ListKind,
    {
        self.at_most(MAX_ITEMS, max)
    }

    #[inline]
    pub fn min_properties(self, min: usize)
    where
        S::Kind: MapKind,
    {
        self.at_least(MIN_PROPERTIES, min);
    }

    #[inline]
    pub fn max_properties(self, max: usize) -> Flow
    where
        S::Kind: MapKind,
    {
        self.at_most(MAX_PROPERTIES, max)
    }

    fn refuse_size(self, limit: &Limit, bound: usize, size: usize) {
        if self.is_unchanged() {
            return;
        }
        let Limit { reason, origin, words, unit } = *limit;
        let shown = || self.pair.new.and_then(S::Kind::show);
        let plural = if bound == 1 { "" } else { "s" };
        // Kubernetes' frame has a count where the value stands. A long string is not quoted.
        let (value, actual) = match reason {
            Reason::TooShort => (shown(), None),
            Reason::TooLong => (
                shown().filter(|_| self.pair.scope.facts.has(Flow::KEY)),
                Some(size).filter(|_| !self.pair.scope.is_sensitive()),
            ),
            _ => (i64::try_from(size).ok().map(Shown::Integer), None),
        };
        let actual = fmt::from_fn(|f| actual.map_or(Ok(()), |size| write!(f, ", but has {size}")));
        let detail = || sentence(format_args!("must have {words} {bound} {unit}{plural}{actual}"));
        self.report(self.pair.scope, Finding { reason, origin, value }, detail);
    }
}

impl<S: Site<Kind: Collection>> Slot<'_, S> {
    #[inline]
    fn at_least(self, limit: &Limit, min: usize) {
        let size = self.pair.new.map_or(0, S::Kind::len);
        if size < min {
            self.cold(move |slot| slot.refuse_size(limit, min, size));
        }
    }

    #[inline]
    fn at_most(self, limit: &Limit, max: usize) -> Flow {
        let size = self.pair.new.map_or(0, S::Kind::len);
        if size <= max {
            return Flow::GO;
        }
        self.cold(move |slot| slot.refuse_size(limit, max, size));
        Flow::FAIL
    }
}

//! A tag that needs no code of the user's is a value, and a list of such tags is a tuple.
//!
//! The code for a field is then compiled once for all fields with that type and those tags.

use super::{Site, Slot};
use crate::RuleId;
use crate::walk::{Flow, Wording};

/// The `where` clause of each impl is what refuses its tag on the wrong type.
pub trait Rule<S: Site>: Copy {
    /// Judges the slot. A gate returns what it means for the tags beside it.
    fn apply(self, slot: Slot<'_, S>) -> Flow;
}

impl<S: Site> Rule<S> for () {
    #[inline]
    fn apply(self, _: Slot<'_, S>) -> Flow {
        Flow::GO
    }
}

impl<S: Site, A: Rule<S>, B: Rule<S>> Rule<S> for (A, B) {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        self.0.apply(slot).and(self.1.apply(slot))
    }
}

/// A rule, and the tag that its errors name.
#[derive(Clone, Copy)]
pub struct Named<R>(pub &'static RuleId, pub R);

impl<S: Site, R: Rule<S>> Rule<S> for Named<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        self.1.apply(slot.named(self.0))
    }
}

/// A rule, and what the tags around it say about its errors.
#[derive(Clone, Copy)]
pub struct Worded<R>(pub &'static Wording, pub R);

impl<S: Site, R: Rule<S>> Rule<S> for Worded<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        self.1.apply(slot.worded(self.0))
    }
}

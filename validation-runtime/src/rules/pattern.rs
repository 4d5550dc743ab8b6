//! `pattern` and `not_pattern`.

use std::sync::OnceLock;

use validation_language::pattern::{self, Regex};
use validation_language::tags::ValueTag;

use super::bounds::refuse;
use super::text::TextKind;
use crate::value::{Rule, Site, Slot};
use crate::walk::Flow;

/// A regular expression that is compiled on first use.
pub struct LazyRegex {
    written: &'static str,
    compiled: OnceLock<Regex>,
}

impl LazyRegex {
    pub const fn new(written: &'static str) -> Self {
        Self { written, compiled: OnceLock::new() }
    }

    #[inline]
    fn is_match(&self, text: &str) -> bool {
        let compile = || pattern::compile(self.written).expect("the derive checked this pattern");
        self.compiled.get_or_init(compile).is_match(text)
    }
}

macro_rules! patterns {
    ($($tag:ident $matches:literal),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $tag(pub &'static LazyRegex);

        impl<S: Site<Kind: TextKind>> Rule<S> for $tag {
            #[inline]
            fn apply(self, slot: Slot<'_, S>) -> Flow {
                if slot.text().is_some_and(|text| self.0.is_match(text) != $matches) && slot.must_explain() {
                    refuse(slot.pair.scope, ValueTag::$tag, slot.shown(), &self.0.written);
                }
                Flow::GO
            }
        }
    )*};
}

patterns!(Pattern true, NotPattern false);

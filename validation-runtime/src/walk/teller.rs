//! A condition in words.

use std::cell::RefCell;
use std::fmt::{Display, Write};

use super::Scope;
use crate::FieldPath;

/// Generated code tests a condition and tells it in one function, so that the two agree.
/// The walk passes a silent teller, and an error passes one that listens.
#[derive(Clone, Copy)]
pub struct Teller<'a> {
    text: Option<&'a RefCell<String>>,
    /// How many segments of a path lead to what the condition's own paths start from.
    depth: usize,
}

/// A condition that can be told.
pub trait Tell {
    fn tell(&self, teller: Teller);
}

impl Teller<'_> {
    pub const SILENT: Self = Self { text: None, depth: 0 };

    /// The words of a condition whose paths start `depth` segments from the root.
    pub(crate) fn words(condition: &dyn Tell, depth: usize) -> String {
        let text = RefCell::default();
        condition.tell(Teller { text: Some(&text), depth });
        text.into_inner()
    }

    #[inline(always)]
    pub(crate) fn listens(self) -> bool {
        self.text.is_some()
    }

    #[inline]
    pub fn say(self, words: impl Display) {
        if let Some(text) = self.text {
            _ = write!(text.borrow_mut(), "{words}");
        }
    }

    /// Tells a part of a condition that has parts of its own.
    #[inline]
    pub fn bracketed<T>(self, part: impl FnOnce() -> T) -> T {
        self.say('(');
        let result = part();
        self.say(')');
        result
    }

    /// What the condition calls the value at `scope`.
    pub(crate) fn name(self, scope: &Scope) -> FieldPath {
        scope.path().0.into_iter().skip(self.depth).collect()
    }

    /// The teller of a condition whose paths start at `scope`.
    pub(crate) fn at(self, scope: &Scope) -> Self {
        Self { depth: scope.path().0.len(), ..self }
    }
}

//! Why a rule is refused.

use std::fmt;

use crate::tree::Position;

/// A mistake in a rule. It prints as `line:column: message`.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// Where the mistake is.
    pub position: Position,
    /// What is wrong, and what to write instead.
    pub message: String,
    line: u32,
    column: u32,
}

impl Flaw {
    /// It has no line and column until it is placed [`within`](Self::within) its rule.
    pub(crate) fn new(position: Position, message: impl Into<String>) -> Self {
        Self { position, message: message.into(), line: 0, column: 0 }
    }

    pub(crate) fn within(self, source: &str) -> Self {
        let before = source[..source.floor_char_boundary(self.position.0 as usize)].chars();
        let (line, column) = before.fold((1, 1), |(line, column), character| match character {
            '\n' => (line + 1, 1),
            _ => (line, column + 1),
        });
        Self { line, column, ..self }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Flaw {}

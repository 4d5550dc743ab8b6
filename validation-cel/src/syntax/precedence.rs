//! How tightly each operator binds.

use crate::tree::Infix::{self, *};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Choice,
    Or,
    And,
    Relation,
    Sum,
    Product,
    Prefix,
    Member,
}

pub(super) const INFIXES: [Infix; 12] = [
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
];

/// The levels of its left and its right operand. Its own is the left one's.
pub(super) fn sides(infix: Infix) -> (Level, Level) {
    match infix {
        Multiply | Divide | Remainder => (Level::Product, Level::Prefix),
        Add | Subtract => (Level::Sum, Level::Product),
        _ => (Level::Relation, Level::Sum),
    }
}

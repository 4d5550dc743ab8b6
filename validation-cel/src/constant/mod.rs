//! What both the checker and the evaluator compute, since the API server refuses a rule in which
//! it fails on a literal.

mod convert;
pub(crate) mod template;
pub(crate) mod time;

pub(crate) use convert::convert;

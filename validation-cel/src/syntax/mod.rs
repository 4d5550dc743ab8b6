//! Between a rule's text and its tree, in both directions.

mod calls;
mod names;
mod parser;
mod precedence;
mod print;
mod quoted;
mod tokens;

pub use names::is_identifier;
pub(crate) use parser::parse;

//! The crate, through its public API.

mod checker;
mod evaluation;
mod libraries;
mod limits;
mod parity;
mod reads;
mod support;
mod syntax;

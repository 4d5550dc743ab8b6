//! The crate, through its public API.

mod parity;
mod support;

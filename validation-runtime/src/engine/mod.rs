//! The walk over a value and its stored counterpart.
//!
//! [`value`] says how a Rust type is seen, [`slot`] is the value that a list of tags works on,
//! and [`run`] collects what they find.

pub mod atom;
pub mod equality;
pub mod flow;
pub mod record;
pub mod run;
pub mod scope;
pub mod slot;
pub mod value;
pub mod view;

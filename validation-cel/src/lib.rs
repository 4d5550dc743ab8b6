//! CEL as the Kubernetes API server has it: one parser, type checker and evaluator for
//! [`validation-runtime`](https://docs.rs/validation-runtime), its derive and the exports.
//! Depend on `validation-runtime`: nothing in this crate is stable.
//!
//! ```
//! use validation_cel::{Rule, Type};
//!
//! let rule = Rule::new("self.all(port, port != '0')").unwrap();
//! assert!(rule.check(&Type::String.list(), false, &Type::Bool).is_ok());
//! let flaw = rule.check(&Type::Int.list(), false, &Type::Bool).unwrap_err();
//! assert!(flaw.to_string().starts_with("1:21: there is no `int != string`"));
//!
//! # #[cfg(feature = "evaluate")] {
//! use validation_cel::{Budget, Program, Value};
//!
//! let (ports, spent) = (Value::list(vec!["80".into(), "0".into()]), Default::default());
//! let result = Program::new(rule).evaluate(ports, None, &Budget::new(&spent));
//! assert!(matches!(result, Ok(Value::Bool(false))));
//! # }
//! ```
//!
//! Each module uses only those above it. The last three need the feature `evaluate`.
//!
//! | Module | Holds |
//! |---|---|
//! | [`tree`], `types`, `flaw` | A rule as a tree, the types of its parts, and a mistake in it |
//! | `catalog` | The table of functions, macros and type names, with the release that takes each |
//! | `syntax` | The parser and the printer |
//! | `overloads` | The table, parsed |
//! | `constant` | Conversions that the checker runs on literals, and the evaluator on values |
//! | `check` | The type checker |
//! | `reads`, `rule` | What a rule reads, and a checked rule |
//! | `value` | Values, their equality and order, faults and the budget |
//! | `library` | The functions and operators |
//! | `program` | Compiles a rule and runs it |
//!
//! A new function is a line in `catalog` and an arm in its module of `library`.

mod catalog;
mod check;
mod constant;
mod flaw;
#[cfg(feature = "evaluate")]
mod library;
mod overloads;
#[cfg(feature = "evaluate")]
mod program;
mod reads;
mod rule;
mod syntax;
pub mod tree;
mod types;
#[cfg(feature = "evaluate")]
mod value;

pub use flaw::Flaw;
#[cfg(feature = "evaluate")]
pub use program::Program;
pub use reads::Reads;
pub use rule::Rule;
pub use syntax::is_identifier;
pub use tree::*;
pub use types::{Object, Type};
#[cfg(feature = "evaluate")]
pub use value::{Budget, Fault, Identity, Key, Value};

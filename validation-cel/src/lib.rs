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
//! # Modules
//!
//! Each module uses only those above it. From `value` on they need the feature `evaluate`.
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
//! | `value` | Values, their equality and order, evaluation errors and the budget |
//! | `library` | The functions and operators |
//! | `program` | Compiles a rule and runs it |
//! | `build` | Writes rules, under the feature of its name |
//!
//! A new function is a line in `catalog` and an arm in its module of `library`.
//!
//! # Where it differs from Kubernetes 1.34
//!
//! The checker also refuses what the server takes and then gets wrong: a result of `add` or `sub`
//! on the right of `==` or `!=`, and `has` on an optional as a branch of `?:`. It refuses message
//! literals, keys that are not strings, integers or bools, and brackets nested 100 deep. It accepts
//! the list functions that are [too new](Expr::since), and does not estimate cost.
//!
//! | | Here | In the server |
//! |---|---|---|
//! | A quantity of more than 38 significant digits | An error | Exact |
//! | `add` and `sub` on a quantity of more than 64 bits | Leave it alone | Also change it |
//! | What `format.….validate` says is wrong | Our words | Its own |
//! | `==` of a list field or a URL, IP or the like with a `dyn` of another type | `false` | An error |
//! | `['a', 'a']` on the right of the set `['a', 'b']` | Not equal | Equal |
//! | The order in which a macro visits a map | By key | Random |
//! | `type` and `string` of the `sum` of an empty list | As for an `int` | As for an item |
//! | `\p{…}` in a pattern | The `regex` crate's Unicode | Unicode 15.0 |

#[cfg(feature = "build")]
pub mod build;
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

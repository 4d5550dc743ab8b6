//! The state of one walk over a value: where it stands, and what it has found.
//!
//! All of it is plain data, so nothing here is compiled again for a user's type.

mod atom;
mod comparison;
mod finding;
mod flow;
mod mode;
mod run;
mod scope;
mod teller;

pub use atom::Atom;
pub use comparison::{Comparison, Hasher, Likeness, Window};
pub(crate) use comparison::{finish, fixed_hasher, hash_unordered, random_hasher};
pub(crate) use finding::Finding;
pub use flow::Flow;
#[cfg(any(not(debug_assertions), feature = "__quick-walk"))]
pub use mode::Quick;
pub(crate) use mode::when;
pub use mode::{Create, Flag, Mode, No, Update, Yes};
pub(crate) use run::Run;
pub use scope::{Base, Scope, Show, Step, Wording};
pub use teller::{Tell, Teller};

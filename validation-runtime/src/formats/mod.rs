//! The string formats: one `fn(&str) -> Verdict` each, named as the format with `_` for `-`.
//!
//! ```
//! use validation_runtime::__private::formats::k8s_short_name;
//!
//! assert!(k8s_short_name("web-1").is_ok());
//! let flaw = k8s_short_name("web_1").flaws().next().unwrap();
//! assert_eq!(
//!     flaw.detail("web_1"),
//!     "'_' at position 4 is not allowed: use lower-case letters, digits and '-'"
//! );
//! ```

mod addresses;
mod grammar;
mod labels;
mod names;
mod resources;
#[cfg(test)]
mod tests;
mod values;
mod verdict;

pub use addresses::*;
pub use labels::*;
pub use names::*;
pub use resources::*;
pub use values::*;
pub use verdict::{Flaw, Verdict};

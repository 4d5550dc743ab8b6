//! Regular expressions as the API server reads them.
//!
//! Go's syntax is close to Rust's, but some patterns are valid in only one and some mean two
//! things. So a pattern is read here by Go's rules, and written out in terms that leave no doubt.
//!
//! ```
//! use validation_language::pattern::check;
//!
//! assert!(check(r"^[\w-.]+\Q.txt\E$").is_ok());
//! assert!(check(r"(?<=a)b").is_err());
//! ```

mod class;
mod escape;
#[cfg(all(test, feature = "regex"))]
mod tests;
mod translate;
mod unicode;

#[cfg(feature = "regex")]
pub use regex::Regex;
use translate::{Translation, translate};

/// Says what is wrong with a pattern. One that passes also compiles.
pub fn check(pattern: &str) -> Result<(), String> {
    size(pattern).map(drop)
}

/// About how many states a pattern compiles to, which is what compiling and running it cost.
pub fn size(pattern: &str) -> Result<usize, String> {
    read(pattern).map(|translation| translation.size)
}

/// Compiles a pattern, or says what is wrong with it.
#[cfg(feature = "regex")]
pub fn compile(pattern: &str) -> Result<Regex, String> {
    // Reading it has bounded both.
    let mut builder = regex::RegexBuilder::new(&read(pattern)?.text);
    builder.size_limit(usize::MAX).nest_limit(u32::MAX).build().map_err(invalid)
}

fn read(pattern: &str) -> Result<Translation, String> {
    translate(pattern).map_err(invalid)
}

fn invalid(cause: impl std::fmt::Display) -> String {
    format!("this is not a valid regular expression: {cause}")
}

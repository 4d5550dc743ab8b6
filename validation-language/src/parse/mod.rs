//! Parsers for the strings that spell a value. None allocates, and each takes linear time.
//!
//! Those that can be a bound are `const`, so a tag's literal is read at compile time by the code that reads values.
//!
//! ```
//! use validation_language::parse::{duration, quantity};
//!
//! const MINUTE: i128 = duration("1m").unwrap();
//! assert_eq!(duration("60s"), Some(MINUTE));
//! assert_eq!(quantity("1Gi"), quantity("1024Mi"));
//! ```

/// The `?` operator on an `Option`, which a `const fn` cannot use.
macro_rules! some {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return None,
        }
    };
}

mod base64;
mod digits;
mod duration;
mod network;
mod quantity;
mod semver;
mod time;
mod url;

pub use base64::{Bytes, base64};
pub(crate) use digits::plain_integer;
pub use duration::duration;
pub use network::{Network, is_mapped, network};
pub use quantity::{Quantity, quantity};
pub use semver::{Semver, semver};
pub use time::{date, date_time};
pub use url::{Url, is_request_uri, unescaped, url};

/// What a string is read as, and then compared by.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Unit {
    /// See [`quantity`].
    Quantity,
    /// See [`duration`].
    Duration,
    /// See [`date_time`].
    Time,
    /// See [`date`].
    Date,
    /// See [`base64`].
    Bytes,
}

/// A date, or a date and a time.
pub const fn instant(text: &str) -> Option<i128> {
    if let Some(time) = date_time(text) { Some(time) } else { date(text) }
}

/// The order of two strings that are both durations, times or quantities. Those that are both
/// quantities and durations, such as `1m` and `2m`, are in the same order either way.
pub fn order(a: &str, b: &str) -> Option<std::cmp::Ordering> {
    let as_quantities = || Some(quantity(a)?.cmp(&quantity(b)?));
    [duration, instant]
        .iter()
        .find_map(|parse| Some(parse(a)?.cmp(&parse(b)?)))
        .or_else(as_quantities)
}

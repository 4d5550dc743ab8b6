//! Parsers for the strings that compare by value. None allocates, and each takes linear time.
//!
//! Those that can be a bound are `const`, so a tag's literal is read at compile time by the code that reads values.
//!
//! ```
//! use validation_runtime::parse::{duration, quantity};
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
mod quantity;
mod time;

pub use base64::{Bytes, base64};
pub use duration::duration;
pub use quantity::{Quantity, quantity};
pub use time::{date, date_time};

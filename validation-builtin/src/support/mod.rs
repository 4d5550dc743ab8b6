//! What the `custom` functions share.

pub mod addresses;
pub mod changes;
mod faults;
pub mod text;

use std::collections::BTreeMap;
use std::fmt::Debug;

pub use faults::{Faults, ratcheted};
use validation_runtime::{Context, Error, quantity_nanos};

/// Labels, annotations and the like.
pub type Strings = BTreeMap<String, String>;

/// The items of a list that may be left out.
pub fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

/// The entries of a map that may be left out.
pub fn entries<T>(map: &Option<BTreeMap<String, T>>) -> &BTreeMap<String, T>
where
    T: 'static,
{
    map.as_ref().unwrap_or(const { &BTreeMap::new() })
}

/// A string as Go sees it: empty if it is left out.
pub fn text(text: &Option<String>) -> &str {
    text.as_deref().unwrap_or_default()
}

/// Reports the value that a `custom` function was given, unless what it demands `holds`.
pub fn require(holds: bool, value: &dyn Debug, demand: &'static str, context: &Context) {
    if !holds {
        context.report(Error::invalid(context.path(), demand).with_value(value));
    }
}

/// An amount of a resource in thousandths, to which the API server rounds it away from zero.
pub fn millis(quantity: &str) -> Option<i128> {
    quantity_nanos(quantity).map(|nanos| nanos / 1_000_000 + (nanos % 1_000_000).signum())
}

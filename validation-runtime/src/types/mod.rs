//! The types of the standard library and of other crates.

mod collections;
mod external;
#[cfg(feature = "serde_json")]
mod json;
#[cfg(feature = "k8s-openapi")]
mod k8s;
mod scalars;
mod tuples;
mod wrappers;

/// Keeps an item only if this crate, not the caller's, has the feature `describe`.
#[cfg(feature = "describe")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_describing {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "describe"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_describing {
    ($($item:tt)*) => {};
}

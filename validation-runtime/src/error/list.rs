use std::fmt;
use std::ops::Deref;

use serde::{Serialize, Serializer};

use super::Error;

/// A flat list of errors, in the same order on every run. It displays one error a line.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct ErrorList(pub(crate) Vec<Error>);

impl ErrorList {
    /// An empty list.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds an error at the end.
    pub fn push(&mut self, error: Error) {
        self.0.push(error);
    }

    /// `Ok` if the list is empty.
    ///
    /// # Errors
    /// The list itself, if it holds any error.
    #[inline]
    pub fn into_result(self) -> Result<(), Self> {
        if self.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl Deref for ErrorList {
    type Target = [Error];

    #[inline]
    fn deref(&self) -> &[Error] {
        &self.0
    }
}

impl From<Error> for ErrorList {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl FromIterator<Error> for ErrorList {
    fn from_iter<I: IntoIterator<Item = Error>>(errors: I) -> Self {
        Self(errors.into_iter().collect())
    }
}

impl Extend<Error> for ErrorList {
    fn extend<I: IntoIterator<Item = Error>>(&mut self, errors: I) {
        self.0.extend(errors);
    }
}

impl IntoIterator for ErrorList {
    type Item = Error;
    type IntoIter = std::vec::IntoIter<Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a ErrorList {
    type Item = &'a Error;
    type IntoIter = std::slice::Iter<'a, Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl fmt::Display for ErrorList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(position, error)| {
            write!(f, "{}{error}", if position == 0 { "" } else { "\n" })
        })
    }
}

impl std::error::Error for ErrorList {}

impl Serialize for ErrorList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

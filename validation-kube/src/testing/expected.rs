use std::fmt;

use validation_runtime::{Error, Reason};

use super::{Outcome, coverage};

/// An error that a test expects, by the parts of it that are stable. Made by [`expect`].
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Expected {
    reason: Reason,
    path: String,
    origin: Option<String>,
}

/// Expects an error with this reason at this path, of any origin.
pub fn expect(reason: Reason, path: impl Into<String>) -> Expected {
    Expected { reason, path: path.into(), origin: None }
}

/// Asserts that a validation found exactly the expected errors, in any order.
///
/// # Panics
/// If it did not, with a line for each missing, unexpected and matched error.
#[track_caller]
pub fn assert_errors(outcome: impl Outcome, expected: impl IntoIterator<Item = Expected>) {
    let mut expected: Vec<_> = expected.into_iter().collect();
    // Those that name an origin choose first, so that a vaguer one cannot take their error.
    expected.sort_by_key(|expected| expected.origin.is_none());
    let mut unexpected: Vec<_> = outcome.errors().iter().collect();
    let (mut missing, mut matched) = (String::new(), String::new());
    for expected in expected {
        match unexpected.iter().position(|error| expected.matches(error)) {
            Some(found) => matched += &line("matched", unexpected.remove(found)),
            None => missing += &format!("\n  missing     {expected}"),
        }
    }
    let unexpected: String = unexpected.iter().map(|error| line("unexpected", error)).collect();
    let agree = missing.is_empty() && unexpected.is_empty();
    assert!(agree, "the errors are not the expected ones:{missing}{unexpected}{matched}");
    coverage::notice(outcome.errors());
}

fn line(label: &str, error: &Error) -> String {
    format!("\n  {label:<12}{} ({})", Expected::exactly(error), error.message())
}

impl Expected {
    /// Also expects this origin, such as `minimum` or `format=k8s-short-name`.
    #[must_use]
    pub fn origin(self, origin: impl Into<String>) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    fn exactly(error: &Error) -> Self {
        let origin = error.origin().map(str::to_owned);
        Self { reason: error.reason(), path: error.field().to_string(), origin }
    }

    fn matches(&self, error: &Error) -> bool {
        let found = Self::exactly(error);
        (self.reason, &self.path) == (found.reason, &found.path)
            && (self.origin.is_none() || self.origin == found.origin)
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "the root" } else { &self.path };
        write!(f, "{:?} at {path}", self.reason)?;
        self.origin.iter().try_for_each(|origin| write!(f, ", origin {origin}"))
    }
}

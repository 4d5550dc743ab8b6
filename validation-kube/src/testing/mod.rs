//! For the tests of your own rules: assertions on errors, and rule coverage.
//!
//! ```
//! use validation_kube::testing::{Coverage, assert_errors, expect};
//! use validation_runtime::{Reason, Validate};
//!
//! #[derive(Validate)]
//! struct Pool {
//!     #[k8s(minimum = 1)]
//!     size: i32,
//! }
//!
//! let mut coverage = Coverage::of::<Pool>();
//! coverage.observe(|| {
//!     let expected = expect(Reason::Invalid, "size").origin("minimum");
//!     assert_errors(Pool { size: 0 }.validate(), [expected]);
//! });
//! coverage.assert_complete();
//! ```

mod coverage;
mod expected;

pub use coverage::{Coverage, Uncovered};
pub use expected::{Expected, assert_errors, expect};
use validation_runtime::describe::Description;
use validation_runtime::{Error, ErrorList, Validate};

/// Asserts what the compiler cannot always see, and `Scheme::build` checks too: that each `cel` rule
/// of `T` fits the types of its fields, and that each transition rule can fire.
///
/// # Panics
/// If not, with the rule, the position and the fix.
#[track_caller]
pub fn assert_rules_work<T: Validate>() {
    let flaws = crate::model::Survey::of(&Description::of::<T>()).flaws;
    assert!(flaws.is_empty(), "{}", flaws.join("\n"));
}

/// What a validation returns: the result of `validate`, or one of the lists of a `Report`.
pub trait Outcome {
    /// The errors, if any.
    fn errors(&self) -> &[Error];
}

impl Outcome for ErrorList {
    fn errors(&self) -> &[Error] {
        self
    }
}

impl Outcome for Result<(), ErrorList> {
    fn errors(&self) -> &[Error] {
        self.as_ref().err().map_or(&[], |errors| errors)
    }
}

impl<T: Outcome> Outcome for &T {
    fn errors(&self) -> &[Error] {
        T::errors(self)
    }
}

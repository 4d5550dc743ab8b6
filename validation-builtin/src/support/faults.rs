//! Ratcheting for a function that reads a large value.
//!
//! `custom` runs again whenever anything in its value changes, so by itself it would refuse a new
//! image for an old clash of ports.

use std::collections::HashMap;

use validation_runtime::{Context, Error, ErrorList, FieldPath, Segment};

/// What is wrong with a value, at paths that start from it.
pub struct Faults {
    errors: Vec<Error>,
    is_partial: bool,
}

impl Faults {
    /// Something that is set, and wrong.
    pub fn add(&mut self, error: Error) {
        self.errors.push(error);
    }

    /// Something that setting more could put right, and so is no fault of a `partial` value.
    pub fn add_unless_partial(&mut self, error: Error) {
        if !self.is_partial {
            self.add(error);
        }
    }

    /// The errors of a part that was validated by itself.
    pub fn add_all(&mut self, verdict: Result<(), ErrorList>, path: &dyn Fn() -> FieldPath) {
        for error in verdict.err().unwrap_or_default() {
            self.add(error.under(&path()));
        }
    }
}

/// A `custom` function that reports the faults that the stored value does not have.
pub fn ratcheted<T: ?Sized>(find: fn(&T, &mut Faults)) -> impl Fn(&T, Option<&T>, &Context) {
    move |new, old, context| {
        let errors_of = |value| {
            let mut faults = Faults { errors: Vec::new(), is_partial: context.is_partial() };
            find(value, &mut faults);
            faults.errors
        };
        let errors = errors_of(new);
        if !errors.is_empty() {
            report_new(errors, old.map(errors_of).unwrap_or_default(), context);
        }
    }
}

fn report_new(errors: Vec<Error>, stored: Vec<Error>, context: &Context) {
    let mut excused = HashMap::<_, usize>::new();
    for error in &stored {
        *excused.entry(identity(error)).or_default() += 1;
    }
    let path = context.path();
    for error in errors {
        match excused.get_mut(&identity(&error)) {
            Some(count @ 1..) => *count -= 1,
            _ => context.report(error.under(&path)),
        }
    }
}

/// A fault stays the same when its item moves.
fn identity(error: &Error) -> (FieldPath, String) {
    let names = error.field().segments().iter().filter(|it| !matches!(it, Segment::Index(_)));
    (names.cloned().collect(), error.message().to_string())
}

use crate::value::Value;
use crate::walk::{Create, Mode, Run, Scope, Step, Update};
use crate::{ErrorList, Operation, Report};

static DEFAULT_OPERATION: Operation = Operation::new();

/// All that `Validate` takes of a type, under the features that are on.
#[cfg(feature = "describe")]
pub trait Complete: Value + crate::describe::Describe {}
#[cfg(feature = "describe")]
impl<T: Value + crate::describe::Describe + ?Sized> Complete for T {}
#[cfg(not(feature = "describe"))]
use Value as Complete;

/// A type whose values can be validated, on create and on update.
///
/// Derive it, or see [`validate_as!`](crate::validate_as). The standard library's types have it.
pub trait Validate: Complete {
    /// Validates a new object, with every feature gate off.
    ///
    /// # Errors
    /// Every rule that the object breaks.
    #[inline]
    fn validate(&self) -> Result<(), ErrorList> {
        verdict(create(self, &DEFAULT_OPERATION))
    }

    /// Validates a change to the stored object `old`, with every feature gate off.
    ///
    /// # Errors
    /// Every rule that the change breaks. What did not change is never the reason.
    #[inline]
    fn validate_update(&self, old: &Self) -> Result<(), ErrorList> {
        verdict(update(self, old, &DEFAULT_OPERATION))
    }

    /// Validates a create, or an update of `old`, and also reports the rules that are not enforced.
    #[inline]
    fn validate_with(&self, old: Option<&Self>, operation: &Operation) -> Report {
        let report = match old {
            Some(old) => update(self, old, operation),
            None => create(self, operation),
        };
        report.unwrap_or_default()
    }
}

impl<T: Complete + ?Sized> Validate for T {}

#[inline]
fn verdict(report: Option<Report>) -> Result<(), ErrorList> {
    report.map_or(Ok(()), Report::into_result)
}

#[inline]
fn create<T: Value + ?Sized>(new: &T, operation: &Operation) -> Option<Report> {
    let run = Run::silent(operation);
    // Without optimisation a second walk costs build time and saves nothing.
    #[cfg(any(not(debug_assertions), feature = "__quick-walk"))]
    {
        walk::<T, crate::walk::Quick>(&run, new, None);
        if run.is_clean() {
            return None;
        }
    }
    run.explain(&|run| walk::<T, Create>(run, new, None))
}

#[inline]
fn update<T: Value + ?Sized>(new: &T, old: &T, operation: &Operation) -> Option<Report> {
    Run::silent(operation).explain(&|run| walk::<T, Update>(run, new, Some(old)))
}

#[inline]
fn walk<T: Value + ?Sized, M: Mode>(run: &Run, new: &T, old: Option<&T>) {
    T::check::<M>(Scope::start(run).child::<M>(Step::Stay), new, old);
}

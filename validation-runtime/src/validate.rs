use crate::engine::run::Run;
use crate::engine::scope::Scope;
use crate::engine::slot::{Create, Mode, Slot, Update};
use crate::engine::value::{SlotOf, Value};
use crate::engine::view::Plain;
use crate::{ErrorList, Operation, Report};

static DEFAULT_OPERATION: Operation = Operation::new();

/// A type whose values can be validated, on create and on update.
///
/// Derive it, or see [`validate_as!`](crate::validate_as). The standard library's types have it.
pub trait Validate: Value {
    /// Validates a new object, with every option off.
    ///
    /// # Errors
    /// Every rule that the object breaks.
    #[inline]
    fn validate(&self) -> Result<(), ErrorList> {
        run::<Self, Create>(self, None, &DEFAULT_OPERATION).map_or(Ok(()), Report::into_result)
    }

    /// Validates a change to the stored object `old`, with every option off.
    ///
    /// # Errors
    /// Every rule that the change breaks. What did not change is never the reason.
    #[inline]
    fn validate_update(&self, old: &Self) -> Result<(), ErrorList> {
        run::<Self, Update>(self, Some(old), &DEFAULT_OPERATION).map_or(Ok(()), Report::into_result)
    }

    /// Validates a create, or an update of `old`, and also reports the rules that are not enforced.
    #[inline]
    fn validate_with(&self, old: Option<&Self>, operation: &Operation) -> Report {
        let report = match old {
            Some(_) => run::<Self, Update>(self, old, operation),
            None => run::<Self, Create>(self, None, operation),
        };
        report.unwrap_or_default()
    }
}

impl<T: Value + ?Sized> Validate for T {}

#[inline]
fn run<T: Value + ?Sized, U: Mode>(
    new: &T,
    old: Option<&T>,
    operation: &Operation,
) -> Option<Report> {
    let run = Run::new(operation);
    let root: SlotOf<T, Plain, U> = Slot::of::<T, Plain>(Scope::root(&run), Some(new), old);
    T::check(root);
    run.finish()
}

//! One call of `validate`: its operation and what it has found.

use std::cell::{Cell, RefCell};

use super::equality::MAX_DEPTH;
use super::scope::Stage;
use crate::{Error, ErrorList, FieldPath, Operation, Report};

/// How many findings each list of a report keeps.
const MAX_FINDINGS: usize = 1000;

pub struct Run<'a> {
    pub(crate) operation: &'a Operation,
    pub(crate) too_deep: Cell<bool>,
    /// Set once anything is found under a hash table, whose order must not show in the report.
    pub(crate) sorting: Cell<bool>,
    /// How many findings were offered at each stage's list, kept or not.
    counts: Cell<Counts>,
    kept: RefCell<[Vec<Error>; 3]>,
    capacity: usize,
    #[cfg(feature = "cel")]
    pub(crate) cel_budgets: crate::cel::Budgets,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Counts([usize; 3]);

impl<'a> Run<'a> {
    #[inline]
    pub(crate) fn new(operation: &'a Operation) -> Self {
        Self {
            operation,
            too_deep: Cell::new(false),
            sorting: Cell::new(false),
            counts: Cell::default(),
            kept: RefCell::default(),
            capacity: MAX_FINDINGS,
            #[cfg(feature = "cel")]
            cel_budgets: Default::default(),
        }
    }

    /// A run that only answers [`has_errors`](Self::has_errors).
    pub(crate) fn probe(operation: &'a Operation) -> Self {
        Self { capacity: 0, ..Self::new(operation) }
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.counts.get().0[list_of(Stage::Enforced)] > 0
    }

    #[inline]
    pub(crate) fn report(&self, stage: Stage, error: impl FnOnce() -> Error) {
        let (list, mut counts) = (list_of(stage), self.counts.get());
        counts.0[list] += 1;
        self.counts.set(counts);
        if counts.0[list] <= self.capacity {
            let error = error();
            self.kept.borrow_mut()[list].push(error);
        }
    }

    #[inline]
    pub(crate) fn counts(&self) -> Counts {
        self.counts.get()
    }

    /// Forgets what was found since `counts` was taken.
    pub(crate) fn rewind(&self, counts: Counts) {
        self.counts.set(counts);
        for (list, count) in self.kept.borrow_mut().iter_mut().zip(counts.0) {
            list.truncate(count);
        }
    }

    /// The findings, if there are any.
    #[inline]
    pub(crate) fn finish(self) -> Option<Report> {
        let [errors, warnings, shadowed] = self.counts.get().0;
        ((errors | warnings | shadowed) != 0 || self.too_deep.get()).then(|| self.into_report())
    }

    #[cold]
    fn into_report(self) -> Report {
        let mut lists = self.kept.into_inner();
        for (list, count) in lists.iter_mut().zip(self.counts.get().0) {
            if count > MAX_FINDINGS {
                let detail =
                    format!("only the first {MAX_FINDINGS} of {count} problems are listed");
                list.push(Error::too_many(FieldPath::root(), detail));
            }
        }
        let [mut errors, warnings, shadowed] = lists.map(ErrorList);
        if self.too_deep.get() {
            let detail = format!("the object is nested too deeply: use at most {MAX_DEPTH} levels");
            errors.push(Error::internal(FieldPath::root(), detail));
        }
        Report::new(errors, warnings, shadowed)
    }
}

const fn list_of(stage: Stage) -> usize {
    match stage {
        Stage::Enforced => 0,
        Stage::Lifted | Stage::Warned => 1,
        Stage::Shadowed => 2,
    }
}

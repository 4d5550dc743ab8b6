//! One call of `validate`: its operation and what it has found.

use std::cell::{Cell, RefCell};

use validation_language::Stage;

use super::comparison::MAX_DEPTH;
use crate::{Error, ErrorList, FieldPath, Operation, Report};

/// How many findings each list of a report keeps.
const MAX_FINDINGS: usize = 1000;

pub struct Run<'a> {
    pub(crate) operation: &'a Operation,
    /// Whether the object needs a walk that explains.
    pub(crate) is_suspect: Cell<bool>,
    pub(crate) has_errors: Cell<bool>,
    pub(crate) too_deep: Cell<bool>,
    /// The steps that costly rules have taken: those that are enforced, and the others.
    pub(crate) work: [Cell<usize>; 2],
    /// How many of them passed before anything was found.
    pub(crate) costly_passes: Cell<usize>,
    /// `None` in a run that only says yes or no.
    findings: Option<&'a RefCell<Findings>>,
}

#[derive(Default)]
struct Findings {
    kept: [Vec<Error>; 3],
    /// How many were offered to each list, kept or not.
    counts: [usize; 3],
    /// Set once anything is found under a hash table, whose order must not show in the report.
    is_sorting: bool,
}

impl<'a> Run<'a> {
    /// A run that keeps no findings.
    #[inline]
    pub(crate) fn silent(operation: &'a Operation) -> Self {
        Self {
            operation,
            is_suspect: Cell::new(false),
            has_errors: Cell::new(false),
            too_deep: Cell::new(false),
            work: [Cell::new(0), Cell::new(0)],
            costly_passes: Cell::new(0),
            findings: None,
        }
    }

    /// What `walk` finds, if anything. It takes up the work that this run has done.
    pub(crate) fn explain(&self, walk: &dyn Fn(&Run)) -> Option<Report> {
        let findings = RefCell::default();
        let run = Run {
            findings: Some(&findings),
            work: self.work.clone(),
            costly_passes: self.costly_passes.clone(),
            ..Run::silent(self.operation)
        };
        walk(&run);
        let (is_clean, too_deep) = (run.is_clean(), run.too_deep.get());
        (!is_clean).then(|| findings.into_inner().into_report(too_deep))
    }

    #[inline]
    pub(crate) fn is_clean(&self) -> bool {
        !self.is_suspect.get() && !self.too_deep.get()
    }

    #[inline]
    pub(crate) fn add(&self, stage: Stage, error: impl FnOnce() -> Error) {
        self.is_suspect.set(true);
        self.has_errors.set(self.has_errors.get() || stage == Stage::Enforced);
        let (Some(findings), list) = (self.findings, list_of(stage)) else { return };
        let mut findings = findings.borrow_mut();
        findings.counts[list] += 1;
        if findings.counts[list] <= MAX_FINDINGS {
            // A list that has one error often has more, and growing it copies them all.
            let kept = &mut findings.kept[list];
            if kept.len() == kept.capacity() {
                kept.reserve(3 * kept.len().max(2));
            }
            kept.push(error());
        }
    }

    /// Whether a kept finding passes the test.
    pub(crate) fn has(&self, stage: Stage, test: impl Fn(&Error) -> bool) -> bool {
        self.findings.is_some_and(|all| all.borrow().kept[list_of(stage)].iter().any(test))
    }

    /// Whether `visit`, which takes the contents of a hash table as they come, found nothing.
    /// If not, its findings are dropped, and the contents must be visited in a fixed order.
    ///
    /// Sorting allocates, so it starts only after something is found.
    pub(crate) fn passes_unsorted(&self, visit: &mut dyn FnMut()) -> bool {
        let Some(findings) = self.findings else {
            visit();
            return true;
        };
        if findings.borrow().is_sorting {
            return false;
        }
        let (counts, had_errors) = (findings.borrow().counts, self.has_errors.get());
        visit();
        let mut findings = findings.borrow_mut();
        if findings.counts == counts {
            return true;
        }
        findings.kept.iter_mut().zip(counts).for_each(|(list, count)| list.truncate(count));
        (findings.counts, findings.is_sorting) = (counts, true);
        self.has_errors.set(had_errors);
        false
    }
}

impl Findings {
    fn into_report(mut self, too_deep: bool) -> Report {
        for (list, count) in self.kept.iter_mut().zip(self.counts) {
            if count > MAX_FINDINGS {
                let detail =
                    format!("only the first {MAX_FINDINGS} of {count} problems are listed");
                list.push(Error::too_many(FieldPath::root(), detail));
            }
        }
        let [mut errors, warnings, shadowed] = self.kept.map(ErrorList);
        if too_deep {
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
        Stage::Shadowed | Stage::Dormant => 2,
    }
}

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;

use validation_runtime::describe::Description;
use validation_runtime::{Error, RuleId, Validate};

use super::Outcome;
use crate::model::{Node, Test};

thread_local! {
    /// The rules that `assert_errors` has seen fail on this thread, oldest first.
    static FAILED: RefCell<Vec<RuleId>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn notice(errors: &[Error]) {
    FAILED.with_borrow_mut(|failed| failed.extend(errors.iter().filter_map(Error::rule)));
}

/// The rules of a type, and of the types in it, that no test has made fail yet.
#[derive(Clone, Debug)]
pub struct Coverage(Vec<Uncovered>);

/// A rule that no test has made fail.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Uncovered {
    id: RuleId,
    path: String,
    tag: String,
}

impl Coverage {
    /// Starts with every rule of `T` that can fail, except those built into k8s-openapi's types.
    pub fn of<T: Validate>() -> Self {
        let (mut seen, mut uncovered) = (HashSet::new(), Vec::new());
        for (node, _) in Node::all(&Description::of::<T>()) {
            for it in node
                .constraints
                .iter()
                .filter(|it| !matches!(it.test, Test::Nothing) && !it.source.is_built_in())
            {
                // A group's errors answer to its first member.
                let path = match &it.test {
                    Test::Group(_, members) => members[0].place.label(),
                    Test::Selected { member, .. } => member.place.label(),
                    _ => node.label(),
                };
                let id = it.source.id.filter(|id| *id != RuleId::default() && seen.insert(*id));
                uncovered.extend(id.map(|id| Uncovered {
                    id,
                    path,
                    tag: it.source.written.clone(),
                }));
            }
        }
        Self(uncovered)
    }

    /// Counts the rules that failed in `outcome` as covered.
    pub fn record(&mut self, outcome: impl Outcome) {
        self.0.retain(|rule| outcome.errors().iter().all(|error| error.rule() != Some(rule.id)));
    }

    /// Runs `tests`, and counts each error that they pass to [`assert_errors`](super::assert_errors)
    /// on this thread.
    pub fn observe(&mut self, tests: impl FnOnce()) {
        let earlier = FAILED.with_borrow(Vec::len);
        tests();
        FAILED.with_borrow(|failed| self.0.retain(|rule| !failed[earlier..].contains(&rule.id)));
    }

    /// The rules that have not failed, in the order of their fields.
    pub fn uncovered(&self) -> &[Uncovered] {
        &self.0
    }

    /// Asserts that every rule has failed at least once.
    ///
    /// # Panics
    /// If one has not, with a line for each.
    #[track_caller]
    pub fn assert_complete(&self) {
        let lines: String = self.0.iter().map(|rule| format!("\n  {rule}")).collect();
        assert!(self.0.is_empty(), "no test has made these rules fail:{lines}");
    }
}

impl Uncovered {
    /// The first path at which the rule applies, with `[*]` for any item.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The tag, inside its wrappers.
    pub fn tag(&self) -> &str {
        &self.tag
    }
}

impl fmt::Display for Uncovered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.tag)
    }
}

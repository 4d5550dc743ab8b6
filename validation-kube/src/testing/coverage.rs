use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;

use validation_runtime::describe::{Description, ListType, Rule};
use validation_runtime::{Error, RuleId, Validate};

use super::Outcome;
use crate::rules::{self, Declared, Place};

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
        let description = Description::of::<T>();
        let (mut seen, mut groups) = (HashSet::new(), HashSet::new());
        let mut ancestry = Vec::new();
        let mut uncovered = Vec::new();
        for (place, _) in rules::places(&description) {
            ancestry.truncate(place.depth);
            ancestry.push(place.label());
            for declared in place.rules.iter().filter(|declared| can_fail(declared, &place)) {
                let id = declared.tag.id.0;
                let leads =
                    group(declared, &ancestry).is_none_or(|group| groups.insert((id.owner, group)));
                if leads && is_users(id) && seen.insert(id) {
                    uncovered.push(Uncovered {
                        id,
                        path: place.label(),
                        tag: declared.to_string(),
                    });
                }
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

/// Names the rule that this tag makes up with others. Errors answer to the first of them.
fn group(declared: &Declared<'_>, ancestry: &[String]) -> Option<String> {
    let (place, above) = ancestry.split_last()?;
    match declared.rule() {
        Rule::Member { kind, union, .. } => {
            let holder = if declared.is_about_one_item() { Some(place) } else { above.last() };
            Some(format!("{holder:?} {kind:?} {union}"))
        }
        Rule::IfMode { modality, .. } => Some(format!("{place} {modality}")),
        _ => None,
    }
}

fn is_users(id: RuleId) -> bool {
    id != RuleId::default() && !id.owner.starts_with("validation_runtime::")
}

fn can_fail(declared: &Declared<'_>, place: &Place<'_>) -> bool {
    match declared.rule() {
        Rule::ListType(kind) | Rule::Unique(kind) => {
            *kind != ListType::Atomic
                && place.rules.iter().all(|tag| *tag.rule() != Rule::CustomUnique)
        }
        Rule::Optional
        | Rule::ListMapKey(_)
        | Rule::CustomUnique
        | Rule::UnionDiscriminator { .. }
        | Rule::ModeDiscriminator { .. }
        | Rule::Opaque
        | Rule::Sensitive => false,
        _ => true,
    }
}

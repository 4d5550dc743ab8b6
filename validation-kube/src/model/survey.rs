//! What a scheme needs to know of a kind's rules as a whole.

use std::collections::{BTreeSet, HashSet};

use validation_runtime::RuleId;
use validation_runtime::describe::Description;

use super::{Constraint, Guard, Node, Place, Settings, Step, Test};

#[derive(Clone, Default)]
pub(crate) struct Survey {
    pub has_secrets: bool,
    /// The feature gates that tags name.
    pub options: BTreeSet<String>,
    /// The subresources that they name.
    pub subresources: BTreeSet<String>,
    /// The rules that depend on another field than the one they stand on.
    pub cross_field: HashSet<RuleId>,
    /// The rules that cannot work, each with the fix.
    pub flaws: Vec<String>,
}

impl Survey {
    pub fn of(description: &Description) -> Self {
        let mut survey = Self::default();
        for (node, _) in
            Node::root(description, Settings::default()).survey(|node| pairing(&node.place))
        {
            survey.has_secrets |= node.sensitive;
            for constraint in node.constraints.iter().filter(|it| !it.is_lifted()) {
                survey.options.extend(constraint.source.options.iter().cloned());
                survey.subresources.extend(
                    constraint.conditions.iter().filter_map(Guard::subresource).map(str::to_owned),
                );
                let is_elsewhere = |place: &&Place| {
                    !place.is_within(&constraint.subject) && !constraint.subject.is_within(place)
                };
                if constraint.test.is_joint() || constraint.places().iter().any(is_elsewhere) {
                    survey.cross_field.extend(constraint.source.id);
                }
                survey
                    .flaws
                    .extend(flaw(constraint).map(|flaw| format!("{}: {flaw}", node.label())));
            }
        }
        survey
    }
}

/// Whether a changed value at `place` is always a new one, and whether tags have accepted that.
fn pairing(place: &Place) -> (bool, bool) {
    let is_unpaired =
        place.keyless_item().is_some() || place.steps().any(|step| *step == Step::Keys);
    (
        is_unpaired,
        place.lists().any(|(list, _)| list.waives_pairing)
            || place.shape().list().is_some_and(|it| it.waives_pairing),
    )
}

fn flaw(Constraint { test, subject, source, .. }: &Constraint) -> Option<String> {
    if let Test::Cel(user) = test
        && let Err((rule, flaw)) = user.check(subject.shape())
    {
        return Some(format!("the rule {rule:?} is wrong at {flaw}"));
    }
    (test.is_transition() && pairing(subject) == (true, false)).then(|| {
        let list = subject.keyless_item().map_or(subject.clone(), |item| item.parent());
        format!(
            "`{}` can never fire, because a changed item of {list} is a new one: give that list \
             `list_type = \"map\"` with a `list_map_key`, or `list_type = \"atomic\"` to accept this",
            source.written
        )
    })
}

//! What the tags around a tag mean for it.

use validation_language::Stage;
use validation_language::tags::ValueTag;
use validation_language::wording::{self, AND, WHEN, WHOSE};
use validation_runtime::describe::Tag;

use super::wrappers::{Entry, Wrapping};
use crate::model::{Constraint, Gate, Guard, Place, Source, Step, Test};

#[derive(Clone)]
pub(in crate::model) struct Context {
    /// The struct that holds the attribute.
    pub holder: Place,
    pub(super) wrapping: Wrapping,
    /// The conditions that an error tells, in words.
    clauses: Vec<String>,
    gates: Vec<Gate>,
    /// Whether the rules of types are left out from here on.
    pub is_opaque: bool,
    pub is_partial: bool,
}

impl Context {
    pub fn new(holder: &Place) -> Self {
        let (wrapping, clauses, gates, is_opaque, is_partial) = Default::default();
        Self { holder: holder.clone(), wrapping, clauses, gates, is_opaque, is_partial }
    }

    /// For the tags of another struct, or of a variant.
    pub(super) fn held_by(&self, holder: &Place) -> Self {
        Self { holder: holder.clone(), ..self.clone() }
    }

    pub(super) fn behind(&self, gates: &[Gate]) -> Self {
        Self { gates: [&self.gates, gates].concat(), ..self.clone() }
    }

    /// For a cross-field rule, which no gate stops.
    pub(super) fn hoisted(&self) -> Self {
        Self { gates: Vec::new(), ..self.clone() }
    }

    /// For a rule that names another field, which only `optional` or `required` beside it stops.
    pub(super) fn referring(&self, beside: &[Gate]) -> Self {
        Self {
            gates: beside.iter().filter(|gate| gate.tag != ValueTag::Forbidden).cloned().collect(),
            ..self.clone()
        }
    }

    /// Under a condition whose paths start at `base`.
    pub(super) fn given(mut self, condition: Guard, base: &Place) -> Self {
        self.clauses.push(condition.words(base));
        self.wrapping.conditions.push(condition);
        self
    }

    /// For a tag, inside its own wrappers.
    pub(super) fn around(&self, entry: &Entry) -> Self {
        Self { wrapping: self.wrapping.around(&entry.wrapping), ..self.clone() }
    }

    pub(super) fn source(&self, tag: &Tag, place: &Place) -> Source {
        let (bare, Wrapping { before, after, options, .. }) =
            (tag.rule.spelled_around(""), &self.wrapping);
        let name = bare.split([' ', '(']).take(1).collect();
        Source {
            id: Some(tag.id.0),
            name,
            written: format!("{before}{bare}{after}"),
            options: options.clone(),
            place: place.clone(),
        }
    }

    /// A constraint on `source`'s value alone, with an error at that value.
    pub(super) fn constraint(
        &self,
        source: &Source,
        test: Test,
        demand: impl ToString,
    ) -> Constraint {
        let Wrapping { stage, conditions, message, .. } = self.wrapping.clone();
        let plain = Constraint::new(source, test, String::new());
        let applies = |gate: &&Gate| {
            gate.stage == Stage::Enforced
                || (stage != Stage::Enforced && gate.stage != Stage::Dormant)
        };
        Constraint {
            stage,
            conditions,
            gates: self
                .gates
                .iter()
                .filter(applies)
                .filter(|gate| matters(gate, &plain.subject, &plain.test))
                .cloned()
                .collect(),
            is_worded: message.is_some(),
            message: message
                .unwrap_or_else(|| self.detail(demand.to_string(), &plain.subject, &plain.test)),
            ..plain
        }
    }

    /// The demand as an error in process words it.
    fn detail(&self, mut detail: String, subject: &Place, test: &Test) -> String {
        let mut list = subject.clone();
        if let Step::Total(path) = subject.step() {
            (detail, list) = (wording::total(path.join("."), detail), subject.parent());
        }
        if let Some(selection) = selection(&list) {
            let counts_items = test.tag().is_some() && list == *subject;
            detail = format!("{detail}{}{selection}", if counts_items { " whose " } else { WHOSE });
        }
        if self.clauses.is_empty() { detail } else { detail + WHEN + &self.clauses.join(AND) }
    }
}

/// The condition that the items at `place` meet, if they are only some of a list's.
pub(super) fn selection(place: &Place) -> Option<String> {
    let (Step::Matching(condition), item) = (place.step(), place.parent().elements()?) else {
        return None;
    };
    Some(Guard::of(condition, &item)?.words(&item))
}

/// Whether the gate's value being unset keeps the test from running, and the test could fail then.
fn matters(gate: &Gate, subject: &Place, test: &Test) -> bool {
    let (shape, below) = (gate.place.shape(), || subject.steps().skip(gate.place.depth()));
    match below().find(|step| **step != Step::Inner) {
        _ if test.is_transition() && gate.tag == ValueTag::Optional => false,
        Some(step) => step.picks(),
        None if shape.optional && !shape.is_collection() => {
            test.sees_none() && below().count() == 0
        }
        None => true,
    }
}

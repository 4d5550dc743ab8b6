use validation_runtime::Reason;
use validation_runtime::describe::Rule;

use super::Entry;
use crate::export::check::{Check, Guard, Input, Source, Stage, Test};
use crate::export::place::{Place, Step};

/// What the tags around a tag mean for it.
#[derive(Clone)]
pub(super) struct Context {
    /// The struct that holds the attribute.
    pub holder: Place,
    pub stage: Stage,
    pub conditions: Vec<Guard>,
    /// The discriminators of the modes that the tag is in.
    pub modes: Vec<Input>,
    gates: Vec<Gate>,
}

/// A tag that stops others when a value is unset. Gates that stop others only by failing need no
/// record, as the object is refused anyway.
#[derive(Clone)]
pub(super) struct Gate {
    place: Place,
    stage: Stage,
    conditions: Vec<Guard>,
    requires: bool,
    forbids: bool,
}

impl Context {
    pub fn new(holder: &Place) -> Self {
        let (conditions, modes, gates) = Default::default();
        Self { holder: holder.clone(), stage: Stage::Enforced, conditions, modes, gates }
    }

    /// For the tags on a type. Those of a newtype name no field, and keep the outer holder.
    pub fn held_by(&self, holder: &Place) -> Self {
        Self { holder: holder.clone(), ..self.clone() }
    }

    pub fn behind(&self, gates: &[Gate]) -> Self {
        Self { gates: [&self.gates, gates].concat(), ..self.clone() }
    }

    /// For a cross-field rule, which no gate stops.
    pub fn hoisted(&self) -> Self {
        Self { gates: Vec::new(), ..self.clone() }
    }

    /// For a rule that names another field, which only `optional` or `required` beside it stops.
    pub fn referring(&self, beside: &[Gate]) -> Self {
        Self {
            gates: beside.iter().filter(|gate| !gate.forbids).cloned().collect(),
            ..self.clone()
        }
    }

    pub fn given(mut self, condition: Guard) -> Self {
        self.conditions.push(condition);
        self
    }

    /// A check of `source`'s value alone, with an error at that value.
    pub fn check(&self, source: &Source, test: Test, message: impl Into<String>) -> Check {
        let subject = if test.sees_none() { source.place.clone() } else { source.place.value() };
        let applies = |gate: &&Gate| gate.stage == Stage::Enforced || self.stage != Stage::Enforced;
        let gates: Vec<_> =
            self.gates.iter().filter(applies).filter(|g| g.matters(&subject, &test)).collect();
        let input = if matches!(test, Test::Set(true)) { Input::IsSet } else { Input::Value };
        Check {
            source: source.clone(),
            stage: self.stage,
            guards: self
                .conditions
                .iter()
                .cloned()
                .chain(gates.iter().map(|g| g.guard()))
                .collect(),
            required: gates.iter().any(|gate| gate.requires),
            inputs: [input(subject.clone())].into_iter().chain(self.modes.clone()).collect(),
            at: source.place.clone(),
            reason: Reason::Invalid,
            message: message.into(),
            subject,
            test,
        }
    }
}

impl Gate {
    /// Whether the test could fail while the gate's value is unset.
    fn matters(&self, subject: &Place, test: &Test) -> bool {
        let below = || subject.steps().skip(self.place.depth());
        let shape = self.place.shape();
        match below().find(|step| **step != Step::Inner) {
            Some(step) => matches!(step, Step::Item(_) | Step::Entry(_)),
            None if shape.optional && !shape.is_collection() => {
                test.sees_none() && below().count() == 0
            }
            None => true,
        }
    }

    fn guard(&self) -> Guard {
        let set = Guard::Set(self.place.clone());
        if self.conditions.is_empty() {
            return set;
        }
        Guard::Any(self.conditions.iter().cloned().map(|c| c.is(false)).chain([set]).collect())
    }
}

impl Entry<'_> {
    pub fn gate(&self, place: &Place) -> Option<Gate> {
        let Self { tag, stage, conditions } = self.clone();
        let requires =
            tag.rule == Rule::Required && stage == Stage::Enforced && conditions.is_empty();
        matches!(tag.rule, Rule::Required | Rule::Optional | Rule::Forbidden).then(|| Gate {
            place: place.clone(),
            stage,
            conditions,
            requires,
            forbids: tag.rule == Rule::Forbidden,
        })
    }

    pub fn context(&self, outer: &Context) -> Context {
        let conditions = [&outer.conditions[..], &self.conditions].concat();
        Context { stage: outer.stage.max(self.stage), conditions, ..outer.clone() }
    }
}

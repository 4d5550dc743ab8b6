//! A check as entries of `x-kubernetes-validations`.

use serde_json::{Value as Json, json};
use validation_runtime::Reason;

use super::RULE_BUDGET;
use super::anchor::{Anchor, anchors};
use crate::export::Obstacle;
use crate::export::cel::print::{one_line, path_step};
use crate::export::cel::{Dialect, Expr, TRUE, cost, steps, word};
use crate::export::check::{Check, Input, Test};
use crate::export::place::Step;
use crate::export::render::{Ratchet, Renderer};

/// One way to write a check.
pub(super) struct Candidate {
    pub cost: f64,
    pointer: String,
    rules: Vec<Json>,
}

/// A rule, and whether its `oldSelf` is an optional.
type Form = (Expr, bool);

/// The ways to write a check that the API server would take, the most faithful first.
pub(super) fn candidates(schema: &Json, check: &Check) -> Result<Vec<Candidate>, Obstacle> {
    let anchors = anchors(schema, check);
    // An error on a scalar may quote it.
    let is_discreet =
        |anchor: &&Anchor| !check.subject.is_sensitive() || anchor.value.shape.scalar().is_none();
    let anchor = anchors.iter().rfind(is_discreet).unwrap_or(&anchors[0]);
    let written: Vec<_> =
        forms(anchor, check).iter().map(|forms| Candidate::new(anchor, check, forms)).collect();
    let obstacle = written.iter().rev().find_map(|candidate| candidate.as_ref().err().copied());
    let candidates: Vec<_> = written.into_iter().flatten().collect();
    match obstacle {
        Some(obstacle) if candidates.is_empty() => Err(obstacle),
        _ => {
            // A valid write never gets as far as ratcheting.
            let valid = anchor.render(check, Ratchet::Off);
            steps::limit(&valid, ["self", "oldSelf"], anchor.value.schema).map(|()| candidates)
        }
    }
}

fn forms(anchor: &Anchor, check: &Check) -> Vec<Vec<Form>> {
    let on_create = Renderer::CREATE.check(check, &anchor.scope(word("self")));
    let plain = vec![(on_create.clone(), false)];
    if !anchor.paired {
        return vec![plain];
    }
    if check.test.is_transition() {
        let form = |ratchet| vec![(anchor.render(check, ratchet), false)];
        return [Ratchet::Semantic, Ratchet::Verbatim].map(form).into();
    }
    // One rule could do for both, but through an optional `oldSelf` a null field is present and
    // the cost estimator loses all bounds.
    let unless_stored = word("oldSelf").call("hasValue", []) | on_create.clone();
    let ratcheting = [Ratchet::Semantic, Ratchet::Verbatim]
        .map(|ratchet| vec![(unless_stored.clone(), true), (anchor.render(check, ratchet), false)]);
    // The API server ratchets a rule on its whole node, unless evaluating it fails.
    let reads_only_node = anchor.place == check.subject
        && check.inputs == [Input::Value(check.subject.clone())]
        && !matches!(check.test, Test::Unique { .. })
        && anchor.render(check, Ratchet::Off) == on_create;
    let is_simple = anchor.value.shape.scalar().is_some()
        && anchor.value.is_plain()
        && !matches!(check.test, Test::Cel(_));
    match (reads_only_node, is_simple) {
        (true, true) => vec![plain],
        (true, false) => ratcheting.into_iter().chain([plain]).collect(),
        (false, _) => ratcheting.into(),
    }
}

impl Candidate {
    fn new(anchor: &Anchor, check: &Check, forms: &[Form]) -> Result<Self, Obstacle> {
        let mut candidate = Self { cost: 0.0, pointer: anchor.pointer.clone(), rules: Vec::new() };
        for (expr, optional) in forms.iter().filter(|(expr, _)| *expr != TRUE) {
            let mut rule = error(anchor, check);
            rule["rule"] = expr.print(Dialect::Crd)?.into();
            if *optional {
                rule["optionalOldSelf"] = true.into();
            }
            let cost = cost::of_rule(expr, anchor.value.schema) * anchor.runs();
            if cost > RULE_BUDGET {
                return Err(Obstacle::Cost);
            }
            candidate.cost += cost;
            candidate.rules.push(rule);
        }
        Ok(candidate)
    }

    pub fn add_to(&self, schema: &mut Json) {
        if let Some(node) = schema.pointer_mut(&self.pointer) {
            self.rules
                .iter()
                .for_each(|rule| super::push(node, "x-kubernetes-validations", rule.clone()));
        }
    }
}

/// The fields of a rule that make up its error.
fn error(anchor: &Anchor, check: &Check) -> Json {
    // `fieldPath` leads through fields only. The message names what lies beyond.
    let below = &check.at.0[anchor.place.depth().min(check.at.depth())..];
    let mut schema = anchor.value.schema;
    let mut steps = below.iter().map(|(step, _)| step).filter(|step| !step.stays()).peekable();
    let mut path = String::new();
    while let Some(name) = steps.peek().and_then(|step| step.field())
        && let Some(step) =
            path_step(name).filter(|_| schema.property(name).is_typed() && name != "metadata")
    {
        (path, schema) = (path + &step, schema.property(name));
        steps.next();
    }
    let message = match steps.next() {
        Some(Step::Keys) => format!("each key {}", check.message),
        Some(_) => format!("{} {}", check.at, check.message),
        None => check.message.clone(),
    };
    let mut rule = json!({"message": one_line(message.trim())});
    if !path.is_empty() {
        rule["fieldPath"] = path.into();
    }
    if matches!(check.reason, Reason::Required | Reason::Forbidden | Reason::Duplicate) {
        rule["reason"] = check.reason.as_str().into();
    }
    rule
}

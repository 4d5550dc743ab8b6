//! Puts constraints into a CRD's schema: as keywords where those say the same, and otherwise as CEL.

mod anchor;
mod enums;
mod keywords;
mod readers;
mod rules;
mod secrets;
pub(super) mod structure;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceConversion, CustomResourceDefinition,
};
use serde_json::{Value as Json, json};
use validation_language::Stage;

use super::Obstacle;
use super::cel::Dialect;
use super::pieces::pieces;
use super::report::{Loss, Outcome};
use super::site::{MANY, share};
use crate::model::{Constraint, Identity, Missing, Place, Schema, Source, Test};
use keywords::Turn;
use rules::Candidate;

/// What the API server allows one rule, over all the values that it may run on.
const RULE_BUDGET: f64 = 10_000_000.0;
/// What it allows a schema, less room for the rules that were already in it.
const SCHEMA_BUDGET: f64 = 100_000_000.0 - RULE_BUDGET;

/// With what the API server fills in and without what it drops, which tools would show as drift.
pub(super) fn as_stored(mut crd: CustomResourceDefinition) -> CustomResourceDefinition {
    let names = &mut crd.spec.names;
    names.list_kind.get_or_insert(format!("{}List", names.kind));
    names.singular.get_or_insert(names.kind.to_lowercase());
    names.categories.take_if(|it| it.is_empty());
    names.short_names.take_if(|it| it.is_empty());
    let none = CustomResourceConversion { strategy: "None".into(), webhook: None };
    crd.spec.conversion.get_or_insert(none);
    crd.spec
        .versions
        .iter_mut()
        .for_each(|version| _ = version.additional_printer_columns.take_if(|it| it.is_empty()));
    crd
}

/// Adds to `schema` the tags that can be exported whole.
pub(super) fn export(
    schema: &mut Json,
    places: &[Place],
    constraints: &[Constraint],
    dialect: Dialect,
) -> Vec<Outcome> {
    let of_types = places.iter().flat_map(|it| readers::constraints(it, Schema(schema)));
    let mut constraints = Vec::from_iter(constraints.iter().cloned().chain(of_types));
    constraints.extend(secrets::take_keywords(schema, places));
    constraints.retain(|it| !it.is_lifted() && !pieces(it.clone(), dialect).is_empty());
    enums::accept_null(schema);
    let (mut enforced, advisory): (Vec<_>, Vec<_>) =
        constraints.into_iter().partition(|it| it.stage == Stage::Enforced);
    readers::bound_sets(schema, &enforced);
    let failures =
        |attempt: &(Json, Vec<Outcome>)| attempt.1.iter().filter(|it| it.1.is_err()).count();
    let mut best = settle(schema, &enforced, dialect);
    // A keyword has no message, but it costs nothing, and bounds the cost of other rules.
    let is_unbounded =
        |it: &Outcome| it.1.as_ref().is_err_and(|it| it.obstacle == Obstacle::Unbounded);
    let has_failed = |source| best.1.iter().any(|it| it.0 == source && it.1.is_err());
    let needs_keyword = |it: &&mut Constraint| {
        it.is_worded
            && (has_failed(it.source.clone())
                || (it.test.is_size_bound() && best.1.iter().any(is_unbounded)))
    };
    if enforced.iter_mut().filter(needs_keyword).map(|it| it.is_worded = false).count() > 0 {
        best = std::cmp::min_by_key(best, settle(schema, &enforced, dialect), failures);
    }
    *schema = best.0;
    readers::bound_widths(schema);
    for loss in best.1.iter_mut().filter_map(|it| it.1.as_mut().err()) {
        if let Some(obstacle) = places.iter().find_map(|place| cannot_be_bounded(place, loss)) {
            *loss = obstacle.into();
        }
    }
    let is_unmerged = |it: &&Constraint| {
        matches!(it.test, Test::Unique(Identity::ListType))
            && Schema(schema).at(&it.subject).0.is_object()
            && !matches!(Schema(schema).at(&it.subject).list_type(), "map" | "set")
    };
    let unmerged = enforced.iter().filter(is_unmerged).map(|it| (it, Obstacle::Merge));
    let advisory = advisory.iter().map(|it| {
        (it, if it.stage == Stage::Warned { Obstacle::Warning } else { Obstacle::Shadowed })
    });
    best.1
        .into_iter()
        .chain(advisory.chain(unmerged).map(|(it, why)| (it.source.clone(), Err(why.into()))))
        .collect()
}

/// Why no tag can give the value at `place` the bound that `loss` asks for.
fn cannot_be_bounded(place: &Place, loss: &Loss) -> Option<Obstacle> {
    let obstacle = match place.shape() {
        _ if loss.obstacle != Obstacle::Unbounded => return None,
        _ if place.has_secret_path() => Obstacle::SecretKeys,
        shape => shape.hidden?.into(),
    };
    loss.detail.split(", ").any(|path| path == place.to_string()).then_some(obstacle)
}

/// A tag that is given up takes its other pieces with it, and with them perhaps a bound that others
/// counted on, so then all starts anew.
fn settle(schema: &Json, constraints: &[Constraint], dialect: Dialect) -> (Json, Vec<Outcome>) {
    let mut kept = Vec::from_iter(constraints.iter().flat_map(|it| pieces(it.clone(), dialect)));
    // Kubernetes' own rules get no CEL, and most cannot be a keyword.
    let is_hopeless = |it: &&Constraint| it.source.is_native() && !keywords::may_say(it);
    let mut refused = Vec::from_iter(
        kept.iter()
            .filter(is_hopeless)
            .map(|it| (it.source.clone(), Err(Obstacle::BuiltIn.into()))),
    );
    loop {
        kept.retain(|it| refused.iter().all(|refused: &Outcome| refused.0 != it.source));
        let mut attempt = with_metadata(schema);
        let (placed, failures): (Vec<_>, Vec<_>) =
            place(&mut attempt, &kept, dialect).into_iter().partition(|it| it.1.is_ok());
        refused.extend(failures);
        let is_kept = |source: &Source| refused.iter().all(|it| it.0 != *source);
        if placed.iter().all(|it| is_kept(&it.0)) {
            return (without_metadata(attempt, schema), [placed, refused].concat());
        }
    }
}

/// What an exported constraint leaves unchecked if a default on the way to its subject is not known.
fn unchecked_default(constraint: &Constraint, schema: Schema) -> Option<Loss> {
    let mut way = (1..=constraint.subject.depth()).map(|depth| constraint.subject.prefix(depth));
    let is_unknown = |it: Place| {
        it.shape().missing() == Missing::Unknown
            && schema.at(&it).default().is_none()
            && !it.step().field().is_some_and(|name| schema.at(&it.parent()).guarantees(name))
    };
    let is_exempt = constraint.source.is_type() || constraint.source.is_native();
    (!is_exempt && way.any(is_unknown)).then(|| Obstacle::UnknownDefault.into())
}

fn place(schema: &mut Json, constraints: &[Constraint], dialect: Dialect) -> Vec<Outcome> {
    let outcome = |it: &Constraint| (it.source.clone(), Ok(unchecked_default(it, Schema(schema))));
    let mut outcomes = Vec::from_iter(constraints.iter().map(outcome));
    let mut pending = Vec::from_iter(constraints.iter().zip(&mut outcomes));
    for turn in [Turn::ListType, Turn::Bound] {
        pending.retain(|(constraint, _)| !keywords::add(schema, constraint, dialect, turn));
    }
    let anchors = Vec::from_iter(
        pending
            .iter()
            .map(|(constraint, _)| (*constraint, rules::anchor(schema, constraint, dialect))),
    );
    let steps = share(anchors.iter().flat_map(|(it, anchor)| {
        anchor.iter().map(|at| (at.site().steps(it), at.runs().min(MANY)))
    }));
    let options = Vec::from_iter(anchors.iter().map(|(it, anchor)| {
        rules::candidates(schema, anchor.as_ref().ok_or(Obstacle::BuiltIn)?, it, steps)
    }));
    for ((constraint, (_, outcome)), choice) in pending.into_iter().zip(choose(&options)) {
        match choice {
            Ok(candidate) => {
                readers::capitalize_times(schema, constraint);
                candidate.add_to(schema).into_iter().for_each(|cap| *outcome = Ok(Some(cap)));
            }
            Err(_) if keywords::add(schema, constraint, dialect, Turn::Fallback) => {}
            Err(loss) => *outcome = Err(loss),
        }
    }
    outcomes
}

/// Admits as many constraints as the budget holds, then spends what is left on their better forms.
fn choose(options: &[Result<Vec<Candidate>, Loss>]) -> Vec<Result<&Candidate, Loss>> {
    let cheapest = options.iter().map(|candidates| {
        let candidates = candidates.as_ref().map_err(Loss::clone)?;
        candidates.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).ok_or(Obstacle::Cost.into())
    });
    let mut choices: Vec<_> = cheapest.collect();
    let cost =
        |choice: &Result<&Candidate, _>| choice.as_ref().map_or(0.0, |candidate| candidate.cost);
    let mut order: Vec<_> = (0..choices.len()).collect();
    order.sort_by(|a, b| cost(&choices[*a]).total_cmp(&cost(&choices[*b])));
    let mut left = SCHEMA_BUDGET;
    for &index in &order {
        match cost(&choices[index]) {
            cost if cost <= left => left -= cost,
            _ => choices[index] = choices[index].clone().and_then(|it| Err(it.over_budget.clone())),
        }
    }
    for index in order {
        if let (Ok(choice), Ok(candidates)) = (&mut choices[index], &options[index]) {
            left += choice.cost;
            *choice = candidates.iter().find(|candidate| candidate.cost <= left).unwrap_or(choice);
            left -= choice.cost;
        }
    }
    choices
}

/// Adds an item to the list under `keyword`, unless it is there.
fn push(node: &mut Json, keyword: &str, item: Json) {
    match &mut node[keyword] {
        Json::Array(items) if items.contains(&item) => {}
        Json::Array(items) => items.push(item),
        none => *none = json!([item]),
    }
}

/// The schema with the metadata that its rules can see.
fn with_metadata(schema: &Json) -> Json {
    let mut schema = schema.clone();
    if let Some(properties) = schema.get_mut("properties").and_then(Json::as_object_mut) {
        properties.entry("metadata").or_insert_with(visible_metadata);
    }
    schema
}

fn without_metadata(mut schema: Json, original: &Json) -> Json {
    if let Some(properties) = schema.get_mut("properties").and_then(Json::as_object_mut)
        && original["properties"].get("metadata").is_none()
        && properties["metadata"] == visible_metadata()
    {
        properties.remove("metadata");
    }
    schema
}

fn visible_metadata() -> Json {
    json!({"type": "object", "properties": {"name": {"type": "string"}, "generateName": {"type": "string"}}})
}

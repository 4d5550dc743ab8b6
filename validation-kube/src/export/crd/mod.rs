//! Puts constraints into a CRD's schema: as keywords where those say the same, and otherwise as CEL.

mod anchor;
mod enums;
mod keywords;
mod rules;
mod secrets;
pub(super) mod structure;
mod times;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value as Json, json};
use validation_language::Stage;

use super::Obstacle;
use super::cel::Dialect;
use super::pieces::pieces;
use super::report::{Loss, Outcome};
use super::site::{MANY, share};
use crate::model::{Constraint, Identity, Place, Schema, Test};
use keywords::Turn;
use rules::Candidate;

/// What the API server allows one rule, over all the values that it may run on.
const RULE_BUDGET: f64 = 10_000_000.0;
/// What it allows a schema, less room for the rules that were already in it.
const SCHEMA_BUDGET: f64 = 100_000_000.0 - RULE_BUDGET;

/// Without the empty lists that the API server drops, which tools would show as drift.
pub(super) fn as_stored(mut crd: CustomResourceDefinition) -> CustomResourceDefinition {
    let names = &mut crd.spec.names;
    names.list_kind.get_or_insert(format!("{}List", names.kind));
    names.categories.take_if(|it| it.is_empty());
    names.short_names.take_if(|it| it.is_empty());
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
    let constraints = constraints
        .iter()
        .cloned()
        .chain(secrets::take_keywords(schema, places))
        .filter(|it| !it.is_lifted());
    enums::accept_null(schema);
    let (enforced, advisory): (Vec<_>, Vec<_>) = constraints
        .flat_map(|it| pieces(it, dialect, Schema(schema)))
        .partition(|it| it.stage == Stage::Enforced);
    let failures =
        |attempt: &(Json, Vec<Outcome>)| attempt.1.iter().filter(|it| it.1.is_err()).count();
    let mut best = settle(schema, enforced.clone(), dialect);
    // A keyword has no message, but other rules may need it for their cost.
    if failures(&best) > 0 && enforced.iter().any(|it| it.is_worded && it.test.is_size_bound()) {
        let bounded = enforced.iter().map(|it| Constraint {
            is_worded: it.is_worded && !it.test.is_size_bound(),
            ..it.clone()
        });
        best = std::cmp::min_by_key(best, settle(schema, bounded.collect(), dialect), failures);
    }
    *schema = best.0;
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

/// A tag that is given up may take a bound with it that others counted on, so each time starts anew.
fn settle(schema: &Json, mut kept: Vec<Constraint>, dialect: Dialect) -> (Json, Vec<Outcome>) {
    let mut refused = Vec::new();
    loop {
        let mut attempt = with_metadata(schema);
        let (placed, failures): (Vec<_>, Vec<_>) =
            place(&mut attempt, &kept, dialect).into_iter().partition(|it| it.1.is_ok());
        if failures.is_empty() {
            return (without_metadata(attempt, schema), [placed, refused].concat());
        }
        kept.retain(|constraint| failures.iter().all(|(source, _)| *source != constraint.source));
        refused.extend(failures);
    }
}

fn place(schema: &mut Json, constraints: &[Constraint], dialect: Dialect) -> Vec<Outcome> {
    let mut outcomes = Vec::from_iter(constraints.iter().map(|it| (it.source.clone(), Ok(None))));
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
        *outcome = match choice {
            Ok(candidate) => {
                times::keep_readable(schema, constraint);
                Ok(candidate.add_to(schema))
            }
            Err(_) if keywords::add(schema, constraint, dialect, Turn::Fallback) => Ok(None),
            Err(loss) => Err(loss),
        };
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

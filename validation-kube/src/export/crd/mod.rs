//! Puts checks into a CRD's schema: as keywords where those say the same, and otherwise as CEL.

mod anchor;
mod keywords;
mod rules;
pub(super) mod structure;
mod times;

use serde_json::{Value as Json, json};

use super::check::{Check, Source, Stage};
use super::{Obstacle, Outcome};
use keywords::Turn;
use rules::Candidate;

/// What the API server allows one rule, over all the values that it may run on.
const RULE_BUDGET: f64 = 10_000_000.0;
/// What it allows a schema, less room for the rules that were already in it.
const SCHEMA_BUDGET: f64 = 100_000_000.0 - RULE_BUDGET;

/// Adds to `schema` the tags that can be exported whole.
pub(super) fn export(schema: &mut Json, checks: &[Check]) -> Vec<Outcome> {
    let checks: Vec<_> = checks.iter().filter(|check| check.stage != Stage::Lifted).collect();
    let obstacle = |check: &&Check| match check.stage {
        Stage::Warned => Some((check.source.clone(), Obstacle::Warning)),
        Stage::Shadowed => Some((check.source.clone(), Obstacle::Shadowed)),
        Stage::Enforced | Stage::Lifted => None,
    };
    let advisory: Vec<_> = checks.iter().filter_map(obstacle).collect();
    let mut kept: Vec<_> =
        checks.into_iter().filter(|check| check.stage == Stage::Enforced).collect();
    let mut refused = Vec::new();
    // A tag that is given up may take a bound with it that others counted on, so start again.
    loop {
        let mut attempt = with_metadata(schema);
        let failures = place(&mut attempt, &kept);
        if failures.is_empty() {
            *schema = without_metadata(attempt, schema);
            break;
        }
        kept.retain(|check| failures.iter().all(|(source, _)| *source != check.source));
        refused.extend(failures);
    }
    let exported = kept.iter().map(|check| (check.source.clone(), None));
    exported
        .chain(refused.into_iter().chain(advisory).map(|(source, why)| (source, Some(why))))
        .collect()
}

/// Places each check, and returns those that have no place.
fn place(schema: &mut Json, checks: &[&Check]) -> Vec<(Source, Obstacle)> {
    let mut pending = checks.to_vec();
    for turn in [Turn::ListType, Turn::Bound] {
        pending.retain(|check| !keywords::add(schema, check, turn));
    }
    let options: Vec<_> = pending.iter().map(|check| rules::candidates(schema, check)).collect();
    let mut failures = Vec::new();
    for (check, choice) in pending.iter().zip(choose(&options)) {
        match choice {
            Ok(candidate) => {
                candidate.add_to(schema);
                times::keep_readable(schema, check);
            }
            Err(_) if keywords::add(schema, check, Turn::Fallback) => {}
            Err(obstacle) => failures.push((check.source.clone(), obstacle)),
        }
    }
    failures
}

/// Admits as many checks as the budget holds, then spends what is left on their better forms.
fn choose(options: &[Result<Vec<Candidate>, Obstacle>]) -> Vec<Result<&Candidate, Obstacle>> {
    let cheapest = options.iter().map(|candidates| {
        let candidates = candidates.as_ref().map_err(|obstacle| *obstacle)?;
        candidates.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).ok_or(Obstacle::Cost)
    });
    let mut choices: Vec<_> = cheapest.collect();
    let cost = |choice: &Result<&Candidate, _>| choice.map_or(0.0, |candidate| candidate.cost);
    let mut order: Vec<_> = (0..choices.len()).collect();
    order.sort_by(|a, b| cost(&choices[*a]).total_cmp(&cost(&choices[*b])));
    let mut left = SCHEMA_BUDGET;
    for &index in &order {
        match cost(&choices[index]) {
            cost if cost <= left => left -= cost,
            _ => choices[index] = Err(Obstacle::Cost),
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

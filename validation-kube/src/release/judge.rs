//! From the claims of one place in two releases to verdicts.

use super::change::{Class, Verdict};
use super::claim::{Claim, Rollout};

const TIGHTEN: &str = "Keep the old rule and add the new one under `tightened(…)`. \
    Unwrap it once `audit` finds no stored object that breaks it.";
const LOOSEN: &str = "Ship `relaxed(\"Gate\", from(old), to(new))` with the gate off, \
    and turn the gate on one release later.";
const EITHER: &str = "This rule cannot be compared. If it refuses more, keep the old rule and add \
    it under `tightened(…)`. If it refuses less, use `relaxed(\"Gate\", from(old), to(new))`.";
const NARROW: &str = "No wrapper can stand around a type or a schema. Keep the old one, and say the \
    new limit with tags under `tightened(…)` until `audit` finds no stored object that breaks it.";
const WIDEN: &str = "No wrapper can stand around a type or a schema. With the new one, ship the old \
    limit as tags in `relaxed(\"Gate\", from(…), to())` with the gate off, and turn the gate on one \
    release later.";
pub(super) const PAIR: &str = "An edited item of a list without keys is a new item, so no wrapper excuses it. \
    Give the list `list_type = \"map\"` first, or wait until `audit` finds no such object.";

/// A summary and a verdict for each way in which the claims differ.
pub(super) fn differences(old: &[Claim], new: &[Claim]) -> Vec<(String, Verdict)> {
    let removed: Vec<_> = old.iter().filter(|claim| !new.contains(claim)).collect();
    let added: Vec<_> = new.iter().filter(|claim| !old.contains(claim)).collect();
    let mut differences = Vec::new();
    for topic in distinct(removed.iter().chain(&added).map(|claim| &claim.topic)) {
        let removed = removed.iter().copied().filter(|claim| claim.topic == *topic);
        let added = added.iter().copied().filter(|claim| claim.topic == *topic);
        let verdicts = (added.clone().filter_map(|claim| on_adding(claim, old)))
            .chain(removed.clone().filter_map(|claim| on_removing(claim, new)));
        let mut verdicts = distinct(verdicts);
        // One verdict a class, and an unsafe one before a safe one.
        verdicts.sort_by_key(|verdict| (verdict.class as u8, verdict.safe));
        verdicts.dedup_by_key(|verdict| verdict.class);
        let (before, after) = (spell(removed), spell(added));
        if verdicts.is_empty() && before != after {
            verdicts.push(Verdict::NEUTRAL);
        }
        differences.extend(verdicts.into_iter().map(|verdict| (summary(&before, &after), verdict)));
    }
    differences
}

/// `None` if what the old release stored already meets the claim.
fn on_adding(claim: &Claim, old: &[Claim]) -> Option<Verdict> {
    let class = if claim.demand.is_opaque() { Class::Unknown } else { Class::Tightening };
    Some(match (claim.rollout, holds_in_storage(claim, old)) {
        (Rollout::To, _) | (Rollout::From, true) => Verdict::safe(
            Class::Loosening,
            "The gate is off. It can be turned on in the next release.",
        ),
        (_, true) => return None,
        (Rollout::Dormant, _) => Verdict::safe(class, "A feature gate keeps it from running."),
        (Rollout::Advisory, _) => Verdict::safe(class, "It is not enforced."),
        (Rollout::Tightened, _) => {
            Verdict::safe(class, "Stored objects that break it stay editable.")
        }
        _ if claim.is_unpaired => Verdict::risky(class, PAIR),
        _ if !claim.is_tag => Verdict::risky(class, NARROW),
        _ => Verdict::risky(class, if class == Class::Unknown { EITHER } else { TIGHTEN }),
    })
}

/// `None` if what the new release writes still meets the claim.
fn on_removing(claim: &Claim, new: &[Claim]) -> Option<Verdict> {
    let class = if claim.demand.is_opaque() { Class::Unknown } else { Class::Loosening };
    let gate_is_still_off = || new.iter().any(|claim| claim.rollout == Rollout::From);
    Some(match claim.rollout {
        _ if is_met(claim, new, Rollout::Tightened) => return None,
        Rollout::To if gate_is_still_off() => return None,
        Rollout::Dormant | Rollout::Advisory => return None,
        Rollout::Tightened | Rollout::From => {
            Verdict::safe(class, "The last release can already edit what this one writes.")
        }
        _ if claim.is_unpaired => Verdict::risky(class, PAIR),
        _ if !claim.is_tag => Verdict::risky(class, WIDEN),
        _ => Verdict::risky(class, if class == Class::Unknown { EITHER } else { LOOSEN }),
    })
}

/// Whether the claim is true of all that a release with the `old` claims may have stored.
pub(super) fn holds_in_storage(claim: &Claim, old: &[Claim]) -> bool {
    is_met(claim, old, Rollout::To)
}

/// Whether one of `others` implies the claim, as strictly as it or at a stage that is `enough`.
fn is_met(claim: &Claim, others: &[Claim], enough: Rollout) -> bool {
    claim.demand.always_holds()
        || others
            .iter()
            .any(|other| other.rollout >= claim.rollout.min(enough) && other.implies(claim))
}

fn spell<'c>(claims: impl Iterator<Item = &'c Claim>) -> String {
    distinct(claims.map(|claim| claim.text.as_str())).join(", ")
}

fn summary(before: &str, after: &str) -> String {
    match (before, after) {
        ("", after) => format!("added `{after}`"),
        (before, "") => format!("removed `{before}`"),
        _ if before == after => format!("`{after}` applies differently"),
        _ => format!("`{before}` became `{after}`"),
    }
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

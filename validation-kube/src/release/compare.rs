//! Walks the types of two releases side by side.

use std::collections::HashMap;

use validation_runtime::describe::{Description, Literal, Rule, Type};

use super::change::{Change, Class, Diff, Verdict};
use super::claim::{Claim, Reader};
use super::demand::Demand;
use super::{Snapshot, default, judge};
use crate::rules::{Place, Presence, Shape, Step};

/// At how many paths a type's contents are compared. They give the same changes at each, and
/// types that hold one another have too many paths to visit.
const MAX_VISITS: usize = 32;

/// How far defaults are followed into a new struct, which could hold itself through a `Box`.
const MAX_DEFAULT_DEPTH: usize = 8;

const NEW_VALUE: Verdict = Verdict::risky(
    Class::Loosening,
    "The last release cannot read it. Tag the variant `relaxed(\"Gate\", from(enum_exclude), to())` \
     with the gate off, and turn the gate on one release later.",
);
const HELD_BACK_VALUE: Verdict =
    Verdict::safe(Class::Loosening, "It is still refused in new objects.");
const LOST_VALUE: Verdict = Verdict::risky(
    Class::Tightening,
    "Keep the variant under `tightened(enum_exclude)` until `audit` finds no object that has it.",
);
const LOST_FIELD: Verdict = Verdict::risky(
    Class::Tightening,
    "Keep the field under `tightened(forbidden)` until `audit` finds no object that sets it.",
);
const LOST_KIND: Verdict = Verdict::risky(
    Class::Tightening,
    "Keep it registered until no client and no stored object uses it.",
);
const NEW_MANDATORY_FIELD: Verdict = Verdict::risky(
    Class::Tightening,
    "Stored objects lack it. Make it an `Option`, with `tightened(required)` if it must be set.",
);
const NEW_TYPE: &str = "One release cannot read what the other stores. Add a new field or version.";

pub(super) fn snapshots(old: &Snapshot, new: &Snapshot) -> Diff {
    let mut changes = Vec::new();
    let whole = |kind: &String, summary: &str, verdict| Change {
        kind: kind.clone(),
        path: String::new(),
        summary: summary.into(),
        verdict,
    };
    for (kind, description) in &new.types {
        let Some(released) = old.types.get(kind) else {
            changes.push(whole(kind, "new kind or version", Verdict::NEUTRAL));
            continue;
        };
        let mut walk = Walk { kind, description, changes: &mut changes, visits: HashMap::new() };
        let [old, new] =
            [old, new].map(|release| Reader { enabled: &release.enabled, fields: &[] });
        walk.place((&Place::root(released), old), (&Place::root(description), new));
    }
    let lost = old.types.keys().filter(|kind| !new.types.contains_key(*kind));
    changes.extend(lost.map(|kind| whole(kind, "removed kind or version", LOST_KIND)));
    Diff(changes)
}

struct Walk<'w> {
    kind: &'w str,
    /// The new release's.
    description: &'w Description,
    changes: &'w mut Vec<Change>,
    /// How many more times each pair of contents may be entered. Zero while inside it.
    visits: HashMap<(String, String), usize>,
}

type Side<'r, 'a> = (&'r Place<'a>, Reader<'r, 'a>);

impl Walk<'_> {
    fn place<'a>(&mut self, (old, was): Side<'_, 'a>, (new, is): Side<'_, 'a>) {
        let (mut old_claims, mut new_claims) = (was.claims(old), is.claims(new));
        if old.shape != new.shape {
            if is_text(old) && is_text(new) {
                old_claims.extend(values_of_enum(old));
                new_claims.extend(values_of_enum(new));
            } else {
                let summary = format!("the type {} became {}", old.shape, new.shape);
                self.report(new, summary, Verdict::risky(retyping(old.shape, new.shape), NEW_TYPE));
            }
        }
        self.judge(new, &old_claims, &new_claims);
        if old.shape != new.shape {
            return;
        }
        let Some(pair) = old.contents().zip(new.contents()) else {
            return self.children((old, was), (new, is));
        };
        let left = self.visits.insert(pair.clone(), 0).unwrap_or(MAX_VISITS);
        if left > 0 {
            let found = self.changes.len();
            self.children((old, was), (new, is));
            self.visits.insert(pair, if self.changes.len() > found { left - 1 } else { 0 });
        }
    }

    fn children<'a>(&mut self, (old, was): Side<'_, 'a>, (new, is): Side<'_, 'a>) {
        let (old_children, new_children) = (old.children(), new.children());
        let was = Reader { fields: &old_children, ..was };
        let is = Reader { fields: &new_children, ..is };
        self.judge(new, &was.groups(old, is.fields), &is.groups(new, was.fields));
        for child in is.fields {
            match was.fields.iter().find(|other| other.step == child.step) {
                Some(released) => self.place((released, was), (child, is)),
                None => self.added(new, (child, is)),
            }
        }
        for child in
            was.fields.iter().filter(|c| is.fields.iter().all(|other| other.step != c.step))
        {
            self.removed(old, (child, was));
        }
    }

    fn added(&mut self, parent: &Place<'_>, (child, is): Side<'_, '_>) {
        match child.step {
            Step::Field(_) if child.presence == Presence::Mandatory => {
                self.report(child, "new field with no default".into(), NEW_MANDATORY_FIELD);
            }
            Step::Field(_) => {
                self.report(child, "new optional field".into(), Verdict::NEUTRAL);
                self.absent((child, is), MAX_DEFAULT_DEPTH);
            }
            step => {
                let held_back =
                    is.claims(child).iter().any(|c| c.always_demands(&Rule::EnumExclude));
                let verdict = if held_back { HELD_BACK_VALUE } else { NEW_VALUE };
                self.report(parent, format!("new {step}"), verdict);
            }
        }
    }

    /// Judges the rules of a new field that an object without that field may fail.
    fn absent(&mut self, (place, is): Side<'_, '_>, depth: usize) {
        let value = default::of(place, self.description);
        let mut claims = is.claims(place);
        claims.retain(|claim| default::may_break(value, claim));
        self.judge(place, &[], &claims);
        let fields = &place.children();
        let held: Vec<_> = fields.iter().filter(|it| default::may_hold(value, place, it)).collect();
        if !held.is_empty() && depth > 0 {
            let is = Reader { fields, ..is };
            self.judge(place, &[], &is.groups(place, &[]));
            held.into_iter().for_each(|child| self.absent((child, is), depth - 1));
        }
    }

    fn removed(&mut self, parent: &Place<'_>, (child, was): Side<'_, '_>) {
        let (place, summary, ban, verdict) = match child.step {
            Step::Field(_) => (child, "removed field".into(), &Rule::Forbidden, LOST_FIELD),
            step => (parent, format!("removed {step}"), &Rule::EnumExclude, LOST_VALUE),
        };
        let ban = Claim::built_in(Demand::Rule(ban), "", "");
        let unused = judge::holds_in_storage(&ban, &was.claims(child));
        self.report(place, summary, if unused { Verdict::NEUTRAL } else { verdict });
    }

    fn judge(&mut self, place: &Place<'_>, old: &[Claim<'_>], new: &[Claim<'_>]) {
        for (summary, verdict) in judge::differences(old, new) {
            self.report(place, summary, verdict);
        }
    }

    fn report(&mut self, place: &Place<'_>, summary: String, verdict: Verdict) {
        self.changes.push(Change { kind: self.kind.into(), path: place.label(), summary, verdict });
    }
}

fn is_text(place: &Place<'_>) -> bool {
    place.shape == Shape::Plain(&Type::String) || place.string_values().is_some()
}

/// An enum of names, as the `enum_values` tag that would do the same for a string.
fn values_of_enum<'a>(place: &Place<'a>) -> Option<Claim<'a>> {
    let names = place.string_values()?;
    let values: Vec<_> = names.iter().map(|&name| Literal::String(name.into())).collect();
    Some(Claim::built_in(Demand::one_of(&values), "enum_values", format!("enum {names:?}")))
}

fn retyping(old: Shape<'_>, new: Shape<'_>) -> Class {
    let holds = |wide, narrow| {
        use Shape::Plain;
        matches!(
            (wide, narrow),
            (Plain(Type::Any), _)
                | (Plain(Type::Float), Plain(Type::Integer))
                | (Plain(Type::IntOrString), Plain(Type::Integer | Type::String))
                | (Plain(Type::String), Plain(Type::Time | Type::Date | Type::Bytes))
        )
    };
    match (holds(new, old), holds(old, new)) {
        (true, _) => Class::Loosening,
        (_, true) => Class::Tightening,
        _ => Class::Unknown,
    }
}

//! The tags of a place as claims: what is demanded, when, and how strictly.

use std::collections::BTreeSet;

use validation_runtime::describe::{ListType, Rule};

use super::demand::Demand;
use crate::rules::{Declared, Place, Presence, Shape, Step, Wrapper};

/// The text of the claim that serde makes of a field which is neither defaulted nor an `Option`.
pub(super) const NO_DEFAULT: &str = "no default";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Claim<'a> {
    pub demand: Demand<'a>,
    /// The item or entry, and the part of it, that it is about. Empty for the place itself.
    pub target: String,
    /// It applies only where all of these hold.
    pub conditions: BTreeSet<String>,
    pub stage: Stage,
    pub zero: Zero,
    /// Claims with one topic are reported together, as one change.
    pub topic: String,
    /// How the user wrote it.
    pub text: String,
}

/// How strictly a claim is enforced with the release's default gates, weakest first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Stage {
    /// A feature gate keeps it from running.
    Dormant,
    /// `warn` or `alpha`.
    Advisory,
    Tightened,
    /// The `from` side of `relaxed`, with the gate off: new values meet it, stored ones need not.
    From,
    /// The `to` side of `relaxed`, with the gate off: all that is asked of a stored value.
    To,
    Enforced,
}

/// Whether a claim is put to `""`, `0`, `false` or an empty list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Zero {
    Checked,
    /// `optional` stands beside it.
    Skipped,
    /// It makes no difference.
    Moot,
}

/// What is needed to read the tags of one release.
#[derive(Clone, Copy)]
pub(super) struct Reader<'r, 'a> {
    pub enabled: &'r BTreeSet<String>,
    /// The fields of the struct being read, among which discriminators are found.
    pub fields: &'r [Place<'a>],
}

impl<'a> Claim<'a> {
    /// A claim that comes from a type and not from a tag.
    pub fn built_in(demand: Demand<'a>, topic: &str, text: impl Into<String>) -> Self {
        let (conditions, topic, text) = (BTreeSet::new(), topic.to_owned(), text.into());
        let (stage, zero) = (Stage::Enforced, Zero::Moot);
        Self { demand, target: String::new(), conditions, stage, zero, topic, text }
    }

    /// Whether this claim makes `other` true, however strictly each is enforced.
    pub fn implies(&self, other: &Self) -> bool {
        self.target == other.target
            && self.demand.implies(&other.demand)
            && self.conditions.is_subset(&other.conditions)
            && (self.zero, other.zero) != (Zero::Skipped, Zero::Checked)
    }

    /// An empty list also fails a claim that one of its items must exist.
    fn may_refuse_zero(&self) -> bool {
        self.demand.may_refuse_zero() || (!self.target.is_empty() && self.demand.refuses_absence())
    }

    /// Whether it refuses new values, whatever else the object holds.
    pub fn always_demands(&self, rule: &Rule) -> bool {
        self.stage >= Stage::Tightened
            && self.conditions.is_empty()
            && self.demand == Demand::Rule(rule)
    }
}

impl<'a> Reader<'_, 'a> {
    /// The claims of a place, but for the groups that it or its children are members of.
    pub fn claims(&self, place: &Place<'a>) -> Vec<Claim<'a>> {
        let rules = place.rules.iter().filter(|tag| !matches!(tag.rule(), Rule::Member { .. }));
        let mut claims = Vec::new();
        for declared in rules {
            let claim = self.claim(declared, Demand::of(declared.rule(), place.shape));
            match declared.rule() {
                Rule::ListType(kind) | Rule::Unique(kind) => {
                    claims.push(self.uniqueness(claim, *kind, place));
                }
                Rule::IfMode { .. } => {
                    let modes = self.condition(Wrapper::Tag(declared.rule())).into_iter().collect();
                    merge(&mut claims, Claim { demand: Demand::OnlyInModes(modes), ..claim });
                }
                Rule::ListMapKey(_) => {}
                _ => claims.push(claim),
            }
        }
        apply_presence(&mut claims, place);
        distrust_stricter_to(&mut claims);
        claims
    }

    pub fn claim(&self, declared: &Declared<'a>, demand: Demand<'a>) -> Claim<'a> {
        let wrappers = declared.wrappers.iter().copied();
        Claim {
            demand,
            target: wrappers
                .clone()
                .filter(Wrapper::leads_elsewhere)
                .map(|it| it.around(""))
                .collect(),
            conditions: wrappers.clone().filter_map(|wrapper| self.condition(wrapper)).collect(),
            stage: wrappers.map(|wrapper| self.stage(wrapper)).min().unwrap_or(Stage::Enforced),
            zero: Zero::Moot,
            topic: declared.name().trim_start_matches("exclusive_").to_owned(),
            text: declared.to_string(),
        }
    }

    /// The path of the field that carries a discriminator's tag.
    pub fn discriminator(&self, tag: &Rule) -> Option<&str> {
        let carries = |field: &&Place| field.rules.iter().any(|declared| declared.rule() == tag);
        self.fields.iter().find(carries).map(|field| field.path.as_str())
    }

    fn stage(&self, wrapper: Wrapper<'_>) -> Stage {
        let on = |gate: &str| self.enabled.contains(gate);
        match wrapper {
            Wrapper::Tag(Rule::IfEnabled { option, .. }) if !on(option) => Stage::Dormant,
            Wrapper::Tag(Rule::IfDisabled { option, .. }) if on(option) => Stage::Dormant,
            Wrapper::Tag(Rule::Warn(_) | Rule::Alpha { .. }) => Stage::Advisory,
            Wrapper::Tag(Rule::Tightened(_)) => Stage::Tightened,
            Wrapper::From(gate) if on(gate) => Stage::Dormant,
            Wrapper::From(_) => Stage::From,
            Wrapper::To(gate) if !on(gate) => Stage::To,
            _ => Stage::Enforced,
        }
    }

    /// What must be true of the object or the request for the tags in a wrapper to apply.
    fn condition(&self, wrapper: Wrapper<'_>) -> Option<String> {
        match wrapper {
            Wrapper::Tag(Rule::IfMode { modality, mode, .. }) => {
                let tag = Rule::ModeDiscriminator { modality: modality.clone() };
                Some(format!("{} is {mode:?}", self.discriminator(&tag).unwrap_or(modality)))
            }
            Wrapper::From(_)
            | Wrapper::To(_)
            | Wrapper::Tag(
                Rule::IfEnabled { .. }
                | Rule::IfDisabled { .. }
                | Rule::Warn(_)
                | Rule::Alpha { .. }
                | Rule::Beta { .. }
                | Rule::Tightened(_),
            ) => None,
            wrapper => Some(wrapper.around("")),
        }
    }

    /// Joins `list_type` or `unique` with the `list_map_key` and `custom_unique` beside it.
    fn uniqueness(&self, mut claim: Claim<'a>, kind: ListType, place: &Place<'a>) -> Claim<'a> {
        let mut keys = BTreeSet::new();
        let mut checked = kind != ListType::Atomic;
        for declared in &place.rules {
            let beside = self.claim(declared, Demand::Nothing);
            let applies = beside.conditions == claim.conditions
                && beside.stage >= claim.stage.min(Stage::Tightened);
            match declared.rule() {
                Rule::ListMapKey(key) if applies && kind == ListType::Map => {
                    keys.insert(key.as_str());
                    claim.text = format!("{}, {}", claim.text, beside.text);
                }
                Rule::CustomUnique if applies => checked = false,
                _ => {}
            }
        }
        let demand = if checked { Demand::Unique(keys) } else { Demand::Nothing };
        Claim { demand, topic: "unique".into(), ..claim }
    }
}

/// Adds a claim about a set, or widens the set of the claim that it continues.
pub(super) fn merge<'a>(claims: &mut Vec<Claim<'a>>, claim: Claim<'a>) {
    use Demand::{AtLeastOne, AtMostOne, OnlyInModes};
    for earlier in claims.iter_mut() {
        if (&earlier.topic, &earlier.conditions, earlier.stage)
            == (&claim.topic, &claim.conditions, claim.stage)
            && let (OnlyInModes(set), OnlyInModes(more))
            | (AtMostOne(set), AtMostOne(more))
            | (AtLeastOne(set), AtLeastOne(more)) = (&mut earlier.demand, &claim.demand)
        {
            set.extend(more.iter().cloned());
            earlier.text = format!("{}, {}", earlier.text, claim.text);
            return;
        }
    }
    claims.push(claim);
}

/// Accounts for what the type, `required` and `optional` say about a missing or empty value.
fn apply_presence<'a>(claims: &mut Vec<Claim<'a>>, place: &Place<'a>) {
    let is_collection = matches!(place.shape, Shape::List | Shape::Map);
    let zero_is_unset = is_collection || place.presence != Presence::Optional;
    let required = claims.iter().any(|claim| claim.always_demands(&Rule::Required));
    let is_optional = |claim: &&Claim| claim.topic == "optional" && claim.stage >= Stage::Tightened;
    let optional: Vec<_> =
        claims.iter().filter(is_optional).map(|c| c.conditions.clone()).collect();
    for claim in claims.iter_mut() {
        if !zero_is_unset && claim.demand == Demand::Rule(&Rule::Required) {
            claim.demand = Demand::Present;
        } else if zero_is_unset && !required && claim.may_refuse_zero() {
            claim.zero = Zero::Checked;
            if optional.iter().any(|conditions| conditions.is_subset(&claim.conditions)) {
                (claim.zero, claim.text) = (Zero::Skipped, format!("optional, {}", claim.text));
            }
        }
    }
    if place.presence == Presence::Mandatory && matches!(place.step, Step::Field(_)) {
        claims.push(Claim::built_in(Demand::Present, "required", NO_DEFAULT));
    }
}

/// A `to` rule that asks more than `from` did is a new rule that waits behind the gate.
fn distrust_stricter_to(claims: &mut [Claim<'_>]) {
    let in_force: Vec<_> = claims
        .iter()
        .filter(|c| matches!(c.stage, Stage::From | Stage::Enforced))
        .cloned()
        .collect();
    for to in claims.iter_mut().filter(|claim| claim.stage == Stage::To) {
        let may_imply = |claim: &Claim| {
            let undecidable = claim.demand.is_opaque() || to.demand.is_opaque();
            claim.implies(to) || (claim.stage == Stage::From && undecidable)
        };
        if !in_force.iter().any(may_imply) {
            to.stage = Stage::Dormant;
        }
    }
}

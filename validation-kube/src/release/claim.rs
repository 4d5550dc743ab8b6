//! The constraints of a node as claims: what is demanded, when, and how strictly.

use std::collections::BTreeSet;

use validation_language::Stage;
use validation_language::tags::ValueTag;
use validation_runtime::describe::{Argument, Literal};

use super::demand::Demand;
use crate::model::{Constraint, Guard, Missing, Node, Place, Presence, Scalar, Step, Test};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Claim {
    pub demand: Demand,
    /// The item or entry, and the part of it, that it is about. Empty for the node itself.
    pub target: String,
    /// It applies only where all of these hold.
    pub conditions: BTreeSet<String>,
    pub rollout: Rollout,
    /// Whether it is under `tightened` or `relaxed` in an item that has no counterpart once edited.
    pub is_unpaired: bool,
    /// Whether a wrapper can stand around it.
    pub is_tag: bool,
    pub zero: Zero,
    /// Claims with one topic are reported together, as one change.
    pub topic: String,
    /// How the user wrote it.
    pub text: String,
}

/// How far a claim is enforced with the release's default gates, weakest first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Rollout {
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

impl Claim {
    /// A claim that comes from a type and not from a tag.
    pub fn of_type(demand: Demand, topic: &str, text: impl Into<String>) -> Self {
        let (target, conditions, topic, text) =
            (String::new(), BTreeSet::new(), topic.to_owned(), text.into());
        Self {
            demand,
            target,
            conditions,
            rollout: Rollout::Enforced,
            is_unpaired: false,
            is_tag: false,
            zero: Zero::Moot,
            topic,
            text,
        }
    }

    /// `place` is that of the node that it stands on.
    pub fn new(constraint: &Constraint, demand: Demand, place: &Place) -> Self {
        let Constraint { source, subject, .. } = constraint;
        let beyond = source
            .place
            .beyond(place)
            .unwrap_or_default()
            .into_iter()
            .filter(|it| !matches!(it, Step::Flattened(_)));
        let target = String::from_iter(beyond.map(|step| format!("{step:?}")));
        let conditions = BTreeSet::from_iter(constraint.conditions.iter().flat_map(terms));
        let topic = source.name.trim_start_matches("exclusive_").replace("list_type", "unique");
        let is_unpaired = subject
            .keyless_item()
            .is_some_and(|item| item.shape().scalar().is_none() && item.shape().names().is_none())
            && constraint.conditions.iter().any(|it| it.allowance().is_some());
        let (rollout, shape) = (rollout(constraint, is_unpaired), source.place.shape());
        let mut claim = Self {
            target,
            conditions,
            rollout,
            is_unpaired,
            is_tag: source.id.is_some(),
            ..Self::of_type(demand, &topic, &source.written)
        };
        // An empty list also fails a claim that one of its items must exist.
        let may_refuse_zero = claim.demand.may_refuse_zero()
            || (!claim.target.is_empty() && claim.demand.refuses_absence());
        let zero_is_unset = place.shape().is_collection() || !place.shape().optional;
        if shape.optional
            && !shape.is_collection()
            && claim.demand == Demand::plain(ValueTag::Required)
            && claim.target.is_empty()
        {
            claim.demand = Demand::Present;
        } else if zero_is_unset && may_refuse_zero && !constraint.is_required() {
            let skips = |conditions: &[Guard]| {
                conditions.iter().flat_map(terms).all(|term| claim.conditions.contains(&term))
            };
            let gate = constraint
                .gates
                .iter()
                .find(|gate| gate.tag == ValueTag::Optional && skips(&gate.conditions));
            claim.zero =
                if gate.is_some() || shape.empty_counts { Zero::Skipped } else { Zero::Checked };
            claim.text.insert_str(0, gate.map_or("", |_| "optional, "));
        }
        claim
    }

    /// Whether this claim makes `other` true, however strictly each is enforced.
    pub fn implies(&self, other: &Self) -> bool {
        self.target == other.target
            && self.demand.implies(&other.demand)
            && self.conditions.is_subset(&other.conditions)
            && (self.zero, other.zero) != (Zero::Skipped, Zero::Checked)
    }

    /// Whether it refuses new values, whatever else the object holds.
    pub fn always_demands(&self, demand: &Demand) -> bool {
        self.rollout >= Rollout::Tightened
            && self.conditions.is_empty()
            && self.target.is_empty()
            && self.demand == *demand
    }
}

fn rollout(constraint: &Constraint, is_unpaired: bool) -> Rollout {
    let of_stage = match constraint.stage {
        Stage::Enforced => Rollout::Enforced,
        Stage::Dormant => Rollout::Dormant,
        Stage::Lifted | Stage::Warned | Stage::Shadowed => Rollout::Advisory,
    };
    let allowances =
        constraint.conditions.iter().filter_map(Guard::allowance).map(|(it, is_earned)| {
            match (it.is_relaxed, is_earned) {
                (_, true) if is_unpaired => Rollout::Dormant,
                (_, false) if is_unpaired => Rollout::Enforced,
                (false, false) => Rollout::Tightened,
                (false, true) => Rollout::Enforced,
                (true, false) => Rollout::From,
                (true, true) => Rollout::To,
            }
        });
    allowances.fold(of_stage, Ord::min)
}

/// What must all be true for a condition to hold, each in a form that both releases give alike.
fn terms(guard: &Guard) -> Vec<String> {
    let sorted = |parts: Vec<String>| format!("{:?}", BTreeSet::from_iter(parts));
    vec![match guard {
        _ if guard.allowance().is_some() => return Vec::new(),
        Guard::All(guards) => return guards.iter().flat_map(terms).collect(),
        Guard::Any(guards) => sorted(guards.iter().map(|it| sorted(terms(it))).collect()),
        Guard::Not(inner) => format!("not {}", sorted(terms(inner))),
        Guard::Set(place) => place.to_string(),
        Guard::Is(place, values) => {
            format!("{place} {}", sorted(values.iter().map(Literal::to_string).collect()))
        }
        Guard::Contains(place, value) => format!("{place} {value}"),
        Guard::Some(place, condition) => format!("{place} {condition:?}"),
        Guard::Subresource(path) => format!("/{path}"),
        Guard::Allowed(_) => String::new(),
    }]
}

/// The claims of a node's tags, but for its groups. `other` is the same place in the other release.
pub(super) fn of_tags(node: &Node, other: Option<&Place>) -> Vec<Claim> {
    let is_part =
        |it: &Constraint| it.source.name == "list_map_key" || it.source.name.ends_with("_member");
    let own = node
        .constraints
        .iter()
        .filter(|it| it.source.id.is_some() && !it.is_lifted() && !is_part(it));
    let mut claims = Vec::from_iter(own.map(|constraint| {
        let is_moot =
            other.is_some_and(|other| needs(constraint).any(|place| is_new(place, other)));
        let mut claim = Claim::new(
            constraint,
            if is_moot { Demand::Nothing } else { Demand::of(constraint) },
            &node.place,
        );
        let is_key = |it: &&Constraint| {
            it.source.name == "list_map_key"
                && it.source.place == constraint.source.place
                && !it.is_lifted()
        };
        let keys = node
            .constraints
            .iter()
            .filter(is_key)
            .filter(|_| claim.topic == "unique" && claim.text.contains("\"map\""));
        claim.text.extend(Vec::from_iter(keys.map(|key| format!(", {}", key.source.written))));
        claim
    }));
    distrust_stricter_to(&mut claims);
    claims
}

/// The other fields that must be set for a constraint to fail.
fn needs(constraint: &Constraint) -> impl Iterator<Item = &Place> {
    let other = match &constraint.test {
        Test::Related(_, other, None) => Some(other).filter(|it| it.shape().optional),
        Test::KeyOf { wanted: false, holder: other }
        | Test::Dependency { other, required: false } => Some(other),
        _ => None,
    };
    let is_positive = |guard: &&Guard| match guard {
        Guard::Is(place, _) => place.shape().optional,
        _ => matches!(guard, Guard::Set(_) | Guard::Contains(..) | Guard::Some(..)),
    };
    other
        .into_iter()
        .chain(constraint.conditions.iter().filter(is_positive).flat_map(Guard::places))
}

/// Whether the release of `known` lacks this field, so that its objects leave it unset.
fn is_new(place: &Place, known: &Place) -> bool {
    let wire = |place: &Place| Vec::from_iter(place.steps().filter(|it| !it.stays()).cloned());
    let shared = wire(place).iter().zip(wire(known)).take_while(|(a, b)| *a == b).count();
    let rest =
        Vec::from_iter(wire(place)[shared..].iter().filter_map(Step::field).map(str::to_owned));
    let mut holders =
        (1..=known.depth()).map(|depth| known.prefix(depth)).filter(|it| wire(it).len() == shared);
    let is_unset = match place.shape().missing() {
        Missing::Is(value) => {
            crate::model::literal(&value).is_some_and(|it| super::demand::is_zero(&it))
        }
        missing => missing == Missing::Unset,
    };
    is_unset && holders.all(|holder| holder.field(&rest).is_none())
}

/// That a field has no default.
pub(super) fn of_presence(node: &Node) -> Option<Claim> {
    (node.presence == Presence::Mandatory && matches!(node.step(), Step::Field(_)))
        .then(|| Claim::of_type(Demand::Present, "required", "no default"))
}

/// What the Rust type of a single value can read.
pub(super) fn of_reader(node: &Node) -> Vec<Claim> {
    let Some(reader) =
        node.shape().reader.as_deref().filter(|_| node.shape().scalar() != Some(Scalar::Float))
    else {
        return Vec::new();
    };
    let bound =
        |tag, limit| Demand::of_tag(tag, &Argument::Constant(Literal::Integer(limit)), true);
    let demands = node.shape().range().map_or(
        vec![Demand::Readable(reader.into())],
        |(least, most, takes_zero)| {
            [bound(ValueTag::Minimum, least), bound(ValueTag::Maximum, most)]
                .into_iter()
                .chain((!takes_zero).then(|| bound(ValueTag::Neq, 0)))
                .collect()
        },
    );
    demands.into_iter().map(|demand| Claim::of_type(demand, "type", reader)).collect()
}

/// A `to` rule that asks more than `from` did is a new rule that waits behind the gate.
fn distrust_stricter_to(claims: &mut [Claim]) {
    let in_force = Vec::from_iter(
        claims.iter().filter(|it| matches!(it.rollout, Rollout::From | Rollout::Enforced)).cloned(),
    );
    for to in claims.iter_mut().filter(|claim| claim.rollout == Rollout::To) {
        let may_imply = |claim: &Claim| {
            claim.implies(to)
                || (claim.rollout == Rollout::From
                    && (claim.demand.is_opaque() || to.demand.is_opaque()))
        };
        if !in_force.iter().any(may_imply) {
            to.rollout = Rollout::Dormant;
        }
    }
}

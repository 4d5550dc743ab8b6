//! Unions and their kin, as claims of the struct or list that holds the members.

use std::collections::BTreeSet;

use validation_language::tags::{Quorum, ValueTag};

use super::claim::{self, Claim};
use super::demand::Demand;
use crate::model::{Constraint, Node, Source, Test};

/// The groups among the `fields` of `parent`, or among its items.
///
/// `others` are the same fields in the other release. Objects that pass between the two never set a
/// field that only one of them knows, so such a member conflicts with nothing.
pub(super) fn of(parent: &Node, fields: &[Node], others: &[Node]) -> Vec<Claim> {
    let is_shared = |it: &&Source| {
        it.place.step().picks() || others.iter().any(|other| other.step() == it.place.step())
    };
    let is_forbidden = |it: &&Source| {
        let mut claims = fields
            .iter()
            .filter(|field| field.step() == it.place.step())
            .flat_map(|field| claim::of_tags(field, None));
        claims.any(|claim| claim.always_demands(&Demand::plain(ValueTag::Forbidden)))
    };
    let names = |members: &[&Source]| {
        BTreeSet::from_iter(members.iter().map(|it| format!("{:?}", it.place.step())))
    };
    let claim = |constraint: &Constraint, demand, members: &[&Source]| {
        let text = Vec::from_iter(members.iter().map(|it| format!("{}: {}", it.place, it.written)))
            .join(", ");
        Claim { text, topic: "group".into(), ..Claim::new(constraint, demand, &parent.place) }
    };
    let mut claims = Vec::new();
    for constraint in parent.constraints.iter().filter(|it| !it.is_lifted()) {
        match &constraint.test {
            Test::Group(quorum, members) => {
                let settable =
                    Vec::from_iter(members.iter().filter(|it| is_shared(it) || !is_forbidden(it)));
                let shared = Vec::from_iter(members.iter().filter(is_shared));
                claims.extend(
                    (*quorum != Quorum::AtMostOne).then(|| {
                        claim(constraint, Demand::AtLeastOne(names(&settable)), &settable)
                    }),
                );
                claims.extend(
                    (*quorum != Quorum::AtLeastOne)
                        .then(|| claim(constraint, Demand::AtMostOne(names(&shared)), &settable)),
                );
            }
            Test::Selected { discriminator, member, name, is_partial } if is_shared(&member) => {
                claims.push(claim(
                    constraint,
                    Demand::Exact(format!("{} {discriminator} {name} {is_partial}", member.place)),
                    &[member],
                ));
            }
            _ => {}
        }
    }
    claims
}

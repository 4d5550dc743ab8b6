//! Unions and their kin, which the tags on several members make up.

use std::collections::BTreeSet;
use std::rc::Rc;

use validation_language::Stage;
use validation_language::tags::Quorum;
use validation_language::wording::{self, WHEN, joined};
use validation_runtime::describe::{Literal, Rule};

use super::Context;
use super::context::selection;
use crate::model::{Allowance, Constraint, Guard, Input, Place, Source, Test};

#[derive(Default)]
pub(super) struct Groups(Vec<Group>);

struct Group {
    key: Key,
    members: Vec<Member>,
    discriminator: Option<Place>,
}

#[derive(PartialEq)]
struct Key {
    holder: Place,
    /// The struct or list that the members are in.
    owner: Place,
    quorum: Quorum,
    union: String,
}

struct Member {
    source: Source,
    /// Without the allowance of its wrapper, since a group has one of its own.
    context: Context,
    /// If it is under `tightened` or `relaxed`: whether it counts when the allowance is earned, or when it is not.
    if_allowed: Option<bool>,
    is_relaxed: bool,
    /// What the discriminator calls it.
    name: String,
}

/// Whether a part of a joint rule that has the stage `own` is in force at `stage`. A `tightened`
/// part is there twice, and its two copies never meet.
pub(super) fn counts_at(own: Stage, stage: Stage) -> bool {
    own == stage || (own < stage && own != Stage::Lifted && stage != Stage::Lifted)
}

impl Groups {
    pub fn add(&mut self, rule: &Rule, source: &Source, context: &Context) {
        let (quorum, union, name) = match rule {
            Rule::Member { kind, union, name } => (kind.quorum(), union, Some(name)),
            Rule::UnionDiscriminator { union } => (Quorum::ExactlyOne, union, None),
            _ => return,
        };
        let key = Key {
            holder: context.holder.clone(),
            owner: source.place.parent(),
            quorum,
            union: union.clone(),
        };
        let index = self.0.iter().position(|group| group.key == key).unwrap_or_else(|| {
            self.0.push(Group { key, members: Vec::new(), discriminator: None });
            self.0.len() - 1
        });
        let Some(name) = name.cloned() else {
            return self.0[index].discriminator = Some(source.place.clone());
        };
        // A group of items runs with the other tags of its list.
        let mut context =
            if source.place.step().picks() { context.clone() } else { context.hoisted() };
        let allowances = Vec::from_iter(
            context.wrapping.conditions.extract_if(.., |it| it.allowance().is_some()),
        );
        let (is_relaxed, if_allowed) = allowances
            .iter()
            .find_map(Guard::allowance)
            .map(|(it, is_earned)| (it.is_relaxed, is_earned))
            .unzip();
        if context.wrapping.stage != Stage::Lifted {
            self.0[index].members.push(Member {
                source: source.clone(),
                context,
                if_allowed,
                is_relaxed: is_relaxed == Some(true),
                name,
            });
        }
    }

    /// Each stage has its own rule, made of the members that are in force at it.
    pub fn constraints(&self) -> impl Iterator<Item = Constraint> {
        self.0.iter().flat_map(|group| {
            let stages = BTreeSet::from_iter(
                group.members.iter().map(|member| member.context.wrapping.stage),
            );
            stages.into_iter().flat_map(|stage| group.at_stage(stage))
        })
    }
}

impl Group {
    fn at_stage(&self, stage: Stage) -> Vec<Constraint> {
        let members: Vec<&Member> = Vec::from_iter(
            self.members.iter().filter(|it| counts_at(it.context.wrapping.stage, stage)),
        );
        let side = |is_earned: bool| {
            self.among(
                &Vec::from_iter(
                    members.iter().copied().filter(|it| it.if_allowed != Some(!is_earned)),
                ),
                stage,
            )
        };
        if members.iter().all(|member| member.if_allowed.is_none()) {
            return side(false);
        }
        let (strict, lenient, is_relaxed) =
            (side(false), side(true), members.iter().any(|it| it.is_relaxed));
        let passes = if is_relaxed { lenient.clone() } else { Vec::new() };
        let allowed = Guard::Allowed(Rc::new(Allowance {
            place: self.key.owner.clone(),
            fails: strict.clone(),
            passes,
            is_relaxed,
        }));
        let lifted = strict
            .iter()
            .filter(|_| !is_relaxed && stage == Stage::Enforced)
            .map(|it| Constraint { stage: Stage::Lifted, ..it.clone() });
        let if_allowed = Vec::from_iter(lifted.chain(lenient)).into_iter().map(|it| (it, true));
        let sides = strict.into_iter().map(|it| (it, false)).chain(if_allowed);
        Vec::from_iter(sides.map(|(mut constraint, is_earned): (Constraint, _)| {
            constraint.conditions.push(allowed.clone().is(is_earned));
            constraint
        }))
    }

    fn among(&self, members: &[&Member], stage: Stage) -> Vec<Constraint> {
        let (Some(first), Key { owner, quorum, .. }) = (members.first(), &self.key) else {
            return Vec::new();
        };
        let (source, mut context) =
            (Source { place: owner.clone(), ..first.source.clone() }, first.context.clone());
        context.wrapping.stage = stage;
        context.wrapping.message =
            members.iter().find_map(|it| it.context.wrapping.message.clone());
        let inputs = members.iter().map(|member| Input::IsSet(member.source.place.clone()));
        let inputs =
            inputs.chain(owner.shape().is_collection().then(|| Input::Filled(owner.clone())));
        let inputs = Vec::from_iter(inputs.chain(self.discriminator.clone().map(Input::Value)));
        let is_approximate =
            members.iter().any(|it| it.context.wrapping.conditions != context.wrapping.conditions);
        let constraint = |test, demand| Constraint {
            inputs: inputs.clone(),
            is_approximate,
            ..context.constraint(&source, test, demand)
        };
        let Some(discriminator) = &self.discriminator else {
            let quorum = match quorum {
                Quorum::AtLeastOne if context.is_partial => return Vec::new(),
                Quorum::ExactlyOne if context.is_partial => Quorum::AtMostOne,
                _ => *quorum,
            };
            let name = |it: &&Member| {
                selection(&it.source.place)
                    .map_or_else(|| it.source.place.name_from(owner), wording::item_whose)
            };
            let test = Test::Group(quorum, members.iter().map(|it| it.source.clone()).collect());
            return vec![constraint(
                test,
                quorum.demand(joined(members.iter().map(name), ", ")).to_string(),
            )];
        };
        let selected = |Member { source, name, .. }: &&Member| {
            let condition =
                Guard::Is(discriminator.clone(), vec![Literal::String(name.clone())]).words(owner);
            let (discriminator, member, name) =
                (discriminator.clone(), source.clone(), name.clone());
            let test =
                Test::Selected { discriminator, member, name, is_partial: context.is_partial };
            Constraint {
                at: source.place.clone(),
                ..constraint(
                    test,
                    format!("{}{WHEN}{condition}, and only then", wording::presence(true)),
                )
            }
        };
        members.iter().map(selected).collect()
    }
}

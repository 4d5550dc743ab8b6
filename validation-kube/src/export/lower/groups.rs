//! Rules that several tags make up: unions, and the modes of a field.

use std::collections::BTreeSet;

use validation_runtime::Reason;
use validation_runtime::describe::{GroupKind, Literal, Rule, Tag};

use super::rules::listed;
use super::{Context, Entry, Lowering, source};
use crate::export::Obstacle;
use crate::export::check::{Check, Guard, Input, Source, Stage, Test};
use crate::export::place::{Place, Step};
use crate::export::shape::Member;

#[derive(Default)]
pub(super) struct Groups(Vec<Group>);

struct Group {
    key: Key,
    members: Vec<Part>,
    discriminator: Option<Part>,
}

#[derive(PartialEq)]
struct Key {
    holder: Place,
    /// The struct or list that the members are in.
    owner: Place,
    kind: GroupKind,
    union: String,
}

struct Part {
    source: Source,
    context: Context,
    /// What the discriminator calls it.
    name: String,
}

impl Groups {
    pub fn add(&mut self, rule: &Rule, source: &Source, context: &Context) {
        let (kind, union, name) = match rule {
            Rule::Member { kind, union, name } => (*kind, union, Some(name)),
            Rule::UnionDiscriminator { union } => (GroupKind::Union, union, None),
            _ => return,
        };
        let key = Key {
            holder: context.holder.clone(),
            owner: source.place.parent(),
            kind,
            union: union.clone(),
        };
        let index = self.0.iter().position(|group| group.key == key).unwrap_or_else(|| {
            self.0.push(Group { key, members: Vec::new(), discriminator: None });
            self.0.len() - 1
        });
        // A group of items runs with the other tags of its list.
        let in_list = matches!(source.place.steps().last(), Some(Step::Item(_) | Step::Entry(_)));
        let context = if in_list { context.clone() } else { context.hoisted() };
        let part =
            Part { source: source.clone(), context, name: name.cloned().unwrap_or_default() };
        match name {
            Some(_) => self.0[index].members.push(part),
            None => self.0[index].discriminator = Some(part),
        }
    }

    /// Each stage has its own rule, made of the members that are in force at it.
    pub fn checks(&self) -> impl Iterator<Item = Check> {
        self.0.iter().flat_map(|group| {
            let stages: BTreeSet<_> =
                group.members.iter().map(|member| member.context.stage).collect();
            stages.into_iter().flat_map(|stage| group.checks(stage))
        })
    }
}

impl Group {
    fn checks(&self, stage: Stage) -> Vec<Check> {
        let members: Vec<_> =
            self.members.iter().filter(|m| m.context.stage.counts_at(stage)).collect();
        let places: Vec<_> = members.iter().map(|member| member.source.place.clone()).collect();
        let (first, owner) = (members[0], &self.key.owner);
        let source = Source { place: owner.clone(), ..first.source.clone() };
        let mut context = first.context.clone();
        context.stage = stage;
        let inputs = places.iter().cloned().map(Input::IsSet);
        let inputs =
            inputs.chain(owner.shape().is_collection().then(|| Input::Filled(owner.clone())));
        let inputs: Vec<_> = inputs
            .chain(self.discriminator.iter().map(|d| Input::Value(d.source.place.clone())))
            .collect();
        let check = |test, message| Check {
            inputs: inputs.clone(),
            ..context.check(&source, test, message)
        };

        let alike = |member: &&Part| member.context.conditions == first.context.conditions;
        if !members.iter().all(alike) {
            return vec![check(Test::Impossible(Obstacle::Unsupported), String::new())];
        }
        let Some(discriminator) = self.discriminator.as_ref().map(|part| &part.source.place) else {
            let words = match self.key.kind {
                GroupKind::Union => "exactly",
                GroupKind::ZeroOrOneOf => "at most",
                GroupKind::AtLeastOneOf => "at least",
            };
            let names: Vec<_> = places.iter().map(Place::label).collect();
            let message = format!("must have {words} one of {}", names.join(", "));
            return vec![check(Test::Group(self.key.kind, places), message)];
        };
        let discriminated = members.iter().map(|member| {
            let (at, name) =
                (member.source.place.clone(), vec![Literal::String(member.name.clone())]);
            let message = format!(
                "must be set when {} is {}, and only then",
                discriminator.label(),
                listed(&name)
            );
            let named = Guard::Is(discriminator.clone(), name);
            let test = Test::Holds(Guard::Same(Box::new([named, Guard::Set(at.clone())])));
            Check { at, ..check(test, message) }
        });
        discriminated.collect()
    }
}

impl Context {
    fn discriminator(&self, modality: &str) -> Option<&Member> {
        let mut members = self.holder.shape().members().iter();
        members.find(|member| member.tags.iter().any(|tag| discriminates(tag, modality)))
    }

    /// The context in which the holder is, or is not, in one of `modes`.
    pub(super) fn in_modes(
        &self,
        modality: &str,
        modes: Vec<Literal>,
        inside: bool,
    ) -> Option<Self> {
        let discriminator = self.holder.member(self.discriminator(modality)?);
        let mut context = self.hoisted().given(Guard::Is(discriminator.clone(), modes).is(inside));
        // Within one mode the guard already says that the mode did not change.
        context.modes.extend((!inside).then_some(Input::Value(discriminator)));
        Some(context)
    }
}

fn discriminates(tag: &Tag, wanted: &str) -> bool {
    matches!(&tag.rule, Rule::ModeDiscriminator { modality } if modality == wanted)
        || tag.rule.tags().any(|inner| discriminates(inner, wanted))
}

impl Lowering<'_> {
    /// Puts each `if_mode` under the wrappers of its discriminator, which may switch it off.
    pub(super) fn switch_modes<'t>(
        &self,
        entries: &[Entry<'t>],
        context: &Context,
    ) -> Vec<Entry<'t>> {
        let switched = entries.iter().cloned().filter_map(|entry| {
            let Rule::IfMode { modality, .. } = &entry.tag.rule else { return Some(entry) };
            let Some(member) = context.discriminator(modality) else { return Some(entry) };
            let tags = member.tags.iter().filter(|tag| discriminates(tag, modality));
            let mut switches =
                self.unwrap(&context.holder.member(member), tags, context).into_iter();
            let mut switch = switches
                .find(|switch| matches!(switch.tag.rule, Rule::ModeDiscriminator { .. }))?;
            switch
                .conditions
                .retain(|condition| !matches!(condition.positive(), Guard::Allowed(_)));
            Some(entry.under(switch.stage, &switch.conditions))
        });
        switched.collect()
    }

    /// Forbids a value in the modes that its tags do not list.
    pub(super) fn other_modes(&mut self, place: &Place, entries: &[Entry], context: &Context) {
        let modes = entries.iter().filter_map(|entry| match &entry.tag.rule {
            Rule::IfMode { modality, mode, .. } => Some((modality, entry, mode)),
            _ => None,
        });
        let rules: BTreeSet<_> =
            modes.clone().map(|(modality, entry, _)| (modality, entry.stage)).collect();
        for (modality, stage) in rules {
            let in_force = modes
                .clone()
                .filter(|(own, entry, _)| *own == modality && entry.stage.counts_at(stage));
            let (tags, modes): (Vec<_>, Vec<_>) =
                in_force.map(|(_, entry, mode)| (entry, mode.clone())).unzip();
            let message = format!("may be set only in the modes {}", listed(&modes));
            let outer = Entry { stage, ..tags[0].clone() }.context(context);
            let alike = tags
                .iter()
                .all(|entry| entry.stage < stage || entry.conditions == tags[0].conditions);
            let (test, context) = match outer.in_modes(modality, modes, false).filter(|_| alike) {
                Some(context) => (Test::Set(false), context),
                None => (Test::Impossible(Obstacle::Unsupported), outer),
            };
            self.checks.push(
                context
                    .check(&source(tags[0].tag, place), test, message)
                    .because(Reason::Forbidden),
            );
        }
    }
}

//! `if_mode`, and the modes that a field does not list.

use validation_language::wording::{ONLY, WHEN};
use validation_runtime::Reason;
use validation_runtime::describe::{Rule, Tag};

use super::groups::counts_at;
use super::{Context, Entry, Lowering, Wrapping};
use crate::model::refine::holds;
use crate::model::shape::Member;
use crate::model::{Constraint, Guard, Input, Place, Test};

fn discriminates(tag: &Tag, wanted: &str) -> bool {
    holds(tag, &|rule| matches!(rule, Rule::ModeDiscriminator { modality } if modality == wanted))
}

impl Context {
    fn discriminating_field(&self, modality: &str) -> Option<&Member> {
        self.holder
            .shape()
            .members()
            .iter()
            .find(|member| member.tags.iter().any(|tag| discriminates(tag, modality)))
    }

    pub(super) fn discriminator(&self, modality: &str) -> Option<Place> {
        Some(self.holder.member(self.discriminating_field(modality)?))
    }
}

impl Lowering<'_> {
    /// Puts each `if_mode` under the wrappers of its discriminator, which may switch it off.
    pub(super) fn switch_modes<'t>(
        &self,
        entries: &[Entry<'t>],
        context: &Context,
    ) -> Vec<Entry<'t>> {
        let switch = |entry: &Entry| {
            let Rule::IfMode { modality, .. } = &entry.tag.rule else { return None };
            let member = context.discriminating_field(modality)?;
            let switches = self.unwrap(
                &context.holder.member(member),
                member.tags.iter().filter(|tag| discriminates(tag, modality)),
                context,
            );
            let Wrapping { stage, mut conditions, .. } =
                switches.into_iter().find(|it| discriminates(it.tag, modality))?.wrapping;
            conditions.retain(|condition| condition.allowance().is_none());
            Some(Wrapping { stage, conditions, ..Wrapping::default() })
        };
        entries
            .iter()
            .map(|entry| entry.clone().under(&switch(entry).unwrap_or_default()))
            .collect()
    }

    /// Forbids a value in the modes that its tags do not list. Each way in which those tags are
    /// wrapped has its own rule, made of the modes that are listed then.
    pub(super) fn other_modes(&mut self, place: &Place, entries: &[Entry], context: &Context) {
        let listed = Vec::from_iter(entries.iter().filter_map(|entry| match &entry.tag.rule {
            Rule::IfMode { modality, mode, .. } => Some((modality, entry, mode)),
            _ => None,
        }));
        for (position, &(modality, entry @ Entry { wrapping: own, .. }, _)) in
            listed.iter().enumerate()
        {
            let is_alike = |it: &Wrapping| it.stage == own.stage && it.conditions == own.conditions;
            let Some(discriminator) = context.discriminator(modality) else { continue };
            if listed[..position].iter().any(|it| it.0 == modality && is_alike(&it.1.wrapping)) {
                continue;
            }
            let in_force = listed
                .iter()
                .filter(|it| it.0 == modality && counts_at(it.1.wrapping.stage, own.stage));
            let (now, at_times): (Vec<_>, Vec<_>) = in_force.partition(|it| {
                it.1.wrapping.conditions.iter().all(|guard| own.conditions.contains(guard))
            });
            let modes = Vec::from_iter(now.iter().map(|it: &&(_, _, &_)| Clone::clone(it.2)));
            let mut context = context.around(entry).hoisted();
            // While one of those is in force, its own rule takes the place of this one.
            let others = at_times.iter().filter(|it| {
                own.conditions.iter().all(|guard| it.1.wrapping.conditions.contains(guard))
            });
            let off = Vec::from_iter(others.map(|it| match it.1.wrapping.conditions.as_slice() {
                [only] => only.clone().is(false),
                several => Guard::All(several.to_vec()).is(false),
            }));
            let is_approximate = at_times
                .iter()
                .any(|it| it.1.wrapping.conditions.iter().all(|it| it.allowance().is_none()))
                && off.len() < at_times.len();
            context.wrapping.conditions.extend(
                off.into_iter()
                    .chain(context.is_partial.then(|| Guard::Set(discriminator.clone()))),
            );
            let mut source = context.source(entry.tag, place);
            let alike = now.iter().filter(|it| is_alike(&it.1.wrapping));
            source.written =
                Vec::from_iter(alike.map(|it| context.source(it.1.tag, place).written)).join(", ");
            let demand = format!(
                "{ONLY}{WHEN}{}",
                Guard::Is(discriminator.clone(), modes.clone()).words(&context.holder)
            );
            let constraint = context.constraint(
                &source,
                Test::OnlyIn { discriminator: discriminator.clone(), modes },
                demand,
            );
            self.constraints.push(Constraint {
                is_approximate,
                ..constraint.because(Reason::Forbidden).reading(Input::Value(discriminator))
            });
        }
    }
}

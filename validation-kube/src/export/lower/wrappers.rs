//! The wrappers whose tags act as if written in their place: options, subresources and stages.

use std::rc::Rc;

use validation_runtime::describe::{Rule, Tag};

use super::{Context, Lowering};
use crate::export::check::{Allowance, Check, Guard, Stage};
use crate::export::place::Place;

/// A tag with what the wrappers around it come to.
#[derive(Clone)]
pub(super) struct Entry<'t> {
    pub tag: &'t Tag,
    pub stage: Stage,
    pub conditions: Vec<Guard>,
}

impl Entry<'_> {
    pub fn under(self, stage: Stage, conditions: &[Guard]) -> Self {
        Self {
            stage: self.stage.max(stage),
            conditions: [conditions, &self.conditions].concat(),
            ..self
        }
    }
}

/// Makes the guard that the stored value fails the first tags and passes the second.
type Allow<'a> = &'a dyn Fn(&[Tag], &[Tag]) -> Option<Guard>;

impl Lowering<'_> {
    /// The tags inside `outer`, each with the wrappers around both.
    pub(super) fn unwrap_all<'e, 't: 'e>(
        &self,
        place: &Place,
        outer: impl Iterator<Item = &'e Entry<'t>>,
        context: &Context,
    ) -> Vec<Entry<'t>> {
        let inside = |outer: &Entry<'t>| {
            let entries = self.unwrap(place, outer.tag.rule.tags(), context);
            entries
                .into_iter()
                .map(|entry| entry.under(outer.stage, &outer.conditions))
                .collect::<Vec<_>>()
        };
        outer.flat_map(inside).collect()
    }

    pub(super) fn unwrap<'t>(
        &self,
        place: &Place,
        tags: impl IntoIterator<Item = &'t Tag>,
        context: &Context,
    ) -> Vec<Entry<'t>> {
        let tags: Vec<_> = tags.into_iter().collect();
        // A stored value that a gate stopped earns no allowance, so those gates are found first.
        let plain = self.entries(&tags, context, &|_, _| None);
        let gates: Vec<_> = plain.iter().filter_map(|entry| entry.gate(place)).collect();
        let place = place.refined(plain.iter().map(|entry| entry.tag));
        let probe = |tags: &[Tag]| -> Vec<Check> {
            let mut lowering = Lowering::new(self.settings);
            let mut context = context.behind(&gates);
            context.stage = Stage::Enforced;
            lowering.list(&place, &self.unwrap(&place, tags, &context), &context);
            lowering.finish().into_iter().filter(|check| check.stage == Stage::Enforced).collect()
        };
        self.entries(&tags, context, &|fails, passes| {
            let (fails, passes) = (probe(fails), probe(passes));
            Some(Guard::Allowed(Rc::new(Allowance { place: place.clone(), fails, passes })))
        })
    }

    fn entries<'t>(&self, tags: &[&'t Tag], context: &Context, allow: Allow) -> Vec<Entry<'t>> {
        use Stage::*;
        let operation = self.settings.operation;
        let under = |tags: &'t [Tag], stage: Stage, condition: Option<Guard>| {
            let entries = self.entries(&Vec::from_iter(tags), context, allow);
            entries
                .into_iter()
                .map(|entry| entry.under(stage, condition.as_slice()))
                .collect::<Vec<_>>()
        };
        let only_if =
            |holds: bool, tags| if holds { under(tags, Enforced, None) } else { Vec::new() };
        let either = |allowed: Option<Guard>, strict, lenient, stage| {
            let Some(allowed) = allowed else { return Vec::new() };
            [
                under(strict, Enforced, Some(allowed.clone().is(false))),
                under(lenient, stage, Some(allowed)),
            ]
            .concat()
        };
        let on =
            |path: &str, wanted: bool, tags| match self.is_written_through(path, &context.holder) {
                Some(always) => only_if(always == wanted, tags),
                None => under(
                    tags,
                    Enforced,
                    Some(Guard::Subresource(relative(path).to_owned()).is(wanted)),
                ),
            };
        let shadows_beta = *operation == operation.clone().shadow_beta();
        let unwrapped = tags.iter().flat_map(|&tag| match &tag.rule {
            Rule::IfEnabled { option, tags } => only_if(operation.is_enabled(option), tags),
            Rule::IfDisabled { option, tags } => only_if(!operation.is_enabled(option), tags),
            Rule::IfSubresource { path, tags } => on(path, true, tags),
            Rule::IfNotSubresource { path, tags } => on(path, false, tags),
            Rule::Warn(tags) => under(tags, Warned, None),
            Rule::Alpha { tags, .. } => under(tags, Shadowed, None),
            Rule::Beta { tags, .. } => {
                under(tags, if shadows_beta { Shadowed } else { Enforced }, None)
            }
            Rule::Tightened(tags) => either(allow(tags, &[]), tags, tags, Lifted),
            Rule::Relaxed { option, to, .. } if operation.is_enabled(option) => only_if(true, to),
            Rule::Relaxed { from, to, .. } => either(allow(from, to), from, to, Enforced),
            _ => vec![Entry { tag, stage: Enforced, conditions: Vec::new() }],
        });
        unwrapped.collect()
    }

    /// Whether every write that can change `holder` is to this subresource, or none is.
    /// `None` if it depends on the request.
    fn is_written_through(&self, path: &str, holder: &Place) -> Option<bool> {
        let top = holder.steps().find_map(|step| step.field());
        let status = self.settings.has_status && top.is_none_or(|field| field == "status");
        let main = !status || top.is_none();
        let writers = [("", main), ("scale", main && self.settings.has_scale), ("status", status)];
        let mut matches =
            writers.iter().filter(|(_, writes)| *writes).map(|(name, _)| *name == relative(path));
        let first = matches.next()?;
        matches.all(|other| other == first).then_some(first)
    }
}

fn relative(path: &str) -> &str {
    path.strip_prefix('/').unwrap_or(path)
}

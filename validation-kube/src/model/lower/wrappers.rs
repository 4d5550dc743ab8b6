//! The wrappers whose tags act as if written in their place: options, subresources, stages and messages.

use std::rc::Rc;

use validation_language::Stage::{self, Dormant, Enforced, Lifted, Shadowed, Warned};
use validation_language::tags::ValueTag;
use validation_runtime::describe::{Rule, Tag};

use super::{Context, Lowering};
use crate::model::{Allowance, Constraint, Gate, Guard, Place};

/// What some wrappers come to.
#[derive(Clone)]
pub(super) struct Wrapping {
    pub stage: Stage,
    pub conditions: Vec<Guard>,
    pub message: Option<String>,
    pub options: Vec<String>,
    /// How they are written, before and after the tag inside.
    pub before: String,
    pub after: String,
}

/// A tag, taken out of its wrappers.
#[derive(Clone)]
pub(super) struct Entry<'t> {
    pub tag: &'t Tag,
    pub wrapping: Wrapping,
}

impl Default for Wrapping {
    fn default() -> Self {
        let (conditions, message, options, before, after) = Default::default();
        Self { stage: Enforced, conditions, message, options, before, after }
    }
}

impl Wrapping {
    /// A wrapper that has no effect but on how the tags inside it are written.
    pub fn of(rule: &Rule) -> Self {
        Self::spelled(&rule.spelled_around(HOLE))
    }

    fn spelled(text: &str) -> Self {
        let (before, after) = text.split_once(HOLE).unwrap_or_default();
        Self { before: before.into(), after: after.into(), ..Self::default() }
    }

    pub fn around(&self, inner: &Self) -> Self {
        Self {
            stage: self.stage.max(inner.stage),
            conditions: [&self.conditions[..], &inner.conditions].concat(),
            message: inner.message.clone().or(self.message.clone()),
            options: [&self.options[..], &inner.options].concat(),
            before: self.before.clone() + &inner.before,
            after: inner.after.clone() + &self.after,
        }
    }
}

/// Stands for the tags inside a wrapper. No spelling holds it, since they escape control characters.
const HOLE: &str = "\0";

impl Entry<'_> {
    pub fn under(self, outer: &Wrapping) -> Self {
        Self { wrapping: outer.around(&self.wrapping), ..self }
    }

    pub fn gate(&self, place: &Place, context: &Context) -> Option<Gate> {
        let tag = match self.tag.rule {
            Rule::Required if !context.is_partial => ValueTag::Required,
            Rule::Required | Rule::Optional => ValueTag::Optional,
            Rule::Forbidden => ValueTag::Forbidden,
            _ => return None,
        };
        Some(Gate {
            place: place.clone(),
            tag,
            stage: self.wrapping.stage,
            conditions: self.wrapping.conditions.clone(),
        })
    }
}

/// Makes the guard that the stored value fails the first tags and passes the second, if there are any.
type Allow<'a> = &'a dyn Fn(&[Tag], Option<&[Tag]>) -> Option<Guard>;

impl Lowering<'_> {
    pub(super) fn unwrap<'t>(
        &self,
        place: &Place,
        tags: impl IntoIterator<Item = &'t Tag>,
        context: &Context,
    ) -> Vec<Entry<'t>> {
        let tags = Vec::from_iter(tags);
        // A stored value that a gate stopped earns no allowance, so those gates are found first.
        let plain = self.entries(&tags, context, &|_, _| None);
        let probe = |tags: &[Tag], place: &Place| -> Vec<Constraint> {
            let gates = Vec::from_iter(plain.iter().filter_map(|entry| entry.gate(place, context)));
            let (mut lowering, mut context) =
                (Lowering::new(self.surroundings), context.behind(&gates));
            context.wrapping.stage = Enforced;
            lowering.list(place, &self.unwrap(place, tags, &context), &context);
            lowering.finish().0.into_iter().filter(|it| it.stage == Enforced).collect()
        };
        self.entries(&tags, context, &|fails, passes| {
            let place = super::refined(place, &plain, Shadowed);
            let (fails, is_relaxed, passes) =
                (probe(fails, &place), passes.is_some(), probe(passes.unwrap_or_default(), &place));
            Some(Guard::Allowed(Rc::new(Allowance { place, fails, passes, is_relaxed })))
        })
    }

    fn entries<'t>(&self, tags: &[&'t Tag], context: &Context, allow: Allow) -> Vec<Entry<'t>> {
        let operation = &self.surroundings.0.operation;
        let unwrap = |&tag: &&'t Tag| {
            let inside = |tags: &'t [Tag], own: Wrapping| {
                Vec::from_iter(
                    self.entries(&Vec::from_iter(tags), context, allow)
                        .into_iter()
                        .map(|entry| entry.under(&own)),
                )
            };
            let staged = |stage| Wrapping { stage, ..Wrapping::of(&tag.rule) };
            let only_if = |is_on: bool| if is_on { Enforced } else { Dormant };
            let switched = |option: &String, is_on| Wrapping {
                options: vec![option.clone()],
                ..staged(only_if(is_on))
            };
            let given = |guard: Guard, own: Wrapping| Wrapping { conditions: vec![guard], ..own };
            let on = |path: &str, wanted: bool| match self
                .is_written_through(relative(path), &context.holder)
            {
                Some(always) => staged(only_if(always == wanted)),
                None => given(
                    Guard::Subresource(relative(path).to_owned()).is(wanted),
                    staged(Enforced),
                ),
            };
            let either = |allowed: Option<Guard>,
                          strict: (&'t [Tag], Wrapping),
                          lenient: (&'t [Tag], Wrapping)| {
                let Some(allowed) = allowed else { return Vec::new() };
                [
                    inside(strict.0, given(allowed.clone().is(false), strict.1)),
                    inside(lenient.0, given(allowed, lenient.1)),
                ]
                .concat()
            };
            match &tag.rule {
                Rule::Message { text, tags } => {
                    inside(tags, Wrapping { message: Some(text.clone()), ..staged(Enforced) })
                }
                Rule::IfEnabled { option, tags } => {
                    inside(tags, switched(option, operation.is_enabled(option)))
                }
                Rule::IfDisabled { option, tags } => {
                    inside(tags, switched(option, !operation.is_enabled(option)))
                }
                Rule::IfSubresource { path, tags } => inside(tags, on(path, true)),
                Rule::IfNotSubresource { path, tags } => inside(tags, on(path, false)),
                Rule::Warn(tags) => inside(tags, staged(Warned)),
                Rule::Beta { tags, .. } if !operation.shadows_beta() => {
                    inside(tags, staged(Enforced))
                }
                Rule::Alpha { tags, .. } | Rule::Beta { tags, .. } => {
                    inside(tags, staged(Shadowed))
                }
                Rule::Tightened(tags) => {
                    either(allow(tags, None), (tags, staged(Enforced)), (tags, staged(Lifted)))
                }
                Rule::Relaxed { option, from, to } => {
                    let side = |name, is_on| Wrapping {
                        stage: only_if(is_on),
                        options: vec![option.clone()],
                        ..Wrapping::spelled(&format!("relaxed({option:?}, {name}({HOLE}))"))
                    };
                    match operation.is_enabled(option) {
                        true => [inside(from, side("from", false)), inside(to, side("to", true))]
                            .concat(),
                        false => either(
                            allow(from, Some(to)),
                            (from, side("from", true)),
                            (to, side("to", true)),
                        ),
                    }
                }
                _ => vec![Entry { tag, wrapping: Wrapping::default() }],
            }
        };
        tags.iter().flat_map(unwrap).collect()
    }

    /// Whether every write that can change `holder` is to this subresource, or none is.
    /// `None` if it depends on the request.
    fn is_written_through(&self, path: &str, holder: &Place) -> Option<bool> {
        let (served, top) = (
            self.surroundings.0.subresources.as_ref()?,
            holder.steps().find_map(|step| step.field()),
        );
        let status = served.contains(&"status") && top.is_none_or(|field| field == "status");
        let main = !status || top.is_none();
        let writers =
            [("", main), ("scale", main && served.contains(&"scale")), ("status", status)];
        let mut matches =
            writers.iter().filter(|(_, writes)| *writes).map(|(name, _)| *name == path);
        let first = matches.next()?;
        matches.all(|other| other == first).then_some(first)
    }
}

fn relative(path: &str) -> &str {
    path.strip_prefix('/').unwrap_or(path)
}

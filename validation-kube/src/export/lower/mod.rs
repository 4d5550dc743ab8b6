//! Turns tags into checks. Gates, wrappers, conditions and groups end here: a check carries what
//! they mean for it as guards, inputs and a stage.

mod context;
mod groups;
mod pattern;
mod rules;
mod wrappers;

use std::rc::Rc;

use validation_runtime::Operation;
use validation_runtime::describe::{Condition, Rule, Tag};

use super::Obstacle;
use super::check::{Check, Guard, Source, Stage, Test};
use super::place::{Place, Step};
use super::shape::{Kind, Member, Scalar, Shape, Unit};
use crate::rules::Declared;
use context::{Context, Gate};
use groups::Groups;
use wrappers::Entry;

/// What is fixed at export.
#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub operation: &'a Operation,
    pub has_status: bool,
    pub has_scale: bool,
}

pub(super) fn lower(root: &Place, settings: Settings) -> Vec<Check> {
    let mut lowering = Lowering::new(settings);
    lowering.descend(root, &Context::new(root));
    lowering.finish()
}

struct Lowering<'a> {
    settings: Settings<'a>,
    checks: Vec<Check>,
    groups: Groups,
}

impl<'a> Lowering<'a> {
    fn new(settings: Settings<'a>) -> Self {
        Self { settings, checks: Vec::new(), groups: Groups::default() }
    }

    fn finish(mut self) -> Vec<Check> {
        self.checks.extend(self.groups.checks());
        self.checks
    }

    /// Lowers the rules of a value's type, and of all that it holds.
    fn descend(&mut self, place: &Place, context: &Context) {
        let shape = place.shape();
        if shape.opaque {
            return;
        }
        let own = if shape.inner.is_some() { context } else { &context.held_by(place) };
        let context = &self.list(place, &self.unwrap(place, &shape.tags, own), own);
        match (&shape.inner, &shape.kind) {
            (Some(inner), _) if has_tags(inner) => {
                self.descend(&place.then(Step::Inner, inner.clone()), context);
            }
            (_, Kind::Struct(members)) => members.iter().for_each(|it| self.field(place, it)),
            (_, Kind::Enum(variants)) => variants.iter().for_each(|variant| {
                self.excluded(place, &variant.described);
                let content = place.member(&variant.content);
                self.descend(&content, &Context::new(&content));
            }),
            (_, Kind::Scalar(Scalar::Typed(Unit::Quantity))) => {
                let source = Source { id: None, name: "format".to_owned(), place: place.clone() };
                self.format("k8s-quantity", &source, &context.hoisted());
            }
            _ => {
                for inside in place.keys().into_iter().chain(place.elements()) {
                    self.descend(&inside, &context.hoisted());
                }
            }
        }
    }

    fn field(&mut self, holder: &Place, member: &Member) {
        let (place, context) = (&holder.member(member), &Context::new(holder));
        let entries = self.unwrap(place, &member.tags, context);
        let behind_gates = self.list(place, &entries, context);
        self.descend(&refined(place, &entries, Stage::Enforced), &behind_gates);
    }

    /// Lowers one list of tags, and returns the context behind its gates.
    fn list(&mut self, place: &Place, entries: &[Entry], context: &Context) -> Context {
        let entries = &self.switch_modes(entries, context);
        let gates: Vec<_> = entries.iter().filter_map(|entry| entry.gate(place)).collect();
        for (position, entry) in entries.iter().enumerate() {
            let place = &refined(place, entries, entry.stage);
            let same_target = |other: &&Entry| target(&other.tag.rule) == target(&entry.tag.rule);
            if target(&entry.tag.rule).is_none() {
                self.rule(place, entry.tag, &entry.context(context), &gates);
            } else if !entries[..position].iter().any(|earlier| same_target(&earlier)) {
                // Tags with one target form one list, even if they stand in different wrappers.
                match reach(place, &entry.tag.rule, context, &gates) {
                    Some((inside, context)) => {
                        let entries =
                            self.unwrap_all(&inside, entries.iter().filter(same_target), &context);
                        self.list(&inside, &entries, &context);
                    }
                    None => entries
                        .iter()
                        .filter(same_target)
                        .for_each(|it| self.refuse(place, it.tag, Obstacle::Unsupported)),
                }
            }
        }
        self.other_modes(place, entries, context);
        context.behind(&gates)
    }

    /// Reports a tag, or those inside it, as beyond export.
    fn refuse(&mut self, place: &Place, tag: &Tag, obstacle: Obstacle) {
        if tag.rule.tags().next().is_none() {
            let test = Test::Impossible(obstacle);
            self.checks.push(Context::new(place).check(&source(tag, place), test, ""));
        }
        tag.rule.tags().for_each(|inner| self.refuse(place, inner, obstacle));
    }
}

/// The place as the tags that are in force at `stage` describe it.
fn refined(place: &Place, entries: &[Entry], stage: Stage) -> Place {
    place.refined(entries.iter().filter(|entry| entry.stage <= stage).map(|entry| entry.tag))
}

/// A tag that applies others elsewhere or under a condition, without those others.
fn target(rule: &Rule) -> Option<Rule> {
    let mut rule = rule.clone();
    match &mut rule {
        Rule::EachVal(tags)
        | Rule::EachKey(tags)
        | Rule::Subfield { tags, .. }
        | Rule::Item { tags, .. }
        | Rule::Entry { tags, .. }
        | Rule::IfInt(tags)
        | Rule::IfString(tags)
        | Rule::When { tags, .. }
        | Rule::IfMode { tags, .. } => tags.clear(),
        _ => return None,
    }
    Some(rule)
}

/// Where, and in what context, the tags inside such a tag apply.
fn reach(
    place: &Place,
    rule: &Rule,
    context: &Context,
    gates: &[Gate],
) -> Option<(Place, Context)> {
    let alternative = |name, scalar| {
        place.then(
            Step::Is(name),
            Rc::new(Shape { optional: true, ..Shape::new(Kind::Scalar(scalar)) }),
        )
    };
    let inside = match rule {
        Rule::EachVal(_) => place.elements()?,
        Rule::EachKey(_) => place.keys()?,
        Rule::Subfield { field, .. } => place.field(std::slice::from_ref(field))?,
        Rule::Item { key, .. } => place.pick(Step::Item(key.clone()))?,
        Rule::Entry { key, .. } => place.pick(Step::Entry(key.clone()))?,
        Rule::IfInt(_) => alternative("int", Scalar::Integer),
        Rule::IfString(_) => alternative("string", Scalar::Text),
        Rule::When { condition, .. } => {
            return Some((
                place.clone(),
                context.hoisted().given(guard(condition, &context.holder)?),
            ));
        }
        Rule::IfMode { modality, mode, .. } => {
            return Some((place.clone(), context.in_modes(modality, vec![mode.clone()], true)?));
        }
        _ => return None,
    };
    Some((inside, context.behind(gates)))
}

fn has_tags(shape: &Shape) -> bool {
    !shape.tags.is_empty() || shape.inner.as_deref().is_some_and(has_tags)
}

fn source(tag: &Tag, place: &Place) -> Source {
    Source { id: Some(tag.id.0), name: Declared::bare(tag).name(), place: place.clone() }
}

fn guard(condition: &Condition, holder: &Place) -> Option<Guard> {
    Some(match condition {
        Condition::Set(path) => Guard::Set(holder.field(path)?),
        Condition::Is(path, values) => Guard::Is(holder.field(path)?, values.clone()),
        Condition::Not(inner) => guard(inner, holder)?.is(false),
    })
}

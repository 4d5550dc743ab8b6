//! Turns tags into constraints. Gates, wrappers, conditions and groups end here: a constraint
//! carries what they mean for it as guards, inputs and a stage.

mod context;
mod groups;
mod modes;
mod rules;
mod wrappers;

use std::rc::Rc;

use validation_language::Stage;
use validation_runtime::Operation;
use validation_runtime::describe::{Condition, Rule, Tag};

use super::node::Part;
use super::shape::Member;
use super::unfold::Unfolder;
use super::{Constraint, Gate, Guard, Kind, Place, Presence, Shape, Step, Test};
pub(super) use context::Context;
use groups::Groups;
use wrappers::{Entry, Wrapping};

/// What is fixed before any request comes.
#[derive(Default)]
pub(crate) struct Settings {
    /// Which feature gates are on, and whether `beta` rules are enforced.
    pub operation: Operation,
    /// The subresources that are served, if they are known.
    pub subresources: Option<Vec<&'static str>>,
}

/// Lowers the tags of one node's type, which include those on its fields.
pub(super) struct Lowering<'a> {
    surroundings: &'a Rc<(Settings, Unfolder)>,
    constraints: Vec<Constraint>,
    groups: Groups,
    parts: Vec<Part>,
}

impl<'a> Lowering<'a> {
    pub fn new(surroundings: &'a Rc<(Settings, Unfolder)>) -> Self {
        Self { surroundings, constraints: Vec::new(), groups: Groups::default(), parts: Vec::new() }
    }

    pub fn finish(mut self) -> (Vec<Constraint>, Vec<Part>) {
        self.constraints.extend(self.groups.constraints());
        (self.constraints, self.parts)
    }

    pub fn descend(&mut self, place: &Place, context: &Context) {
        let shape = place.shape();
        let mut own = if shape.inner.is_some() { context.clone() } else { context.held_by(place) };
        own.is_opaque |= shape.opaque;
        own.is_partial |= shape.partial;
        let (context, _) = &self.tags(place, &shape.tags, &own);
        match (&shape.inner, &shape.kind) {
            (Some(inner), _) if says_more(inner) => {
                self.descend(&place.then(Step::Inner, inner.clone()), context)
            }
            (_, Kind::Struct(members) | Kind::Tuple(members)) => {
                members
                    .iter()
                    .for_each(|it| self.field(place, it, &context.hoisted().held_by(place)));
            }
            (_, Kind::Enum(variants)) => {
                variants.iter().for_each(|it| {
                    self.part(place.member(&it.content), context.hoisted(), &it.content.aliases)
                });
            }
            (_, Kind::Scalar(_)) => self.of_type(place, &context.hoisted()),
            _ => place
                .keys()
                .into_iter()
                .chain(place.elements())
                .for_each(|it| self.part(it, context.hoisted(), &[])),
        }
    }

    fn part(&mut self, place: Place, context: Context, aliases: &[String]) {
        self.parts.push(Part {
            place,
            context,
            presence: Presence::Mandatory,
            aliases: aliases.to_vec(),
        });
    }

    fn field(&mut self, holder: &Place, member: &Member, context: &Context) {
        let (context, place) = self.tags(&holder.member(member), &member.tags, context);
        if !member.step.stays() {
            return self.part(place, context, &member.aliases);
        }
        let first = self.parts.len();
        match place.shape().kind {
            Kind::Unknown => {
                self.part(place.then(Step::Values, Shape::new(Kind::Unknown).into()), context, &[])
            }
            _ if place.shape().hidden == Some(super::Opacity::Recursive) => {}
            _ => self.descend(&place, &context),
        }
        // An `Option` around a flattened struct makes its fields optional, not their parent.
        if place.shape().optional {
            self.parts[first..].iter_mut().for_each(|part| part.presence = Presence::Optional);
        }
    }

    /// Lowers the tags of an attribute. Gives the context behind their gates, and the place as they describe it.
    fn tags(&mut self, place: &Place, tags: &[Tag], context: &Context) -> (Context, Place) {
        if tags.is_empty() || context.is_opaque {
            return (context.clone(), place.clone());
        }
        let entries = self.unwrap(place, tags, context);
        (self.list(place, &entries, context), refined(place, &entries, Stage::Enforced))
    }

    /// Lowers one list of tags, and returns the context behind its gates.
    fn list(&mut self, place: &Place, entries: &[Entry], context: &Context) -> Context {
        let entries = &self.switch_modes(entries, context);
        let gates = Vec::from_iter(entries.iter().filter_map(|entry| entry.gate(place, context)));
        for (position, entry) in entries.iter().enumerate() {
            let (place, own) =
                (&refined(place, entries, entry.wrapping.stage), target(&entry.tag.rule));
            let has_target = |other: &&Entry| target(&other.tag.rule) == own;
            if own.is_none() {
                self.rule(place, entry.tag, &context.around(entry), &gates);
            } else if !entries[..position].iter().any(|earlier| has_target(&earlier)) {
                // Tags with one target form one list, even if they stand in different wrappers.
                let outer = entries.iter().filter(has_target);
                match reach(place, &entry.tag.rule, context, &gates) {
                    Some((inside, context)) => self.list_inside(&inside, outer, &context),
                    None => outer.for_each(|it| self.unknown(place, it.tag, &context.around(it))),
                }
            }
        }
        self.other_modes(place, entries, context);
        context.behind(&gates)
    }

    fn list_inside<'e, 't: 'e>(
        &mut self,
        place: &Place,
        outer: impl Iterator<Item = &'e Entry<'t>>,
        context: &Context,
    ) {
        let has_path = place
            .steps()
            .all(|step| !step.picks() && !matches!(step, Step::Items(key) if !key.is_empty()));
        let inside = |Entry { tag, wrapping }: &Entry<'t>| {
            // The path already says where these lead.
            let is_said = has_path
                && matches!(tag.rule, Rule::Subfield { .. } | Rule::EachVal(_) | Rule::EachKey(_));
            let own =
                if is_said { wrapping.clone() } else { wrapping.around(&Wrapping::of(&tag.rule)) };
            self.unwrap(place, tag.rule.tags(), context)
                .into_iter()
                .map(move |entry| entry.under(&own))
        };
        let entries = Vec::from_iter(outer.flat_map(inside));
        self.list(place, &entries, context);
    }

    fn unknown(&mut self, place: &Place, tag: &Tag, context: &Context) {
        if tag.rule.tags().next().is_none() {
            self.constraints.push(context.constraint(
                &context.source(tag, place),
                Test::Unknown,
                "",
            ));
        }
        tag.rule.tags().for_each(|inner| self.unknown(place, inner, context));
    }
}

/// The place as the tags that are in force at `stage` describe it.
fn refined(place: &Place, entries: &[Entry], stage: Stage) -> Place {
    place.refined(
        entries.iter().filter(|entry| entry.wrapping.stage <= stage).map(|entry| entry.tag),
    )
}

/// A tag that applies others elsewhere or under a condition, without those others.
fn target(rule: &Rule) -> Option<String> {
    rule.tags().next().map(|_| rule.spelled_around(""))
}

/// Where, and in what context, the tags inside such a tag apply.
fn reach(
    place: &Place,
    rule: &Rule,
    context: &Context,
    gates: &[Gate],
) -> Option<(Place, Context)> {
    let given = |context: Context, condition: &Condition, base: &Place| {
        Some(context.given(Guard::of(condition, base)?, base))
    };
    let inside = match rule {
        Rule::EachVal(_) if let Step::Matching(condition) = place.step() => {
            let item = place.parent().elements()?;
            return Some((item.clone(), given(context.hoisted(), condition, &item)?));
        }
        Rule::EachVal(_) => place.elements()?,
        Rule::EachKey(_) => place.keys()?,
        Rule::Subfield { field, .. } => place.field(std::slice::from_ref(field))?,
        Rule::Item { key, .. } => place.pick(Step::Item(key.clone()))?,
        Rule::Entry { key, .. } => place.pick(Step::Entry(key.clone()))?,
        Rule::Matching { condition, .. } => place.pick(Step::Matching(condition.clone().into()))?,
        Rule::Total { path, .. } => place.pick(Step::Total(path.clone()))?,
        Rule::IfInt(_) => place.if_int(),
        Rule::IfString(_) => place.if_string(),
        Rule::When { condition, .. } => {
            return Some((place.clone(), given(context.hoisted(), condition, &context.holder)?));
        }
        Rule::IfMode { modality, mode, .. } => {
            let is_mode = Guard::Is(context.discriminator(modality)?, vec![mode.clone()]);
            return Some((place.clone(), context.hoisted().given(is_mode, &context.holder)));
        }
        _ => return None,
    };
    Some((inside, context.behind(gates)))
}

/// Whether what an `Option` or a newtype holds has anything of its own to say.
fn says_more(shape: &Shape) -> bool {
    !shape.tags.is_empty()
        || shape.opaque
        || shape.partial
        || shape.inner.as_deref().is_some_and(says_more)
}

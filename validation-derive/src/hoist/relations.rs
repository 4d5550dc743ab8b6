//! Lifts members, discriminators and dependencies from a value's parts to the value itself.

use std::mem;

use super::merge::merge;
use super::plan::{Access, Action, Block, Group, Guard, Member, Plan, Probe, Step};
use crate::model::{GroupKind, Kind, Tag};

pub fn gather(block: &mut Block) {
    let mut lifted = Block::of(lift(block, None));
    own_probes(&mut lifted.steps, &mut block.probes, &mut Vec::new());
    merge(&mut lifted);
    form(&mut lifted, &[]);
    block.steps.extend(lifted.steps);
}

/// Takes the relations out of the parts of `block`, or out of `block` itself if it is the `part`.
/// They keep the guards and conditions that were around them.
fn lift<'a>(block: &mut Block<'a>, part: Option<Access<'a>>) -> Vec<Step<'a>> {
    let mut lifted = Vec::new();
    block.steps.retain_mut(|step| {
        let inside = match (&mut step.action, part) {
            (Action::Relation(None), Some(_)) => {
                lifted.push(Step {
                    guards: step.guards.clone(),
                    ..Step::new(step.tag, Action::Relation(part))
                });
                return false;
            }
            (Action::Into(access, inner), None) => lift(inner, Some(*access)),
            (Action::When(condition, inner), _) => {
                let steps = lift(inner, part);
                let when =
                    |steps| Step::new(step.tag, Action::When(condition.clone(), Block::of(steps)));
                Vec::from_iter((!steps.is_empty()).then(|| when(steps)))
            }
            _ => Vec::new(),
        };
        lifted.extend(inside.into_iter().map(|mut relation| {
            guard(&mut relation, &step.guards);
            relation
        }));
        true
    });
    lifted
}

/// Puts `guards` on the relations themselves, since each member of a group keeps its own.
fn guard<'a>(step: &mut Step<'a>, guards: &[Guard<'a>]) {
    match step.inner_mut() {
        Some(inner) => inner.steps.iter_mut().for_each(|step| guard(step, guards)),
        None => _ = step.guards.splice(..0, guards.iter().cloned()),
    }
}

/// What relations share a probe by: the option of `relaxed`, and the group, or the tag if it has none.
type Sharing<'a> = (Option<&'a syn::Expr>, Result<&'a str, u32>);

/// A group's allowance depends on all of its members, so their probes become one, on the parent.
fn own_probes<'a>(
    steps: &mut [Step<'a>],
    probes: &mut Vec<Probe<'a>>,
    shared: &mut Vec<(Sharing<'a>, u32)>,
) {
    for step in steps {
        if let Some(inner) = step.inner_mut() {
            own_probes(&mut inner.steps, probes, shared);
        }
        let Some(tag) = step.tag else { continue };
        for (depth, guard) in (1..).zip(&mut step.guards) {
            let (probe, option) = match guard {
                Guard::Plain(_) => continue,
                Guard::Tightened { probe } => (probe, None),
                Guard::Relaxed { probe, option, .. } => (probe, Some(*option)),
            };
            let key = (option, union_of(tag).ok_or(tag.index));
            *probe = shared.iter().find(|(own, _)| *own == key).map(|(_, id)| *id).unwrap_or_else(
                || {
                    // Above every tag's index, and unlike every other id made here.
                    let id = depth << 24 | tag.index;
                    shared.push((key, id));
                    probes.push(Probe { id, option, plan: Plan::default() });
                    id
                },
            );
        }
    }
}

fn union_of(tag: &Tag) -> Option<&str> {
    match &tag.kind {
        Kind::Member { union, .. } | Kind::UnionDiscriminator { union } => Some(union),
        _ => None,
    }
}

/// Turns lifted relations into groups and dependencies.
fn form<'a>(block: &mut Block<'a>, outer: &[(&'a str, Access<'a>)]) {
    let mut discriminators = outer.to_vec();
    discriminators.extend(block.steps.iter().filter_map(|step| {
        match (&step.tag?.kind, &step.action) {
            (Kind::UnionDiscriminator { union }, Action::Relation(access)) => {
                Some((union.as_str(), (*access)?))
            }
            _ => None,
        }
    }));
    for mut step in mem::take(&mut block.steps) {
        let (Some(tag), &Action::Relation(Some(access))) = (step.tag, &step.action) else {
            step.inner_mut().into_iter().for_each(|inner| form(inner, &discriminators));
            block.steps.push(step);
            continue;
        };
        match &tag.kind {
            Kind::Dependent { required, other } => {
                let action = Action::Dependency { trigger: access, other, required: *required };
                block.steps.push(Step { action, ..step });
            }
            Kind::Member { kind, union, .. } => {
                let discriminator = discriminators
                    .iter()
                    .find(|(own, _)| own == union && *kind == GroupKind::Union);
                let group = Group {
                    kind: *kind,
                    discriminator: discriminator.map(|(_, it)| *it),
                    members: Vec::new(),
                };
                join(block, group, Member { tag, access, guards: step.guards });
            }
            _ => {}
        }
    }
}

/// Adds a member to its group, which is `new` if it is the first.
fn join<'a>(block: &mut Block<'a>, new: Group<'a>, member: Member<'a>) {
    for step in &mut block.steps {
        if let Action::Group(group) = &mut step.action
            && group.kind == new.kind
            && step.tag.and_then(union_of) == union_of(member.tag)
        {
            if !group
                .members
                .iter()
                .any(|other| other.access == member.access && other.guards == member.guards)
            {
                group.members.push(member);
            }
            return;
        }
    }
    block
        .steps
        .push(Step::new(Some(member.tag), Action::Group(Group { members: vec![member], ..new })));
}

//! Lifts members, discriminators and dependencies from a value's parts to the value itself.

use std::mem;

use validation_language::tags::Quorum;

use super::merge::merge;
use super::plan::{Access, Action, Block, Group, Guard, Member, Plan, Probe, Task};
use crate::model::{Kind, Tag};

pub fn gather(block: &mut Block) {
    let mut lifted = Block::of(lift(block, None));
    own_probes(&mut lifted.tasks, &mut block.probes, &mut Vec::new());
    merge(&mut lifted);
    form(&mut lifted, &[]);
    block.tasks.extend(lifted.tasks);
}

/// Takes the relations out of the parts of `block`, or out of `block` itself if it is the `part`.
/// They keep the guards and conditions that were around them.
fn lift<'a>(block: &mut Block<'a>, part: Option<Access<'a>>) -> Vec<Task<'a>> {
    let mut lifted = Vec::new();
    block.tasks.retain_mut(|task| {
        let inside = match (&mut task.action, part) {
            (Action::Relation(None), Some(_)) => {
                lifted.push(Task {
                    guards: task.guards.clone(),
                    ..Task::new(task.tag, Action::Relation(part))
                });
                return false;
            }
            (Action::Into(access, inner), None) => lift(inner, Some(*access)),
            (Action::When(condition, inner), _) => {
                let tasks = lift(inner, part);
                let when =
                    |tasks| Task::new(task.tag, Action::When(condition.clone(), Block::of(tasks)));
                Vec::from_iter((!tasks.is_empty()).then(|| when(tasks)))
            }
            _ => Vec::new(),
        };
        lifted.extend(inside.into_iter().map(|mut relation| {
            guard(&mut relation, &task.guards);
            relation
        }));
        true
    });
    lifted
}

/// Puts `guards` on the relations themselves, since each member of a group keeps its own.
fn guard<'a>(task: &mut Task<'a>, guards: &[Guard<'a>]) {
    match task.inner_mut() {
        Some(inner) => inner.tasks.iter_mut().for_each(|task| guard(task, guards)),
        None => _ = task.guards.splice(..0, guards.iter().cloned()),
    }
}

/// What relations share a probe by: the option of `relaxed`, and the group, or the tag if it has none.
type Sharing<'a> = (Option<&'a syn::Expr>, Result<&'a str, u32>);

/// A group's allowance depends on all of its members, so their probes become one, on the parent.
fn own_probes<'a>(
    tasks: &mut [Task<'a>],
    probes: &mut Vec<Probe<'a>>,
    shared: &mut Vec<(Sharing<'a>, u32)>,
) {
    for task in tasks {
        if let Some(inner) = task.inner_mut() {
            own_probes(&mut inner.tasks, probes, shared);
        }
        let Some(tag) = task.tag else { continue };
        for (depth, guard) in (1..).zip(&mut task.guards) {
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
fn form<'a>(block: &mut Block<'a>, outer: &[(&'a Tag, Access<'a>)]) {
    let mut discriminators = outer.to_vec();
    discriminators.extend(block.tasks.iter().filter_map(|task| {
        match (&task.tag?.kind, &task.action) {
            (Kind::UnionDiscriminator { .. }, Action::Relation(access)) => {
                Some((task.tag?, (*access)?))
            }
            _ => None,
        }
    }));
    for mut task in mem::take(&mut block.tasks) {
        let (Some(tag), &Action::Relation(Some(access))) = (task.tag, &task.action) else {
            task.inner_mut().into_iter().for_each(|inner| form(inner, &discriminators));
            block.tasks.push(task);
            continue;
        };
        match &tag.kind {
            Kind::Dependent { required, other } => {
                let action = Action::Dependency { trigger: access, other, required: *required };
                block.tasks.push(Task { action, ..task });
            }
            Kind::Member { quorum, union, .. } => {
                let discriminator = discriminators
                    .iter()
                    .find(|(own, _)| union_of(own) == Some(union) && *quorum == Quorum::ExactlyOne);
                let group = Group {
                    quorum: *quorum,
                    discriminator: discriminator.map(|(_, it)| *it),
                    members: Vec::new(),
                    message: discriminator
                        .and_then(|(own, _)| own.message.as_deref())
                        .or(tag.message.as_deref()),
                };
                join(block, group, Member { tag, access, guards: task.guards });
            }
            _ => {}
        }
    }
}

/// Adds a member to its group, which is `new` if it is the first.
fn join<'a>(block: &mut Block<'a>, new: Group<'a>, member: Member<'a>) {
    for task in &mut block.tasks {
        if let Action::Group(group) = &mut task.action
            && group.quorum == new.quorum
            && task.tag.and_then(union_of) == union_of(member.tag)
        {
            group.message = group.message.or(new.message);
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
        .tasks
        .push(Task::new(Some(member.tag), Action::Group(Group { members: vec![member], ..new })));
}

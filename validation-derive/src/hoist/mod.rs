//! Stage 3: from tags to a [`Plan`].
//!
//! [`lower`] turns each list of tags into a block of tasks, and [`relations`] gathers members
//! into groups on their parent. This module then takes out every rule that reads another field,
//! together with the route to its value, so that it runs on its own inputs.

mod lower;
mod merge;
pub mod plan;
mod relations;
#[cfg(test)]
mod tests;

use std::mem;

pub use lower::{excludes_zero, refinements};
use plan::{Access, Action, Block, Hoisted, Input, Plan, Task};

use crate::model::{Argument, Body, Item, Kind, Style, Tag, Variant};

pub fn item(item: &Item) -> Plan<'_> {
    let mut block = lower::body(&item.body);
    block.tasks.extend(item.variants.iter().flatten().map(variant));
    hoist(block)
}

fn variant(variant: &Variant) -> Task<'_> {
    let Variant { body: body @ Body { style, fields, .. }, .. } = variant;
    let block = lower::body(body);
    // `enum_exclude` is about the variant, and the other tags about what it holds.
    let excludes = |task: &Task| task.tag.is_some_and(|tag| tag.kind == Kind::EnumExclude);
    let exclusion =
        Block { probes: block.probes.clone(), ..Block::of(select(&block, &excludes).tasks) };
    let mut content = without(block, &excludes);
    if *style == Style::Newtype {
        content =
            Block::of(vec![Task::new(None, Action::Into(Access::Field(&fields[0]), content))]);
    }
    Task::new(
        None,
        Action::Variant { variant, exclusion: hoist(exclusion), content: hoist(content) },
    )
}

fn hoist(mut block: Block) -> Plan {
    plan_probes(&mut block);
    split(block)
}

fn split(mut local: Block) -> Plan {
    let hoisted = extract(&mut local);
    Plan { local, hoisted }
}

/// Gives each probe a copy of the tasks that it guards, before hoisting scatters them.
fn plan_probes(block: &mut Block) {
    let bare = Block { probes: Vec::new(), ..block.clone() };
    for probe in &mut block.probes {
        probe.plan = split(select(&bare, &|task| task.is_under(probe.id)));
    }
    block.tasks.iter_mut().filter_map(Task::inner_mut).for_each(plan_probes);
}

/// Removes the cross-field rules from `block`, each with its route from `block`.
fn extract<'a>(block: &mut Block<'a>) -> Vec<Hoisted<'a>> {
    let (skips, mut hoisted) = (skips_unset(block, &|_| false), Vec::new());
    for mut task in mem::take(&mut block.tasks) {
        if let Some(input) = input(&task) {
            let skips =
                if matches!(task.action, Action::Rule(_)) { skips.clone() } else { Vec::new() };
            let block = block.with([skips, vec![task]].concat());
            hoisted.push(Hoisted { conditions: Vec::new(), input: Some(input), block });
            continue;
        }
        let mut inside = task.inner_mut().map(extract).unwrap_or_default();
        let access = match &task.action {
            Action::When(condition, rest) => {
                let own = Hoisted { conditions: Vec::new(), input: None, block: rest.clone() };
                inside.splice(..0, (!rest.tasks.is_empty()).then_some(own));
                inside.iter_mut().for_each(|rule| rule.conditions.insert(0, condition.clone()));
                Access::Here
            }
            Action::Into(access, _) => *access,
            _ => Access::Here,
        };
        hoisted.extend(inside.into_iter().map(|rule| {
            let route = Task { action: Action::Into(access, rule.block), ..task.clone() };
            Hoisted { block: block.with(vec![route]), ..rule }
        }));
        if !matches!(task.action, Action::When(..))
            && task.inner().is_none_or(|rest| !rest.tasks.is_empty())
        {
            block.tasks.push(task);
        }
    }
    hoisted
}

/// The other field that a task reads.
fn input<'a>(task: &Task<'a>) -> Option<Input<'a>> {
    match (&task.action, task.tag.map(|tag| &tag.kind)) {
        (Action::Rule(_), Some(Kind::Rule(_, Argument::Field { path, or }))) => {
            Some(Input::Value { path: path.clone(), or: or.as_ref() })
        }
        (Action::Rule(_), Some(Kind::KeyOf { holder: path, .. })) => Some(Input::Names(path)),
        (Action::Unlisted { discriminator, .. }, _) => {
            Some(Input::Value { path: vec![discriminator.name.clone()], or: None })
        }
        _ => None,
    }
}

/// The block's `required` and `optional`, apart from those `taken`, as tasks that only skip.
fn skips_unset<'a>(block: &Block<'a>, taken: &dyn Fn(&Task) -> bool) -> Vec<Task<'a>> {
    let tasks =
        block.tasks.iter().filter(|task| task.tag.is_some_and(Tag::skips_unset) && !taken(task));
    tasks.map(|task| Task { action: Action::SkipUnset, ..task.clone() }).collect()
}

/// The `wanted` tasks, with the routes to them and what skips an unset value beside them.
fn select<'a>(block: &Block<'a>, wanted: &dyn Fn(&Task) -> bool) -> Block<'a> {
    let on_route = |task: &Task<'a>| {
        let mut task = task.clone();
        if !wanted(&task) {
            let inner = task.inner_mut()?;
            *inner = Some(select(inner, wanted)).filter(|inner| !inner.tasks.is_empty())?;
        }
        Some(task)
    };
    let tasks: Vec<_> = block.tasks.iter().filter_map(on_route).collect();
    let skips = if tasks.is_empty() { Vec::new() } else { skips_unset(block, wanted) };
    block.with([skips, tasks].concat())
}

fn without<'a>(mut block: Block<'a>, unwanted: &dyn Fn(&Task) -> bool) -> Block<'a> {
    block.tasks.retain(|task| !unwanted(task));
    for inner in block.tasks.iter_mut().filter_map(Task::inner_mut) {
        *inner = without(mem::take(inner), unwanted);
    }
    block
}

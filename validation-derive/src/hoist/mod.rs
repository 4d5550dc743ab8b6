//! Stage 3: from tags to a [`Plan`].
//!
//! [`lower`] turns each list of tags into a block of steps, and [`relations`] gathers members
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
use plan::{Access, Action, Block, Hoisted, Input, Plan, Step};

use crate::model::{Argument, Body, Item, Kind, Style, Tag, Variant};

pub fn item(item: &Item) -> Plan<'_> {
    let mut block = lower::body(&item.body);
    block.steps.extend(item.variants.iter().flatten().map(variant));
    hoist(block)
}

fn variant(variant: &Variant) -> Step<'_> {
    let Variant { body: body @ Body { style, fields, .. }, .. } = variant;
    let block = lower::body(body);
    // `enum_exclude` is about the variant, and the other tags about what it holds.
    let excludes = |step: &Step| step.tag.is_some_and(|tag| tag.kind == Kind::EnumExclude);
    let exclusion =
        Block { probes: block.probes.clone(), ..Block::of(select(&block, &excludes).steps) };
    let mut content = without(block, &excludes);
    if *style == Style::Newtype {
        content =
            Block::of(vec![Step::new(None, Action::Into(Access::Field(&fields[0]), content))]);
    }
    Step::new(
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

/// Gives each probe a copy of the steps that it guards, before hoisting scatters them.
fn plan_probes(block: &mut Block) {
    let bare = Block { probes: Vec::new(), ..block.clone() };
    for probe in &mut block.probes {
        probe.plan = split(select(&bare, &|step| step.is_under(probe.id)));
    }
    block.steps.iter_mut().filter_map(Step::inner_mut).for_each(plan_probes);
}

/// Removes the cross-field rules from `block`, each with its route from `block`.
fn extract<'a>(block: &mut Block<'a>) -> Vec<Hoisted<'a>> {
    let (skips, mut hoisted) = (skips_unset(block, &|_| false), Vec::new());
    for mut step in mem::take(&mut block.steps) {
        if let Some(input) = input(&step) {
            let skips =
                if matches!(step.action, Action::Rule(_)) { skips.clone() } else { Vec::new() };
            let block = block.with([skips, vec![step]].concat());
            hoisted.push(Hoisted { conditions: Vec::new(), input: Some(input), block });
            continue;
        }
        let mut inside = step.inner_mut().map(extract).unwrap_or_default();
        let access = match &step.action {
            Action::When(condition, rest) => {
                let own = Hoisted { conditions: Vec::new(), input: None, block: rest.clone() };
                inside.splice(..0, (!rest.steps.is_empty()).then_some(own));
                inside.iter_mut().for_each(|rule| rule.conditions.insert(0, condition.clone()));
                Access::Here
            }
            Action::Into(access, _) => *access,
            _ => Access::Here,
        };
        hoisted.extend(inside.into_iter().map(|rule| {
            let route = Step { action: Action::Into(access, rule.block), ..step.clone() };
            Hoisted { block: block.with(vec![route]), ..rule }
        }));
        if !matches!(step.action, Action::When(..))
            && step.inner().is_none_or(|rest| !rest.steps.is_empty())
        {
            block.steps.push(step);
        }
    }
    hoisted
}

/// The other field that a step reads.
fn input<'a>(step: &Step<'a>) -> Option<Input<'a>> {
    match (&step.action, step.tag.map(|tag| &tag.kind)) {
        (Action::Rule(_), Some(Kind::Rule(_, Argument::Field { path, or }))) => {
            Some(Input::Value { path: path.clone(), or: or.as_ref() })
        }
        (Action::Rule(_), Some(Kind::KeyOf(path))) => Some(Input::Names(path)),
        (Action::Unlisted { discriminator, .. }, _) => {
            Some(Input::Value { path: vec![discriminator.name.clone()], or: None })
        }
        _ => None,
    }
}

/// The block's `required` and `optional`, apart from those `taken`, as steps that only skip.
fn skips_unset<'a>(block: &Block<'a>, taken: &dyn Fn(&Step) -> bool) -> Vec<Step<'a>> {
    let skips = |tag: &Tag| tag.is("required") || tag.is("optional");
    let steps = block.steps.iter().filter(|step| step.tag.is_some_and(skips) && !taken(step));
    steps.map(|step| Step { action: Action::SkipUnset, ..step.clone() }).collect()
}

/// The `wanted` steps, with the routes to them and what skips an unset value beside them.
fn select<'a>(block: &Block<'a>, wanted: &dyn Fn(&Step) -> bool) -> Block<'a> {
    let on_route = |step: &Step<'a>| {
        let mut step = step.clone();
        if !wanted(&step) {
            let inner = step.inner_mut()?;
            *inner = Some(select(inner, wanted)).filter(|inner| !inner.steps.is_empty())?;
        }
        Some(step)
    };
    let steps: Vec<_> = block.steps.iter().filter_map(on_route).collect();
    let skips = if steps.is_empty() { Vec::new() } else { skips_unset(block, wanted) };
    block.with([skips, steps].concat())
}

fn without<'a>(mut block: Block<'a>, unwanted: &dyn Fn(&Step) -> bool) -> Block<'a> {
    block.steps.retain(|step| !unwanted(step));
    for inner in block.steps.iter_mut().filter_map(Step::inner_mut) {
        *inner = without(mem::take(inner), unwanted);
    }
    block
}

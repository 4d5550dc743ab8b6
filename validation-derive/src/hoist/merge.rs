//! Steps with one target share a block.

use std::mem;

use super::plan::{Action, Block, Guard, Step};
use crate::model::Wrapper;

/// Joins the steps that have one target but stood in different wrappers, so that the gates of
/// one stop the other, as they would without the wrappers.
pub(super) fn merge(block: &mut Block) {
    for mut step in mem::take(&mut block.steps) {
        let same_target = |earlier: &Step| {
            earlier.refinements == step.refinements
                && match (&earlier.action, &step.action) {
                    (Action::Into(a, _), Action::Into(b, _)) => {
                        a == b && earlier.tag.is_some() && step.tag.is_some()
                    }
                    (Action::When(a, _), Action::When(b, _)) => a == b,
                    _ => false,
                }
        };
        let Some(mut position) = block.steps.iter().position(same_target) else {
            block.steps.push(step);
            continue;
        };
        // A wrapper that is off must not move the errors of the other step.
        let is_advice =
            |guard: &Guard| matches!(guard, Guard::Plain(Wrapper::Warn | Wrapper::Alpha { .. }));
        if !block.steps[position].guards.is_empty() && !step.guards.iter().any(is_advice) {
            block.steps[position..].rotate_left(1);
            position = block.steps.len() - 1;
        }
        let earlier = &mut block.steps[position];
        let (first, second) = (take_guarded(earlier), take_guarded(&mut step));
        if let Some(inner) = earlier.inner_mut() {
            inner.probes = [first.probes, second.probes].concat();
            inner.forks = [first.forks, second.forks].concat();
            inner.refinements = [first.refinements, second.refinements].concat();
            inner.steps = [first.steps, second.steps].concat();
            merge(inner);
        }
    }
}

/// Takes a step's block, with the step's guards moved onto the steps inside.
fn take_guarded<'a>(step: &mut Step<'a>) -> Block<'a> {
    let (guards, mut block) =
        (mem::take(&mut step.guards), step.inner_mut().map(mem::take).unwrap_or_default());
    if !guards.is_empty() {
        let refinements = mem::take(&mut block.refinements);
        for step in &mut block.steps {
            step.guards.splice(..0, guards.iter().cloned());
            step.refinements.splice(..0, refinements.iter().cloned());
        }
        block.forks.iter_mut().for_each(|(own, _)| _ = own.splice(..0, guards.iter().cloned()));
    }
    block
}

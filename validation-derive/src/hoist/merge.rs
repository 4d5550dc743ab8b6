//! Tasks with one target share a block.

use std::mem;

use super::plan::{Action, Block, Guard, Task};
use crate::model::Wrapper;

/// Joins the tasks that have one target but stood in different wrappers, so that the gates of
/// one stop the other, as they would without the wrappers.
pub(super) fn merge(block: &mut Block) {
    for mut task in mem::take(&mut block.tasks) {
        let same_target = |earlier: &Task| {
            earlier.refinements == task.refinements
                && match (&earlier.action, &task.action) {
                    (Action::Into(a, _), Action::Into(b, _)) => {
                        a == b && earlier.tag.is_some() && task.tag.is_some()
                    }
                    (Action::When(a, _), Action::When(b, _)) => a == b,
                    _ => false,
                }
        };
        let Some(mut position) = block.tasks.iter().position(same_target) else {
            block.tasks.push(task);
            continue;
        };
        // A wrapper that is off must not move the errors of the other task.
        let is_advice =
            |guard: &Guard| matches!(guard, Guard::Plain(Wrapper::Warn | Wrapper::Alpha { .. }));
        if !block.tasks[position].guards.is_empty() && !task.guards.iter().any(is_advice) {
            block.tasks[position..].rotate_left(1);
            position = block.tasks.len() - 1;
        }
        let earlier = &mut block.tasks[position];
        let (first, second) = (take_guarded(earlier), take_guarded(&mut task));
        if let Some(inner) = earlier.inner_mut() {
            inner.probes = [first.probes, second.probes].concat();
            inner.forks = [first.forks, second.forks].concat();
            inner.refinements = [first.refinements, second.refinements].concat();
            inner.tasks = [first.tasks, second.tasks].concat();
            merge(inner);
        }
    }
}

/// Takes a task's block, with the task's guards moved onto the tasks inside.
fn take_guarded<'a>(task: &mut Task<'a>) -> Block<'a> {
    let (guards, mut block) =
        (mem::take(&mut task.guards), task.inner_mut().map(mem::take).unwrap_or_default());
    if !guards.is_empty() {
        let refinements = mem::take(&mut block.refinements);
        for task in &mut block.tasks {
            task.guards.splice(..0, guards.iter().cloned());
            task.refinements.splice(..0, refinements.iter().cloned());
        }
        block.forks.iter_mut().for_each(|(own, _)| _ = own.splice(..0, guards.iter().cloned()));
    }
    block
}

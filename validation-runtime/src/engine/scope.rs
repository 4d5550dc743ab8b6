//! Where the walk stands. A path is a list linked through the stack, rendered only on error.

use std::fmt;

use super::equality::Depth;
use super::flow::Flow;
use super::run::Run;
use crate::error::Shown;
use crate::kinds::Kind;
use crate::{FieldPath, Segment};

/// How strictly a tag counts. Of nested stages the later one in this list wins.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Stage {
    Enforced,
    /// In force, but its errors are turned into warnings for this object.
    Lifted,
    Warned,
    Shadowed,
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// No segment: the root, a flattened field or an absent item.
    Stay,
    Field(&'static str),
    Index(usize),
    Key(&'a dyn Show),
    /// A step from a table. Copying one out of it would be most of the cost of a plain field.
    Of(&'static Step<'static>),
}

/// A map key, which is turned into text only if an error needs it.
pub trait Show {
    fn show(&self) -> Option<Shown>;
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Path { parent: None, step: *self }.render().fmt(f)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    parent: Option<&'a Path<'a>>,
    pub step: Step<'a>,
}

impl Path<'_> {
    fn render(&self) -> FieldPath {
        let steps = std::iter::successors(Some(self), |path| path.parent)
            .map(|path| if let Step::Of(step) = path.step { step } else { &path.step })
            .filter(|step| !matches!(step, Step::Stay));
        // Filling the segments in place is faster than pushing them.
        let mut segments = Vec::from_iter((0..steps.clone().count()).map(Segment::Index));
        for (segment, step) in segments.iter_mut().rev().zip(steps) {
            match *step {
                Step::Field(name) => *segment = Segment::Field(name.into()),
                Step::Index(index) => *segment = Segment::Index(index),
                Step::Key(key) => {
                    *segment = Segment::key(key.show().map_or("...".into(), Shown::into_text))
                }
                Step::Stay | Step::Of(_) => {}
            }
        }
        FieldPath(segments)
    }
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) path: Path<'a>,
    pub(crate) level: u16,
    pub(crate) stage: Stage,
    pub(crate) facts: Flow,
}

impl<'a> Scope<'a> {
    #[inline]
    pub(crate) fn root(run: &'a Run<'a>) -> Self {
        let path = Path { parent: None, step: Step::Stay };
        Self { run, path, level: 0, stage: Stage::Enforced, facts: Flow::GO }
    }

    #[inline]
    pub(crate) fn child(&'a self, step: Step<'a>) -> Self {
        self.anchored(&self.path).next(step)
    }

    /// The same place, ready for [`next`](Self::next). `path` is this scope's. Pointing at a copy
    /// of it, and not into a slot, lets the slot stay in registers.
    #[inline]
    pub(crate) fn anchored(self, path: &'a Path<'a>) -> Self {
        Self { path: Path { parent: Some(path), step: Step::Stay }, ..self }
    }

    /// A child of an anchored scope.
    #[inline]
    pub(crate) fn next(self, step: Step<'a>) -> Self {
        debug_assert!(matches!(self.path.step, Step::Stay));
        Self { path: Path { step, ..self.path }, ..self }
    }

    #[inline]
    pub(crate) fn at_stage(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    #[inline]
    pub(crate) fn with(self, facts: Flow) -> Self {
        Self { facts: self.facts | facts, ..self }
    }

    /// One level of nesting further down, unless that is too deep.
    #[inline]
    pub(crate) fn deeper(self) -> Option<Self> {
        self.depth().deeper().map(|depth| Self { level: depth.level, ..self })
    }

    /// The scope from which a collection visits items of the kind `K`.
    #[inline]
    pub(crate) fn for_items<K: Kind>(self) -> Option<Self> {
        self.depth().of_items::<K>().map(|depth| Self { level: depth.level, ..self })
    }

    #[inline]
    pub(crate) fn depth(&self) -> Depth<'a> {
        Depth { level: self.level, exceeded: &self.run.too_deep }
    }

    #[inline]
    pub(crate) fn is_sensitive(&self) -> bool {
        self.facts.has(Flow::SENSITIVE)
    }

    pub(crate) fn path(&self) -> FieldPath {
        self.path.render()
    }

    /// Visits `items` so that the findings come in the order of `key`, however they are stored.
    ///
    /// Sorting allocates, so it starts only after something is found.
    pub(crate) fn visit_sorted<T, K: Ord>(
        &self,
        items: impl Iterator<Item = T> + Clone,
        key: impl FnMut(&T) -> K,
        mut visit: impl FnMut(usize, T),
    ) {
        if !self.run.sorting.get() {
            let before = self.run.counts();
            let mut clean = |(index, item)| {
                visit(index, item);
                self.run.counts() == before
            };
            if items.clone().enumerate().all(&mut clean) {
                return;
            }
            self.run.rewind(before);
            self.run.sorting.set(true);
        }
        let mut sorted: Vec<T> = items.collect();
        sorted.sort_by_cached_key(key);
        sorted.into_iter().enumerate().for_each(|(index, item)| visit(index, item));
    }
}

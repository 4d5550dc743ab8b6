//! Where the walk stands. A path is a list linked through the stack, rendered only on error.

use std::iter::once_with;

use validation_language::Stage;

use super::{Comparison, Flow, Likeness, Mode, Run, Tell, Teller};
use crate::error::Shown;
use crate::{FieldPath, RuleId, Segment};

#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// No segment: the root, a flattened field or an absent item.
    Stay,
    Field(&'static str),
    Index(usize),
    Key(&'a dyn Show),
    /// A step from a table. Copying one out of it would be most of the cost of a plain field.
    Of(&'static Step<'static>),
    /// No segment, but the condition of the rules from here on.
    When(&'a dyn Tell),
    /// No segment, but the condition that the items of this list meet.
    Among(&'a dyn Tell),
    /// No segment, but what is added up over the items of this list.
    Total(&'a dyn Tell),
}

impl Step<'_> {
    #[inline(always)]
    pub(crate) fn segment(&self) -> Option<Segment> {
        Some(match *if let Self::Of(step) = self { step } else { self } {
            Self::Field(name) => Segment::Field(name.into()),
            Self::Index(index) => Segment::Index(index),
            Self::Key(key) => Segment::key(key.show().map_or("...".into(), Shown::into_text)),
            Self::Stay | Self::Of(_) | Self::When(_) | Self::Among(_) | Self::Total(_) => {
                return None;
            }
        })
    }
}

/// A map key, which is turned into text only if an error needs it.
pub trait Show {
    fn show(&self) -> Option<Shown>;
}

/// A step, and the way to it.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'a> {
    run: &'a Run<'a>,
    parent: Option<&'a Trail<'a>>,
    pub step: Step<'a>,
    /// Whether the client sent it. It did not if serde made the parent from another value.
    is_sent: bool,
}

/// What the tags around a rule say about its errors.
pub struct Wording {
    /// The text of `message`.
    pub message: Option<&'static str>,
    /// The name of the item or entry that `required` demands.
    pub item: Option<fn() -> String>,
    /// The feature gates that it is under, in words.
    pub circumstance: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub(crate) trail: Trail<'a>,
    pub(crate) level: u16,
    pub(crate) stage: Stage,
    pub(crate) facts: Flow,
    /// The tag that the next rule stands for.
    pub(crate) rule: Option<&'static RuleId>,
    pub(crate) wording: Option<&'static Wording>,
}

/// What the scopes of a value's fields or items start from. It fits in two registers.
#[derive(Clone, Copy)]
pub struct Base<'a> {
    trail: &'a Trail<'a>,
    /// The facts in the low half, then the level, then the stage.
    state: u64,
}

impl<'a> Base<'a> {
    #[inline]
    pub(crate) fn facts(self) -> Flow {
        Flow::from_bits(self.state as u16)
    }

    #[inline(always)]
    pub(crate) fn with(self, facts: Flow) -> Self {
        Self { state: self.state | u64::from(facts.bits()), ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn child(self, step: Step<'a>) -> Scope<'a> {
        let facts = self.facts();
        let is_sent = !facts.has(Flow::CONVERTED);
        Scope {
            trail: Trail { run: self.trail.run, parent: Some(self.trail), step, is_sent },
            level: (self.state >> 16) as u16,
            stage: match self.state >> 32 {
                0 => Stage::Enforced,
                1 => Stage::Lifted,
                2 => Stage::Warned,
                _ => Stage::Shadowed,
            },
            facts: facts.without(Flow::EMPTY_COUNTS.and(Flow::PAIRED)),
            rule: None,
            wording: None,
        }
    }
}

impl Trail<'_> {
    /// This step and those that lead to it, last first.
    pub(crate) fn back(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(Some(self), |trail| trail.parent)
    }

    /// The words of a condition whose paths start here.
    pub(crate) fn words(&self, condition: &dyn Tell) -> String {
        Teller::words(condition, self.back().filter_map(|it| it.step.segment()).count())
    }

    fn path_of(&self, only_sent: bool) -> FieldPath {
        let mut segments = Vec::with_capacity(4);
        self.add_to(&mut segments, only_sent);
        FieldPath(segments)
    }

    /// The common segments are made in place, since moving a fresh one stalls the processor.
    fn add_to(&self, segments: &mut Vec<Segment>, only_sent: bool) {
        if let Some(parent) = self.parent {
            parent.add_to(segments, only_sent);
        }
        match if let Step::Of(step) = &self.step { *step } else { &self.step } {
            _ if only_sent && !self.is_sent => {}
            Step::Stay => {}
            Step::Field(name) => segments.extend(once_with(|| Segment::Field((*name).into()))),
            Step::Index(index) => segments.extend(once_with(|| Segment::Index(*index))),
            step => segments.extend(step.segment()),
        }
    }
}

impl<'a> Scope<'a> {
    /// What stands above the root.
    #[inline]
    pub(crate) fn start(run: &'a Run<'a>) -> Self {
        let trail = Trail { run, parent: None, step: Step::Stay, is_sent: true };
        Self { trail, level: 0, stage: Stage::Enforced, facts: Flow::GO, rule: None, wording: None }
    }

    #[inline(always)]
    pub(crate) fn run(&self) -> &'a Run<'a> {
        self.trail.run
    }

    /// The base of its children. A walk that keeps no paths links nothing, so that the scope
    /// can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn base<M: Mode>(&'a self) -> Base<'a> {
        let trail = match self.trail.parent {
            Some(parent) if !M::EXPLAINS => parent,
            _ => &self.trail,
        };
        let state = u64::from(self.facts.bits()) | u64::from(self.level) << 16;
        Base { trail, state: state | (self.stage as u64) << 32 }
    }

    /// The scope of a part of this value, for the same rule.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn child<M: Mode>(&'a self, step: Step<'a>) -> Self {
        Self { rule: self.rule, wording: self.wording, ..self.base::<M>().child(step) }
    }

    /// The scope of the same value, under a step that adds no segment.
    #[inline]
    pub(crate) fn beside<M: Mode>(&'a self, step: Step<'a>) -> Self {
        Self { facts: self.facts, ..self.child::<M>(step) }
    }

    #[inline(always)]
    pub(crate) fn with(mut self, facts: Flow) -> Self {
        self.facts = self.facts.and(facts);
        self
    }

    /// Notes that something is wrong, and says whether this walk is one that writes errors.
    #[inline(always)]
    pub(crate) fn explains<M: Mode>(&self) -> bool {
        std::hint::cold_path();
        if !M::EXPLAINS {
            self.run().is_suspect.set(true);
        }
        M::EXPLAINS
    }

    /// Runs a rule that is too costly to run twice: the walk that explains a create skips those
    /// that the first walk saw pass.
    #[inline]
    pub(crate) fn run_costly<M: Mode>(&self, rule: impl FnOnce()) {
        let Run { is_suspect, costly_passes: passes, .. } = self.run();
        if M::EXPLAINS && passes.get() > 0 {
            passes.set(passes.get() - 1);
        } else if M::EXPLAINS || !is_suspect.get() {
            rule();
            passes.set(passes.get() + usize::from(!M::EXPLAINS && !is_suspect.get()));
        }
    }

    /// Goes one level of nesting further down, unless that is too deep.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn deepen(&mut self) -> bool {
        let deeper = self.comparison(Likeness::Exact).deeper();
        self.level += 1;
        deeper.is_some()
    }

    #[inline]
    pub(crate) fn comparison(&self, likeness: Likeness) -> Comparison<'a> {
        Comparison::new(likeness, self.level, &self.run().too_deep)
    }

    #[inline]
    pub(crate) fn is_sensitive(&self) -> bool {
        self.facts.has(Flow::SENSITIVE)
    }

    /// Where an error here stands, in what the client sent.
    pub(crate) fn sent_path(&self) -> FieldPath {
        self.trail.path_of(true)
    }

    pub(crate) fn path(&self) -> FieldPath {
        self.trail.path_of(false)
    }
}

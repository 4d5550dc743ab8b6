//! What to run, and in which order. Wrappers have become guards on single tasks.

use validation_language::parse::Unit;
use validation_language::tags::Quorum;

use crate::model::{Condition, Constant, Field, FieldPath, Name, Reach, Tag, Variant, Wrapper};

/// The rules of a struct or variant, or of a probe.
#[derive(Clone, Default)]
pub struct Plan<'a> {
    /// Runs on what changed, behind its gates.
    pub local: Block<'a>,
    /// Cross-field rules. Each starts again from the holder, whatever the gates said.
    pub hoisted: Vec<Hoisted<'a>>,
}

#[derive(Clone)]
pub struct Hoisted<'a> {
    /// It runs while all of these hold, and in full when one has just become true.
    pub conditions: Vec<Condition>,
    /// The other field that it reads. When that changes, it runs on unchanged values too.
    pub input: Option<Input<'a>>,
    /// The route from the holder to the rule, and nothing else.
    pub block: Block<'a>,
}

#[derive(Clone)]
pub enum Input<'a> {
    Value { path: FieldPath, or: Option<&'a Constant> },
    Names(&'a FieldPath),
}

/// One list of tags: its gates run first, and can stop the rest.
#[derive(Clone, Default)]
pub struct Block<'a> {
    /// What its unconditional tags say the value is.
    pub refinements: Vec<Refinement<'a>>,
    /// List identities inside wrappers, which hold for the whole block while they are enforced.
    pub forks: Vec<(Vec<Guard<'a>>, Refinement<'a>)>,
    pub probes: Vec<Probe<'a>>,
    pub tasks: Vec<Task<'a>>,
}

#[derive(Clone, PartialEq)]
pub enum Refinement<'a> {
    Reading(Unit),
    Atomic,
    Set {
        ordered: bool,
    },
    /// The keys are sorted by id.
    Map {
        keys: Vec<&'a Name>,
        ordered: bool,
    },
}

/// Runs the tags of a `tightened` or `relaxed` on the stored value, to see if it earns an allowance.
#[derive(Clone)]
pub struct Probe<'a> {
    pub id: u32,
    /// The option of `relaxed`.
    pub option: Option<&'a syn::Expr>,
    pub plan: Plan<'a>,
}

#[derive(Clone, PartialEq)]
pub enum Guard<'a> {
    Plain(&'a Wrapper),
    Tightened { probe: u32 },
    Relaxed { probe: u32, option: &'a syn::Expr, loose: bool },
}

#[derive(Clone)]
pub struct Task<'a> {
    /// `None` for the tasks that every field and variant has.
    pub tag: Option<&'a Tag>,
    pub guards: Vec<Guard<'a>>,
    /// What the tags inside the same wrappers say the value is.
    pub refinements: Vec<Refinement<'a>>,
    pub action: Action<'a>,
}

#[derive(Clone)]
pub enum Action<'a> {
    /// The task's tag, which judges this value.
    Rule(Setting),
    /// What is left of `required` or `optional` beside a hoisted rule: it only skips.
    SkipUnset,
    Unique,
    /// Runs nothing, but has the compiler check the value's type.
    Expect(Expectation<'a>),
    Into(Access<'a>, Block<'a>),
    /// Only until hoisting moves the condition out.
    When(Condition, Block<'a>),
    /// Only until its siblings are found: a member, discriminator or dependency, and once it has
    /// been lifted to the parent, the way back to its value.
    Relation(Option<Access<'a>>),
    Group(Group<'a>),
    Dependency {
        trigger: Access<'a>,
        other: &'a FieldPath,
        required: bool,
    },
    /// Forbids the value in the modes that it does not list.
    Unlisted {
        discriminator: &'a Field,
        modes: Vec<(&'a Constant, Vec<Guard<'a>>)>,
    },
    /// The rules that a stand-in has for a field of another struct.
    With(&'a Name, &'a syn::Type),
    /// The rules of the field's type.
    Descend(&'a Field),
    Variant {
        variant: &'a Variant,
        exclusion: Plan<'a>,
        content: Plan<'a>,
    },
}

/// What the tags beside a rule mean for it.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub excludes_zero: bool,
    pub has_presence_tag: bool,
    /// Whether the value's type shows its list identity, so that the compiler can check it.
    pub identity_is_known: bool,
}

#[derive(Clone)]
pub enum Expectation<'a> {
    List,
    Key(&'a Name),
    /// Changed items are paired, so the transition rules on them can fire.
    Pairing,
    KeyedBy(Vec<&'a Name>),
    /// The value is an `Option` of something that has a zero.
    Zero,
}

#[derive(Clone, Copy)]
pub enum Access<'a> {
    /// The same value, for tags whose gates stop only each other.
    Here,
    /// A field of the holder.
    Field(&'a Field),
    Reach(&'a Reach),
}

#[derive(Clone)]
pub struct Group<'a> {
    pub quorum: Quorum,
    pub discriminator: Option<Access<'a>>,
    pub members: Vec<Member<'a>>,
    /// The first that the discriminator or a member has.
    pub message: Option<&'a str>,
}

#[derive(Clone)]
pub struct Member<'a> {
    pub tag: &'a Tag,
    pub access: Access<'a>,
    pub guards: Vec<Guard<'a>>,
}

impl PartialEq for Access<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Field(a), Self::Field(b)) => a.name == b.name,
            (Self::Reach(a), Self::Reach(b)) => a == b,
            _ => false,
        }
    }
}

impl Guard<'_> {
    pub fn probe(&self) -> Option<u32> {
        match self {
            Self::Plain(_) => None,
            Self::Tightened { probe } | Self::Relaxed { probe, .. } => Some(*probe),
        }
    }
}

impl<'a> Task<'a> {
    pub fn new(tag: Option<&'a Tag>, action: Action<'a>) -> Self {
        Self { tag, guards: Vec::new(), refinements: Vec::new(), action }
    }

    pub fn is_gate(&self) -> bool {
        let gate_tag =
            self.tag.is_some_and(|tag| tag.value_tag().is_some_and(|it| it.spec().is_gate));
        gate_tag && matches!(self.action, Action::Rule(_) | Action::SkipUnset)
    }

    pub fn inner(&self) -> Option<&Block<'a>> {
        match &self.action {
            Action::Into(_, block) | Action::When(_, block) => Some(block),
            _ => None,
        }
    }

    pub fn inner_mut(&mut self) -> Option<&mut Block<'a>> {
        match &mut self.action {
            Action::Into(_, block) | Action::When(_, block) => Some(block),
            _ => None,
        }
    }

    /// Whether a probe's allowance guards this task, or one of its members or modes.
    pub fn is_under(&self, probe: u32) -> bool {
        let under = |guards: &[Guard]| guards.iter().any(|guard| guard.probe() == Some(probe));
        under(&self.guards)
            || match &self.action {
                Action::Group(group) => group.members.iter().any(|member| under(&member.guards)),
                Action::Unlisted { modes, .. } => modes.iter().any(|(_, guards)| under(guards)),
                _ => false,
            }
    }
}

impl<'a> Block<'a> {
    pub fn of(tasks: Vec<Task<'a>>) -> Self {
        Self { tasks, ..Self::default() }
    }

    /// A block on the same value, with other tasks.
    pub fn with(&self, tasks: Vec<Task<'a>>) -> Self {
        Self {
            refinements: self.refinements.clone(),
            forks: self.forks.clone(),
            probes: self.probes.clone(),
            tasks,
        }
    }

    /// Whether it ends with the rules of the value's type.
    pub fn descends(&self) -> bool {
        matches!(self.tasks.last(), Some(Task { action: Action::Descend(_), .. }))
    }

    pub fn uses(&self, probe: u32) -> bool {
        self.tasks
            .iter()
            .any(|task| task.is_under(probe) || task.inner().is_some_and(|inner| inner.uses(probe)))
    }
}

impl Plan<'_> {
    pub fn is_empty(&self) -> bool {
        self.local.tasks.is_empty() && self.hoisted.is_empty()
    }
}

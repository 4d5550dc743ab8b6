//! What tags are lowered to: checks that each stand alone, with their conditions and inputs.

use std::rc::Rc;

use validation_runtime::describe::{GroupKind, Limit, Literal, Transition};
use validation_runtime::{Quoted, Reason, RuleId};

use super::Obstacle;
use super::cel::Expr;
use super::place::Place;
use super::render::{UserRule, Value};

#[derive(Clone)]
pub(super) struct Check {
    /// The tag that it comes from. One tag may need several checks.
    pub source: Source,
    /// The value that is tested. Below a list or map, every such value is.
    pub subject: Place,
    pub test: Test,
    pub stage: Stage,
    /// The check applies only if all of these hold.
    pub guards: Vec<Guard>,
    /// Whether an unset subject is refused by another check.
    pub required: bool,
    /// A failure is excused if the check applied to the stored object and none of these changed.
    pub inputs: Vec<Input>,
    /// Where the error stands.
    pub at: Place,
    pub reason: Reason,
    pub message: String,
}

#[derive(Clone, PartialEq)]
pub(super) struct Source {
    pub id: Option<RuleId>,
    pub name: String,
    pub place: Place,
}

/// How strictly a check counts. Of nested stages the later one in this list wins.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Stage {
    Enforced,
    /// The warning that a `tightened` tag gives instead of an error.
    Lifted,
    Warned,
    Shadowed,
}

#[derive(Clone)]
pub(super) enum Test {
    Set(bool),
    /// The subject stands in this relation, such as `<=`, to the operand.
    Compare(&'static str, Operand),
    MultipleOf(Operand),
    Size(Limit, u64),
    /// Whether it matches a pattern in the API server's syntax.
    Matches(String, bool),
    /// The part of a format that is not a pattern.
    Function(fn(&Value) -> Expr),
    /// It passes this validator of Kubernetes' `format` library.
    Library(&'static str),
    /// Whether it is one of these.
    Among(Vec<Literal>, bool),
    /// `native` if it was declared with `list_type`.
    Unique {
        native: bool,
    },
    KeyOf(Place),
    Group(GroupKind, Vec<Place>),
    /// The guard holds: a dependency, or one member of a discriminated union.
    Holds(Guard),
    Update(Transition),
    Immutable,
    Monotonic,
    Cel(Rc<UserRule>),
    Impossible(Obstacle),
}

#[derive(Clone)]
pub(super) enum Operand {
    Literal(Literal),
    Field { place: Place, or: Option<Literal> },
}

#[derive(Clone, PartialEq)]
pub(super) enum Guard {
    Set(Place),
    Is(Place, Vec<Literal>),
    Subresource(String),
    Allowed(Rc<Allowance>),
    Not(Box<Guard>),
    Any(Vec<Guard>),
    /// Both hold, or neither does.
    Same(Box<[Guard; 2]>),
}

/// The stored value at a place fails some checks and passes others.
pub(super) struct Allowance {
    pub place: Place,
    pub fails: Vec<Check>,
    pub passes: Vec<Check>,
}

/// Each wrapper has its own.
impl PartialEq for Allowance {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Input {
    Value(Place),
    IsSet(Place),
    /// What CEL's `has` says of a value.
    IsThere(Place),
    /// Whether a value is one of these.
    Is(Place, Vec<Literal>),
    /// A list that counts as changed when it gets its first items.
    Filled(Place),
}

impl Stage {
    /// Whether a part of a group that has this stage is in force at `stage`. A `tightened` part is
    /// there twice, and its two copies never meet.
    pub fn counts_at(self, stage: Self) -> bool {
        self == stage || (self < stage && self != Self::Lifted && stage != Self::Lifted)
    }
}

impl Check {
    /// The places that its guards and inputs name.
    pub fn places(&self) -> Vec<&Place> {
        let inputs = self.inputs.iter().map(Input::place);
        inputs.chain(self.guards.iter().flat_map(Guard::places)).collect()
    }

    /// Whether a change to the value at `place` can change the verdict.
    pub fn reads(&self, place: &Place) -> bool {
        let holds_it = |input: &Input| matches!(input, Input::Value(read) if place.is_within(read));
        self.inputs.iter().any(holds_it) || self.places().iter().any(|read| read.is_within(place))
    }
}

impl Input {
    fn place(&self) -> &Place {
        let (Self::Value(place)
        | Self::IsSet(place)
        | Self::IsThere(place)
        | Self::Is(place, _)
        | Self::Filled(place)) = self;
        place
    }
}

impl Guard {
    fn places(&self) -> Vec<&Place> {
        match self {
            Self::Set(place) | Self::Is(place, _) => vec![place],
            Self::Subresource(_) | Self::Allowed(_) => Vec::new(),
            Self::Not(inner) => inner.places(),
            Self::Any(guards) => guards.iter().flat_map(Self::places).collect(),
            Self::Same(guards) => guards.iter().flat_map(Self::places).collect(),
        }
    }

    pub fn is(self, value: bool) -> Self {
        if value { self } else { Self::Not(Box::new(self)) }
    }

    /// Whether it is about the request, not about one version of the object.
    pub fn is_about_request(&self) -> bool {
        matches!(self.positive(), Self::Subresource(_) | Self::Allowed(_))
    }

    pub fn positive(&self) -> &Self {
        if let Self::Not(inner) = self { inner.positive() } else { self }
    }
}

impl Test {
    /// Whether it is also about a subject that is `None`.
    pub fn sees_none(&self) -> bool {
        use Transition::{NoSet, NoUnset};
        matches!(self, Self::Set(_) | Self::Immutable | Self::Update(NoSet | NoUnset))
    }

    pub fn is_transition(&self) -> bool {
        match self {
            Self::Cel(rule) => rule.is_transition(),
            _ => matches!(self, Self::Update(_) | Self::Immutable | Self::Monotonic),
        }
    }
}

/// A constant as a message shows it.
pub(super) fn show(literal: &Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::Integer(value) => value.to_string(),
        Literal::Float(value) => value.to_string(),
        Literal::String(value) => Quoted(value).to_string(),
    }
}

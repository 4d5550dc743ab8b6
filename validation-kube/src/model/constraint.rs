//! What tags are lowered to: tests that each stand alone, with their conditions and inputs.

use std::rc::Rc;

use validation_cel::Reads;
use validation_language::Stage;
use validation_language::formats::{Format, Part};
use validation_language::tags::{Quorum, Relation, Takes, ValueTag};
use validation_runtime::describe::{Argument, KeyPart, Literal};
use validation_runtime::{Reason, RuleId};

use super::{Guard, Place, Shape, UserRule};

const TYPE: &str = "type";

#[derive(Clone)]
pub(crate) struct Constraint {
    /// The tag that it comes from. One tag may need several constraints.
    pub source: Source,
    /// The value that is tested. Below a list or map, every such value is.
    pub subject: Place,
    pub test: Test,
    pub stage: Stage,
    /// It applies only if all of these hold.
    pub conditions: Vec<Guard>,
    /// It is skipped if one of these finds its value unset.
    pub gates: Vec<Gate>,
    /// A failure is excused if it applied to the stored object and none of these changed.
    pub inputs: Vec<Input>,
    /// Whether the tags that make it up stand under conditions that it does not show.
    pub is_approximate: bool,
    /// Where the error stands.
    pub at: Place,
    pub reason: Reason,
    pub message: String,
    /// Whether a `message` tag gave that.
    pub is_worded: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Source {
    /// `None` for a demand that a type makes without a tag.
    pub id: Option<RuleId>,
    /// Such as `max_length`.
    pub name: String,
    /// The tag as it would be written if it were alone in its wrappers.
    pub written: String,
    /// The feature gates that those wrappers name.
    pub options: Vec<String>,
    /// The value that it stands on.
    pub place: Place,
}

/// A tag that stops others when its value is unset. Gates that stop others only by failing need
/// no record, as the object is refused anyway.
#[derive(Clone)]
pub(crate) struct Gate {
    pub place: Place,
    pub tag: ValueTag,
    pub stage: Stage,
    pub conditions: Vec<Guard>,
}

#[derive(Clone)]
pub(crate) enum Test {
    /// The tag refuses nothing by itself.
    Nothing,
    /// A row of the table of tags, whose argument is no field.
    Value(ValueTag, Argument),
    /// A row whose argument is another field, and what stands in for that when it is `None`.
    Related(ValueTag, Place, Option<Literal>),
    /// A piece of a format, for an export that checks it piece by piece.
    Part(Part),
    /// A format, for an export that has the API server's own validator for it.
    Validator(&'static Format),
    /// Its Rust type can read it.
    Readable,
    /// It is not this variant.
    Excludes(String),
    Unique(Identity),
    KeyOf {
        wanted: bool,
        holder: Place,
    },
    /// So many of these members are set.
    Group(Quorum, Vec<Source>),
    /// The member is set when the discriminator has this name, and only then.
    Selected {
        discriminator: Place,
        member: Source,
        name: String,
        is_partial: bool,
    },
    /// If the subject is set, `other` is set, or unless `required`, is not.
    Dependency {
        other: Place,
        required: bool,
    },
    /// It is set only when the discriminator has one of these values.
    OnlyIn {
        discriminator: Place,
        modes: Vec<Literal>,
    },
    Cel(Rc<UserRule>),
    /// The Rust function of this name.
    Custom(String),
    /// A tag that names what is not there, or that a later release wrote.
    Unknown,
}

/// What makes two items copies of each other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Identity {
    /// That of the list, as `list_type` gave it.
    ListType,
    /// That of the list, as `unique` gave it.
    Unique,
    By(Vec<KeyPart>),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Input {
    Value(Place),
    /// What a `cel` rule reads of the items of a list or map.
    Parts(Place, Reads),
    /// The names of the items of a list or map.
    Names(Place),
    IsSet(Place),
    /// What CEL's `has` says of a value.
    IsThere(Place),
    /// Whether a value is one of these.
    Is(Place, Vec<Literal>),
    /// A list that counts as changed when it gets its first items.
    Filled(Place),
}

impl Source {
    /// A demand that has no tag.
    pub fn implicit(name: &str, place: &Place) -> Self {
        Self {
            id: None,
            name: name.into(),
            written: String::new(),
            options: Vec::new(),
            place: place.clone(),
        }
    }

    /// The demand that a value's Rust type can read it.
    pub fn of_type(place: &Place) -> Self {
        Self::implicit(TYPE, place)
    }

    pub fn is_type(&self) -> bool {
        self.name == TYPE
    }

    /// Whether it belongs to a type of k8s-openapi, which a user cannot give tags.
    pub fn is_built_in(&self) -> bool {
        self.id.map_or(self.name == "format" && self.written.is_empty(), |id| {
            id.owner.starts_with("validation_runtime::") || is_native(id)
        })
    }

    /// Whether it is built into a value that has the API server's own rules, which are too many for CEL.
    pub fn is_native(&self) -> bool {
        let is_within = || self.place.0.iter().any(|(_, shape)| shape.has_native_rules());
        self.id.is_some_and(is_native) || (self.is_built_in() && is_within())
    }
}

impl Shape {
    /// Whether it is a struct that has the API server's own rules.
    pub fn has_native_rules(&self) -> bool {
        let mut tags = self.members().iter().flat_map(|it| &*it.tags).chain(&*self.tags);
        tags.any(|tag| is_native(tag.id.0))
    }
}

fn is_native(id: RuleId) -> bool {
    id.owner.starts_with("validation_builtin::")
}

impl Constraint {
    /// One that always applies to `source`'s value, and has an error at that value.
    pub fn new(source: &Source, test: Test, message: String) -> Self {
        let subject = if test.sees_none() { source.place.clone() } else { source.place.value() };
        let input =
            if test.tag() == Some(ValueTag::Required) { Input::IsSet } else { Input::Value };
        Self {
            source: source.clone(),
            stage: Stage::Enforced,
            conditions: Vec::new(),
            gates: Vec::new(),
            inputs: vec![input(subject.clone())],
            is_approximate: false,
            at: source.place.clone(),
            reason: test.tag().map_or(Reason::Invalid, |tag| tag.spec().reason),
            is_worded: false,
            message,
            subject,
            test,
        }
    }

    /// Its conditions, then its gates.
    pub fn guards(&self) -> impl Iterator<Item = Guard> {
        self.conditions.iter().cloned().chain(self.gates.iter().map(Gate::guard))
    }

    /// Whether an unset subject is refused by another constraint.
    pub fn is_required(&self) -> bool {
        self.gates.iter().any(|it| {
            it.tag == ValueTag::Required && it.stage == Stage::Enforced && it.conditions.is_empty()
        })
    }

    /// The places that it reads.
    pub fn places(&self) -> Vec<&Place> {
        let conditions =
            self.conditions.iter().chain(self.gates.iter().flat_map(|gate| &gate.conditions));
        let gates = self.gates.iter().map(|gate| &gate.place);
        self.inputs
            .iter()
            .map(Input::place)
            .chain(conditions.flat_map(Guard::places))
            .chain(gates)
            .collect()
    }

    /// Whether a change to the value at `place` can change the verdict.
    pub fn reads(&self, place: &Place) -> bool {
        let holds_it = |input: &Input| matches!(input, Input::Value(read) if place.is_within(read));
        self.inputs.iter().any(holds_it) || self.places().iter().any(|read| read.is_within(place))
    }

    pub fn reads_secret(&self) -> bool {
        self.places().iter().any(|place| place.is_sensitive() || place.shape().holds_secret())
    }

    /// Whether it is the warning that a `tightened` tag gives in place of its error.
    pub fn is_lifted(&self) -> bool {
        self.stage == Stage::Lifted
    }
}

impl Gate {
    fn guard(&self) -> Guard {
        let set = Guard::Set(self.place.clone());
        if self.conditions.is_empty() {
            return set;
        }
        Guard::Any(self.conditions.iter().cloned().map(|it| it.is(false)).chain([set]).collect())
    }
}

impl Input {
    pub fn place(&self) -> &Place {
        let (Self::Value(place)
        | Self::Parts(place, _)
        | Self::Names(place)
        | Self::IsSet(place)
        | Self::IsThere(place)
        | Self::Is(place, _)
        | Self::Filled(place)) = self;
        place
    }
}

impl Test {
    pub fn plain(tag: ValueTag) -> Self {
        Self::Value(tag, Argument::Nothing)
    }

    /// Its row in the table.
    pub fn tag(&self) -> Option<ValueTag> {
        if let Self::Value(tag, _) | Self::Related(tag, ..) = self { Some(*tag) } else { None }
    }

    /// Whether it is an upper limit on a size.
    pub fn is_size_bound(&self) -> bool {
        self.tag().is_some_and(|tag| matches!(tag.spec().takes, Takes::Size(Relation::AtMost, _)))
    }

    /// Whether it is also about a subject that is `None`.
    pub fn sees_none(&self) -> bool {
        use ValueTag::{Forbidden, Immutable, NoSet, NoUnset, Required};
        matches!(self.tag(), Some(Required | Forbidden | Immutable | NoSet | NoUnset))
            || matches!(self, Self::OnlyIn { .. } | Self::Dependency { .. })
    }

    pub fn is_transition(&self) -> bool {
        match self {
            Self::Cel(user) => user.rule.is_transition,
            _ => self.tag().is_some_and(|tag| tag.spec().is_transition),
        }
    }

    /// Whether several tags make it up.
    pub fn is_joint(&self) -> bool {
        matches!(self, Self::Group(..) | Self::Selected { .. } | Self::OnlyIn { .. })
    }
}

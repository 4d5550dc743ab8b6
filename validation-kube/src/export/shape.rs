//! A type as a tree, with what tags say about equality worked in.

use std::rc::Rc;

use serde_json::Value as Json;
use validation_runtime::describe::{self, ListType, Rule, Tag};

use super::Obstacle;
use super::place::Step;
use crate::scheme::tags::hides;

#[derive(Clone)]
pub(super) struct Shape {
    pub kind: Kind,
    pub optional: bool,
    /// The tags on the type itself.
    pub tags: Vec<Tag>,
    /// What an `Option` or a newtype holds. It has the same `kind`.
    pub inner: Option<Rc<Shape>>,
    pub opaque: bool,
    pub sensitive: bool,
    /// Why the value cannot be read.
    pub hidden: Option<Obstacle>,
    /// What decides equality, if nested or conditional tags have refined this shape.
    pub declared: Option<Rc<Shape>>,
    pub missing: Missing,
}

/// What serde makes of a field that is missing.
#[derive(Clone, PartialEq)]
pub(super) enum Missing {
    /// `None`, a zero or an empty collection.
    Unset,
    Is(Json),
    Unknown,
}

#[derive(Clone)]
pub(super) enum Kind {
    Scalar(Scalar),
    List(List),
    Map { key: Rc<Shape>, value: Rc<Shape> },
    Struct(Rc<[Member]>),
    Enum(Rc<[Variant]>),
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Bool,
    Integer,
    Float,
    IntOrString,
    Text,
    /// A `String` that a `format` gives a type. It may not parse.
    Formatted(Unit),
    /// A Rust type that is a string on the wire.
    Typed(Unit),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Quantity,
    Duration,
    Time,
    Date,
    Bytes,
}

#[derive(Clone)]
pub(super) struct List {
    pub item: Rc<Shape>,
    /// The fields that identify an item. Without any, its whole value does.
    pub keys: Vec<String>,
    pub ordered: bool,
    /// Whether valid items may share an identity, as under `custom_unique`.
    pub lenient: bool,
    pub is_rust_set: bool,
}

pub(super) struct Member {
    pub step: Step,
    pub shape: Rc<Shape>,
    pub tags: Vec<Tag>,
}

pub(super) struct Variant {
    pub described: describe::Variant,
    pub content: Member,
}

impl Shape {
    pub fn new(kind: Kind) -> Self {
        let (tags, inner, hidden, declared) = (Vec::new(), None, None, None);
        Self {
            kind,
            optional: false,
            tags,
            inner,
            opaque: false,
            sensitive: false,
            hidden,
            declared,
            missing: Missing::Unset,
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Kind::Scalar(scalar) = self.kind { Some(scalar) } else { None }
    }

    pub fn unit(&self) -> Option<Unit> {
        match self.scalar()? {
            Scalar::Formatted(unit) | Scalar::Typed(unit) => Some(unit),
            _ => None,
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.kind, Kind::List(_) | Kind::Map { .. })
    }

    /// How many comparisons it takes to spell out its equality, roughly.
    pub fn leaves(&self) -> usize {
        match &self.kind {
            Kind::Scalar(_) | Kind::Unknown => 1,
            Kind::List(List { item, .. }) | Kind::Map { value: item, .. } => 2 + item.leaves(),
            Kind::Struct(members) => members.iter().map(|member| member.shape.leaves()).sum(),
            Kind::Enum(variants) => {
                1 + variants.iter().map(|variant| variant.content.shape.leaves()).sum::<usize>()
            }
        }
    }

    pub fn members(&self) -> &[Member] {
        if let Kind::Struct(members) = &self.kind { members } else { &[] }
    }

    /// The members that lead to the field `name`, through any that are flattened.
    pub fn route(&self, name: &str) -> Option<Vec<&Member>> {
        let own = self.members().iter().find(|member| member.step.name() == Some(name));
        own.map(|member| vec![member]).or_else(|| {
            let mut flattened =
                self.members().iter().filter(|m| matches!(m.step, Step::Flattened(_)));
            flattened.find_map(|member| Some([vec![member], member.shape.route(name)?].concat()))
        })
    }

    /// The shape as `tags` describe it.
    pub fn refined<'t>(mut self, tags: impl IntoIterator<Item = &'t Tag> + Clone) -> Self {
        for tag in tags.clone() {
            let refine =
                |shape: &mut Rc<Self>, tags| *shape = Rc::new((**shape).clone().refined(tags));
            match (&tag.rule, &mut self.kind) {
                (Rule::Opaque, _) => self.opaque = true,
                (Rule::Sensitive, _) => self.sensitive = true,
                (Rule::Subfield { .. } | Rule::Item { .. } | Rule::Entry { .. }, _) => {
                    self.sensitive |= hides(tag)
                }
                (Rule::Format(name), Kind::Scalar(scalar @ Scalar::Text)) => {
                    *scalar = super::formats::unit(name).map_or(Scalar::Text, Scalar::Formatted);
                }
                (Rule::ListType(ListType::Set | ListType::Map), Kind::List(list)) => {
                    list.ordered = false
                }
                (Rule::ListMapKey(key), Kind::List(list)) if !list.keys.contains(key) => {
                    list.keys.push(key.clone());
                }
                (Rule::CustomUnique, Kind::List(list)) => list.lenient = true,
                (
                    Rule::EachVal(tags),
                    Kind::List(List { item, .. }) | Kind::Map { value: item, .. },
                )
                | (Rule::EachKey(tags), Kind::Map { key: item, .. }) => refine(item, tags),
                _ => {}
            }
        }
        self.inner = self.inner.map(|inner| Rc::new((*inner).clone().refined(tags)));
        self
    }
}

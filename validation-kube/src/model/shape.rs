//! A value as it is on the wire, with what tags say about its equality worked in.

use std::cell::LazyCell;
use std::ops::Deref;
use std::rc::Rc;

use serde_json::Value as Json;
use validation_language::parse::Unit;
use validation_runtime::describe::{DefaultValue, Representation, Tag};

use super::Step;

#[derive(Clone)]
pub(crate) struct Shape {
    pub kind: Kind,
    pub optional: bool,
    /// The outermost definition that makes it up.
    pub name: Option<Rc<str>>,
    /// The tags on the type itself.
    pub tags: Rc<[Tag]>,
    /// What an `Option` or a newtype holds. It has the same `kind`.
    pub inner: Option<ShapeRef>,
    /// Whether the rules of its type are left out.
    pub opaque: bool,
    pub partial: bool,
    pub sensitive: bool,
    /// Whether `None` differs from an empty list or map.
    pub empty_counts: bool,
    /// Whether `""`, `0` or `false` is `None`.
    pub zero_is_none: bool,
    /// Whether `required` or `optional` stands on it.
    pub is_gated: bool,
    /// Whether it is a stand-in's, and so has more parts than it shows.
    pub has_unlisted_parts: bool,
    /// Why its JSON does not tell what the rules see.
    pub hidden: Option<Opacity>,
    /// The Rust type, if that reads less than `kind` says.
    pub reader: Option<Rc<str>>,
    /// What decides equality, if nested or conditional tags have refined this shape.
    pub declared: Option<ShapeRef>,
    /// If serde fills it in when it is missing: with what, as far as that is known.
    pub default: Option<Option<DefaultValue>>,
}

/// A shape that is unfolded when it is first looked at, since a type can hold itself.
#[derive(Clone)]
pub(crate) struct ShapeRef(Rc<LazyCell<Shape, Box<dyn FnOnce() -> Shape>>>);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opacity {
    /// It is a type inside itself.
    Recursive,
    /// Only serde can tell how it is laid out.
    Layout,
    /// serde makes it from another value.
    Converted,
}

/// What serde makes of a field that is missing.
#[derive(Clone, PartialEq)]
pub(crate) enum Missing {
    /// `None`, a zero or an empty collection.
    Unset,
    Is(Json),
    Unknown,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Scalar(Scalar),
    List(List),
    Map { key: ShapeRef, value: ShapeRef },
    Struct(Rc<[Member]>),
    Tuple(Rc<[Member]>),
    Enum(Rc<[Variant]>),
    Unit,
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scalar {
    Bool,
    Integer,
    Float,
    IntOrString,
    Text,
    /// A `String` that a `format` gives a type. It may not parse.
    Formatted(Unit),
    /// A Rust type that is a string on the wire.
    Typed(Unit),
    /// A duration in serde's form.
    Span,
}

#[derive(Clone)]
pub(crate) struct List {
    pub item: ShapeRef,
    /// The fields that identify an item. Without any, its whole value does.
    pub keys: Vec<String>,
    pub ordered: bool,
    /// Whether valid items may share an identity, as under `custom_unique`.
    pub lenient: bool,
    pub is_rust_set: bool,
    /// Whether its tags accept that a changed item may have no counterpart.
    pub waives_pairing: bool,
}

pub(crate) struct Member {
    pub step: Step,
    pub shape: ShapeRef,
    pub tags: Rc<[Tag]>,
    pub aliases: Vec<String>,
}

pub(crate) struct Variant {
    pub name: String,
    pub representation: Representation,
    /// Whether it stands for every unknown name.
    pub other: bool,
    pub is_unit: bool,
    pub content: Member,
}

impl ShapeRef {
    pub(super) fn lazy(unfold: impl FnOnce() -> Shape + 'static) -> Self {
        Self(Rc::new(LazyCell::new(Box::new(unfold))))
    }

    pub(super) fn map(&self, change: impl FnOnce(Shape) -> Shape + 'static) -> Self {
        let original = self.clone();
        Self::lazy(move || change(Shape::clone(&original)))
    }
}

impl From<Shape> for ShapeRef {
    fn from(shape: Shape) -> Self {
        Self::lazy(|| shape)
    }
}

impl Deref for ShapeRef {
    type Target = Shape;

    fn deref(&self) -> &Shape {
        &self.0
    }
}

impl Shape {
    pub fn new(kind: Kind) -> Self {
        let (name, tags, inner, hidden, reader, declared, default) = Default::default();
        let (optional, opaque, partial, sensitive, empty_counts, is_gated, has_unlisted_parts) =
            Default::default();
        Self {
            kind,
            optional,
            name,
            tags,
            inner,
            opaque,
            partial,
            sensitive,
            empty_counts,
            zero_is_none: false,
            is_gated,
            has_unlisted_parts,
            hidden,
            reader,
            declared,
            default,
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

    pub fn list(&self) -> Option<&List> {
        if let Kind::List(list) = &self.kind { Some(list) } else { None }
    }

    /// The shape of a list's items, or of a map's values.
    pub fn element(&self) -> Option<&ShapeRef> {
        match &self.kind {
            Kind::List(List { item, .. }) | Kind::Map { value: item, .. } => Some(item),
            _ => None,
        }
    }

    pub fn is_collection(&self) -> bool {
        self.element().is_some()
    }

    pub fn members(&self) -> &[Member] {
        if let Kind::Struct(members) | Kind::Tuple(members) = &self.kind { members } else { &[] }
    }

    pub fn variants(&self) -> &[Variant] {
        if let Kind::Enum(variants) = &self.kind { variants } else { &[] }
    }

    /// The names of its variants, if it is an enum that is a string on the wire.
    pub fn names(&self) -> Option<Vec<&str>> {
        let Kind::Enum(variants) = &self.kind else { return None };
        variants.iter().map(|it| it.is_name().then_some(it.name.as_str())).collect()
    }

    /// Whether it is an enum with a variant for every unknown name.
    pub fn has_catch_all(&self) -> bool {
        self.variants().iter().any(|variant| variant.other)
    }

    /// The members that lead to the field that tags call `name`, through any that are flattened.
    pub fn route(&self, name: &str) -> Option<Vec<&Member>> {
        let own = self.members().iter().find(|member| member.step.is_named(name));
        own.map(|member| vec![member]).or_else(|| {
            let mut flattened = self
                .members()
                .iter()
                .filter(|it| it.step.stays() && it.shape.hidden != Some(Opacity::Recursive));
            flattened.find_map(|member| Some([vec![member], member.shape.route(name)?].concat()))
        })
    }

    /// The least and the greatest integer that its Rust type reads, and whether that takes 0.
    pub fn range(&self) -> Option<(i128, i128, bool)> {
        let reader = self.reader.as_deref().filter(|_| self.scalar() == Some(Scalar::Integer))?;
        let (number, takes_zero) = reader
            .strip_prefix("NonZero<")
            .map_or((reader, true), |rest| (rest.trim_end_matches('>'), false));
        let bits = number.get(1..)?.parse().unwrap_or(usize::BITS).min(i128::BITS - 2);
        Some(if number.starts_with('i') {
            (-1 << (bits - 1), (1 << (bits - 1)) - 1, takes_zero)
        } else {
            ((!takes_zero).into(), (1 << bits) - 1, true)
        })
    }

    /// Whether it is, or can hold, anything `sensitive`.
    pub fn holds_secret(&self) -> bool {
        self.holds(&|it| it.sensitive)
    }

    /// Whether it is, or can hold, a Rust type that reads several strings as one value, as a URL does.
    pub fn has_spellings(&self) -> bool {
        self.holds(&|it| {
            it.scalar() == Some(Scalar::Text)
                && !matches!(it.reader.as_deref(), None | Some("char" | "Ipv4Addr"))
        })
    }

    fn holds(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let members = self.members().iter().chain(self.variants().iter().map(|it| &it.content));
        let mut parts = members.map(|member| &member.shape).chain(self.element());
        test(self)
            || (self.hidden != Some(Opacity::Recursive) && parts.any(|part| part.holds(test)))
    }

    /// What it is, in a word for people.
    pub fn type_name(&self) -> &'static str {
        match self.kind {
            Kind::Scalar(Scalar::Bool) => "boolean",
            Kind::Scalar(Scalar::Integer) => "integer",
            Kind::Scalar(Scalar::Float) => "number",
            Kind::Scalar(Scalar::IntOrString) => "integer or string",
            Kind::Scalar(Scalar::Text | Scalar::Formatted(_)) => "string",
            Kind::Scalar(Scalar::Typed(Unit::Quantity)) => "quantity",
            Kind::Scalar(Scalar::Typed(Unit::Duration)) => "duration string",
            Kind::Scalar(Scalar::Typed(Unit::Time)) => "time",
            Kind::Scalar(Scalar::Typed(Unit::Date)) => "date",
            Kind::Scalar(Scalar::Typed(Unit::Bytes)) => "bytes",
            Kind::Scalar(Scalar::Span) => "duration",
            Kind::List(_) => "list",
            Kind::Map { .. } => "map",
            Kind::Struct(_) => "object",
            Kind::Tuple(_) => "tuple",
            Kind::Enum(_) => "enum",
            Kind::Unit => "no content",
            Kind::Unknown => "any",
        }
    }
}

impl Variant {
    /// Whether it is a string on the wire.
    pub fn is_name(&self) -> bool {
        self.is_unit && self.representation == Representation::External
    }
}

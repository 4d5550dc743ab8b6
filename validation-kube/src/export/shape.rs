//! The description unfolded into a tree, with what tags say about equality worked in.

use std::rc::Rc;

use validation_runtime::describe::{
    self, Body, Description, Field, ListType, Representation, Rule, Tag, Type,
};

use super::Obstacle;
use super::place::Step;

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
    pub fn of(description: &Description) -> Rc<Self> {
        Rc::new(Unfolder { description, open: Vec::new() }.shape(&description.root))
    }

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

    fn wrapped(self) -> Self {
        Self { tags: Vec::new(), inner: Some(Rc::new(self.clone())), ..self }
    }

    fn hide(self, obstacle: Option<Obstacle>) -> Self {
        Self { hidden: obstacle.or(self.hidden), ..self }
    }
}

struct Unfolder<'d> {
    description: &'d Description,
    /// The definitions being unfolded, outermost first.
    open: Vec<&'d str>,
}

impl<'d> Unfolder<'d> {
    fn shape(&mut self, ty: &'d Type) -> Shape {
        Shape::new(match ty {
            Type::Bool => Kind::Scalar(Scalar::Bool),
            Type::Integer => Kind::Scalar(Scalar::Integer),
            Type::Float => Kind::Scalar(Scalar::Float),
            Type::String => Kind::Scalar(Scalar::Text),
            Type::IntOrString => Kind::Scalar(Scalar::IntOrString),
            Type::Quantity => Kind::Scalar(Scalar::Typed(Unit::Quantity)),
            Type::Time => Kind::Scalar(Scalar::Typed(Unit::Time)),
            Type::Date => Kind::Scalar(Scalar::Typed(Unit::Date)),
            Type::Bytes => Kind::Scalar(Scalar::Typed(Unit::Bytes)),
            Type::Any | Type::Duration => Kind::Unknown,
            Type::List(item) | Type::Set(item) => {
                let (item, is_rust_set) = (Rc::new(self.shape(item)), matches!(ty, Type::Set(_)));
                let (keys, ordered) = (Vec::new(), !is_rust_set);
                Kind::List(List { item, keys, ordered, lenient: false, is_rust_set })
            }
            Type::Map { key, value } => {
                Kind::Map { key: Rc::new(self.shape(key)), value: Rc::new(self.shape(value)) }
            }
            Type::Tuple(types) => {
                let member = |(position, ty): (usize, _)| {
                    let (step, shape) =
                        (Step::Field(position.to_string()), Rc::new(self.shape(ty)));
                    Member { step, shape, tags: Vec::new() }
                };
                let members = types.iter().enumerate().map(member).collect();
                return Shape::new(Kind::Struct(members)).hide(Some(Obstacle::Representation));
            }
            Type::Optional(inner) => {
                return Shape { optional: true, ..self.shape(inner).wrapped() };
            }
            Type::Named(name) => return self.named(name),
        })
    }

    /// A type within itself is unfolded once more, so that its rules can be reported.
    fn named(&mut self, name: &'d str) -> Shape {
        let open = &self.open;
        let recursive = open.contains(&name).then_some(Obstacle::Recursive);
        let unfolded = recursive.is_some() && (1..open.len()).any(|i| open[..i].contains(&open[i]));
        let Some(definition) = self.description.definitions.get(name).filter(|_| !unfolded) else {
            return Shape::new(Kind::Unknown).hide(Some(Obstacle::Recursive));
        };
        self.open.push(name);
        let shape = self.body(&definition.body).refined(&definition.tags);
        self.open.pop();
        Shape { tags: definition.tags.clone(), ..shape }.hide(recursive)
    }

    fn body(&mut self, body: &'d Body) -> Shape {
        match body {
            Body::Unit => Shape::new(Kind::Struct(Rc::new([]))),
            Body::Newtype(ty) => self.shape(ty).wrapped(),
            Body::Struct(fields) | Body::Tuple(fields) => {
                let positional = matches!(body, Body::Tuple(_)).then_some(Obstacle::Representation);
                let members = fields.iter().map(|field| self.member(field)).collect();
                Shape::new(Kind::Struct(members)).hide(positional)
            }
            Body::Enum(variants) => {
                let untagged =
                    variants.iter().any(|v| v.representation == Representation::Untagged);
                let variants = variants.iter().map(|variant| self.variant(variant)).collect();
                Shape::new(Kind::Enum(variants)).hide(untagged.then_some(Obstacle::Representation))
            }
        }
    }

    fn member(&mut self, field: &'d Field) -> Member {
        let shape = self.shape(&field.ty).refined(&field.tags);
        // A flattened map takes what other fields leave, and an `Option` is set if it parses.
        let unclear = field.flatten && (shape.optional || shape.is_collection());
        let step = if field.flatten { Step::Flattened } else { Step::Field }(field.name.clone());
        let shape = Rc::new(shape.hide(unclear.then_some(Obstacle::Representation)));
        Member { step, shape, tags: field.tags.clone() }
    }

    fn variant(&mut self, variant: &'d describe::Variant) -> Variant {
        let field = match &variant.representation {
            _ if variant.body == Body::Unit => None,
            Representation::External => Some(variant.name.clone()),
            Representation::Adjacent { content, .. } => Some(content.clone()),
            Representation::Internal { .. } | Representation::Untagged => None,
        };
        let step = Step::Variant { name: variant.name.clone(), field };
        let shape = Rc::new(Shape {
            tags: variant.tags.clone(),
            ..self.body(&variant.body).refined(&variant.tags)
        });
        Variant { described: variant.clone(), content: Member { step, shape, tags: Vec::new() } }
    }
}

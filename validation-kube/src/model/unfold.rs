//! Unfolds a description, which refers to its types by name, into a [`Shape`].

use std::rc::Rc;

use serde_json::{Value as Json, json};
use validation_language::parse::Unit;
use validation_runtime::describe::{
    self, Body, DefaultValue, Description, Field, Literal, Representation, Tag, Type,
};

use super::refine::Refinement;
use super::shape::Member;
use super::{Kind, List, Missing, Opacity, Scalar, Shape, ShapeRef, Step, Variant};

/// How many newtypes may lie around a value. Only one that holds nothing but itself has more.
const MAX_NEWTYPES: usize = 64;

#[derive(Clone)]
pub(super) struct Unfolder {
    description: Rc<Description>,
    /// The definitions being unfolded, outermost first.
    open: Vec<Rc<str>>,
    /// How many of the last of them are newtypes around one value.
    newtypes: usize,
}

type Readers<'a> = std::slice::Iter<'a, String>;

impl Unfolder {
    pub fn new(description: &Description) -> Self {
        Self { description: Rc::new(description.clone()), open: Vec::new(), newtypes: 0 }
    }

    pub fn root(&self) -> ShapeRef {
        self.shape(&self.description.root, &mut self.description.readers.iter())
    }

    pub fn shape(&self, ty: &Type, readers: &mut Readers) -> ShapeRef {
        match ty {
            Type::Optional(inner) => {
                self.shape(inner, readers).map(|it| Shape { optional: true, ..it.wrapped() })
            }
            Type::Named(name) => {
                let (unfolder, name) = (self.clone(), Rc::from(name.as_str()));
                ShapeRef::lazy(move || unfolder.named(name))
            }
            _ => {
                let reader =
                    readers.next().filter(|it| !it.is_empty()).map(|it| it.as_str().into());
                let kind = Self { newtypes: 0, ..self.clone() }.kind(ty, readers);
                let is_serdes = matches!(kind, Kind::Tuple(_) | Kind::Scalar(Scalar::Span));
                Shape { reader, ..Shape::new(kind).hide(is_serdes, Opacity::Layout) }.into()
            }
        }
    }

    fn kind(&self, ty: &Type, readers: &mut Readers) -> Kind {
        match ty {
            Type::Bool => Kind::Scalar(Scalar::Bool),
            Type::Integer => Kind::Scalar(Scalar::Integer),
            Type::Float => Kind::Scalar(Scalar::Float),
            Type::String => Kind::Scalar(Scalar::Text),
            Type::IntOrString => Kind::Scalar(Scalar::IntOrString),
            Type::Duration => Kind::Scalar(Scalar::Span),
            Type::GoDuration => Kind::Scalar(Scalar::Typed(Unit::Duration)),
            Type::Quantity => Kind::Scalar(Scalar::Typed(Unit::Quantity)),
            Type::Time => Kind::Scalar(Scalar::Typed(Unit::Time)),
            Type::Date => Kind::Scalar(Scalar::Typed(Unit::Date)),
            Type::Bytes => Kind::Scalar(Scalar::Typed(Unit::Bytes)),
            Type::List(item) | Type::Set(item) => {
                let (item, is_rust_set) = (self.shape(item, readers), matches!(ty, Type::Set(_)));
                let (keys, ordered) = (Vec::new(), !is_rust_set);
                Kind::List(List {
                    item,
                    keys,
                    ordered,
                    lenient: false,
                    is_rust_set,
                    waives_pairing: false,
                })
            }
            Type::Map { key, value } => {
                Kind::Map { key: self.shape(key, readers), value: self.shape(value, readers) }
            }
            Type::Tuple(types) => {
                let member = |(position, ty)| {
                    let (tags, aliases) = Default::default();
                    Member {
                        step: Step::Position(position),
                        shape: self.shape(ty, readers),
                        tags,
                        aliases,
                    }
                };
                Kind::Tuple(types.iter().enumerate().map(member).collect())
            }
            _ => Kind::Unknown,
        }
    }

    fn named(mut self, name: Rc<str>) -> Shape {
        let (description, is_recursive) = (self.description.clone(), self.open.contains(&name));
        let Some(definition) =
            description.definitions.get(&*name).filter(|_| self.newtypes < MAX_NEWTYPES)
        else {
            return Shape::new(Kind::Unknown).hide(true, Opacity::Recursive);
        };
        if !is_recursive {
            self.open.push(name.clone());
        }
        let mut shape = self.body(&definition.body, &definition.tags, &definition.readers);
        shape.has_unlisted_parts |= definition.has_unlisted_fields;
        if definition.has_unlisted_fields && definition.body == Body::Struct(Vec::new()) {
            shape.kind = Kind::Unknown;
        }
        Shape { name: Some(name), ..shape }
            .hide(is_recursive, Opacity::Recursive)
            .hide(definition.converted, Opacity::Converted)
    }

    fn body(&self, body: &Body, tags: &[Tag], readers: &[String]) -> Shape {
        let (inside, refinement) = (Self { newtypes: 0, ..self.clone() }, Refinement::of(tags));
        let shape = match body {
            Body::Newtype(ty) => {
                let inner =
                    Self { newtypes: self.newtypes + 1, ..inside }.shape(ty, &mut readers.iter());
                return Shape {
                    tags: tags.into(),
                    ..Shape::clone(&inner).refined(refinement).wrapped()
                };
            }
            Body::Struct(fields) => {
                Shape::new(Kind::Struct(fields.iter().map(|it| inside.member(it, None)).collect()))
            }
            Body::Tuple(fields) => {
                let members = fields
                    .iter()
                    .enumerate()
                    .map(|(position, it)| inside.member(it, Some(position)));
                Shape::new(Kind::Tuple(members.collect())).hide(true, Opacity::Layout)
            }
            Body::Enum(variants) => {
                let is_untagged =
                    variants.iter().any(|it| it.representation == Representation::Untagged);
                Shape::new(Kind::Enum(variants.iter().map(|it| inside.variant(it)).collect()))
                    .hide(is_untagged, Opacity::Layout)
            }
            _ => Shape::new(Kind::Unit),
        };
        Shape { tags: tags.into(), ..shape.refined(refinement) }
    }

    fn member(&self, field: &Field, position: Option<usize>) -> Member {
        let Field { name, flatten, converted, .. } = field;
        let (flatten, converted, refinement) = (*flatten, *converted, Refinement::of(&field.tags));
        let default =
            field.defaulted.then(|| field.default.0.clone().or(field.steady_default.clone()));
        let shape = self.shape(&field.ty, &mut field.readers.iter()).map(move |shape| {
            // A flattened map takes what other fields leave, and an `Option` is set if it parses.
            let is_unclear = flatten && (shape.optional || shape.is_collection());
            shape
                .refined(refinement)
                .defaulted(default)
                .hide(is_unclear, Opacity::Layout)
                .hide(converted, Opacity::Converted)
        });
        let named = if flatten { Step::Flattened } else { Step::Field }(name.clone());
        let step = position.map_or(named, Step::Position);
        Member { step, shape, tags: field.tags.as_slice().into(), aliases: field.aliases.clone() }
    }

    fn variant(&self, variant: &describe::Variant) -> Variant {
        let describe::Variant { name, representation, other, aliases, .. } = variant.clone();
        let is_unit = variant.body == Body::Unit;
        let field = match &representation {
            Representation::External if !is_unit => Some(name.clone()),
            Representation::Adjacent { content, .. } if !is_unit => Some(content.clone()),
            _ => None,
        };
        let (unfolder, variant) = (self.clone(), variant.clone());
        let shape = ShapeRef::lazy(move || {
            unfolder
                .body(&variant.body, &variant.tags, &variant.readers)
                .hide(variant.converted, Opacity::Converted)
        });
        let content = Member {
            step: Step::Variant { name: name.clone(), field },
            shape,
            tags: Rc::default(),
            aliases,
        };
        Variant { name, representation, other, is_unit, content }
    }
}

impl Shape {
    /// An `Option` or a newtype around it. What steers the descent stays on the value inside.
    fn wrapped(self) -> Self {
        Self {
            tags: Rc::default(),
            inner: Some(self.clone().into()),
            opaque: false,
            partial: false,
            ..self
        }
    }

    fn defaulted(self, default: Option<Option<DefaultValue>>) -> Self {
        let same = default.clone();
        Self { inner: self.inner.map(|inner| inner.map(|it| it.defaulted(same))), default, ..self }
    }

    fn hide(self, is_hidden: bool, why: Opacity) -> Self {
        Self { hidden: is_hidden.then_some(why).or(self.hidden), ..self }
    }

    pub fn missing(&self) -> Missing {
        match &self.default {
            None | Some(Some(DefaultValue::Unset)) => Missing::Unset,
            // A CRD cannot tell a missing `Option`, which has the default, from a null one.
            Some(Some(DefaultValue::Single(literal))) if !self.optional => {
                self.on_wire(literal).map_or(Missing::Unknown, Missing::Is)
            }
            Some(_) => Missing::Unknown,
        }
    }

    /// How a value of this shape is written, if its literal tells.
    fn on_wire(&self, literal: &Literal) -> Option<Json> {
        match (&self.kind, literal) {
            (Kind::Scalar(Scalar::IntOrString | Scalar::Span | Scalar::Typed(Unit::Bytes)), _) => {
                None
            }
            (Kind::Scalar(_), Literal::Bool(value)) => Some(json!(value)),
            (Kind::Scalar(_), Literal::Integer(value)) => Some(i64::try_from(*value).ok()?.into()),
            (Kind::Scalar(_), Literal::Float(value)) => value.is_finite().then(|| json!(value)),
            (Kind::Scalar(_), Literal::String(text)) => Some(json!(text)),
            (Kind::Enum(_), Literal::String(name)) => self.names().map(|_| json!(name)),
            _ => None,
        }
    }
}

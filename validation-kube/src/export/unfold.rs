//! Unfolds a description, which refers to its types by name, into a [`Shape`].

use std::rc::Rc;

use serde_json::{Value as Json, json};
use validation_runtime::describe::{
    self, Body, DefaultValue, Description, Field, Literal, Representation, Type,
};

use super::Obstacle;
use super::place::Step;
use super::shape::{Kind, List, Member, Missing, Scalar, Shape, Unit, Variant};

impl Shape {
    pub fn of(description: &Description) -> Rc<Self> {
        Rc::new(Unfolder { description, open: Vec::new() }.shape(&description.root))
    }

    fn wrapped(self) -> Self {
        Self { tags: Vec::new(), inner: Some(Rc::new(self.clone())), ..self }
    }

    /// The shape of `field`, with its default.
    fn defaulted(self, field: &Field) -> Self {
        let missing = match &field.default.0 {
            _ if !field.defaulted => Missing::Unset,
            Some(DefaultValue::Unset) => Missing::Unset,
            // A CRD cannot tell a missing `Option`, which has the default, from a null one.
            Some(DefaultValue::Single(literal)) if !self.optional => {
                self.on_wire(literal).map_or(Missing::Unknown, Missing::Is)
            }
            _ => Missing::Unknown,
        };
        self.if_missing(&missing)
    }

    fn if_missing(self, missing: &Missing) -> Self {
        let inner = self.inner.map(|inner| Rc::new(Shape::clone(&inner).if_missing(missing)));
        Self { inner, missing: missing.clone(), ..self }
    }

    /// How a value of this shape is written, if its literal tells.
    fn on_wire(&self, literal: &Literal) -> Option<Json> {
        let is_name = |Variant { described, .. }: &Variant| {
            described.body == Body::Unit && described.representation == Representation::External
        };
        match (&self.kind, literal) {
            (Kind::Scalar(Scalar::IntOrString | Scalar::Typed(Unit::Bytes)), _) => None,
            (Kind::Scalar(_), Literal::Bool(value)) => Some(json!(value)),
            (Kind::Scalar(_), Literal::Integer(value)) => Some(i64::try_from(*value).ok()?.into()),
            (Kind::Scalar(_), Literal::Float(value)) => value.is_finite().then(|| json!(value)),
            (Kind::Scalar(_), Literal::String(text)) => Some(json!(text)),
            (Kind::Enum(all), Literal::String(name)) if all.iter().all(is_name) => {
                Some(json!(name))
            }
            _ => None,
        }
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
        let shape = self.shape(&field.ty).refined(&field.tags).defaulted(field);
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

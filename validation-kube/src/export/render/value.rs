//! One value of an object as an expression sees it: whether it is there, and how to read it.

use std::rc::Rc;

use serde_json::{Value as Json, json};
use validation_language::parse::Unit;
use validation_runtime::describe::{Literal, Representation};

use super::selection::Selection;
use crate::export::Obstacle;
use crate::export::cel::{Dialect, Expr, Infix, Macro, NULL, Op, TRUE, all, any, constant, word};
use crate::model::Schema;
use crate::model::{Kind, Missing, Opacity, Scalar, ShapeRef, Step, Variant};

#[derive(Clone)]
pub(in crate::export) struct Value<'a> {
    pub dialect: Dialect,
    pub shape: ShapeRef,
    pub schema: Schema<'a>,
    pub wire: Expr,
    /// Nothing on the way to it is `None`.
    pub reached: Expr,
    /// Once reached, it is on the wire and not null, nor a zero that stands for `None`.
    pub present: Expr,
    /// Whether serde puts a default in its place if it is not present. Otherwise it is `None`,
    /// or the schema requires it.
    pub defaulted: bool,
    /// What it is made from, if it is only some of a list's items.
    pub selection: Option<Rc<Selection<'a>>>,
}

impl<'a> Value<'a> {
    pub fn new(dialect: Dialect, shape: ShapeRef, schema: Schema<'a>, wire: Expr) -> Self {
        let hidden = shape
            .hidden
            .map(Obstacle::from)
            .or((dialect.is_crd && !schema.is_typed()).then_some(Obstacle::Untyped));
        let wire = match (&wire, hidden) {
            (Expr::Gap(_), _) | (_, None) => wire,
            (_, Some(obstacle)) => obstacle.into(),
        };
        let value = Self {
            dialect,
            shape,
            schema,
            wire,
            reached: TRUE,
            present: TRUE,
            defaulted: false,
            selection: None,
        };
        match value.zero().filter(|_| value.shape.zero_is_none) {
            Some(zero) => Self { present: !value.wire.clone().equals(constant(zero)), ..value },
            None => value,
        }
    }

    /// The same value, known to be there as `wire`.
    pub fn named(&self, wire: Expr) -> Self {
        Self {
            defaulted: self.defaulted,
            ..Self::new(self.dialect, self.shape.clone(), self.schema, wire)
        }
    }

    /// Whether it is not `None`. To every rule a list or map is never that.
    pub fn is_some(&self) -> Expr {
        let counts = self.defaulted || self.shape.is_collection();
        self.reached.clone() & if counts { TRUE } else { self.present.clone() }
    }

    /// What `has` says of it in a `cel` rule.
    pub fn is_there(&self) -> Expr {
        match self.shape.scalar() {
            _ if self.shape.optional => self.reached.clone() & self.present.clone(),
            Some(Scalar::Formatted(unit)) if unit != Unit::Quantity && unit != Unit::Bytes => {
                self.is_set()
            }
            _ => self.is_some(),
        }
    }

    pub fn is_set(&self) -> Expr {
        let zero = self.zero().filter(|_| !self.shape.optional);
        let differs = match zero {
            _ if self.shape.is_collection() => {
                self.read(|it| it.wire.clone().size().infix(Infix::Greater, constant(0)))
            }
            Some(Json::Bool(_)) => self.read(Self::parsed),
            Some(zero @ Json::String(_)) => {
                self.read(|it| !it.text().equals(constant(zero.clone())))
            }
            Some(zero) => self.read(|it| !it.parsed().equals(constant(zero.clone()))),
            None => TRUE,
        };
        self.is_some() & differs
    }

    /// What `of` says of a value that [is some](Self::is_some), be it on the wire or a default.
    pub fn read(&self, of: impl Fn(&Self) -> Expr) -> Expr {
        let written = of(&Self { reached: TRUE, present: TRUE, ..self.clone() });
        if self.present == TRUE || !(self.defaulted || self.shape.is_collection()) {
            return written;
        }
        let default = match (self.schema.default(), &self.shape.missing()) {
            (Some(default), _) | (_, Missing::Is(default)) if !self.shape.optional => {
                Some(default.clone())
            }
            _ => self.zero(),
        };
        let default = self.named(default.map_or(Obstacle::UnknownDefault.into(), constant));
        self.present.clone().choose(written, of(&default))
    }

    /// Whether nothing can be said of it, as it may be missing and then be anything.
    pub fn has_unknown_default(&self) -> bool {
        [Obstacle::UnknownDefault, Obstacle::Converted]
            .iter()
            .any(|it| self.present.contains(&(*it).into()))
    }

    /// The value that counts as unset outside an `Option`.
    pub fn zero(&self) -> Option<Json> {
        Some(match self.shape.kind {
            Kind::Scalar(Scalar::Bool) => json!(false),
            Kind::Scalar(Scalar::Integer) => json!(0),
            Kind::Scalar(Scalar::Float) => json!(0.0),
            Kind::Scalar(Scalar::Text | Scalar::Formatted(_)) => json!(""),
            Kind::List(_) => json!([]),
            Kind::Map { .. } => json!({}),
            _ => return None,
        })
    }

    /// Takes a step that leads to one value.
    pub fn step(&self, step: &Step, shape: &ShapeRef) -> Self {
        let same = |reached| Self {
            reached: self.reached.clone() & reached,
            present: if self.defaulted { self.present.clone() } else { TRUE },
            defaulted: self.defaulted,
            ..Self::new(self.dialect, shape.clone(), self.schema, self.wire.clone())
        };
        let entered = if self.defaulted { TRUE } else { self.present.clone() };
        match step {
            Step::Field(name) => self.field(name, shape),
            Step::Inner if self.shape.optional == shape.optional => {
                Self { shape: shape.clone(), ..self.clone() }
            }
            Step::Inner | Step::Flattened(_) => same(entered),
            Step::Is(name) => {
                let is = self.read(|it| it.wire.clone().through("type").equals(word(name)));
                Self { defaulted: false, ..same(entered & is) }
            }
            Step::Variant { name, field } => {
                let chosen = same(entered & self.is_among(&[Literal::String(name.clone())]));
                field.as_ref().map_or(chosen.clone(), |field| {
                    Self { shape: self.shape.clone(), ..chosen }.field(field, shape)
                })
            }
            Step::Item(key) => {
                let found = self.each(Macro::Exists, |item| item.has_key(key));
                Self { present: found, ..self.element(shape, Obstacle::Unsupported.into()) }
            }
            Step::Entry(Literal::String(key)) => self.entry(constant(key.as_str()), shape),
            Step::Entry(key) => self.entry(constant(key.to_string()), shape),
            Step::Matching(condition) => self.matching(condition, shape),
            Step::Total(path) => self.total(path, shape),
            Step::Position(_) => Self {
                present: Obstacle::Representation.into(),
                ..Self::new(
                    self.dialect,
                    shape.clone(),
                    Schema::UNKNOWN,
                    Obstacle::Representation.into(),
                )
            },
            Step::Items(_) | Step::Values | Step::Keys => {
                self.element(shape, Obstacle::OutOfReach.into())
            }
        }
    }

    fn field(&self, name: &str, shape: &ShapeRef) -> Self {
        let schema = self.schema.property(name);
        let wire = match self.wire {
            Expr::Gap(_) => self.wire.clone(),
            _ => self.wire.clone().select(name),
        };
        let field = Self::new(self.dialect, shape.clone(), schema, wire);
        let has = match self.dialect.is_crd {
            // The conversion may make `None` of what is there, or the reverse.
            _ if shape.hidden == Some(Opacity::Converted)
                && shape.inner.as_ref().is_none_or(|it| it.hidden.is_none()) =>
            {
                field.wire.clone()
            }
            // A policy may guard a CRD that has no such default.
            true if schema.default().is_some() && !schema.may_be_null() => TRUE,
            true if !schema.is_typed() => field.wire.clone(),
            false if schema.may_be_null() => {
                self.wire.clone().has(name) & !self.wire.clone().select(name).equals(NULL)
            }
            _ => self.wire.clone().has(name),
        };
        let (outer, inner) = if self.defaulted {
            (TRUE, self.present.clone())
        } else {
            (self.present.clone(), TRUE)
        };
        let required = self.schema.required().any(|required| required == name) && inner == TRUE;
        let is_unknown = shape.missing() == Missing::Unknown && schema.default().is_none();
        Self {
            reached: self.reached.clone() & outer,
            present: if is_unknown && !required {
                Obstacle::UnknownDefault.into()
            } else {
                inner & has & field.present.clone()
            },
            defaulted: !shape.optional && !required,
            ..field
        }
    }

    /// The field that tags call `name`.
    pub fn member(&self, name: &str) -> Self {
        let unknown = || Self { wire: Obstacle::Unsupported.into(), ..self.clone() };
        self.shape.route(name).map_or_else(unknown, |route| {
            route
                .into_iter()
                .fold(self.clone(), |value, member| value.step(&member.step, &member.shape))
        })
    }

    /// The item of this list, or the value of this map, that `wire` stands for.
    pub fn element(&self, shape: &ShapeRef, wire: Expr) -> Self {
        let schema = if matches!(self.shape.kind, Kind::List(_)) {
            self.schema.items()
        } else {
            self.schema.values()
        };
        let element = Self::new(self.dialect, shape.clone(), schema, wire);
        let is_null = element.wire.clone().through("dyn").equals(NULL);
        let nullable = shape.optional && schema.may_be_null();
        Self {
            reached: self.reached.clone(),
            present: if nullable { !is_null } else { TRUE },
            ..element
        }
    }

    /// The field at `path`.
    pub fn at(&self, path: &[String]) -> Self {
        path.iter().fold(self.clone(), |value, name| value.member(name))
    }

    pub fn key(&self, shape: &ShapeRef, wire: Expr) -> Self {
        let wire = match shape.scalar() {
            Some(Scalar::Integer) => wire.through("int"),
            Some(Scalar::Bool) => wire.equals(constant("true")),
            _ => wire,
        };
        self.computed(shape, wire)
    }

    /// A value that has no schema, and needs none to be read.
    pub fn computed(&self, shape: &ShapeRef, wire: Expr) -> Self {
        Self::new(self.dialect.untyped(), shape.clone(), Schema::UNKNOWN, wire)
    }

    pub fn holds(&self, key: Expr) -> Expr {
        self.present.clone() & key.infix(Infix::In, self.wire.clone())
    }

    pub fn entry(&self, key: Expr, shape: &ShapeRef) -> Self {
        let entry = self.element(shape, self.wire.clone().index(key.clone()));
        Self { present: self.holds(key) & entry.present.clone(), ..entry }
    }

    /// A loop, such as `all` or `exists`, over the items of a list.
    pub fn each(&self, name: Macro, body: impl Fn(Self) -> Expr) -> Expr {
        let Kind::List(list) = &self.shape.kind else { return Obstacle::Unsupported.into() };
        if let Some(selection) = &self.selection {
            return selection.each(name, &body);
        }
        self.read(|it| it.wire.clone().each(name, |item| body(it.element(&list.item, item))))
    }

    pub fn has_key(&self, key: &[(String, Literal)]) -> Expr {
        all(key.iter().map(|(name, value)| self.member(name).is_among(std::slice::from_ref(value))))
    }

    /// Whether it is some, and one of `values`.
    pub fn is_among(&self, values: &[Literal]) -> Expr {
        let among = self.read(|it| match (&it.shape.kind, it.shape.unit()) {
            (Kind::Enum(variants), _) => {
                let named = |name: &str| values.contains(&Literal::String(name.to_owned()));
                let chosen = variants.iter().filter(|variant| named(&variant.name));
                any(chosen.map(|variant| it.is_variant(variant, variants)))
            }
            (_, Some(_)) => {
                it.parses()
                    & any(values.iter().map(|value| it.compare(Infix::Equal, &it.literal(value))))
            }
            // A list cannot mix integers and strings.
            _ if it.shape.scalar() == Some(Scalar::IntOrString) => {
                any(values.iter().map(|value| it.parsed().equals(it.literal(value).wire)))
            }
            _ => {
                let known =
                    values.iter().map(|value| it.literal(value).parsed()).filter(Expr::is_constant);
                it.parsed().infix(Infix::In, Op::List.of(known))
            }
        });
        self.is_some() & among
    }

    fn is_variant(&self, variant: &Variant, all_variants: &[Variant]) -> Expr {
        if variant.other {
            let known = all_variants.iter().filter(|other| !other.other);
            return !any(known.map(|other| self.is_variant(other, all_variants)));
        }
        let names = || [&variant.name].into_iter().chain(&variant.content.aliases);
        let (wire, is_name) = (self.wire.clone(), |text: Expr| {
            text.infix(Infix::In, constant(Vec::from_iter(names().cloned())))
        });
        let is_unit = |variant: &Variant| variant.is_unit;
        match &variant.representation {
            Representation::External if all_variants.iter().all(is_unit) => is_name(wire),
            Representation::External if !all_variants.iter().any(is_unit) => {
                wire.has(&variant.name)
            }
            Representation::Internal { tag } | Representation::Adjacent { tag, .. } => {
                wire.clone().has(tag) & is_name(wire.select(tag))
            }
            _ => Obstacle::Representation.into(),
        }
    }
}

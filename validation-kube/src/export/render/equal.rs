//! The runtime's semantic equality, spelled out where CEL's `==` would say otherwise.

use validation_runtime::describe::{Body, Literal, Representation};

use super::Value;
use crate::export::Obstacle;
use crate::export::cel::{Dialect, Expr, Op, TRUE, all, any, constant};
use crate::export::shape::{Kind, List, Scalar, Unit};

const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

impl Value<'_> {
    /// Whether two values are equal, where either may be `None`.
    pub fn equals(&self, other: &Self) -> Expr {
        let declared = |value: &Self| Self {
            shape: value.shape.declared.clone().unwrap_or(value.shape.clone()),
            ..value.clone()
        };
        declared(self).both(&declared(other), Self::same)
    }

    /// Whether they are written alike, which is cheaper to ask.
    pub fn is_verbatim(&self, other: &Self) -> Expr {
        let written = |value: &Self| value.reached.clone() & value.present.clone();
        written(self).equals(written(other)) & (!written(self) | self.is_written_as(other))
    }

    /// A CRD compares sets by finding each item of the right side on the left. The stored side goes
    /// there, because a repeat in it could otherwise hide a new item.
    fn is_written_as(&self, stored: &Self) -> Expr {
        let [left, right] =
            if self.shape.scalar().is_some() { [self, stored] } else { [stored, self] };
        left.wire.clone().equals(right.wire.clone())
    }

    /// Whether two items of `list` are one and the same item.
    pub fn identifies(&self, other: &Self, list: &List) -> Expr {
        if list.keys.is_empty() {
            return self.equals(other);
        }
        all(list.keys.iter().map(|key| self.member(key).equals(&other.member(key))))
    }

    fn both(&self, other: &Self, same: impl Fn(&Self, &Self) -> Expr) -> Expr {
        let same = match self.shape.kind {
            // Each field of a struct sees to its own default.
            Kind::Struct(_) => same(&self.entered(), &other.entered()),
            _ if self.shape.is_collection() => {
                let (a, b) = (self.or_empty(), other.or_empty());
                let filled = |it: &Self| Self { reached: TRUE, present: TRUE, ..it.clone() };
                return (a.is_set() & b.is_set())
                    .choose(same(&filled(&a), &filled(&b)), a.is_set().equals(b.is_set()));
            }
            _ => self.read(|a| other.read(|b| same(a, b))),
        };
        self.is_some().equals(other.is_some()) & (!self.is_some() | same)
    }

    fn entered(&self) -> Self {
        Self {
            reached: TRUE,
            present: if self.defaulted { self.present.clone() } else { TRUE },
            ..self.clone()
        }
    }

    /// A list or map under a `None` is an empty one too.
    pub fn or_empty(&self) -> Self {
        Self { reached: TRUE, present: self.reached.clone() & self.present.clone(), ..self.clone() }
    }

    fn same(&self, other: &Self) -> Expr {
        let size = |value: &Self| value.wire.clone().through("size");
        match &self.shape.kind {
            _ if self.is_plain() && self.present == TRUE && other.present == TRUE => {
                self.is_written_as(other)
            }
            Kind::Scalar(_) => self.same_scalar(other),
            Kind::Struct(members) => all(members
                .iter()
                .map(|m| self.step(&m.step, &m.shape).equals(&other.step(&m.step, &m.shape)))),
            Kind::Enum(variants) => any(variants.iter().map(|variant| {
                let name = [Literal::String(variant.described.name.clone())];
                let content = |value: &Self| Self {
                    reached: TRUE,
                    ..value.step(&variant.content.step, &variant.content.shape)
                };
                self.is_among(&name) & other.is_among(&name) & content(self).equals(&content(other))
            })),
            Kind::List(list) if list.is_rust_set => self.is_within(other) & other.is_within(self),
            Kind::List(list) => size(self).equals(size(other)) & self.same_items(other, list),
            Kind::Map { value, .. } => {
                let entries = self.wire.clone().each("all", |key| {
                    let entry =
                        |map: &Self| map.element(value, map.wire.clone().index(key.clone()));
                    other.holds(key.clone()) & entry(self).equals(&entry(other))
                });
                size(self).equals(size(other)) & entries
            }
            Kind::Unknown => Obstacle::Opaque.into(),
        }
    }

    fn same_scalar(&self, other: &Self) -> Expr {
        match self.shape.unit() {
            Some(Unit::Bytes) => {
                self.text().equals(other.text())
                    | same_but_for_spare_bits(self.text(), other.text())
            }
            Some(_) if self.retyped().is_none() => {
                self.wire.clone().equals(other.wire.clone())
                    | (self.parses() & other.parses() & self.compare("==", other))
            }
            _ => self.compare("==", other),
        }
    }

    fn same_items(&self, other: &Self, list: &List) -> Expr {
        if list.ordered {
            return self.wire.clone().bind("all", |[index, item]| {
                let beside = other.element(&list.item, other.wire.clone().index(index));
                self.element(&list.item, item).equals(&beside)
            });
        }
        if list.lenient {
            let copies = |list: &Self, item: &Self| list.count(|other| item.equals(&other));
            return self.each("all", |item| copies(self, &item).equals(copies(other, &item)));
        }
        if self.element(&list.item, TRUE).is_plain()
            && list.item.scalar().is_some()
            && self.dialect == Dialect::Policy
        {
            return Op::Function("sets.equivalent".to_owned())
                .of([self.wire.clone(), other.wire.clone()]);
        }
        self.is_within(other)
    }

    fn is_within(&self, other: &Self) -> Expr {
        self.each("all", |item| other.each("exists", |candidate| item.equals(&candidate)))
    }

    /// How many items of a list `test` holds for.
    pub fn count(&self, test: impl Fn(Self) -> Expr) -> Expr {
        self.read(|list| list.each("filter", &test).through("size"))
    }

    /// Whether `==` on what is written says what the runtime says.
    pub fn is_plain(&self) -> bool {
        let element = |shape| {
            let element = self.element(shape, TRUE);
            element.present == TRUE && element.is_plain()
        };
        match &self.shape.kind {
            Kind::Scalar(Scalar::Formatted(_) | Scalar::Typed(_)) => false,
            Kind::Scalar(_) => self.retyped().is_none(),
            Kind::List(list) => {
                let server_sorts = self.dialect == Dialect::Crd
                    && matches!(self.schema.list_type(), "set" | "map");
                list.ordered != server_sorts
                    && !list.lenient
                    && !list.is_rust_set
                    && element(&list.item)
            }
            Kind::Map { value, .. } => element(value),
            Kind::Struct(members) => {
                // Fields that serde skips or flattens, or that are kept unread, would count too.
                let described = self
                    .schema
                    .get("properties")
                    .and_then(|all| all.as_object())
                    .map(|all| all.len());
                described == Some(members.len())
                    && self.schema.get("x-kubernetes-preserve-unknown-fields").is_none()
                    && members.iter().all(|member| {
                        let field = self.named(self.wire.clone()).step(&member.step, &member.shape);
                        member.step.field().is_some_and(|name| self.schema.guarantees(name))
                            && field.is_plain()
                    })
            }
            Kind::Enum(variants) => {
                variants.iter().map(|variant| &variant.described).all(|variant| {
                    variant.body == Body::Unit
                        && variant.representation == Representation::External
                        && !variant.other
                })
            }
            // Without a type in the schema it is free-form JSON.
            Kind::Unknown => {
                self.schema.get("x-kubernetes-preserve-unknown-fields").is_some()
                    && self.schema.get("properties").is_none()
            }
        }
    }
}

/// The character before the padding has bits that stand for nothing.
fn same_but_for_spare_bits(a: Expr, b: Expr) -> Expr {
    let padding = |text: &Expr| text.clone().call("indexOf", [constant("=")]);
    let last = || padding(&a).infix("-", constant(1));
    let head = |text: &Expr| text.clone().call("substring", [constant(0), last()]);
    let spare = a.clone().call("endsWith", [constant("==")]).choose(constant(16), constant(4));
    let bits = |text: &Expr| {
        constant(BASE64)
            .call("indexOf", [text.clone().call("charAt", [last()])])
            .infix("/", spare.clone())
    };
    padding(&a).infix(">", constant(0))
        & padding(&a).equals(padding(&b))
        & head(&a).equals(head(&b))
        & bits(&a).equals(bits(&b))
}

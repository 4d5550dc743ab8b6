//! The runtime's semantic equality, spelled out where CEL's `==` would say otherwise.

use validation_cel::Reads;
use validation_language::parse::Unit;
use validation_runtime::describe::Literal;

use super::Value;
use crate::export::Obstacle;
use crate::export::cel::{Expr, FALSE, Infix, Macro, Op, TRUE, all, any, constant, function};
use crate::model::{Kind, List, Scalar, Step};

const MAX_INDEXES: i64 = 256;
const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

impl Value<'_> {
    /// Whether two values are equal, where either may be `None`.
    pub fn equals(&self, other: &Self) -> Expr {
        self.is_like(other, false)
    }

    /// The same, but for what is malformed in the stored value.
    pub fn repairs(&self, stored: &Self) -> Expr {
        self.is_like(stored, true)
    }

    fn is_like(&self, other: &Self, repairs: bool) -> Expr {
        let declared = |value: &Self| Self {
            shape: value.shape.declared.clone().unwrap_or(value.shape.clone()),
            ..value.clone()
        };
        let (own, other) = (declared(self), declared(other));
        own.both(&other, |a, b| a.same(b, repairs))
            | if repairs { other.is_malformed() } else { FALSE }
    }

    /// Whether it is a string that cannot be read as its unit.
    pub fn is_malformed(&self) -> Expr {
        match self.parses() {
            always if always == TRUE => FALSE,
            _ => self.is_some() & self.read(|it| !it.text().equals(constant("")) & !it.parses()),
        }
    }

    /// Whether a `cel` rule that `reads` so much of them cannot tell them apart.
    pub fn reads_alike(&self, other: &Self, reads: &Reads) -> Expr {
        let of_items = |a: &Self, b: &Self| a.reads_alike(b, reads.of_items());
        let of_field = |(member, reads): &(validation_cel::Member, Reads)| match &self.shape.kind {
            Kind::Map { value, .. } => {
                let entry = |map: &Self| map.entry(constant(&*member.written), value);
                Some(entry(self).reads_alike(&entry(other), reads))
            }
            _ => self.shape.route(&member.field).map(|_| {
                self.member(&member.field).reads_alike(&other.member(&member.field), reads)
            }),
        };
        let parts = match (&self.shape.kind, &reads.items) {
            _ if reads.whole => None,
            (_, None) => reads.fields.iter().map(of_field).collect::<Option<Vec<_>>>().map(all),
            (Kind::List(_), Some(_)) => {
                Some(self.both(other, |a, b| a.same_size(b) & a.in_pairs(b, &of_items)))
            }
            (Kind::Map { .. }, Some(_)) => {
                Some(self.both(other, |a, b| a.same_size(b) & a.by_keys(b, &of_items)))
            }
            _ => None,
        };
        parts.map_or_else(
            || self.is_verbatim(other),
            |parts| self.is_there().equals(other.is_there()) & parts,
        )
    }

    /// Whether they are written alike, which is cheaper to ask.
    pub fn is_verbatim(&self, other: &Self) -> Expr {
        let written = |value: &Self| value.reached.clone() & value.present.clone();
        // A default stands in only where the parent is there.
        let has_parent = if self.defaulted && !self.shape.is_collection() {
            self.reached.clone().equals(other.reached.clone())
        } else {
            TRUE
        };
        has_parent
            & written(self).equals(written(other))
            & (!written(self) | self.is_written_as(other))
    }

    /// A CRD compares sets by finding each item of the right side on the left. The stored side goes
    /// there, because a repeat in it could otherwise hide a new item.
    fn is_written_as(&self, stored: &Self) -> Expr {
        let [left, right] =
            if self.shape.scalar().is_some() { [self, stored] } else { [stored, self] };
        // Objects in two places of a schema are of two types.
        let is_apart =
            self.dialect.is_crd && self.shape.scalar().is_none() && self.schema != stored.schema;
        if is_apart { left.wire.clone().through("dyn") } else { left.wire.clone() }
            .equals(right.wire.clone())
    }

    /// Whether two items of `list` are one and the same item.
    pub fn identifies(&self, other: &Self, list: &List) -> Expr {
        if list.keys.is_empty() {
            return self.equals(other);
        }
        all(list.keys.iter().map(|key| self.member(key).equals(&other.member(key))))
    }

    pub fn both(&self, other: &Self, same: impl Fn(&Self, &Self) -> Expr) -> Expr {
        let same = match self.shape.kind {
            // Each field of a struct sees to its own default.
            Kind::Struct(_) => same(&self.entered(), &other.entered()),
            _ if self.shape.is_collection() && !self.shape.empty_counts => {
                let (a, b) = (self.or_empty(), other.or_empty());
                let filled = |it: &Self| Self { reached: TRUE, present: TRUE, ..it.clone() };
                return (a.is_set() & b.is_set())
                    .choose(same(&filled(&a), &filled(&b)), a.is_set().equals(b.is_set()));
            }
            _ => self.read(|a| other.read(|b| same(a, b))),
        };
        let is_some = if self.shape.empty_counts { Self::is_there } else { Self::is_some };
        is_some(self).equals(is_some(other)) & (!is_some(self) | same)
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

    fn same(&self, other: &Self, repairs: bool) -> Expr {
        let is_like = |a: &Self, b: &Self| a.is_like(b, repairs);
        match &self.shape.kind {
            _ if let Some(opacity) = self.shape.hidden => Obstacle::from(opacity).into(),
            _ if self.has_unlisted_parts() => Obstacle::Opaque.into(),
            _ if self.selection.is_some() => self.is_written_as(other),
            Kind::Unit => TRUE,
            _ if self.is_plain()
                && !self.shape.has_spellings()
                && self.present == TRUE
                && other.present == TRUE =>
            {
                self.is_written_as(other)
            }
            Kind::Scalar(_) => self.same_scalar(other),
            Kind::Struct(members) | Kind::Tuple(members) => all(members
                .iter()
                .map(|m| is_like(&self.step(&m.step, &m.shape), &other.step(&m.step, &m.shape)))),
            Kind::Enum(variants) => any(variants.iter().map(|variant| {
                let name = [Literal::String(variant.name.clone())];
                let content = |value: &Self| Self {
                    reached: TRUE,
                    ..value.step(&variant.content.step, &variant.content.shape)
                };
                self.is_among(&name)
                    & other.is_among(&name)
                    & is_like(&content(self), &content(other))
            })),
            Kind::List(list) if list.is_rust_set => self.is_within(other) & other.is_within(self),
            Kind::List(list) => self.same_size(other) & self.same_items(other, list, &is_like),
            Kind::Map { .. } => self.same_size(other) & self.by_keys(other, &is_like),
            Kind::Unknown => Obstacle::Opaque.into(),
        }
    }

    /// Whether it is a stand-in's, which leaves out some of what the schema describes.
    fn has_unlisted_parts(&self) -> bool {
        let is_listed =
            |(step, _): (Step, _)| step.field().and_then(|it| self.shape.route(it)).is_some();
        self.shape.has_unlisted_parts
            && (self.schema.get("properties").is_none() || !self.schema.parts().all(is_listed))
    }

    fn same_scalar(&self, other: &Self) -> Expr {
        let through = |name| [self, other].map(|it| it.text().through(name));
        match self.shape.unit() {
            None if self.shape.has_spellings() => match self.shape.reader.as_deref() {
                Some("IpAddr" | "Ipv6Addr") => {
                    let [a, b] = through("ip");
                    self.text().equals(other.text()) | (all(through("isIP")) & a.equals(b))
                }
                Some("uuid::Uuid") => {
                    self.text().call("lowerAscii", []).equals(other.text().call("lowerAscii", []))
                }
                _ => Obstacle::Opaque.into(),
            },
            Some(Unit::Bytes) => {
                self.text().equals(other.text())
                    | same_but_for_spare_bits(self.text(), other.text())
            }
            Some(_) if self.retyped().is_none() => {
                self.wire.clone().equals(other.wire.clone())
                    | (self.parses() & other.parses() & self.compare(Infix::Equal, other))
            }
            _ => self.compare(Infix::Equal, other),
        }
    }

    fn same_size(&self, other: &Self) -> Expr {
        self.wire.clone().size().equals(other.wire.clone().size())
    }

    /// Whether `test` holds for each entry of this map and that of the other.
    fn by_keys(&self, other: &Self, test: &dyn Fn(&Self, &Self) -> Expr) -> Expr {
        let Some(value) = self.shape.element() else { return Obstacle::Unsupported.into() };
        self.wire.clone().each(Macro::All, |key| {
            let entry = |map: &Self| map.element(value, map.wire.clone().index(key.clone()));
            other.holds(key.clone()) & test(&entry(self), &entry(other))
        })
    }

    /// Whether `test` holds for each item of this list and that of the other, which is as long.
    fn in_pairs(&self, other: &Self, test: &dyn Fn(&Self, &Self) -> Expr) -> Expr {
        let Some(item) = self.shape.element() else { return Obstacle::Unsupported.into() };
        let at =
            |list: &Self, index: &Expr| list.element(item, list.wire.clone().index(index.clone()));
        let modern = self
            .wire
            .clone()
            .bind(Macro::All, |[index, own]| test(&self.element(item, own), &at(other, &index)));
        match self.schema.get("maxItems").and_then(serde_json::Value::as_i64) {
            // An older server has no loop with an index, so the indexes are written out.
            Some(most @ 1..=MAX_INDEXES) if !self.dialect.takes(&modern) => {
                Op::List.of((0..most).map(Expr::from)).bind(Macro::All, |[index]| {
                    index.clone().infix(Infix::GreaterOrEqual, self.wire.clone().size())
                        | test(&at(self, &index), &at(other, &index))
                })
            }
            _ => modern,
        }
    }

    fn same_items(
        &self,
        other: &Self,
        list: &List,
        is_like: &dyn Fn(&Self, &Self) -> Expr,
    ) -> Expr {
        if list.ordered {
            return self.in_pairs(other, is_like);
        }
        if list.lenient {
            let copies = |list: &Self, item: &Self| list.count(|other| item.equals(&other));
            return self.each(Macro::All, |item| copies(self, &item).equals(copies(other, &item)));
        }
        if self.element(&list.item, TRUE).is_plain()
            && list.item.scalar().is_some()
            && !list.item.has_spellings()
            && !self.dialect.is_crd
        {
            return function("sets.equivalent", [self.wire.clone(), other.wire.clone()]);
        }
        self.each(Macro::All, |item| {
            other.each(Macro::Exists, |candidate| is_like(&item, &candidate))
        })
    }

    fn is_within(&self, other: &Self) -> Expr {
        self.each(Macro::All, |item| other.each(Macro::Exists, |candidate| item.equals(&candidate)))
    }

    /// How many items of a list `test` holds for.
    pub fn count(&self, test: impl Fn(Self) -> Expr) -> Expr {
        self.read(|list| list.each(Macro::Filter, &test).size())
    }

    /// Whether `==` on what is written says what the runtime says.
    pub fn is_plain(&self) -> bool {
        let element = |shape| {
            let element = self.element(shape, TRUE);
            element.present == TRUE && element.is_plain()
        };
        match &self.shape.kind {
            _ if self.shape.hidden.is_some() || self.has_unlisted_parts() => false,
            Kind::Unit | Kind::Tuple(_) => false,
            Kind::Scalar(Scalar::Formatted(_) | Scalar::Typed(_)) => false,
            Kind::Scalar(_) => self.retyped().is_none(),
            Kind::List(list) => {
                let server_sorts =
                    self.dialect.is_crd && matches!(self.schema.list_type(), "set" | "map");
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
                            && (self.dialect.is_crd || !field.defaulted)
                            && !field.shape.zero_is_none
                            && field.is_plain()
                    })
            }
            Kind::Enum(variants) => variants.iter().all(|variant| {
                variant.is_name() && !variant.other && variant.content.aliases.is_empty()
            }),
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
    let last = || padding(&a).infix(Infix::Subtract, constant(1));
    let head = |text: &Expr| text.clone().call("substring", [constant(0), last()]);
    let spare = a.clone().call("endsWith", [constant("==")]).choose(constant(16), constant(4));
    let bits = |text: &Expr| {
        constant(BASE64)
            .call("indexOf", [text.clone().call("charAt", [last()])])
            .infix(Infix::Divide, spare.clone())
    };
    padding(&a).infix(Infix::Greater, constant(0))
        & padding(&a).equals(padding(&b))
        & head(&a).equals(head(&b))
        & bits(&a).equals(bits(&b))
}

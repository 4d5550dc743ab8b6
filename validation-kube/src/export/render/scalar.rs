//! Single values, once [read](Value::read): their text, their CEL type and their order.

use serde_json::{Value as Json, json};
use validation_language::formats::Format;
use validation_language::parse::Unit;
use validation_runtime::describe::Literal;

use super::Value;
use crate::export::Obstacle;
use crate::export::cel::{Expr, Infix, TRUE, constant};
use crate::model::{Kind, Scalar, Shape};

impl Value<'_> {
    /// A constant of this value's type.
    pub fn literal(&self, literal: &Literal) -> Self {
        let scalar = match (literal, self.shape.unit()) {
            (Literal::String(text), Some(Unit::Time | Unit::Date)) => {
                Scalar::Typed(if text.contains('T') { Unit::Time } else { Unit::Date })
            }
            (_, Some(unit)) => Scalar::Typed(unit),
            (Literal::Integer(_), _) if self.shape.scalar() != Some(Scalar::Float) => {
                Scalar::Integer
            }
            (Literal::Integer(_) | Literal::Float(_), _) => Scalar::Float,
            (Literal::Bool(_), _) => Scalar::Bool,
            _ => Scalar::Text,
        };
        let wire = self.literal_json(literal).map_or(Obstacle::Arithmetic.into(), constant);
        self.computed(&Shape::new(Kind::Scalar(scalar)).into(), wire)
    }

    /// How a constant of this value's type is written.
    pub fn literal_json(&self, literal: &Literal) -> Option<Json> {
        match literal {
            Literal::Integer(number) if self.shape.unit().is_some() => {
                Some(number.to_string().into())
            }
            Literal::Integer(number) if self.shape.scalar() == Some(Scalar::Float) => {
                Some(json!(*number as f64))
            }
            Literal::Integer(number) => i64::try_from(*number).ok().map(Json::from),
            Literal::Float(number) => number.is_finite().then(|| json!(number)),
            Literal::Bool(value) => Some(json!(value)),
            Literal::String(text) => Some(json!(text)),
            _ => None,
        }
    }

    /// The type that the API server has already given to a string.
    pub fn retyped(&self) -> Option<Unit> {
        let typed = self.dialect.is_crd && !self.wire.is_constant();
        Format::named(self.schema.format())
            .and_then(|it| it.unit)
            .filter(|unit| typed && *unit != Unit::Quantity)
    }

    pub fn text(&self) -> Expr {
        match self.shape.scalar() {
            _ if self.retyped().is_some() => Obstacle::Retyped.into(),
            Some(Scalar::Typed(Unit::Quantity)) if self.schema.type_name() != "string" => {
                self.wire.clone().through("string")
            }
            _ => self.wire.clone(),
        }
    }

    /// The value as CEL's own type for it. Bytes stay in base64.
    pub fn parsed(&self) -> Expr {
        match (self.shape.scalar(), self.shape.unit()) {
            (_, Some(unit)) if self.retyped() == Some(unit) && unit != Unit::Bytes => {
                self.wire.clone()
            }
            (_, Some(Unit::Quantity)) => self.text().through("quantity"),
            (_, Some(Unit::Duration)) => self.text().through("duration"),
            // jiff also reads `t` and `z`.
            (Some(Scalar::Typed(Unit::Time)), _) if !self.wire.is_constant() => {
                self.text().call("upperAscii", []).through("timestamp")
            }
            (_, Some(Unit::Time)) => self.text().through("timestamp"),
            (_, Some(Unit::Date)) => {
                self.text().infix(Infix::Add, constant("T00:00:00Z")).through("timestamp")
            }
            (Some(Scalar::Float), _) if !self.dialect.is_crd => self.wire.clone().through("double"),
            (None, _) if matches!(self.shape.kind, Kind::Unknown) => Obstacle::Opaque.into(),
            _ => self.text(),
        }
    }

    /// How many bytes a base64 string stands for.
    pub fn decoded_size(&self) -> Expr {
        let digits = self.text().call("replace", [constant("="), constant("")]).size();
        digits.infix(Infix::Multiply, constant(3)).infix(Infix::Divide, constant(4))
    }

    /// Whether [`parsed`](Self::parsed) works. If not, its format reports that.
    pub fn parses(&self) -> Expr {
        match (self.shape.scalar(), self.shape.unit()) {
            (_, Some(Unit::Quantity)) => self.text().through("isQuantity"),
            (Some(Scalar::Formatted(unit)), _) if self.retyped().is_none() => {
                Format::of(unit).syntax().map_or(TRUE, |syntax| self.text().matches(syntax))
            }
            _ => TRUE,
        }
    }

    pub fn compare(&self, sign: Infix, other: &Self) -> Expr {
        let is = |scalar| [self, other].iter().any(|side| side.shape.scalar() == Some(scalar));
        let convert = |side: &Self| match side.shape.scalar() {
            Some(Scalar::Integer) if is(Scalar::Float) => side.parsed().through("double"),
            Some(Scalar::Integer) if self.shape.unit().is_some() => {
                constant("0").through("quantity").call("add", [side.parsed()])
            }
            _ => side.parsed(),
        };
        match self.shape.unit() {
            Some(Unit::Quantity) => {
                convert(self).call("compareTo", [convert(other)]).infix(sign, constant(0))
            }
            _ => convert(self).infix(sign, convert(other)),
        }
    }
}

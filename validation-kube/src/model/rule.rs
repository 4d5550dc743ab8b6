//! A `cel` tag: what it reads, and whether its types fit.

use std::rc::Rc;

use validation_cel::{Flaw, Object, Reads, Rule, Type};
use validation_language::parse::Unit;
use validation_runtime::describe::Cel;

use super::{Input, Kind, Place, Scalar, ShapeRef};

pub(crate) struct UserRule {
    pub rule: Rule,
    pub message_expression: Option<Rule>,
    pub optional_old_self: bool,
}

impl UserRule {
    pub fn new(tag: &Cel) -> Result<Self, Flaw> {
        let message_expression = tag.message_expression.as_deref().map(Rule::new).transpose()?;
        Ok(Self {
            rule: Rule::new(&tag.rule)?,
            message_expression,
            optional_old_self: tag.optional_old_self,
        })
    }

    /// The values at or below `place` that the rule reads.
    pub(super) fn inputs(&self, place: &Place) -> Vec<Input> {
        let reads = &self.rule.reads;
        if reads.is_presence() { vec![Input::Value(place.clone())] } else { inputs(place, reads) }
    }

    /// Checks it as the API server would on a value of this shape. A flaw comes with its rule.
    pub(super) fn check(&self, shape: &ShapeRef) -> Result<(), (&str, Flaw)> {
        let rules = [(&self.rule, Type::Bool)]
            .into_iter()
            .chain(self.message_expression.iter().map(|it| (it, Type::String)));
        rules.into_iter().try_for_each(|(rule, result)| {
            rule.check(&type_of(shape), self.optional_old_self, &result)
                .map_err(|flaw| (&*rule.source, flaw))
        })
    }
}

fn inputs(place: &Place, reads: &Reads) -> Vec<Input> {
    let of_field = |(member, reads): &(validation_cel::Member, Reads)| {
        Some(inputs(&place.field(&[member.field.to_string()])?, reads))
    };
    match reads.fields.iter().map(of_field).collect::<Option<Vec<_>>>() {
        _ if reads.is_presence() => vec![Input::IsThere(place.clone())],
        _ if reads.whole => vec![Input::Value(place.clone())],
        _ if place.shape().is_collection() => vec![Input::Parts(place.clone(), reads.clone())],
        Some(fields) if reads.items.is_none() => fields.concat(),
        _ => vec![Input::Value(place.clone())],
    }
}

fn type_of(shape: &ShapeRef) -> Type {
    match &shape.kind {
        Kind::Scalar(Scalar::Bool) => Type::Bool,
        Kind::Scalar(Scalar::Integer) => Type::Int,
        Kind::Scalar(Scalar::Float) => Type::Double,
        Kind::Scalar(Scalar::IntOrString) => Type::Dyn,
        Kind::Scalar(Scalar::Span) => Type::Duration,
        Kind::Scalar(_) => match shape.unit() {
            None | Some(Unit::Quantity) => Type::String,
            Some(Unit::Duration) => Type::Duration,
            Some(Unit::Time | Unit::Date) => Type::Timestamp,
            Some(Unit::Bytes) => Type::Bytes,
        },
        // A list or map that holds itself has no end to its type.
        _ if shape.is_collection() && shape.hidden.is_some() => Type::Unknown,
        Kind::List(list) => type_of(&list.item).list(),
        Kind::Map { value, .. } => Type::String.map_to(type_of(value)),
        Kind::Struct(_) => Type::Object(Rc::new(Fields(shape.clone()))),
        Kind::Enum(_) if shape.names().is_some() => Type::String,
        Kind::Enum(_) | Kind::Tuple(_) | Kind::Unit | Kind::Unknown => Type::Unknown,
    }
}

struct Fields(ShapeRef);

impl Object for Fields {
    fn name(&self) -> String {
        let mut layers = std::iter::successors(Some(&self.0), |shape| shape.inner.as_ref());
        layers.by_ref().last().and_then(|it| it.name.as_deref()).unwrap_or("object").to_owned()
    }

    fn field(&self, name: &str) -> Option<Type> {
        let mut flattened = self.0.members().iter().filter(|member| member.step.stays());
        match self
            .0
            .route(name)
            .and_then(|mut route| route.pop())
            .filter(|member| !member.step.stays())
        {
            Some(member) => Some(type_of(&member.shape)),
            None => flattened.find_map(|member| match type_of(&member.shape) {
                Type::Object(object) => object.field(name),
                _ => Some(Type::Unknown),
            }),
        }
    }

    fn field_names(&self) -> Vec<String> {
        self.0
            .members()
            .iter()
            .filter_map(|member| member.step.field())
            .map(str::to_owned)
            .collect()
    }
}

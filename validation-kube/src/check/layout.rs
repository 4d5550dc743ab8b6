//! What a type expects of a manifest: which keys, and which kind of value.

use std::cell::OnceCell;

use validation_runtime::describe::{Description, Representation, Type};

use crate::manifest::{Node, Value};
use crate::rules::{Place, Presence, Shape, Step};

/// A place whose children are worked out once, when a manifest first reaches them.
pub(super) struct Layout<'a> {
    pub place: Place<'a>,
    children: OnceCell<Vec<Layout<'a>>>,
}

/// What a key means.
pub(super) enum Member<'l, 'a> {
    Known(&'l Layout<'a>),
    /// The name of an enum's variant.
    Tag,
    /// It belongs to a variant, but only serde can tell to which.
    Ambiguous,
}

impl<'a> Layout<'a> {
    pub fn of(description: &'a Description) -> Self {
        Self::new(Place::root(description))
    }

    fn new(place: Place<'a>) -> Self {
        Self { place, children: OnceCell::new() }
    }

    pub fn children(&self) -> &[Self] {
        self.children.get_or_init(|| self.place.children().into_iter().map(Self::new).collect())
    }

    pub fn child(&self, step: Step<'_>) -> Option<&Self> {
        self.children().iter().find(|child| child.place.step == step)
    }

    /// Whether it is an enum whose variants are told apart by their contents.
    pub fn is_untagged(&self) -> bool {
        self.place.shape == Shape::Enum
            && self.children().iter().any(|it| matches!(it.place.step, Step::Position(_)))
    }

    pub fn takes_null(&self) -> bool {
        let place = &self.place;
        place.presence == Presence::Optional
            || matches!(place.shape, Shape::Unit | Shape::Plain(Type::Any))
    }

    pub fn has_shape(&self, value: &Value<'_>) -> bool {
        use Type::{
            Bool, Bytes, Date, Duration, Float, IntOrString, Integer, Quantity, String, Time,
        };
        match (value, self.place.shape) {
            (Value::Null, _) => self.takes_null(),
            (Value::Number(number), Shape::Plain(Integer | IntOrString)) => !number.is_f64(),
            (Value::Map(_), Shape::Enum) => self.place.string_values().is_none(),
            (Value::Bool(_), Shape::Plain(Bool))
            | (Value::Number(_), Shape::Plain(Float | Quantity))
            | (
                Value::String(_),
                Shape::Plain(String | Quantity | Time | Date | Bytes | IntOrString),
            )
            | (Value::List(_), Shape::List | Shape::Tuple)
            | (Value::Map(_), Shape::Object | Shape::Map)
            | (_, Shape::Plain(Duration)) => true,
            _ => false,
        }
    }

    /// Says how `value` differs from this shape, without quoting it.
    pub fn mismatch(&self, value: &Value<'_>) -> String {
        let expected = self.place.type_name();
        let (found, is_scalar) = match value {
            Value::Null => ("null", false),
            Value::Bool(_) => ("boolean", true),
            Value::Number(_) => ("number", true),
            Value::String(_) => ("string", false),
            Value::List(_) => ("list", false),
            Value::Map(_) => ("object", false),
        };
        let hint = if is_scalar && expected == "string" { ": put it in quotes" } else { "" };
        format!("expected {expected}, found {found}{hint}")
    }

    /// The meaning of `key` in `map`. `None` for an unknown field.
    pub fn member(&self, key: &str, map: &Node<'_>) -> Option<Member<'_, 'a>> {
        if let Some(field) = self.child(Step::Field(key)) {
            return Some(Member::Known(field));
        }
        let mut in_variants = self.children().iter().filter_map(|it| self.in_variant(it, key, map));
        match (in_variants.next(), in_variants.next()) {
            (Some(Member::Tag), _) => Some(Member::Tag),
            (Some(_), Some(_)) => Some(Member::Ambiguous),
            (None, _) => self.child(Step::Values).map(Member::Known),
            (only, _) => only,
        }
    }

    fn in_variant<'l>(
        &self,
        variant: &'l Self,
        key: &str,
        map: &Node<'_>,
    ) -> Option<Member<'l, 'a>> {
        let inside = || match variant.member(key, map) {
            // The variant's own tags do not show on its fields.
            Some(_) if variant.place.sensitive => Some(Member::Ambiguous),
            None if matches!(variant.place.shape, Shape::Plain(Type::Any)) => {
                Some(Member::Ambiguous)
            }
            member => member,
        };
        let (name, tag, content) = match variant.place.step {
            Step::Position(_) => return inside(),
            Step::Variant(name, Representation::Internal { tag }) => (name, tag, None),
            Step::Variant(name, Representation::Adjacent { tag, content }) => {
                (name, tag, Some(content))
            }
            Step::Variant(name, _) => return (name == key).then_some(Member::Known(variant)),
            _ => return None,
        };
        let is_named =
            |it: &Self| matches!(it.place.step, Step::Variant(it, _) if map.text(tag) == Some(it));
        match content {
            _ if key == tag => Some(Member::Tag),
            _ if !self.children().iter().any(is_named) => Some(Member::Ambiguous),
            _ if map.text(tag) != Some(name) => None,
            Some(content) => (content == key).then_some(Member::Known(variant)),
            None => inside(),
        }
    }
}

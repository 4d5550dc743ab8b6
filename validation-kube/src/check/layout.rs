//! What a type expects of a manifest: which keys, and which kind of value.

use std::cell::OnceCell;

use validation_language::parse::Unit;
use validation_runtime::Segment;
use validation_runtime::describe::{Description, Representation};

use crate::manifest::{Node, Value};
use crate::model::{self, Kind, Opacity, Presence, Scalar, Settings, Step};

/// A node of the model whose children are worked out once, when a manifest first reaches them.
pub(super) struct Layout {
    pub node: model::Node,
    children: OnceCell<Vec<Layout>>,
}

/// What a key means.
pub(super) enum Member<'l> {
    Known(&'l Layout),
    /// The name of an enum's variant.
    Tag,
    /// It belongs to a variant, but only serde can tell to which.
    Ambiguous,
}

impl Layout {
    pub fn of(description: &Description) -> Self {
        Self::new(model::Node::root(description, Settings::default()))
    }

    fn new(node: model::Node) -> Self {
        Self { node, children: OnceCell::new() }
    }

    pub fn children(&self) -> &[Self] {
        self.children.get_or_init(|| self.node.children().into_iter().map(Self::new).collect())
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.children().iter().find(|it| matches!(it.node.step(), Step::Field(own) if own == name))
    }

    /// The items of a list, or the values of a map.
    pub fn elements(&self) -> Option<&Self> {
        self.children().iter().find(|it| matches!(it.node.step(), Step::Items(_) | Step::Values))
    }

    pub fn item(&self, index: usize) -> Option<&Self> {
        self.elements()
            .or(self.children().iter().find(|it| *it.node.step() == Step::Position(index)))
    }

    /// What an error's path reaches with this step, in whichever variant has it.
    pub fn below(&self, step: &Segment) -> Option<&Self> {
        let own = match step {
            Segment::Field(name) => {
                self.children().iter().find(|it| it.node.step().field() == Some(name))
            }
            Segment::Index(index) => self.item(*index),
            Segment::Key(_) => self.elements(),
        };
        own.or_else(|| {
            self.children().iter().filter(|it| it.node.step().stays()).find_map(|it| it.below(step))
        })
    }

    /// Whether only serde can tell what it may be.
    pub fn is_any(&self) -> bool {
        matches!(self.node.shape().kind, Kind::Unknown)
            || self.node.shape().hidden == Some(Opacity::Converted)
    }

    /// Whether it is an enum whose variants are told apart by their contents.
    pub fn is_untagged(&self) -> bool {
        self.node.shape().variants().iter().any(|it| it.representation == Representation::Untagged)
    }

    pub fn takes_null(&self) -> bool {
        self.node.presence == Presence::Optional
            || matches!(self.node.shape().kind, Kind::Unit | Kind::Unknown)
    }

    pub fn has_shape(&self, value: &Value<'_>) -> bool {
        use Scalar::{Bool, Float, Formatted, IntOrString, Integer, Span, Text, Typed};
        match (value, &self.node.shape().kind) {
            (Value::Null, _) => self.takes_null(),
            (Value::Number(number), Kind::Scalar(Integer | IntOrString)) => !number.is_f64(),
            (Value::Map(_), Kind::Enum(_)) => self.node.shape().names().is_none(),
            (Value::Bool(_), Kind::Scalar(Bool))
            | (Value::Number(_), Kind::Scalar(Float | Typed(Unit::Quantity)))
            | (Value::String(_), Kind::Scalar(Text | Formatted(_) | Typed(_) | IntOrString))
            | (Value::List(_), Kind::List(_) | Kind::Tuple(_))
            | (Value::Map(_), Kind::Struct(_) | Kind::Map { .. })
            | (_, Kind::Scalar(Span)) => true,
            _ => false,
        }
    }

    /// The meaning of `key` in `map`. `None` for an unknown field.
    pub fn member(&self, key: &str, map: &Node<'_>) -> Option<Member<'_>> {
        if let Some(field) = self.field(key) {
            return Some(Member::Known(field));
        }
        let mut in_variants = self.children().iter().filter_map(|it| self.in_variant(it, key, map));
        match (in_variants.next(), in_variants.next()) {
            (Some(Member::Tag), _) => Some(Member::Tag),
            (Some(_), Some(_)) => Some(Member::Ambiguous),
            (None, _) => self.elements().map(Member::Known).or(self
                .node
                .shape()
                .has_unlisted_parts
                .then_some(Member::Ambiguous)),
            (only, _) => only,
        }
    }

    fn in_variant<'l>(&self, child: &'l Self, key: &str, map: &Node<'_>) -> Option<Member<'l>> {
        let inside = || match child.member(key, map) {
            // The variant's own tags do not show on its fields.
            Some(_) if child.node.sensitive => Some(Member::Ambiguous),
            None if child.is_any() => Some(Member::Ambiguous),
            member => member,
        };
        let variant = child.node.variant()?;
        let (tag, content) = match &variant.representation {
            Representation::Untagged => return inside(),
            Representation::Internal { tag } => (tag, None),
            Representation::Adjacent { tag, content } => (tag, Some(content)),
            _ => return (variant.name == key).then_some(Member::Known(child)),
        };
        let is_named =
            |it: &Self| it.node.variant().is_some_and(|it| map.text(tag) == Some(&it.name));
        match content {
            _ if key == tag => Some(Member::Tag),
            _ if !self.children().iter().any(is_named) => Some(Member::Ambiguous),
            _ if !is_named(child) => None,
            Some(content) => (content == key).then_some(Member::Known(child)),
            None => inside(),
        }
    }
}

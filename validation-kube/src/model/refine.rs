//! What a list of tags says about a value's shape.

use std::rc::Rc;

use validation_language::formats::Format;
use validation_language::parse::Unit;
use validation_runtime::describe::{Limit, ListType, Rule, Tag};

use super::{Kind, Scalar, Shape, ShapeRef};

#[derive(Default)]
pub(super) struct Refinement {
    opaque: bool,
    partial: bool,
    zero_is_none: bool,
    sensitive: bool,
    has_least_count: bool,
    skips_unset: bool,
    unit: Option<Unit>,
    unordered: bool,
    lenient: bool,
    waives_pairing: bool,
    list_keys: Vec<String>,
    values: Option<Rc<Self>>,
    keys: Option<Rc<Self>>,
}

impl Refinement {
    pub fn of<'t>(tags: impl IntoIterator<Item = &'t Tag>) -> Rc<Self> {
        let (mut it, mut values, mut keys) = (Self::default(), Vec::new(), Vec::new());
        for tag in tags {
            it.sensitive |= holds(tag, &|rule| *rule == Rule::Sensitive);
            match unworded(tag) {
                Rule::Opaque => it.opaque = true,
                Rule::Partial => it.partial = true,
                Rule::ZeroIsNone => it.zero_is_none = true,
                Rule::Required | Rule::Optional => it.skips_unset = true,
                Rule::Size(Limit::MinItems | Limit::MinProperties, _) => it.has_least_count = true,
                Rule::Format(name) => {
                    it.unit = it.unit.or(Format::named(name).and_then(|it| it.unit))
                }
                Rule::ListType(ListType::Atomic) => it.waives_pairing = true,
                Rule::ListType(_) => it.unordered = true,
                Rule::ListMapKey(key) => it.list_keys.push(key.clone()),
                Rule::CustomUnique => it.lenient = true,
                Rule::EachVal(tags) => values.extend(tags),
                Rule::EachKey(tags) => keys.extend(tags),
                // An identity that holds only at times.
                _ => it.waives_pairing |= holds(tag, &|rule| matches!(rule, Rule::ListMapKey(_))),
            }
        }
        let inner = |tags: Vec<&Tag>| (!tags.is_empty()).then(|| Self::of(tags));
        Rc::new(Self { values: inner(values), keys: inner(keys), ..it })
    }
}

/// The tag's rule, without the `message` around it.
pub(super) fn unworded(tag: &Tag) -> &Rule {
    match &tag.rule {
        Rule::Message { tags, .. } if let [only] = tags.as_slice() => unworded(only),
        rule => rule,
    }
}

/// Whether the tag, or one inside it, passes the test.
pub(super) fn holds(tag: &Tag, test: &dyn Fn(&Rule) -> bool) -> bool {
    test(&tag.rule) || tag.rule.tags().any(|inner| holds(inner, test))
}

impl ShapeRef {
    pub(super) fn refined(&self, by: Rc<Refinement>) -> Self {
        self.map(|shape| shape.refined(by))
    }
}

impl Shape {
    pub(super) fn refined(mut self, by: Rc<Refinement>) -> Self {
        let refine = |shape: &mut ShapeRef, by: &Option<Rc<Refinement>>| {
            if let Some(by) = by {
                *shape = shape.refined(by.clone());
            }
        };
        self.opaque |= by.opaque;
        self.partial |= by.partial;
        self.sensitive |= by.sensitive;
        self.zero_is_none |= by.zero_is_none && self.optional;
        self.is_gated |= by.skips_unset;
        self.empty_counts |= self.optional && by.has_least_count && !self.is_gated;
        match &mut self.kind {
            Kind::Scalar(scalar @ Scalar::Text) => {
                *scalar = by.unit.map_or(Scalar::Text, Scalar::Formatted)
            }
            Kind::List(list) => {
                list.ordered &= !by.unordered;
                list.lenient |= by.lenient;
                list.waives_pairing |= by.waives_pairing;
                for key in &by.list_keys {
                    if !list.keys.contains(key) {
                        list.keys.push(key.clone());
                    }
                }
                refine(&mut list.item, &by.values);
            }
            Kind::Map { key, value } => {
                refine(key, &by.keys);
                refine(value, &by.values);
            }
            _ => {}
        }
        self.inner = self.inner.map(|inner| inner.refined(by));
        self
    }
}

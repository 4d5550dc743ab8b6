//! Lays a manifest over its type, as the API server does before any rule runs.

use serde_json::Value as Json;
use validation_runtime::{Error, FieldPath, Quoted, Segment};

use super::excerpt::{self, Hidden, MASK};
use super::layout::{Layout, Member};
use super::problem::{MAX_PROBLEMS, Problem};
use super::schema::Outline;
use crate::Kind;
use crate::manifest::{Entry, Node, Span, Value};
use crate::model::{Kind as Shape, Presence, Step};
use validation_language::spelling::closest;

/// Every object has these, whether or not its Rust type does.
pub(super) const ENVELOPE: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// What the comparison found.
#[derive(Default)]
pub(super) struct Fit {
    /// Unknown fields and repeated keys.
    pub errors: Vec<Problem>,
    /// Values that look wrong for their type. serde has the last word, since a type may read itself
    /// in its own way, but it names only the first failure. Where a schema applies, it finds them.
    pub suspects: Vec<Problem>,
    /// Text that is sensitive, or that could be because its meaning is unknown.
    pub hidden: Vec<Hidden>,
}

/// The object as the API server would pass it on: with defaults, and without unknown fields and
/// meaningless nulls. Those are for the CRD's `outline` to tell, and without one, for the type.
pub(super) fn conform(
    node: &Node<'_>,
    layout: &Layout,
    outline: Option<&Outline>,
    kind: &Kind,
) -> (Json, Fit) {
    let has_schema = outline.is_some();
    let mut walk = Walk { fit: Fit::default(), path: Vec::new(), secret: false, kind, has_schema };
    let mut json = walk.value(node, None, Some(layout), outline);
    outline.into_iter().for_each(|it| it.fill(&mut json));
    (json, walk.fit)
}

struct Walk<'n> {
    fit: Fit,
    path: Vec<Turn<'n>>,
    /// Whether the walk is inside a sensitive value.
    secret: bool,
    kind: &'n Kind,
    has_schema: bool,
}

/// A step of the path, which becomes a [`Segment`] only for an error.
pub(super) enum Turn<'n> {
    Field(&'n str),
    Key(&'n str),
    Index(usize),
}

impl Turn<'_> {
    pub fn segment(&self) -> Segment {
        match *self {
            Self::Field(name) => Segment::Field(name.chars().take(128).collect::<String>().into()),
            Self::Key(key) => Segment::Key(key.chars().take(320).collect()),
            Self::Index(index) => Segment::Index(index),
        }
    }
}

impl<'n> Walk<'n> {
    /// With no layout and no outline the value may be anything.
    fn value(
        &mut self,
        node: &'n Node<'_>,
        key: Option<Span>,
        layout: Option<&Layout>,
        outline: Option<&Outline>,
    ) -> Json {
        let outer = self.secret;
        if !outer && layout.is_some_and(|it| it.node.sensitive) {
            self.secret = true;
            self.hide(node, key);
        }
        // Only serde can tell where a conversion puts a secret.
        if layout.is_some_and(|it| it.is_any() && it.node.shape().holds_secret()) {
            self.hide(node, key);
        }
        let layout = layout.filter(|it| !it.is_any());
        let layout = layout.filter(|layout| self.fits(node, key, layout));
        let json = match &node.value {
            Value::Map(_) => self.map(node, key, layout, outline),
            Value::List(items) => (items.iter().enumerate())
                .map(|(index, item)| {
                    let inner = layout.and_then(|it| it.item(index));
                    self.within(Turn::Index(index), |walk| {
                        walk.value(item, None, inner, outline.and_then(Outline::item))
                    })
                })
                .collect(),
            _ => node.to_json(),
        };
        self.secret = outer;
        json
    }

    fn map(
        &mut self,
        map: &'n Node<'_>,
        key: Option<Span>,
        layout: Option<&Layout>,
        outline: Option<&Outline>,
    ) -> Json {
        let mut object = serde_json::Map::new();
        for entry in map.entries() {
            let member = layout.map(|layout| layout.member(&entry.key, map));
            let is_key =
                matches!(&member, Some(Some(Member::Known(it))) if *it.node.step() == Step::Values);
            let may_be_secret = self.kind.has_secrets
                && match &member {
                    Some(None) => self.secret || entry.stray || !is_name(&entry.key),
                    None if outline.is_some_and(|it| it.member(&entry.key).is_none()) => true,
                    Some(Some(Member::Ambiguous)) => entry.stray,
                    // A flattened map takes any key, beside fields that may be sensitive.
                    _ => {
                        entry.stray
                            && is_key
                            && layout.is_some_and(|it| !it.node.shape().is_collection())
                    }
                };
            let name = if may_be_secret {
                self.fit.hidden.push(entry.key_span.start..entry.key_span.end);
                MASK
            } else {
                &*entry.key
            };
            let turn = if is_key { Turn::Key(name) } else { Turn::Field(name) };
            let json = self.within(turn, |walk| walk.entry(entry, layout.zip(member), outline));
            object.extend(json.map(|json| (entry.key.to_string(), json)));
        }
        for field in layout.iter().flat_map(|it| it.children()) {
            if let (Step::Field(name), Presence::Mandatory) =
                (field.node.step(), field.node.presence)
                && !object.contains_key(name)
            {
                let span = map.entry(name).map(|it| it.key_span).or(key).unwrap_or(map.head());
                self.suspect(span, |path| Error::required(path.child(name.to_owned()), ""));
            }
        }
        Json::Object(object)
    }

    /// The entry's value, unless the API server would drop it.
    fn entry(
        &mut self,
        entry: &'n Entry<'_>,
        meaning: Option<(&Layout, Option<Member<'_>>)>,
        parent_outline: Option<&Outline>,
    ) -> Option<Json> {
        let (node, key) = (&entry.node, Some(entry.key_span));
        if entry.repeated {
            self.refuse(entry.key_span, |path| Error::duplicate(path, "the key is given twice"));
        }
        if entry.replaced {
            self.hide(node, key);
            return None;
        }
        let parent = meaning.as_ref().map(|(parent, _)| *parent);
        let outline = parent_outline.map_or(Some(None), |it| it.member(&entry.key));
        let mut is_unknown = outline.is_none();
        let layout = match meaning {
            Some((_, Some(Member::Known(layout)))) => Some(layout),
            Some((_, Some(Member::Tag))) | None => None,
            Some((parent, None)) if self.is_envelope(&entry.key, parent) => None,
            Some((_, member)) => {
                self.hide(node, key);
                is_unknown |= member.is_none() && !self.is_in_schema();
                None
            }
        };
        if is_unknown {
            self.hide(node, key);
            self.refuse(entry.key_span, |path| unknown_field(path, &entry.key, parent));
            return None;
        }
        let dropped =
            matches!(node.value, Value::Null) && layout.is_some_and(|it| !it.takes_null());
        // A secret that starts with `#` or `&` reads as null, and must be hidden all the same.
        if dropped || entry.key == "kubectl.kubernetes.io/last-applied-configuration" {
            self.hide(node, key);
        }
        (!dropped || self.is_in_schema()).then(|| self.value(node, key, layout, outline.flatten()))
    }

    /// Whether a CRD's schema judges the form of the value here. It has no say in metadata.
    fn is_in_schema(&self) -> bool {
        self.has_schema && !matches!(self.path.first(), Some(Turn::Field("metadata")))
    }

    /// An embedded object, such as a volume claim, may name its type too. Whether it is one is left
    /// to serde.
    fn is_envelope(&self, key: &str, parent: &Layout) -> bool {
        ENVELOPE.contains(&key) && (self.path.len() == 1 || parent.field("metadata").is_some())
    }

    /// Whether the value has the layout's shape. If not, it is noted as a suspect.
    fn fits(&mut self, node: &Node<'_>, key: Option<Span>, layout: &Layout) -> bool {
        let shape = &layout.node.shape().kind;
        if layout.is_untagged() && !matches!(node.value, Value::Map(_)) {
            self.hide(node, key);
            return false;
        }
        let span = key.filter(|_| node.is_collection()).unwrap_or(node.head());
        if let (Value::String(name), Shape::Enum(_)) = (&node.value, shape) {
            self.variant_name(name, span, layout);
        } else if !layout.has_shape(&node.value) {
            if node.is_collection() || !matches!(shape, Shape::Scalar(_)) {
                self.hide(node, key);
            }
            let error = |path| {
                Error::type_invalid(path, mismatch(layout.node.type_name(), &node.to_json()))
            };
            match (&node.value, shape) {
                _ if self.is_in_schema() => {}
                // serde would take the items for the fields in order, which the API server does not.
                (Value::List(_), Shape::Struct(_)) => self.refuse(span, error),
                // The API server reads the metadata even where it does not store it.
                (value, _) if self.has_schema && !matches!(value, Value::Null) => {
                    self.refuse(span, error)
                }
                _ => self.suspect(span, error),
            }
            return false;
        }
        true
    }

    fn variant_name(&mut self, name: &str, span: Span, layout: &Layout) {
        if layout.node.shape().variants().iter().any(|it| it.name == name || it.other) {
            return;
        }
        let Some(names) = layout.node.shape().names() else {
            return self.fit.hidden.push(span.start..span.end);
        };
        let names: Vec<_> = names.iter().map(|name| Quoted(name).to_string()).collect();
        let secret = self.secret;
        self.suspect(span, |path| {
            let error =
                Error::not_supported(path, format!("supported values: {}", names.join(", ")));
            if secret { error } else { error.with_value(name) }
        });
    }

    fn within<T>(&mut self, turn: Turn<'n>, walk: impl FnOnce(&mut Self) -> T) -> T {
        // The keys of a sensitive map are part of its value.
        self.path.push(if self.secret && matches!(turn, Turn::Key(_)) {
            Turn::Key(MASK)
        } else {
            turn
        });
        let result = walk(self);
        self.path.pop();
        result
    }

    fn hide(&mut self, node: &Node<'_>, key: Option<Span>) {
        excerpt::hide(&mut self.fit.hidden, node, key);
    }

    fn refuse(&mut self, span: Span, error: impl FnOnce(FieldPath) -> Error) {
        note(&mut self.fit.errors, &self.path, span, error);
    }

    fn suspect(&mut self, span: Span, error: impl FnOnce(FieldPath) -> Error) {
        if !self.is_in_schema() {
            note(&mut self.fit.suspects, &self.path, span, error);
        }
    }
}

/// Says how `value` differs from the `expected` type, without quoting it.
pub(super) fn mismatch(expected: &str, value: &Json) -> String {
    let (found, is_scalar) = match value {
        Json::Null => ("null", false),
        Json::Bool(_) => ("boolean", true),
        Json::Number(number) if number.is_u64() && expected == "integer" => {
            ("one above 2^63 - 1", true)
        }
        Json::Number(_) => ("number", true),
        Json::String(_) => ("string", false),
        Json::Array(_) => ("list", false),
        Json::Object(_) => ("object", false),
    };
    let hint = if is_scalar && expected.ends_with("string") { ": put it in quotes" } else { "" };
    format!("expected {expected}, found {found}{hint}")
}

/// Whether it could be a field's name, unlike `password:hunter2`.
fn is_name(key: &str) -> bool {
    key.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
}

fn note(
    list: &mut Vec<Problem>,
    path: &[Turn<'_>],
    span: Span,
    error: impl FnOnce(FieldPath) -> Error,
) {
    if list.len() <= MAX_PROBLEMS {
        list.push(Problem { error: error(path.iter().map(Turn::segment).collect()), span });
    }
}

pub(super) fn unknown_field(path: FieldPath, key: &str, parent: Option<&Layout>) -> Error {
    let fields = parent.iter().flat_map(|it| it.children()).filter_map(|it| match it.node.step() {
        Step::Field(name) => Some(name.as_str()),
        _ => None,
    });
    let hint = closest(key, fields).map(|name| format!(": did you mean {}?", Quoted(name)));
    Error::forbidden(path, format!("unknown field{}", hint.unwrap_or_default()))
}

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::Number;
use validation_runtime::{FieldPath, Segment};

/// A value and where it was written. An alias is a cheap copy of its anchor, position included.
#[derive(Clone, Debug)]
pub(crate) struct Node<'t> {
    pub value: Value<'t>,
    pub span: Span,
    /// About how many bytes it takes as JSON.
    pub size: usize,
    pub(super) depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Value<'t> {
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'t, str>),
    List(Rc<[Node<'t>]>),
    /// Sorted by key, with the entries that a later one replaces.
    Map(Rc<[Entry<'t>]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry<'t> {
    pub key: Cow<'t, str>,
    pub key_span: Span,
    pub node: Node<'t>,
    /// The key may be a piece of a value that needed quotes: it has no colon, as in `{a:b}`, or it
    /// touches a comma, as in `{a: b,c: d}`.
    pub stray: bool,
    /// It came from a `<<`.
    pub(super) merged: bool,
    /// A later entry has the same key.
    pub replaced: bool,
    /// The same key was written earlier in this map. To override a merged key is no repeat.
    pub repeated: bool,
}

/// A range of bytes in a document, and where it starts in the file.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Span {
    pub line: usize,
    pub column: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The start of a document.
    pub fn line(line: usize) -> Self {
        Self { line, column: 1, start: 0, end: 0 }
    }

    /// The line and column that follow `text`, if that starts here.
    pub(super) fn past(self, text: &str) -> Self {
        text.chars().fold(self, |at, c| match c {
            '\n' => Self::line(at.line + 1),
            _ => Self { column: at.column + 1, ..at },
        })
    }
}

impl<'t> Node<'t> {
    pub(super) fn new(value: Value<'t>, span: Span) -> Self {
        let mut node = Self { value, span, size: 2, depth: 0 };
        let own = match &node.value {
            Value::String(text) => text.len(),
            Value::Map(entries) => entries.iter().map(|entry| entry.key.len() + 3).sum(),
            _ => 0,
        };
        node.size += own + node.children().map(|child| child.size).sum::<usize>();
        node.depth = node.children().map(|child| child.depth + 1).max().unwrap_or(0);
        node
    }

    /// The entries of a map, replaced ones included. Empty for anything else.
    pub fn entries(&self) -> &[Entry<'t>] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// The items of a list. Empty for anything else.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.entries().iter().map(|entry| &entry.node).chain(self.items())
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<'t>> {
        let up_to_key = self.entries().partition_point(|entry| *entry.key <= *key);
        self.entries()[..up_to_key].last().filter(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.node)
    }

    /// The string under `key`.
    pub fn text(&self, key: &str) -> Option<&str> {
        if let Value::String(text) = &self.get(key)?.value { Some(text) } else { None }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.value, Value::List(_) | Value::Map(_))
    }

    /// The node at `path`, or its closest parent if it is missing, and what to underline for it:
    /// a scalar itself, or the key of a list or map.
    pub fn find(&self, path: &FieldPath) -> (&Self, Span) {
        let (mut node, mut span) = (self, self.head());
        for segment in path.segments() {
            let (child, key) = match segment {
                Segment::Index(index) if node.entries().is_empty() => {
                    (node.items().get(*index), None)
                }
                Segment::Index(key) => node.keyed(&key.to_string()),
                Segment::Field(key) => node.keyed(key),
                Segment::Key(key) => node.keyed(key),
            };
            let Some(child) = child else { break };
            let is_visible = !child.is_collection() && !matches!(child.value, Value::Null);
            (node, span) = (child, key.filter(|_| !is_visible).unwrap_or(child.head()));
        }
        (node, span)
    }

    fn keyed(&self, key: &str) -> (Option<&Self>, Option<Span>) {
        self.entry(key).map(|entry| (&entry.node, entry.key_span)).unzip()
    }

    /// The first key of a map, which stands for the whole of it.
    pub fn head(&self) -> Span {
        let own = self.entries().iter().filter(|entry| !entry.merged).map(|entry| entry.key_span);
        own.min().unwrap_or(self.span)
    }

    /// What kubectl sends.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(value) => value.clone().into(),
            Value::String(value) => value.as_ref().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => {
                entries.iter().map(|e| (e.key.as_ref(), e.node.to_json())).collect()
            }
        }
    }
}

use std::borrow::Cow;
use std::fmt;

use validation_language::wording::Printable;

use super::text::{MAX_KEY_CHARS, cut};

/// Where an error stands, in the names that the client sent: `spec.users[2].name`.
///
/// ```
/// # use validation_runtime::FieldPath;
/// let path = FieldPath::root().child("users").index(2).child("labels").key("app");
/// assert_eq!(path.to_string(), "users[2].labels[app]");
/// assert_eq!(path, FieldPath::from("users[2].labels[app]"));
/// ```
#[derive(Clone, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct FieldPath(pub(crate) Vec<Segment>);

/// One step of a [`FieldPath`].
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Segment {
    /// A field, by its name on the wire.
    Field(Cow<'static, str>),
    /// A list item.
    Index(usize),
    /// A map entry.
    Key(String),
}

impl Segment {
    pub(crate) fn key(key: String) -> Self {
        Self::Key(cut(key, MAX_KEY_CHARS))
    }
}

impl FieldPath {
    /// The object itself. It displays as the empty string.
    pub const fn root() -> Self {
        Self(Vec::new())
    }

    /// The path of a field under this one.
    #[must_use]
    pub fn child(&self, name: impl Into<Cow<'static, str>>) -> Self {
        self.then(Segment::Field(name.into()))
    }

    /// The path of an item of this list.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.then(Segment::Index(index))
    }

    /// The path of an entry of this map. A key is cut after 320 characters.
    #[must_use]
    pub fn key(&self, key: impl fmt::Display) -> Self {
        self.then(Segment::key(key.to_string()))
    }

    /// The steps from the root.
    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    /// Whether this is the object itself.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    fn then(&self, segment: Segment) -> Self {
        self.0.iter().cloned().chain([segment]).collect()
    }
}

impl FromIterator<Segment> for FieldPath {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

/// Reads a displayed path. Digits in brackets are an index, anything else in brackets a key.
impl From<&str> for FieldPath {
    fn from(mut text: &str) -> Self {
        let mut segments = Vec::new();
        while !text.is_empty() {
            if let Some(rest) = text.strip_prefix('[') {
                let (inside, rest) = rest.split_once(']').unwrap_or((rest, ""));
                let index = inside.parse().ok().filter(|index: &usize| index.to_string() == inside);
                segments.push(index.map_or_else(|| Segment::key(inside.into()), Segment::Index));
                text = rest;
            } else {
                let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
                segments.extend((!name.is_empty()).then(|| Segment::Field(name.to_owned().into())));
                text = rest.strip_prefix('.').unwrap_or(rest);
            }
        }
        Self(segments)
    }
}

impl From<String> for FieldPath {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&FieldPath> for FieldPath {
    fn from(path: &FieldPath) -> Self {
        path.clone()
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Field(name) if position == 0 => Printable(name).fmt(f),
            Segment::Field(name) => write!(f, ".{}", Printable(name)),
            Segment::Index(index) => write!(f, "[{index}]"),
            Segment::Key(key) => write!(f, "[{}]", Printable(key)),
        })
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FieldPath({self})")
    }
}

//! Reading JSON, and turning serde's failures into errors that quote no value.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde_path_to_error::{Path, Segment as Step};
use validation_runtime::{Error, FieldPath, Quoted};

/// Rewrites serde's `message`. Its stock messages lose the value that they quote. Any other
/// could quote anything, so it is withheld if the object `has_secrets`.
pub(crate) fn explain(path: &Path, message: &str, has_secrets: bool) -> Error {
    let field = field_path(path);
    let message = without_position(message);
    let stock = |opening| {
        let (_, expected) = message.strip_prefix(opening)?.rsplit_once(", expected ")?;
        Some(format!("expected {expected}"))
    };
    let named = |opening| Some(message.strip_prefix(opening)?.strip_suffix('`')?.to_owned());

    if let Some(name) = named("missing field `") {
        Error::required(field.child(name), "")
    } else if let Some(name) = named("duplicate field `") {
        Error::duplicate(field.child(name), "the field is given twice")
    } else if let Some(expected) = stock("unknown variant ") {
        Error::not_supported(field, expected)
    } else if let Some(expected) = stock("unknown field ") {
        Error::forbidden(field, format!("unknown field, {expected}"))
    } else if let Some(expected) =
        ["invalid type: ", "invalid value: ", "invalid length "].into_iter().find_map(stock)
    {
        Error::type_invalid(field, expected)
    } else if has_secrets {
        Error::type_invalid(field, "does not have the form that its type requires")
    } else {
        Error::type_invalid(field, format!("cannot be read: {}", Quoted(message)))
    }
}

/// A position within one object of a larger document would only mislead.
fn without_position(message: &str) -> &str {
    let before = |text, words| {
        str::trim_end_matches(text, |c: char| c.is_ascii_digit()).strip_suffix::<&str>(words)
    };
    before(message, " column ").and_then(|rest| before(rest, " at line ")).unwrap_or(message)
}

fn field_path(path: &Path) -> FieldPath {
    path.iter().fold(FieldPath::root(), |path, step| match step {
        Step::Seq { index } => path.index(*index),
        // serde does not tell fields from map keys. What could not be a field's name is a key.
        Step::Map { key: name } | Step::Enum { variant: name } if is_field_name(name) => {
            path.child(name.clone())
        }
        Step::Map { key } => path.key(key),
        Step::Enum { .. } | Step::Unknown => path,
    })
}

fn is_field_name(name: &str) -> bool {
    (1..=128).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}

/// The value at a path of fields. It reads no further than that, so an early one is cheap.
pub(crate) fn peek<T: DeserializeOwned>(json: &str, path: &[&str]) -> Option<T> {
    let mut found = None;
    // Stopping early is an error to serde_json, and real errors surface when the whole is read.
    let _ = Finder { path, found: &mut found }
        .deserialize(&mut serde_json::Deserializer::from_str(json));
    found
}

struct Finder<'a, T> {
    path: &'a [&'a str],
    found: &'a mut Option<T>,
}

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for Finder<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        if self.path.is_empty() {
            T::deserialize(input).map(|value| *self.found = Some(value))
        } else {
            input.deserialize_map(self)
        }
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Finder<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<(), M::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            if name == self.path[0] {
                return fields.next_value_seed(Self { path: &self.path[1..], ..self });
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

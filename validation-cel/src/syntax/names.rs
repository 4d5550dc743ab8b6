//! Identifiers, and how Kubernetes spells the fields whose names are none.

use crate::tree::Member;

/// These cannot even follow a dot.
pub(super) const KEYWORDS: &[&str] = &["true", "false", "null", "in"];

const RESERVED: &str = "as break const continue else for function if import let loop package \
    namespace return var void while";

const ESCAPES: &[(&str, &str)] =
    &[("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

/// Whether a variable can have this name: it is a word, and not a reserved one.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(starts_word) && name.chars().all(continues_word) && !is_reserved(name)
}

pub(super) fn starts_word(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '_'
}

pub(super) fn continues_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_reserved(word: &str) -> bool {
    KEYWORDS.contains(&word) || RESERVED.split(' ').any(|reserved| reserved == word)
}

impl Member {
    /// What a rule selects with this word after a dot.
    pub fn written(written: &str) -> Self {
        let word = written.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
        let field = match word.filter(|word| is_reserved(word)) {
            Some(word) => word.to_owned(),
            None => replace(written, ESCAPES.iter().map(|&(plain, escape)| (escape, plain))),
        };
        Self { written: written.into(), field: field.into() }
    }

    /// How a rule in a CRD spells this field, if it can.
    pub fn escaped(field: &str) -> Option<Self> {
        let written = match is_reserved(field) {
            true => format!("__{field}__"),
            false => replace(field, ESCAPES.iter().copied()),
        };
        is_identifier(&written).then(|| Self { written: written.into(), field: field.into() })
    }

    /// Whether a CRD takes it for its field. `a__b` is not how the field `a__b` is spelt.
    pub(crate) fn is_well_spelt(&self) -> bool {
        is_reserved(&self.written) || Self::escaped(&self.field).as_ref() == Some(self)
    }
}

/// In one pass, so that no replacement is replaced again.
fn replace<'a>(mut rest: &str, pairs: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    let mut replaced = String::new();
    while !rest.is_empty() {
        let first = &rest[..rest.ceil_char_boundary(1)];
        let pair = pairs.clone().find(|(from, _)| rest.starts_with(from));
        replaced += pair.map_or(first, |(_, to)| to);
        rest = &rest[pair.map_or(first, |(from, _)| from).len()..];
    }
    replaced
}

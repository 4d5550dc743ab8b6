//! What a CRD's schema refuses by itself, through schemars and `x_kube`. The rules that the export
//! adds to it are the tags, which run on the Rust value.

mod formats;
mod keywords;
mod outline;
mod rules;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

pub(crate) use outline::Outline;
use serde_json::Value as Json;
use validation_cel::{Budget, Identity};
use validation_language::tags::Quorum;
use validation_runtime::{Error, FieldPath};

use super::conform::{Turn, mismatch};
use super::problem::MAX_PROBLEMS;

/// Ratchets as the API server does. The errors may quote a secret.
pub(crate) fn check(
    outline: &Outline,
    new: &Json,
    old: Option<&Json>,
    has_secrets: bool,
) -> Vec<Error> {
    let run = |new, old| {
        let mut walk = Walk { has_secrets, ..Walk::default() };
        walk.value(outline, new, old, false);
        walk
    };
    let mut walk = run(new, old);
    // One stored repeat excuses all, in any list.
    if !walk.repeats.is_empty() && !old.is_some_and(|old| run(old, None).has_repeats) {
        walk.errors.append(&mut walk.repeats);
    }
    walk.errors
}

/// Those of `errors` that say more than the `known` ones, which tags and serde gave.
pub(crate) fn beside<'e>(
    known: impl Iterator<Item = &'e Error>,
    mut errors: Vec<Error>,
) -> Vec<Error> {
    let gist = |it: &Error| {
        (it.field().to_string(), (it.origin() == Some("cel")).then(|| it.detail().to_owned()))
    };
    let known: HashSet<_> = known.map(gist).collect();
    errors.retain(|it| !known.contains(&gist(it)));
    errors
}

#[derive(Default)]
struct Walk<'j> {
    errors: Vec<Error>,
    repeats: Vec<Error>,
    /// Also in the lists whose repeats are left to their tags.
    has_repeats: bool,
    path: Vec<Turn<'j>>,
    has_secrets: bool,
    /// The steps that rules have taken.
    spent: Cell<usize>,
}

impl<'j> Walk<'j> {
    fn value(
        &mut self,
        outline: &Outline,
        new: &'j Json,
        old: Option<&'j Json>,
        is_unchanged: bool,
    ) {
        let is_unchanged = is_unchanged || old.is_some_and(|old| outline.is_same(new, old));
        let (before, has_type) = (self.errors.len(), outline.has_type(new));
        match (new, outline.item()) {
            _ if !has_type => {}
            (Json::Object(fields), _) => {
                for (key, new) in fields {
                    let Some(part) = outline.part(key) else { continue };
                    let is_key = outline.fields.is_empty();
                    self.path.push(if is_key { Turn::Key(key) } else { Turn::Field(key) });
                    self.value(part, new, old.and_then(|old| old.get(key)), is_unchanged);
                    self.path.pop();
                }
            }
            (Json::Array(items), Some(item)) => {
                let counterpart = outline.pairing(old);
                for (index, new) in items.iter().enumerate() {
                    self.path.push(Turn::Index(index));
                    self.value(item, new, counterpart(new), is_unchanged);
                    self.path.pop();
                }
                self.find_repeats(outline, items);
            }
            _ => {}
        }
        match (is_unchanged, has_type) {
            (true, _) => {}
            (false, true) => self.keywords(outline, new),
            (false, false) => {
                self.refuse(Error::type_invalid("", mismatch(&outline.type_name, new)))
            }
        }
        for rule in outline.rules.iter().filter(|_| !new.is_null()) {
            let flaw = rule.flaw(&rules::Subject {
                outline,
                new,
                old: old.filter(|old| !old.is_null()),
                is_unchanged,
                is_refused: self.errors.len() > before,
                has_secrets: self.has_secrets,
                budget: Budget::new(&self.spent),
            });
            flaw.into_iter().for_each(|error| self.refuse(error));
        }
    }

    fn keywords(&mut self, outline: &Outline, value: &'j Json) {
        let may_quote = !self.has_secrets;
        let flaws = outline.keywords.iter().filter_map(|it| it.flaw(value, may_quote));
        let format = value.as_str().and_then(|it| formats::flaw(&outline.format, it, may_quote));
        flaws.chain(format).for_each(|error| self.refuse(error));
        for name in &outline.required {
            if value.as_object().is_some_and(|fields| !fields.contains_key(name)) {
                self.refuse(Error::required(FieldPath::root().child(name.clone()), ""));
            }
        }
        let ([all_of, any_of, one_of, not], false) = (&outline.branches, value.is_null()) else {
            return;
        };
        all_of.iter().for_each(|branch| self.value(branch, value, None, false));
        let matches = |branch: &&Outline| check(branch, value, None, true).is_empty();
        for (quorum, branches) in [(Quorum::AtLeastOne, any_of), (Quorum::ExactlyOne, one_of)] {
            if !branches.is_empty() && !quorum.allows(branches.iter().filter(matches).count()) {
                let demand = quorum.demand(alternatives(branches)).to_string();
                self.refuse(Error::invalid("", demand).with_origin(quorum.origin()));
            }
        }
        if not.iter().any(|branch| matches(&branch)) {
            let error = Error::invalid("", "must not match the schema under `not`");
            self.refuse(keywords::showing(error, value).with_origin("not"));
        }
    }

    fn find_repeats(&mut self, outline: &Outline, items: &[Json]) {
        if outline.identity == Identity::Ordered {
            return;
        }
        let mut seen = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            let first = *seen.entry(outline.key(item)).or_insert(index);
            self.has_repeats |= first < index;
            if first < index && outline.is_unique && self.repeats.len() <= MAX_PROBLEMS {
                let error =
                    Error::duplicate(self.field().index(index), format!("repeats item {first}"));
                self.repeats.push(keywords::showing(error, item));
            }
        }
    }

    fn refuse(&mut self, error: Error) {
        if self.errors.len() <= MAX_PROBLEMS {
            self.errors.push(error.under(&self.field()));
        }
    }

    fn field(&self) -> FieldPath {
        self.path.iter().map(Turn::segment).collect()
    }
}

/// Names the branches by the fields that they require, if each requires some.
fn alternatives(branches: &[Outline]) -> String {
    if branches.iter().any(|it| it.required.is_empty()) {
        return "the forms that its schema lists".into();
    }
    Vec::from_iter(branches.iter().map(|it| it.required.join(" with "))).join(", ")
}

//! Keeps an object's `sensitive` values out of errors about its other fields.
//!
//! A rule knows whether its own value is sensitive, but not whether that value is a copy of one.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value as Json;
use validation_language::wording::Quoted;
use validation_runtime::describe::Description;
use validation_runtime::{ErrorList, Report};

use super::{Kind, Scheme};
use crate::model::{Node, Opacity, Settings, Step};

/// A shorter secret would be found inside every other text.
const MIN_BYTES: usize = 4;
/// A secret is known by its start, since errors cut long values.
const MAX_BYTES: usize = 32;

/// The `sensitive` values of some objects.
#[derive(Default)]
pub(crate) struct Secrets {
    whole: HashSet<String>,
    /// What is looked for inside a text, and each length that it has.
    starts: HashSet<Vec<u8>>,
    lengths: BTreeSet<usize>,
}

/// A node of the model, as far as the way to secrets goes. Unlike the model, threads can share it.
pub(super) struct Stop {
    step: Turn,
    is_secret: bool,
    /// By their positions among the kind's stops.
    children: Vec<usize>,
}

#[derive(PartialEq)]
enum Turn {
    /// To the same JSON value.
    Stay,
    /// To the field or the index that has one of these names.
    Named(Vec<String>),
    Elements,
    Keys,
}

impl Scheme {
    /// The secrets in objects of any version of `kind`.
    pub(crate) fn secrets(&self, kind: &Kind, objects: impl IntoIterator<Item = Json>) -> Secrets {
        let mut secrets = Secrets::default();
        for object in kind.has_secrets.then_some(objects).into_iter().flatten() {
            let written = object["apiVersion"].as_str().unwrap_or_default();
            let kind = self.kind_in(written, &kind.gvk.kind).unwrap_or(kind);
            let stops = kind.stops.get_or_init(|| stops(kind.description()));
            secrets.collect(stops, vec![0], &object, false);
        }
        secrets
    }

    /// The report without the secrets of `objects`, which are read only if there is a need.
    pub(crate) fn scrub<'a>(
        &self,
        kind: &Kind,
        report: Report,
        objects: impl Iterator<Item = &'a str>,
    ) -> Report {
        if !kind.has_secrets || report == Report::default() {
            return report;
        }
        self.secrets(kind, objects.filter_map(|it| serde_json::from_str(it).ok())).scrub(report)
    }
}

impl Secrets {
    /// Whether it is a secret, or holds one.
    pub fn are_in(&self, text: &str) -> bool {
        let has_start =
            |&length: &usize| text.as_bytes().windows(length).any(|it| self.starts.contains(it));
        self.whole.contains(text) || self.lengths.iter().any(has_start)
    }

    /// A name for an object, unless it would show a secret.
    #[cfg(feature = "webhook")]
    pub fn mask<'a>(&self, name: &'a str) -> &'a str {
        if self.are_in(name) { "***" } else { name }
    }

    pub fn scrub(&self, report: Report) -> Report {
        let scrub =
            |list: ErrorList| list.into_iter().map(|it| it.without(|it| self.are_in(it))).collect();
        let (errors, warnings, shadowed) = report.into_parts();
        Report::new(scrub(errors), scrub(warnings), scrub(shadowed))
    }

    /// A value may be at several stops at once, as only serde can tell an enum's variants apart.
    fn collect(&mut self, stops: &[Stop], mut here: Vec<usize>, value: &Json, is_secret: bool) {
        let mut next = 0;
        while let Some(&stop) = here.get(next) {
            for &child in &stops[stop].children {
                if stops[child].step == Turn::Stay && !here.contains(&child) {
                    here.push(child);
                }
            }
            next += 1;
        }
        let is_secret = is_secret || here.iter().any(|&it| stops[it].is_secret);
        let children = BTreeSet::from_iter(here.iter().flat_map(|&it| &stops[it].children));
        let children = || children.iter().map(|&&it| (it, &stops[it]));
        let inside = |name: &str| {
            let there = children().filter(|(_, it)| it.step == Turn::Elements || it.is_named(name));
            there.map(|(position, _)| position).collect()
        };
        let has_secret_keys =
            is_secret || children().any(|(_, it)| it.step == Turn::Keys && it.is_secret);
        match value {
            Json::String(text) if is_secret => self.add(text),
            Json::Number(number) if is_secret => self.add(&number.to_string()),
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.collect(stops, inside(&index.to_string()), item, is_secret);
                }
            }
            Json::Object(entries) => {
                for (key, value) in entries {
                    // A key is often a plain word, which is no secret inside another text.
                    if has_secret_keys && !children().any(|(_, it)| it.is_named(key)) {
                        self.whole.insert(key.clone());
                    }
                    self.collect(stops, inside(key), value, is_secret);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, secret: &str) {
        if secret.is_empty() || !self.whole.insert(secret.to_owned()) {
            return;
        }
        let quoted = Quoted(secret).to_string();
        let escaped = &quoted[1..quoted.len() - 1];
        for form in if secret.len() < MIN_BYTES { [&*quoted; 2] } else { [secret, escaped] } {
            let start = &form.as_bytes()[..form.len().min(MAX_BYTES)];
            self.lengths.insert(start.len());
            self.starts.insert(start.to_vec());
        }
    }
}

impl Stop {
    fn is_named(&self, name: &str) -> bool {
        matches!(&self.step, Turn::Named(names) if names.iter().any(|it| it == name))
    }
}

/// Only serde can tell where a conversion puts a secret, so all that it reads is one.
fn is_secret(node: &Node) -> bool {
    let mut shapes = node.place.0.iter().map(|(_, shape)| shape);
    shapes.any(|it| it.sensitive || (it.hidden == Some(Opacity::Converted) && it.holds_secret()))
}

/// The root is the first.
fn stops(description: &Description) -> Vec<Stop> {
    let nodes = Node::root(description, Settings::default()).survey(is_secret);
    let (mut stops, mut above) = (Vec::<Stop>::new(), Vec::<usize>::new());
    let (mut first_seen, mut repeated) = (HashMap::new(), Vec::new());
    for (position, (node, _)) in nodes.iter().enumerate() {
        let named = |name: String| Turn::Named([vec![name], node.aliases.clone()].concat());
        let step = match node.step() {
            Step::Position(index) => named(index.to_string()),
            Step::Keys => Turn::Keys,
            step if step.stays() => Turn::Stay,
            step => step.field().map_or(Turn::Elements, |name| named(name.to_owned())),
        };
        above.truncate(node.depth);
        above.last().into_iter().for_each(|&parent| stops[parent].children.push(position));
        above.push(position);
        stops.push(Stop { step, is_secret: is_secret(node), children: Vec::new() });
        if let Some(contents) = node.contents() {
            let key = (contents, is_secret(node));
            repeated.push((position, *first_seen.entry(key).or_insert(position)));
        }
    }
    // The survey lists what a type holds only once.
    for (position, first) in repeated {
        stops[position].children = stops[first].children.clone();
    }
    stops
}

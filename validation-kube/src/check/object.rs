//! One object's way from its manifest to a verdict.

use std::collections::HashSet;

use serde_json::Value as Json;
use validation_runtime::{Error, FieldPath, Operation, Report};

use super::conform::{self, ENVELOPE, Fit};
use super::excerpt::{Hidden, MASK};
use super::identify::Identity;
use super::layout::Layout;
use super::problem::{MAX_PROBLEMS, Problem, arrange};
use super::{metadata, schema, status};
use crate::manifest::Node;
use crate::{Kind, Object, Scheme};

/// The largest request that the API server takes.
const MAX_OBJECT_BYTES: usize = 3 << 20;

/// An object of one of our kinds.
pub(super) struct Manifest<'a> {
    pub node: &'a Node<'a>,
    pub json: Json,
    kind: &'a Kind,
    layout: &'a Layout,
    fit: Fit,
}

pub(super) struct Judged {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub hidden: Vec<Hidden>,
}

impl<'a> Manifest<'a> {
    pub fn new(kind: &'a Kind, layout: &'a Layout, node: &'a Node<'a>) -> Self {
        let (mut json, mut fit) = conform::conform(node, layout, kind);
        // An item of a typed list may leave these out.
        json["apiVersion"] = kind.api_resource().api_version.as_str().into();
        json["kind"] = kind.gvk().kind.as_str().into();
        if !kind.has_secrets {
            fit.hidden.clear();
        }
        Self { node, json, kind, layout, fit }
    }

    /// `None` if it has no name yet.
    pub fn identity(&self, default_namespace: &str) -> Option<Identity> {
        let (metadata, gvk) = (self.node.get("metadata")?, self.kind.gvk());
        let namespace = metadata.text("namespace").filter(|it| !it.is_empty());
        let namespace =
            if self.kind.is_namespaced() { namespace.unwrap_or(default_namespace) } else { "" };
        Some([&gvk.group, &gvk.kind, namespace, metadata.text("name")?].map(str::to_owned))
    }

    /// Judges it as a create, or as an update of `old`.
    pub fn judge(mut self, scheme: &Scheme, operation: &Operation, old: Option<&str>) -> Judged {
        let mut old: Option<Json> = old.and_then(|old| serde_json::from_str(old).ok());
        if !self.kind.is_builtin {
            self.fit.errors.extend(metadata::check(self.node, self.kind.is_namespaced()));
            metadata::generate_name(&mut self.json);
        }
        status::separate(self.kind, operation, &mut self.json, old.as_mut());
        let gvk = self.kind.gvk();
        let object = self.deserialize();
        let mut misfits = match object {
            Some(_) => schema::check(self.kind, self.layout, &self.json, old.as_ref()),
            None => Vec::new(),
        };
        let report = match (object, old) {
            (None, _) => Report::default(),
            (Some(new), None) => scheme.validate(gvk, operation, &new, None),
            (Some(_), Some(old)) => {
                scheme.validate_json(gvk, operation, &self.json.to_string(), Some(&old.to_string()))
            }
        };
        let (errors, warnings, _shadowed) = report.into_parts();
        let place = |error| Problem::at_its_field(self.node, error);
        self.fit.errors.extend(errors.into_iter().map(place));
        let refused: HashSet<_> = self.fit.errors.iter().map(|it| it.error.field()).collect();
        misfits.retain(|error| !refused.contains(error.field()));
        self.fit.errors.extend(misfits.into_iter().map(place));
        let warnings = arrange(warnings.into_iter().map(place).collect());
        Judged { errors: arrange(self.fit.errors), warnings, hidden: self.fit.hidden }
    }

    /// Notes why, if it does not deserialise.
    fn deserialize(&mut self) -> Option<Object> {
        if self.node.size > MAX_OBJECT_BYTES {
            let detail = format!("the API server takes at most {} MiB", MAX_OBJECT_BYTES >> 20);
            self.fit.errors.push(Problem::at_its_field(self.node, Error::too_long("", detail)));
            return None;
        }
        // The description does not know the fields of an `opaque` type, but serde does.
        let mut ignored = Vec::new();
        let mut note = |path: serde_ignored::Path<'_>| ignored.push(field_path(&path));
        let object = self.kind.deserialize(serde_ignored::Deserializer::new(&self.json, &mut note));
        ignored.retain(|path| !ENVELOPE.iter().any(|name| *path == FieldPath::root().child(*name)));
        ignored.into_iter().take(MAX_PROBLEMS + 1).for_each(|path| self.refuse_unknown(path));
        let failure = match object {
            Ok(object) => return Some(object),
            Err(error) => Problem::at_its_field(self.node, error),
        };
        let explains = |known: &Problem| {
            known.span == failure.span
                || known.error.field().segments().starts_with(failure.error.field().segments())
        };
        let is_refused = self.fit.errors.iter().any(|it| it.error.field() == failure.error.field());
        if !is_refused && !self.fit.suspects.iter().any(explains) {
            self.fit.errors.push(failure);
        }
        self.fit.errors.append(&mut self.fit.suspects);
        None
    }

    /// Inside a sensitive value, the key may be a piece of the secret.
    fn refuse_unknown(&mut self, mut path: FieldPath) {
        let (_, span) = self.node.find(&path);
        if let [parent @ .., _] = path.segments()
            && self.fit.hidden.iter().any(|range| range.contains(&span.start))
        {
            path = parent.iter().cloned().collect::<FieldPath>().child(MASK);
        }
        self.fit.errors.push(Problem { error: conform::unknown_field(path, "", None), span });
    }
}

fn field_path(path: &serde_ignored::Path<'_>) -> FieldPath {
    use serde_ignored::Path;
    match path {
        Path::Root => FieldPath::root(),
        Path::Seq { parent, index } => field_path(parent).index(*index),
        Path::Map { parent, key } => field_path(parent).child(key.clone()),
        Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => field_path(parent),
    }
}

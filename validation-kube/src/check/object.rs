//! One object's way from its manifest to a verdict.

use serde_json::Value as Json;
use validation_runtime::{Error, FieldPath, Operation, Report, Segment};

use super::conform::{self, ENVELOPE, Fit};
use super::excerpt::{self, Hidden, MASK};
use super::identify::Identity;
use super::layout::Layout;
use super::problem::{MAX_PROBLEMS, Problem, arrange};
use super::schema::{self, Outline};
use super::{metadata, sets, status};
use crate::manifest::Node;
use crate::scheme::request::refusal;
use crate::scheme::secrets::Secrets;
use crate::{Kind, Object, Scheme};

/// The largest request that the API server takes.
const MAX_OBJECT_BYTES: usize = 3 << 20;

/// An object of one of our kinds.
pub(super) struct Manifest<'a> {
    pub node: &'a Node<'a>,
    pub json: Json,
    kind: &'a Kind,
    layout: &'a Layout,
    outline: Option<&'a Outline>,
    /// Empty for a cluster-wide object.
    namespace: &'a str,
    fit: Fit,
}

#[derive(Default)]
pub(super) struct Judged {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub hidden: Vec<Hidden>,
    pub secrets: Secrets,
}

impl<'a> Manifest<'a> {
    /// `namespace` is that of an object that names none.
    pub fn new(
        kind: &'a Kind,
        (layout, outline): (&'a Layout, Option<&'a Outline>),
        node: &'a Node<'a>,
        namespace: &'a str,
    ) -> Self {
        let (mut json, mut fit) = conform::conform(node, layout, outline, kind);
        // An item of a typed list may leave these out.
        json["apiVersion"] = kind.api_resource().api_version.as_str().into();
        json["kind"] = kind.gvk().kind.as_str().into();
        let own =
            node.get("metadata").and_then(|it| it.text("namespace")).filter(|it| !it.is_empty());
        let namespace = if kind.is_namespaced() { own.unwrap_or(namespace) } else { "" };
        if layout.field("metadata").is_some_and(|it| it.field("namespace").is_some()) {
            metadata::set_namespace(&mut json, namespace);
        }
        if !kind.has_secrets {
            fit.hidden.clear();
        }
        Self { node, json, kind, layout, outline, namespace, fit }
    }

    /// `None` if it has no name yet.
    pub fn identity(&self) -> Option<Identity> {
        let (name, gvk) = (self.node.get("metadata")?.text("name")?, self.kind.gvk());
        Some([&gvk.group, &gvk.kind, self.namespace, name].map(str::to_owned))
    }

    /// Judges it as a create, or as an update of `old`.
    pub fn judge(mut self, scheme: &Scheme, operation: &Operation, old: Option<&str>) -> Judged {
        let mut stored: Option<Json> = old.and_then(|old| serde_json::from_str(old).ok());
        if !self.kind.is_builtin {
            if stored.is_none() || !operation.is_subresource("/status") {
                self.fit.errors.extend(metadata::check(self.node, self.kind));
            }
            metadata::generate_name(&mut self.json);
        }
        status::separate(self.kind, operation, &mut self.json, stored.as_mut());
        let mut warnings = Vec::new();
        if self.node.size > MAX_OBJECT_BYTES {
            let detail = format!("the API server takes at most {} MiB", MAX_OBJECT_BYTES >> 20);
            self.refuse([Error::too_long("", detail)]);
        } else {
            let mut misfits = self.by_schema(scheme, stored.as_ref());
            let replicas = status::replicas(self.kind, operation, &self.json);
            misfits.extend(schema::beside(misfits.iter(), replicas));
            let stored = stored.as_ref().map(Json::to_string);
            warnings = self.by_type(scheme, operation, stored.as_deref(), &misfits);
            self.refuse(schema::beside(self.fit.errors.iter().map(|it| &it.error), misfits));
        }
        if self.fit.errors.is_empty() && warnings.is_empty() {
            return Judged::default();
        }
        let objects = std::iter::once_with(|| self.node.to_json()).chain(stored);
        let secrets = scheme.secrets(self.kind, objects);
        excerpt::hide_copies(&mut self.fit.hidden, self.node, &secrets);
        let warnings =
            warnings.into_iter().map(|it| Problem::at_its_field(self.node, it)).collect();
        let [errors, warnings] = [self.fit.errors, warnings].map(|problems| {
            let scrub =
                |it: Problem| Problem { error: it.error.without(|it| secrets.are_in(it)), ..it };
            arrange(problems).into_iter().map(scrub).collect()
        });
        Judged { errors, warnings, hidden: self.fit.hidden, secrets }
    }

    /// What the CRD refuses. The API server shows it the stored object in the request's version.
    fn by_schema(&self, scheme: &Scheme, old: Option<&Json>) -> Vec<Error> {
        let Some(outline) = self.outline else { return Vec::new() };
        let version = &self.kind.api_resource().api_version;
        let mut converted = old
            .filter(|old| old["apiVersion"] != **version)
            .and_then(|old| scheme.convert_json(&old.to_string(), version).ok());
        converted.iter_mut().for_each(|it| outline.fill(it));
        schema::check(outline, &self.json, converted.as_ref().or(old), self.kind.has_secrets)
    }

    /// Notes what the webhook refuses, and gives its warnings.
    fn by_type(
        &mut self,
        scheme: &Scheme,
        operation: &Operation,
        old: Option<&str>,
        misfits: &[Error],
    ) -> Vec<Error> {
        let request = scheme.request(self.kind.gvk(), operation);
        let as_text = |json: &Json| match &request {
            Ok(request) => request.json(&json.to_string(), old),
            Err(error) => refusal(error.clone()),
        };
        let report = match (self.deserialize(), old) {
            (Ok(new), None) => scheme.validate(self.kind.gvk(), operation, &new, None),
            (Ok(_), Some(_)) => as_text(&self.json),
            // A stored object that cannot be read may still have its metadata changed.
            (Err(_), Some(_)) if as_text(&self.json).errors().is_empty() => Report::default(),
            (Err(failure), _) => {
                self.refuse_unreadable(failure, misfits);
                Report::default()
            }
        };
        let refused = report.errors().len();
        let all = |report: Report| {
            let (errors, warnings, _shadowed) = report.into_parts();
            errors.into_iter().chain(warnings).collect()
        };
        let object = (self.layout, &self.json, self.node.size);
        let mut errors = sets::as_written(all(report), object, |json| all(as_text(json)));
        let warnings = errors.split_off(refused);
        self.refuse(errors);
        warnings
    }

    fn deserialize(&mut self) -> Result<Object, Error> {
        if self.outline.is_some() {
            return self.kind.deserialize(&self.json);
        }
        // The description does not know the fields of an `opaque` type, but serde does.
        let mut ignored = Vec::new();
        let mut note = |path: serde_ignored::Path<'_>| ignored.push(field_path(&path));
        let object = self.kind.deserialize(serde_ignored::Deserializer::new(&self.json, &mut note));
        ignored.retain(|path| !ENVELOPE.iter().any(|name| *path == FieldPath::root().child(*name)));
        ignored.into_iter().take(MAX_PROBLEMS + 1).for_each(|path| self.refuse_unknown(path));
        object
    }

    /// serde's failure stands only if nothing says it better.
    fn refuse_unreadable(&mut self, failure: Error, misfits: &[Error]) {
        let failure = Problem::at_its_field(self.node, failure);
        let field = names(failure.error.field());
        let is_inside = |error: &Error| names(error.field()).starts_with(&field);
        let is_explained = misfits.iter().any(is_inside)
            || self.fit.suspects.iter().any(|it| it.span == failure.span || is_inside(&it.error))
            || self.fit.errors.iter().any(|it| names(it.error.field()) == field);
        self.fit.errors.extend((!is_explained).then_some(failure));
        self.fit.errors.append(&mut self.fit.suspects);
    }

    fn refuse(&mut self, errors: impl IntoIterator<Item = Error>) {
        self.fit.errors.extend(errors.into_iter().map(|it| Problem::at_its_field(self.node, it)));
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

/// serde does not tell a key from a field.
fn names(path: &FieldPath) -> Vec<String> {
    let name = |step: &Segment| match step {
        Segment::Field(name) => name.to_string(),
        Segment::Key(key) => key.clone(),
        Segment::Index(index) => index.to_string(),
    };
    path.segments().iter().map(name).collect()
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

//! What the API server asks of every object's metadata.

use std::collections::HashSet;

use kube::core::GroupVersionKind;
use serde_json::Value as Json;
use validation_runtime::{Error, FieldPath, Validate};

use super::Problem;
use crate::Kind;
use crate::manifest::{Entry, Node, Span, Value};

const MAX_ANNOTATION_BYTES: usize = 256 << 10;
/// How much of `generateName` the API server keeps before it adds five characters.
const MAX_PREFIX_CHARS: usize = 58;

/// One string of the metadata.
#[derive(serde::Deserialize, Validate)]
#[serde(untagged)]
enum Text {
    Name(#[k8s(format = "k8s-long-name")] String),
    PathSegment(#[k8s(format = "k8s-path-segment-name")] String),
    Namespace(#[k8s(format = "k8s-short-name")] String),
    Key(#[k8s(format = "k8s-label-key")] String),
    LabelValue(#[k8s(format = "k8s-label-value")] String),
}

/// Checks the text of the manifest, so that a mistake elsewhere does not hide these.
pub(super) fn check(object: &Node<'_>, kind: &Kind) -> Vec<Problem> {
    let mut problems = Vec::new();
    let field = |name| object.get("metadata")?.get(name);
    let mut test = |path: &str, (written, span): (&str, Span), text: fn(String) -> Text| {
        let errors = text(written.to_owned()).validate().err().into_iter().flatten();
        let placed = |error: Error| error.under(&path.into()).with_value(written);
        problems.extend(errors.map(|error| Problem { error: placed(error), span }));
    };
    let is_free = has_free_names(kind);
    if let Some(name) = field("name").and_then(text) {
        test("metadata.name", name, if is_free { Text::PathSegment } else { Text::Name });
    }
    if let Some(prefix) = field("generateName").and_then(text) {
        let long_name = |it: String| Text::Name(if it.ends_with('-') { it + "x" } else { it });
        test(
            "metadata.generateName",
            prefix,
            if is_free { |it| Text::PathSegment(it + "x") } else { long_name },
        );
    }
    // kubectl drops the namespace of a cluster-wide object.
    if let Some(namespace) = field("namespace").and_then(text).filter(|_| kind.is_namespaced()) {
        test("metadata.namespace", namespace, Text::Namespace);
    }
    for label in entries(field("labels")) {
        test("metadata.labels", (&label.key, label.key_span), Text::Key);
        if let Some(value) = text(&label.node) {
            test("metadata.labels", value, Text::LabelValue);
        }
    }
    for annotation in entries(field("annotations")) {
        let key = (&*annotation.key, annotation.key_span);
        test("metadata.annotations", key, |it| Text::Key(it.to_ascii_lowercase()));
    }
    let finalizers = field("finalizers").map_or(&[][..], Node::items);
    for finalizer in finalizers {
        if let Value::String(name) = &finalizer.value {
            test("metadata.finalizers", (name, finalizer.span), Text::Key);
        }
    }
    let whole = [
        missing_name(field("name"), field("generateName")),
        oversized(field("annotations")),
        opposed(finalizers),
    ];
    let owners = owners(field("ownerReferences").map_or(&[], Node::items));
    let errors = whole.into_iter().flatten().chain(owners);
    problems.extend(errors.map(|error| Problem::at_its_field(object, error)));
    problems
}

/// Whether it is one of Kubernetes' kinds whose names need not be DNS subdomains.
fn has_free_names(kind: &Kind) -> bool {
    let GroupVersionKind { group, kind, .. } = kind.gvk();
    match group.strip_suffix(".k8s.io").unwrap_or(group) {
        "apiregistration" | "certificates" | "internal.apiserver" | "policy"
        | "rbac.authorization" => true,
        "" | "coordination" | "networking" | "storage" => {
            matches!(&**kind, "CSIDriver" | "Event" | "IPAddress" | "LeaseCandidate")
        }
        _ => false,
    }
}

fn opposed(finalizers: &[Node<'_>]) -> Option<Error> {
    let has = |name| finalizers.iter().filter_map(text).any(|(it, _)| it == name);
    let detail = "may not have both \"orphan\" and \"foregroundDeletion\"";
    (has("orphan") && has("foregroundDeletion"))
        .then(|| Error::invalid("metadata.finalizers", detail))
}

fn owners(owners: &[Node<'_>]) -> Vec<Error> {
    let path = FieldPath::from("metadata.ownerReferences");
    let mut errors = Vec::new();
    for (index, owner) in owners.iter().enumerate() {
        let blank = ["apiVersion", "kind", "name", "uid"].into_iter();
        let blank = blank.filter(|name| owner.get(name).is_none_or(is_blank));
        errors.extend(blank.map(|name| Error::required(path.clone().index(index).child(name), "")));
        let api_version = owner.text("apiVersion").unwrap_or_default();
        if api_version.ends_with('/') || api_version.matches('/').count() > 1 {
            let error = Error::invalid(
                path.index(index).child("apiVersion"),
                "must be a version, or a group, '/' and a version",
            );
            errors.push(error.with_value(api_version));
        } else if matches!(api_version, "v1" | "/v1") && owner.text("kind") == Some("Event") {
            errors.push(Error::invalid(
                path.index(index).child("kind"),
                "an Event cannot be an owner",
            ));
        }
    }
    let controls = |it: &&Node<'_>| it.get("controller").is_some_and(|it| it.to_json() == true);
    // The API server drops an owner that repeats another.
    if HashSet::<_>::from_iter(owners.iter().filter(controls).map(Node::to_json)).len() > 1 {
        errors.push(Error::invalid(path, "only one owner may be the controller"));
    }
    errors
}

fn is_blank(node: &Node<'_>) -> bool {
    text(node).is_none() && matches!(node.value, Value::Null | Value::String(_))
}

fn missing_name(name: Option<&Node<'_>>, prefix: Option<&Node<'_>>) -> Option<Error> {
    let is_missing = name.is_none_or(is_blank) && prefix.is_none_or(is_blank);
    is_missing.then(|| Error::required("metadata.name", "name or generateName is required"))
}

fn oversized(annotations: Option<&Node<'_>>) -> Option<Error> {
    let size = |it: &Entry<'_>| it.key.len() + text(&it.node).map_or(0, |(value, _)| value.len());
    (entries(annotations).map(size).sum::<usize>() > MAX_ANNOTATION_BYTES).then(|| {
        Error::too_long(
            "metadata.annotations",
            format!("may not be more than {MAX_ANNOTATION_BYTES} bytes"),
        )
    })
}

fn entries<'n, 't>(map: Option<&'n Node<'t>>) -> impl Iterator<Item = &'n Entry<'t>> {
    map.into_iter().flat_map(Node::entries).filter(|entry| !entry.replaced)
}

/// Sets the namespace as kubectl does, or with an empty one, removes it.
pub(super) fn set_namespace(object: &mut Json, namespace: &str) {
    // A namespace of another type stays, to be refused.
    if let Some(Json::Object(metadata)) = object.get_mut("metadata")
        && metadata.get("namespace").is_none_or(|it| it.is_null() || it.is_string())
    {
        match namespace {
            "" => metadata.remove("namespace"),
            _ => metadata.insert("namespace".into(), namespace.into()),
        };
    }
}

/// Gives the object the kind of name that the API server would, since rules see it.
pub(super) fn generate_name(object: &mut Json) {
    let metadata = &object["metadata"];
    if let (Some(prefix), None | Some("")) =
        (metadata["generateName"].as_str(), metadata["name"].as_str())
    {
        let name: String = prefix.chars().take(MAX_PREFIX_CHARS).chain("xxxxx".chars()).collect();
        object["metadata"]["name"] = name.into();
    }
}

/// A string that is not empty. Any other type is reported when the object is deserialised.
fn text<'n>(node: &'n Node<'_>) -> Option<(&'n str, Span)> {
    match &node.value {
        Value::String(text) if !text.is_empty() => Some((text, node.span)),
        _ => None,
    }
}

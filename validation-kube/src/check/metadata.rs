//! What the API server asks of every object's metadata.

use serde_json::Value as Json;
use validation_runtime::{Error, FieldPath, Validate};

use super::Problem;
use crate::manifest::{Entry, Node, Span, Value};

const MAX_ANNOTATION_BYTES: usize = 256 << 10;
/// How much of `generateName` the API server keeps before it adds five characters.
const MAX_PREFIX_CHARS: usize = 58;

/// One string of the metadata.
#[derive(serde::Deserialize, Validate)]
#[serde(untagged)]
enum Text {
    Name(#[k8s(format = "k8s-long-name")] String),
    Namespace(#[k8s(format = "k8s-short-name")] String),
    Key(#[k8s(format = "k8s-label-key")] String),
    LabelValue(#[k8s(format = "k8s-label-value")] String),
}

/// Checks the text of the manifest, so that a mistake elsewhere does not hide these.
pub(super) fn check(object: &Node<'_>, is_namespaced: bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    let field = |name| object.get("metadata")?.get(name);
    let mut test = |path: &str, (written, span): (&str, Span), text: fn(String) -> Text| {
        let errors = text(written.to_owned()).validate().err().into_iter().flatten();
        let placed = |error: Error| error.under(&path.into()).with_value(written);
        problems.extend(errors.map(|error| Problem { error: placed(error), span }));
    };
    if let Some(name) = field("name").and_then(text) {
        test("metadata.name", name, Text::Name);
    }
    if let Some(prefix) = field("generateName").and_then(text) {
        test("metadata.generateName", prefix, |it| {
            Text::Name(if it.ends_with('-') { it + "x" } else { it })
        });
    }
    // kubectl drops the namespace of a cluster-wide object.
    if let Some(namespace) = field("namespace").and_then(text).filter(|_| is_namespaced) {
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
    for finalizer in field("finalizers").into_iter().flat_map(Node::items).filter_map(text) {
        test("metadata.finalizers", finalizer, Text::Key);
    }
    let whole =
        [missing_name(field("name"), field("generateName")), oversized(field("annotations"))];
    let owners = owners(field("ownerReferences").map_or(&[], Node::items));
    let errors = whole.into_iter().flatten().chain(owners);
    problems.extend(errors.map(|error| Problem::at_its_field(object, error)));
    problems
}

fn owners(owners: &[Node<'_>]) -> Vec<Error> {
    let path = FieldPath::from("metadata.ownerReferences");
    let mut errors = Vec::new();
    for (index, owner) in owners.iter().enumerate() {
        let blank = ["apiVersion", "kind", "name", "uid"].into_iter();
        let blank = blank.filter(|name| owner.get(name).is_none_or(is_blank));
        errors.extend(blank.map(|name| Error::required(path.clone().index(index).child(name), "")));
    }
    let controls = |it: &&Node<'_>| it.get("controller").is_some_and(|it| it.to_json() == true);
    if owners.iter().filter(controls).count() > 1 {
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

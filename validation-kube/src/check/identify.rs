//! Finds the objects in a document and tells ours from other people's.

use validation_runtime::{Error, Quoted, Reason};

use super::Problem;
use crate::manifest::{Node, Value};
use crate::scheme::secrets::Secrets;
use crate::{Kind, Scheme};
use validation_language::spelling::closest;

pub(super) enum Found {
    /// By its position among the scheme's kinds.
    Ours(usize),
    Foreign,
    /// It has no type, or one that is meant to be ours and is not.
    Unclear(Problem),
}

impl Found {
    /// Takes a kind of one of our groups that is not registered for someone else's, if `skips`.
    pub fn unless_skipped(self, skips: bool) -> Self {
        let is_unregistered =
            |it: &Error| it.reason() == Reason::NotSupported && *it.field() == "kind".into();
        match self {
            Self::Unclear(problem) if skips && is_unregistered(&problem.error) => Self::Foreign,
            found => found,
        }
    }
}

/// What makes two manifests the same object: group, kind, namespace and name.
pub(super) type Identity = [String; 4];

/// The `apiVersion` and `kind` of an object.
type TypeName<'a> = (&'a str, &'a str);

/// The document itself, or the items of a `List`.
pub(super) fn objects<'n, 't>(scheme: &Scheme, root: &'n Node<'t>) -> Vec<(&'n Node<'t>, Found)> {
    let mut objects = Vec::new();
    if !matches!(root.value, Value::Null) {
        collect(scheme, root, None, &mut objects);
    }
    objects
}

/// `Database "orders"`.
pub(super) fn title(node: &Node<'_>, secrets: &Secrets) -> String {
    let kind = node.text("kind").unwrap_or("object");
    match node.get("metadata").and_then(|it| it.text("name").or(it.text("generateName"))) {
        Some(name) => format!("{kind} {}", Quoted(secrets.mask(name))),
        None => kind.to_owned(),
    }
}

fn collect<'n, 't>(
    scheme: &Scheme,
    node: &'n Node<'t>,
    implied: Option<TypeName<'_>>,
    objects: &mut Vec<(&'n Node<'t>, Found)>,
) {
    let unclear = |error: Error| Found::Unclear(Problem::at_its_field(node, error));
    let (api_version, kind) = match type_name(node, implied) {
        Ok(name) => name,
        Err(error) => return objects.push((node, unclear(error))),
    };
    let is_it = |it: &Kind| it.gvk().kind == kind && it.api_resource().api_version == api_version;
    if let Some(position) = scheme.kinds().iter().position(is_it) {
        return objects.push((node, Found::Ours(position)));
    }
    match (kind.strip_suffix("List"), node.get("items").map(|items| (items, &items.value))) {
        (Some(item_kind), Some((items, Value::List(_) | Value::Null))) => {
            let implied = Some((api_version, item_kind)).filter(|_| !item_kind.is_empty());
            items.items().iter().for_each(|item| collect(scheme, item, implied, objects));
        }
        (Some(""), _) => objects.push((node, unclear(Error::required("items", "expected a list")))),
        _ => objects
            .push((node, misspelling(scheme, api_version, kind).map_or(Found::Foreign, unclear))),
    }
}

/// The items of a `DatabaseList` need not say that they are databases.
fn type_name<'a>(node: &'a Node<'_>, implied: Option<TypeName<'a>>) -> Result<TypeName<'a>, Error> {
    if !matches!(node.value, Value::Map(_)) {
        return Err(Error::type_invalid("", "expected an object with `apiVersion` and `kind`"));
    }
    let text = |key| node.text(key).filter(|text| !text.is_empty());
    match (text("apiVersion"), text("kind"), implied) {
        (Some(api_version), Some(kind), _) => Ok((api_version, kind)),
        (None, None, Some(implied)) => Ok(implied),
        (None, ..) => Err(Error::required("apiVersion", "")),
        (_, None, _) => Err(Error::required("kind", "")),
    }
}

/// The error for a type that is not registered but was meant to be one of ours.
fn misspelling(scheme: &Scheme, api_version: &str, kind: &str) -> Option<Error> {
    let group = api_version.split('/').next().unwrap_or_default();
    // Kubernetes has more kinds and versions than those whose rules are known, but no beta of these.
    let is_retired = api_version.contains("alpha") || api_version.contains("beta");
    let counts = |it: &&Kind| {
        !it.is_builtin
            || (is_retired
                && it.gvk().kind == kind
                && [&it.gvk().group, "extensions"].contains(&group))
    };
    let (namesakes, others): (Vec<_>, Vec<_>) =
        scheme.kinds().iter().filter(counts).partition(|it| it.gvk().kind == kind);
    let refuse = |field: &str, value: &str, supported: Vec<&str>| {
        let mut supported: Vec<_> = supported.iter().map(|it| Quoted(it).to_string()).collect();
        supported.dedup();
        let detail = format!("supported values: {}", supported.join(", "));
        Some(Error::not_supported(field, detail).with_value(value))
    };
    let groups = namesakes.iter().map(|it| it.gvk().group.as_str());
    let is_near = !api_version.contains('/') || closest(group, groups).is_some();
    if namesakes.iter().any(|it| is_near || it.is_builtin) {
        let versions = namesakes.iter().map(|it| it.api_resource().api_version.as_str());
        return refuse("apiVersion", api_version, versions.collect());
    }
    let in_group = others.iter().filter(|it| it.gvk().group.eq_ignore_ascii_case(group));
    let kinds: Vec<_> = in_group.map(|it| it.gvk().kind.as_str()).collect();
    // To register a Deployment is not to own `apps`.
    let is_kubernetes_group = !group.contains('.') || group.ends_with(".k8s.io");
    let meant = !is_kubernetes_group || closest(kind, kinds.iter().copied()).is_some();
    if meant && !kinds.is_empty() { refuse("kind", kind, kinds) } else { None }
}

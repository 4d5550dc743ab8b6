//! What subresources change: with `/status`, a request writes either the status or all the rest.

use serde_json::Value as Json;
use validation_runtime::{Error, Operation};

use crate::Kind;

/// Puts the stored value back in the part of `new` that this request cannot write.
pub(super) fn separate(kind: &Kind, operation: &Operation, new: &mut Json, old: Option<&mut Json>) {
    let versions = kind.crd().into_iter().flat_map(|crd| &crd.spec.versions);
    if versions.filter_map(|it| it.subresources.as_ref()).all(|it| it.status.is_none()) {
        return;
    }
    let same_version = old.as_ref().is_some_and(|old| old["apiVersion"] == new["apiVersion"]);
    match (operation.subresource_path(), old) {
        ("status", Some(old)) if same_version => *new = with_status(old.clone(), new.get("status")),
        ("", Some(old)) if same_version => *new = with_status(new.take(), old.get("status")),
        // There is no stored status, or it has another version's form, so both sides go without.
        ("", old) => old.into_iter().chain([new]).for_each(|it| *it = with_status(it.take(), None)),
        _ => {}
    }
}

/// With `/scale`, the counts of replicas must fit a `Scale`, even if they are unchanged.
pub(super) fn replicas(kind: &Kind, operation: &Operation, object: &Json) -> Vec<Error> {
    let scale =
        kind.crd().and_then(|crd| crd.spec.versions.first()?.subresources.as_ref()?.scale.as_ref());
    let paths = scale.iter().flat_map(|it| [&it.spec_replicas_path, &it.status_replicas_path]);
    let flaw = |path: &String| {
        let count = path.split('.').skip(1).try_fold(object, |it, name| match it {
            Json::Object(fields) => fields.get(name),
            Json::Null => None,
            _ => Some(&Json::Null),
        })?;
        let fits = count.as_i64().is_some_and(|it| (0..=i32::MAX.into()).contains(&it));
        (!fits).then(|| Error::invalid(&**path, format!("must be 0 to {}, for /scale", i32::MAX)))
    };
    paths.skip(operation.is_subresource("/status").into()).filter_map(flaw).collect()
}

fn with_status(mut object: Json, status: Option<&Json>) -> Json {
    if let Some(fields) = object.as_object_mut() {
        fields.remove("status");
        fields.extend(status.map(|status| ("status".into(), status.clone())));
    }
    object
}

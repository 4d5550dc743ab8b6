//! With a status subresource, a request writes either the status or all the rest.

use serde_json::Value as Json;
use validation_runtime::Operation;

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

fn with_status(mut object: Json, status: Option<&Json>) -> Json {
    if let Some(fields) = object.as_object_mut() {
        fields.remove("status");
        fields.extend(status.map(|status| ("status".into(), status.clone())));
    }
    object
}

use std::collections::BTreeSet;

use validation_runtime::{Operation, Quoted};

use crate::{Kind, Scheme};

/// Refuses a subresource that the API does not have, under which its rules would silently not run.
pub(crate) fn known_subresource(scheme: &Scheme, operation: &Operation) -> Result<(), String> {
    let mut known = BTreeSet::from(["status", "scale"]);
    // A hand-written validator may answer to any path.
    if operation.is_subresource("/") || scheme.kinds().iter().any(Kind::has_hand_written_rules) {
        return Ok(());
    }
    for kind in scheme.kinds() {
        known.extend(kind.subresources().map(|(path, _)| path));
        known.extend(kind.survey.subresources.iter().map(String::as_str));
    }
    if known.contains(operation.subresource_path()) {
        return Ok(());
    }
    let known: Vec<_> = known.iter().map(|path| format!("/{path}")).collect();
    Err(format!(
        "unknown subresource {}: use one of {}",
        Quoted(operation.subresource_path()),
        known.join(", ")
    ))
}

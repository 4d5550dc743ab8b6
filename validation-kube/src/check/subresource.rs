use std::collections::BTreeSet;

use validation_runtime::describe::Rule;
use validation_runtime::{Operation, Quoted};

use crate::rules::{self, Wrapper};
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
        let tags = rules::places(kind.description()).into_iter().flat_map(|(place, _)| place.rules);
        known.extend(tags.flat_map(|tag| tag.wrappers).filter_map(|wrapper| match wrapper {
            Wrapper::Tag(
                Rule::IfSubresource { path, .. } | Rule::IfNotSubresource { path, .. },
            ) => Some(path.trim_start_matches('/')),
            _ => None,
        }));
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

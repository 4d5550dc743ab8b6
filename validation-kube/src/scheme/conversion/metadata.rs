//! An object's metadata does not depend on the function that converts it.

use kube::core::ObjectMeta;

use crate::{Kind, Object};

/// Gives `converted` the `metadata` of its source, to which the function's annotations are added.
///
/// Annotations are where a function keeps what the other version has no field for. It may remove
/// one that it has unpacked, which shows in that the way back writes it again.
pub(super) fn carry_over(
    metadata: &mut ObjectMeta,
    from: &Kind,
    to: &Kind,
    converted: &mut Object,
) {
    let Some(written) = (to.rust_type.metadata)(&*converted.0) else { return };
    let mut annotations = written.annotations.clone().unwrap_or_default();
    let mut removed = metadata.annotations.take().unwrap_or_default();
    removed.retain(|key, _| !annotations.contains_key(key));
    if !removed.is_empty()
        && let Ok(back) = from.convert(&*converted.0)
        && let Some(ObjectMeta { annotations: Some(packed), .. }) =
            (from.rust_type.metadata)(&*back.0)
    {
        removed.retain(|key, _| !packed.contains_key(key));
    }
    annotations.append(&mut removed);
    metadata.annotations = Some(annotations).filter(|it| !it.is_empty());
    (to.rust_type.set_metadata)(&mut *converted.0, metadata.clone());
}

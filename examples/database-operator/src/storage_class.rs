//! A rule that needs the cluster.

use k8s_openapi::api::storage::v1::StorageClass;
use kube::Api;
use validation_kube::webhook::{Admission, AsyncCheck, CheckError};
use validation_runtime::{Error, Validate};

use crate::parts::Storage;

const FIELD: &str = "spec.storage.className";

/// Refuses a StorageClass that does not exist. A stored database outlives its class.
pub(crate) fn exists<T: Send + Sync + 'static>(storage: fn(&T) -> &Storage) -> AsyncCheck<T> {
    AsyncCheck::with_state("storage-class", storage, look_up)
        .when_changed(move |database| storage(database).class_name.clone())
        .needs::<StorageClass>("get")
}

async fn look_up<T: 'static>(
    request: Admission<T>,
    storage: fn(&T) -> &Storage,
) -> Result<(), CheckError> {
    let storage = storage(request.object());
    // A check also runs on what the tags refuse, and a malformed name has no place in a URL.
    let Some(name) = storage.class_name.as_ref().filter(|_| storage.validate().is_ok()) else {
        return Ok(());
    };
    match Api::<StorageClass>::all(request.client()?).get_opt(name).await? {
        None => request.deny(Error::not_found(FIELD, "no such StorageClass")),
        Some(class) if class.allow_volume_expansion != Some(true) => {
            request.warn(Error::invalid(FIELD, "volumes of this class cannot grow"));
        }
        Some(_) => {}
    }
    Ok(())
}

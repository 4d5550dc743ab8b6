//! Whole objects, as they are sent to the API server.

use std::borrow::Cow;

use k8s_openapi::Metadata;
use k8s_openapi::api::{apps, autoscaling, batch, core, networking, policy, rbac};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use validation_runtime::{ErrorList, Operation, Report, Validate};

use crate::metadata::Identity;
use crate::support::text;
use crate::{Builtin, network, pod, volumes};

/// Says whether the API server would create this object.
///
/// # Errors
/// Every rule that the object breaks.
pub fn validate<T: Object>(object: &T) -> Result<(), ErrorList> {
    validate_with(object, None, &Operation::new()).into_result()
}

/// Says whether the API server would replace `old` with `new`. Either may lack its defaults.
///
/// Of a Pod it checks what changed, but not whether that may change.
///
/// # Errors
/// Every rule that the change breaks. What did not change is never the reason.
pub fn validate_update<T: Object>(new: &T, old: &T) -> Result<(), ErrorList> {
    validate_with(new, Some(old), &Operation::new()).into_result()
}

/// Either of those, for a cluster with the feature gates that `operation` enables.
pub fn validate_with<T: Object>(new: &T, old: Option<&T>, operation: &Operation) -> Report {
    new.report(old, operation)
}

/// A kind whose rules this crate has.
pub trait Object: sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        fn report(&self, old: Option<&Self>, operation: &super::Operation) -> super::Report;
    }
}

/// The functions in brackets do what the API server does to an object before it validates it, where that can
/// change the verdict and no tag says it.
macro_rules! kinds {
    ($($kind:ty [$($prepare:path),*],)*) => {$(
        const _: () = {
            #[derive(Validate)]
            struct Request<'a> {
                #[k8s(with = Identity)]
                metadata: &'a ObjectMeta,
                #[k8s(with = Builtin)]
                #[serde(flatten)]
                object: &'a $kind,
            }

            impl Object for $kind {}

            impl sealed::Sealed for $kind {
                // So that only the kinds that a program uses are compiled.
                #[inline]
                fn report(&self, old: Option<&Self>, operation: &Operation) -> Report {
                    let mut new = Cow::Borrowed(self);
                    let _prepared = &mut new;
                    $($prepare(_prepared, old);)*
                    let old = old.map(|object| Request { metadata: &object.metadata, object });
                    Request { metadata: &new.metadata, object: &new }.validate_with(old.as_ref(), operation)
                }
            }
        };
    )*};
}

kinds! {
    apps::v1::DaemonSet[ignore_new_prefix],
    apps::v1::Deployment[ignore_new_prefix],
    apps::v1::StatefulSet[ignore_new_prefix],
    autoscaling::v2::HorizontalPodAutoscaler[ignore_new_prefix],
    batch::v1::CronJob[ignore_new_prefix],
    batch::v1::Job[ignore_new_prefix],
    core::v1::ConfigMap[],
    core::v1::PersistentVolumeClaim[volumes::drop_unknown_data_source],
    core::v1::Pod[pod::fill_in_defaults],
    core::v1::Secret[],
    core::v1::Service[ignore_new_prefix, network::drop_fields_of_former_type],
    core::v1::ServiceAccount[],
    networking::v1::Ingress[],
    networking::v1::NetworkPolicy[],
    policy::v1::PodDisruptionBudget[],
    rbac::v1::Role[],
    rbac::v1::RoleBinding[],
}

/// An update of these kinds asks no more of `generateName` than that it fits in a URL.
fn ignore_new_prefix<T: Clone + Metadata<Ty = ObjectMeta>>(new: &mut Cow<T>, old: Option<&T>) {
    if let Some(stored) = old.map(|it| &it.metadata().generate_name)
        && *stored != new.metadata().generate_name
        && !text(&new.metadata().generate_name).contains(['/', '%'])
    {
        new.to_mut().metadata_mut().generate_name.clone_from(stored);
    }
}

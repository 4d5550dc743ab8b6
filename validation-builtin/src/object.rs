//! Whole objects, as they are sent to the API server.

use std::borrow::Cow;

use k8s_openapi::api::{apps, autoscaling, batch, core, networking, policy, rbac};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use validation_runtime::{ErrorList, Operation, Report, Validate};

use crate::metadata::Identity;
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

/// `prepare` does what the API server does to an object before it validates it, where that can
/// change the verdict and no tag says it.
macro_rules! kinds {
    ($($kind:ty $(: prepare = $prepare:path)?,)*) => {$(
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
                    $($prepare(_prepared, old);)?
                    let old = old.map(|object| Request { metadata: &object.metadata, object });
                    Request { metadata: &new.metadata, object: &new }.validate_with(old.as_ref(), operation)
                }
            }
        };
    )*};
}

kinds! {
    apps::v1::DaemonSet,
    apps::v1::Deployment,
    apps::v1::StatefulSet,
    autoscaling::v2::HorizontalPodAutoscaler,
    batch::v1::CronJob,
    batch::v1::Job,
    core::v1::ConfigMap,
    core::v1::PersistentVolumeClaim: prepare = volumes::drop_unknown_data_source,
    core::v1::Pod: prepare = pod::fill_in_defaults,
    core::v1::Secret,
    core::v1::Service: prepare = network::drop_fields_of_former_type,
    core::v1::ServiceAccount,
    networking::v1::Ingress,
    networking::v1::NetworkPolicy,
    policy::v1::PodDisruptionBudget,
    rbac::v1::Role,
    rbac::v1::RoleBinding,
}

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
    object.prepared(None).request().validate()
}

/// Says whether the API server would replace `old` with `new`. Either may lack its defaults.
///
/// Of a Pod it checks what changed, but not whether that may change.
///
/// # Errors
/// Every rule that the change breaks. What did not change is never the reason.
pub fn validate_update<T: Object>(new: &T, old: &T) -> Result<(), ErrorList> {
    let (new, old) = (new.prepared(Some(old)), stored(old));
    new.request().validate_update(&old.request())
}

/// Either of those, for a cluster with the feature gates that `operation` enables.
pub fn validate_with<T: Object>(new: &T, old: Option<&T>, operation: &Operation) -> Report {
    let stored = old.map(stored);
    new.prepared(old).request().validate_with(stored.as_deref().map(T::request).as_ref(), operation)
}

/// With the defaults that the new object gets, so that they are no change.
fn stored<T: Object>(old: &T) -> Cow<'_, T> {
    old.prepared(Some(old))
}

/// A kind whose rules this crate has.
pub trait Object: sealed::Sealed {}

mod sealed {
    use super::{Cow, Validate};

    pub trait Sealed: Clone + 'static {
        /// The object under its rules.
        type Request<'a>: Validate;

        fn request(&self) -> Self::Request<'_>;

        /// What the API server makes of the object before it validates it, where that can change
        /// the verdict and no tag says it.
        fn prepared(&self, old: Option<&Self>) -> Cow<'_, Self>;
    }
}

/// Each kind, with the functions that prepare it.
macro_rules! kinds {
    ($($kind:ty [$($prepare:path),*],)*) => {$(
        const _: () = {
            #[derive(Validate)]
            pub struct Request<'a> {
                #[k8s(with = Identity)]
                metadata: &'a ObjectMeta,
                #[k8s(with = Builtin)]
                #[serde(flatten)]
                object: &'a $kind,
            }

            impl Object for $kind {}

            impl sealed::Sealed for $kind {
                type Request<'a> = Request<'a>;

                #[inline]
                fn request(&self) -> Request<'_> {
                    Request { metadata: &self.metadata, object: self }
                }

                #[inline]
                fn prepared(&self, old: Option<&Self>) -> Cow<'_, Self> {
                    let (mut new, steps): (_, &[Step<Self>]) = (Cow::Borrowed(self), &[$($prepare),*]);
                    steps.iter().for_each(|step| step(&mut new, old));
                    new
                }
            }
        };
    )*};
}

type Step<T> = fn(&mut Cow<T>, Option<&T>);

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

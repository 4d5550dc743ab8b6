//! Kubernetes' own kinds, for `check --builtin`.

use k8s_openapi::Resource;
use k8s_openapi::api::{apps, autoscaling, batch, core, networking, policy, rbac};
use kube::core::GroupVersionKind;
use serde::de::DeserializeOwned;
use validation_builtin::{Builtin, Object, validate_with};
use validation_runtime::Validate;
use validation_runtime::describe::Description;

use super::kind::RustType;
use super::registration::cast;
use super::{Kind, Scheme};
use crate::model::{Node, Settings, Survey};

macro_rules! kinds {
    ($($kind:ty),* $(,)?) => {{
        // They share most of their types, so one survey of them all is far quicker than one of each.
        #[derive(Validate)]
        struct All($(#[k8s(with = Builtin)] $kind),*);
        let survey = Survey::of(&Description::of::<All>());
        [$({
            #[derive(Validate)]
            struct Rules(#[k8s(with = Builtin)] $kind);
            kind::<$kind>(Description::of::<Rules>(), &survey)
        }),*]
    }};
}

impl Scheme {
    /// Adds the kinds that `validation-builtin` knows, unless they are registered.
    pub(crate) fn with_builtin_kinds(mut self) -> Self {
        for kind in kinds![
            apps::v1::DaemonSet,
            apps::v1::Deployment,
            apps::v1::StatefulSet,
            autoscaling::v2::HorizontalPodAutoscaler,
            batch::v1::CronJob,
            batch::v1::Job,
            core::v1::ConfigMap,
            core::v1::PersistentVolumeClaim,
            core::v1::Pod,
            core::v1::Secret,
            core::v1::Service,
            core::v1::ServiceAccount,
            networking::v1::Ingress,
            networking::v1::NetworkPolicy,
            policy::v1::PodDisruptionBudget,
            rbac::v1::Role,
            rbac::v1::RoleBinding,
        ] {
            if self.kind(kind.gvk()).is_none() {
                self.known_options.extend(kind.survey.options.iter().cloned());
                self.kinds.push(kind);
            }
        }
        self
    }
}

fn kind<T: Object + Resource + DeserializeOwned + Send + Sync>(
    description: Description,
    all: &Survey,
) -> Kind {
    let gvk = GroupVersionKind::gvk(T::GROUP, T::VERSION, T::KIND);
    let rust_type = RustType::of::<T>(|new, old, operation| {
        validate_with(cast::<T>(new), old.map(cast), operation)
    });
    let has_secrets = Node::root(&description, Settings::default()).shape().holds_secret();
    let survey = Survey { has_secrets, ..all.clone() };
    Kind { is_builtin: true, ..Kind::new(gvk, description, survey, rust_type) }
}

//! The kinds, and this library's verdict on their JSON.

use k8s_openapi::Resource;
use k8s_openapi::api::{apps, autoscaling, batch, core, networking, policy, rbac};
use serde::de::DeserializeOwned;
use serde_json::Value;
use validation_builtin::{Object, validate, validate_update};
use validation_runtime::{Error, ErrorList, Reason};

pub struct Kind {
    pub name: &'static str,
    pub api_version: &'static str,
    pub plural: &'static str,
    judge: fn(&Value, Option<&Value>) -> Result<(), ErrorList>,
}

pub const KINDS: &[Kind] = &[
    Kind::new::<apps::v1::DaemonSet>(),
    Kind::new::<apps::v1::Deployment>(),
    Kind::new::<apps::v1::StatefulSet>(),
    Kind::new::<autoscaling::v2::HorizontalPodAutoscaler>(),
    Kind::new::<batch::v1::CronJob>(),
    Kind::new::<batch::v1::Job>(),
    Kind::new::<core::v1::ConfigMap>(),
    Kind::new::<core::v1::PersistentVolumeClaim>(),
    Kind::new::<core::v1::Pod>(),
    Kind::new::<core::v1::Secret>(),
    Kind::new::<core::v1::Service>(),
    Kind::new::<core::v1::ServiceAccount>(),
    Kind::new::<networking::v1::Ingress>(),
    Kind::new::<networking::v1::NetworkPolicy>(),
    Kind::new::<policy::v1::PodDisruptionBudget>(),
    Kind::new::<rbac::v1::Role>(),
    Kind::new::<rbac::v1::RoleBinding>(),
];

impl Kind {
    const fn new<T: Object + Resource + DeserializeOwned>() -> Self {
        let judge = |new: &Value, old: Option<&Value>| {
            let new =
                T::deserialize(new).map_err(|error| Error::type_invalid("", error.to_string()))?;
            match old {
                Some(old) => validate_update(&new, &T::deserialize(old).unwrap()),
                None => validate(&new),
            }
        };
        Self { name: T::KIND, api_version: T::API_VERSION, plural: T::URL_PATH_SEGMENT, judge }
    }

    pub fn of(object: &Value) -> &'static Self {
        KINDS.iter().find(|it| object["kind"] == it.name).expect("a known kind")
    }

    pub fn validate(&self, new: &Value, old: Option<&Value>) -> ErrorList {
        (self.judge)(new, old).err().unwrap_or_default()
    }

    pub fn can_read(&self, object: &Value) -> bool {
        self.validate(object, None).iter().all(|it| it.reason() != Reason::TypeInvalid)
    }

    /// The path of its API group and version.
    pub fn api(&self) -> String {
        format!("{}/{}", if self.api_version == "v1" { "api" } else { "apis" }, self.api_version)
    }
}

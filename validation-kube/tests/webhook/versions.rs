//! A kind with three versions, of which the two older ones convert only to and from the stored one.

use std::convert::Infallible;

use kube::{CustomResource, ResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use validation_kube::{Kind, Scheme};
use validation_runtime::Validate;

pub const GROUP: &str = "conversion.test.example.com";
pub const VERSIONS: [&str; 3] = ["v1alpha1", "v1beta1", "v1"];
pub const ZONE: &str = "example.com/zone";

/// Defines a module with one version of `Pool`.
macro_rules! pool {
    ($module:ident, $version:literal, { $($fields:tt)* }) => {
        pub mod $module {
            use super::*;

            #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
            #[kube(group = "conversion.test.example.com", version = $version, kind = "Pool")]
            #[kube(namespaced, derive = "Validate")]
            pub struct Spec { $($fields)* }
        }
    };
}

pool!(v1alpha1, "v1alpha1", { pub size: u8, pub image: String });
pool!(v1beta1, "v1beta1", { pub workers: i32, pub image: String, pub zone: Option<String> });
pool!(v1, "v1", { pub replicas: i32, pub image: String, pub zone: Option<String> });
pool!(bounded, "v2", {
    /// Only the rules and the description differ from `v1`.
    #[schemars(range(max = 5))]
    pub replicas: i32,
    #[k8s(sensitive)]
    pub image: String,
    pub zone: Option<String>,
});

// None of the functions copies the metadata.

fn from_alpha(pool: &v1alpha1::Pool) -> Result<v1::Pool, Infallible> {
    let v1alpha1::Spec { size, image } = pool.spec.clone();
    let zone = pool.annotations().get(ZONE).cloned();
    Ok(v1::Pool::new("other", v1::Spec { replicas: size.into(), image, zone }))
}

fn to_alpha(pool: &v1::Pool) -> Result<v1alpha1::Pool, String> {
    let v1::Spec { replicas, image, zone } = pool.spec.clone();
    assert_ne!(replicas, 13);
    let size = replicas.try_into().map_err(|_| format!("too many of {image}"))?;
    let mut older = v1alpha1::Pool::new("other", v1alpha1::Spec { size, image });
    older.annotations_mut().extend(zone.map(|zone| (ZONE.into(), zone)));
    Ok(older)
}

fn from_beta(pool: &v1beta1::Pool) -> Result<v1::Pool, Infallible> {
    let v1beta1::Spec { workers, image, zone } = pool.spec.clone();
    Ok(v1::Pool::new("other", v1::Spec { replicas: workers, image, zone }))
}

fn to_beta(pool: &v1::Pool) -> Result<v1beta1::Pool, Infallible> {
    let v1::Spec { replicas, image, zone } = pool.spec.clone();
    Ok(v1beta1::Pool::new("other", v1beta1::Spec { workers: replicas, image, zone }))
}

pub fn builder() -> validation_kube::SchemeBuilder {
    let stored = Kind::custom_resource::<v1::Pool>().storage_version();
    Scheme::builder()
        .register(stored.convert_from(from_alpha).convert_from(from_beta))
        .register(Kind::custom_resource::<v1alpha1::Pool>().convert_from(to_alpha))
        .register(Kind::custom_resource::<v1beta1::Pool>().convert_from(to_beta))
}

pub fn scheme() -> Scheme {
    builder().build().unwrap()
}

/// One and the same pool, as each version writes it.
pub fn pool(version: &str, name: &str, count: i32) -> Value {
    let mut metadata =
        json!({"name": name, "labels": {"a": "b"}, "annotations": {"example.com/note": "c"}});
    let spec = match version {
        "v1alpha1" => {
            metadata["annotations"][ZONE] = json!("north");
            json!({"size": count, "image": "nginx"})
        }
        "v1beta1" => json!({"workers": count, "image": "nginx", "zone": "north"}),
        _ => json!({"replicas": count, "image": "nginx", "zone": "north"}),
    };
    let api_version = format!("{GROUP}/{version}");
    json!({"apiVersion": api_version, "kind": "Pool", "metadata": metadata, "spec": spec})
}

pub fn review(objects: &[Value], version: &str) -> Value {
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": {
        "uid": "42",
        "desiredAPIVersion": format!("{GROUP}/{version}"),
        "objects": objects,
    }})
}

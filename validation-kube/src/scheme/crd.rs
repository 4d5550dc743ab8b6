//! kube-rs panics on a type that it can write no schema for.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResourceExt;
use validation_runtime::describe::{Body, Description, Representation, Variant};

use super::panic_hook;

/// The CRD of `K`, or why there is none.
pub(crate) fn generate_crd<K: CustomResourceExt>(
    description: &Description,
) -> Result<CustomResourceDefinition, String> {
    panic_hook::catch_quietly(K::crd).map_err(|panic| {
        let said = panic.downcast_ref::<String>().map_or("it panicked", String::as_str);
        let cause = match (said.split_once(" has the schema "), tagged_enums(description)) {
            (Some((field, _)), enums) if enums.is_empty() => {
                format!("{field} differs between the variants of an enum")
            }
            (Some((field, _)), enums) => format!(
                "{field} differs between the variants of an enum, as with #[serde(tag)] on {}",
                enums.join(", ")
            ),
            (None, _) => said.to_owned(),
        };
        let resource = K::api_resource();
        format!(
            "{} {}: kube-rs cannot write its schema: {cause}: change the type, or give the field \
             a schema with #[schemars(schema_with = \"...\")]",
            resource.kind, resource.version
        )
    })
}

fn tagged_enums(description: &Description) -> Vec<&str> {
    use Representation::{Adjacent, Internal};
    let has_tag = |it: &Variant| matches!(it.representation, Internal { .. } | Adjacent { .. });
    let definitions = description.definitions.iter();
    definitions
        .filter(|(_, it)| matches!(&it.body, Body::Enum(variants) if variants.iter().any(has_tag)))
        .map(|(name, _)| name.as_str())
        .collect()
}

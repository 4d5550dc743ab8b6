//! kube-rs panics on a type that it can write no schema for.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResourceExt;
use validation_runtime::describe::{Description, Representation};

use super::panic_hook;
use crate::model::{Node, Variant};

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

fn tagged_enums(description: &Description) -> Vec<String> {
    use Representation::{Adjacent, Internal};
    let has_tag = |it: &Variant| matches!(it.representation, Internal { .. } | Adjacent { .. });
    let shapes = Node::all(description)
        .into_iter()
        .flat_map(|(node, _)| node.place.0)
        .map(|(_, shape)| shape);
    let names = shapes
        .filter(|it| it.variants().iter().any(has_tag))
        .filter_map(|it| it.name.as_deref().map(str::to_owned));
    Vec::from_iter(std::collections::BTreeSet::from_iter(names))
}

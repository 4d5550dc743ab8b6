//! The CRD that kube-rs generates, which panics on a type that it can write no schema for.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceDefinition, JSONSchemaProps, JSONSchemaPropsOrArray, JSONSchemaPropsOrBool,
};
use kube::CustomResourceExt;
use validation_runtime::describe::{Description, Representation};

use super::panic_hook;
use crate::model::{Node, Settings, Shape, Variant};

/// The CRD of `K`, or why there is none.
pub(crate) fn generate_crd<K: CustomResourceExt>(
    description: &Description,
) -> Result<CustomResourceDefinition, String> {
    let mut crd = panic_hook::catch_quietly(K::crd).map_err(|panic| {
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
    })?;
    let root = Node::root(description, Settings::default());
    let schemas = crd.spec.versions.iter_mut().filter_map(|it| it.schema.as_mut());
    for schema in schemas.filter_map(|it| it.open_api_v3_schema.as_mut()) {
        relax(schema, root.shape(), false, &[]);
    }
    Ok(crd)
}

/// Under `partial`, lets a client leave out what serde can do without, except the `keys` of an item.
fn relax(schema: &mut JSONSchemaProps, shape: &Shape, is_partial: bool, keys: &[String]) {
    let is_partial = is_partial || shape.partial;
    let member = |name: &str| shape.route(name)?.pop().filter(|_| shape.hidden.is_none());
    let is_spared = |name: &String| {
        !keys.contains(name) && member(name).is_some_and(|it| it.shape.default.is_some())
    };
    if is_partial {
        schema.required.iter_mut().for_each(|names| names.retain(|name| !is_spared(name)));
        schema.required.take_if(|names| names.is_empty());
    }
    for (name, field) in schema.properties.iter_mut().flatten() {
        member(name).into_iter().for_each(|it| relax(field, &it.shape, is_partial, &[]));
    }
    let own_keys = shape.list().into_iter().flat_map(|it| &it.keys);
    let keys =
        Vec::from_iter(own_keys.chain(schema.x_kubernetes_list_map_keys.iter().flatten()).cloned());
    if let (Some(JSONSchemaPropsOrArray::Schema(inner)), _)
    | (_, Some(JSONSchemaPropsOrBool::Schema(inner))) =
        (&mut schema.items, &mut schema.additional_properties)
        && let Some(element) = shape.element()
    {
        relax(inner, element, is_partial, &keys);
    }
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

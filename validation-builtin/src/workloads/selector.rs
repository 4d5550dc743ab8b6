//! The tie between a workload and its pods.

use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use validation_runtime::{Error, FieldPath};

use crate::support::{Faults, Strings, entries, items};

/// A workload's selector is not empty, and selects the pods of its template.
pub fn selects_only(selector: &LabelSelector, template: &PodTemplateSpec, faults: &mut Faults) {
    if entries(&selector.match_labels).is_empty() && items(&selector.match_expressions).is_empty() {
        faults.add_unless_partial(Error::required(
            "selector",
            "must have matchLabels or matchExpressions",
        ));
    }
    selects(selector, template, faults);
}

pub fn selects(selector: &LabelSelector, template: &PodTemplateSpec, faults: &mut Faults) {
    for key in unmet_keys(selector, labels(template)) {
        let path = FieldPath::from("template.metadata.labels").key(key);
        faults.add_unless_partial(Error::invalid(path, "must be as the selector demands"));
    }
}

pub fn labels(template: &PodTemplateSpec) -> &Strings {
    entries(template.metadata.as_ref().map_or(&None, |it| &it.labels))
}

/// The keys at which `labels` are not as `selector` demands.
pub fn unmet_keys<'a>(
    selector: &'a LabelSelector,
    labels: &'a Strings,
) -> impl Iterator<Item = &'a String> {
    let pairs = entries(&selector.match_labels)
        .iter()
        .filter(|(key, value)| labels.get(*key) != Some(value));
    let expressions = items(&selector.match_expressions).iter().filter(|it| {
        let label = labels.get(&it.key);
        let is_listed = label.is_some_and(|label| items(&it.values).contains(label));
        match it.operator.as_str() {
            "In" => !is_listed,
            "NotIn" => is_listed,
            "Exists" => label.is_none(),
            "DoesNotExist" => label.is_some(),
            _ => false,
        }
    });
    pairs.map(|(key, _)| key).chain(expressions.map(|it| &it.key))
}

//! The annotations of a pod that Kubernetes reads.

use std::cell::LazyCell;
use std::collections::HashSet;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use validation_runtime::{Error, FieldPath};

use super::containers;
use crate::support::text::relative_path;
use crate::support::{Faults, entries, text};

const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";
const MIRROR: &str = "kubernetes.io/config.mirror";

pub fn of_pod(pod: &core::Pod, faults: &mut Faults) {
    check(&pod.metadata, pod.spec.as_ref(), faults);
}

pub fn of_template(template: &core::PodTemplateSpec, faults: &mut Faults) {
    if let Some(metadata) = &template.metadata {
        check(metadata, template.spec.as_ref(), faults);
    }
}

fn check(metadata: &ObjectMeta, spec: Option<&core::PodSpec>, faults: &mut Faults) {
    let names = LazyCell::new(|| -> HashSet<&str> {
        spec.into_iter().flat_map(containers).map(|(_, it)| it.name.as_str()).collect()
    });
    for (key, value) in entries(&metadata.annotations) {
        let path = || FieldPath::from("metadata.annotations").key(key);
        let invalid = |demand: &'static str| Error::invalid(path(), demand).with_value(value);
        let local_profile = value.strip_prefix("localhost/");
        let is_profile =
            local_profile.is_some() || matches!(&**value, "runtime/default" | "unconfined");
        let no_profile =
            || invalid("must be runtime/default, unconfined, or localhost/ and a name");
        if let Some(container) = key.strip_prefix(APP_ARMOR) {
            if !names.contains(container) {
                faults.add_unless_partial(Error::invalid(
                    path(),
                    "the key must end in a container's name",
                ));
            }
            if !is_profile && !value.is_empty() {
                faults.add(no_profile());
            }
        } else if key == POD_SECCOMP || key.starts_with(CONTAINER_SECCOMP) {
            faults.add_all(local_profile.map_or(Ok(()), relative_path), &path);
            if !is_profile && value != "docker/default" {
                faults.add(no_profile());
            }
        } else if key == DELETION_COST && !is_cost(value) {
            faults.add(invalid("must be a 32-bit integer, without '+' or leading zeros"));
        } else if key == MIRROR && spec.is_none_or(|it| text(&it.node_name).is_empty()) {
            faults.add_unless_partial(invalid("may be set only when spec.nodeName is"));
        }
    }
}

fn is_cost(text: &str) -> bool {
    text.parse::<i32>().is_ok() && (text == "0" || !text.starts_with(['+', '0']))
}

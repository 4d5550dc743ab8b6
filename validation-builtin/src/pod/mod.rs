//! Pods and their templates.

mod annotations;
mod container;
mod defaults;
mod dns;
pub mod env;
mod probes;
pub mod resources;
mod scheduling;
mod security;
#[cfg(k8s_since = "1.34")]
mod shared_resources;
mod spec;

use std::fmt::{self, Display};

pub use defaults::fill_in_defaults;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use validation_runtime::Validate;

use crate::Builtin;
use crate::metadata::{LongNamed, TemplateMeta};
use crate::support::{items, ratcheted};

#[derive(Validate)]
#[k8s(remote = core::PodTemplateSpec, family = Builtin)]
#[k8s(custom = ratcheted(annotations::of_template))]
struct PodTemplateSpec {
    #[k8s(with = TemplateMeta)]
    metadata: Option<ObjectMeta>,
    #[k8s(with = Builtin, required)]
    spec: Option<core::PodSpec>,
}

#[derive(Validate)]
#[k8s(remote = core::Pod, family = Builtin)]
#[k8s(custom = ratcheted(annotations::of_pod))]
struct Pod {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[k8s(with = Builtin, required)]
    #[k8s(subfield(containers, each_val(subfield(image, custom = container::unpadded))))]
    #[k8s(subfield(init_containers, each_val(subfield(image, custom = container::unpadded))))]
    #[k8s(when(set(spec.scheduling_gates), subfield(node_name, forbidden)))]
    spec: Option<core::PodSpec>,
    #[k8s(opaque)]
    status: Option<core::PodStatus>,
}

/// Where a container stands in a pod's spec.
#[derive(Clone, Copy)]
struct Place {
    is_init: bool,
    index: usize,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = if self.is_init { "initContainers" } else { "containers" };
        write!(f, "{list}[{}]", self.index)
    }
}

/// A pod's containers, in the order in which they start.
fn containers(spec: &core::PodSpec) -> impl Iterator<Item = (Place, &core::Container)> {
    let init = items(&spec.init_containers);
    (0..).zip(init.iter().chain(&spec.containers)).map(|(position, container)| {
        let index = usize::checked_sub(position, init.len());
        (Place { is_init: index.is_none(), index: index.unwrap_or(position) }, container)
    })
}

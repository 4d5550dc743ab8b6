//! Exporting the rules, beside generating the CRD without them.

use divan::{Bencher, black_box};
use k8s_openapi::api::core::v1::PodTemplateSpec;
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use validation_kube::export::Exporter;
use validation_runtime::Validate;

use crate::gateway::{Gateway, GatewaySpec};
use crate::time;

/// A large schema: a pod template has over a thousand fields.
#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[kube(group = "example.com", version = "v1", kind = "Workload", derive = "Validate")]
struct WorkloadSpec {
    gateway: GatewaySpec,
    template: PodTemplateSpec,
}

#[divan::bench(types = [Gateway, Workload])]
fn bare<K: CustomResourceExt>(bencher: Bencher) {
    time(bencher, &(), |()| black_box(K::crd()).spec.versions.len() == 1);
}

#[divan::bench(types = [Gateway, Workload])]
fn crd<K: CustomResourceExt + Validate>(bencher: Bencher) {
    time(bencher, &(), |()| black_box(Exporter::of::<K>().crd()).is_ok());
}

#[divan::bench(types = [Gateway, Workload])]
fn policies<K: CustomResourceExt + Validate>(bencher: Bencher) {
    time(bencher, &(), |()| black_box(Exporter::of::<K>().policies()).is_ok());
}

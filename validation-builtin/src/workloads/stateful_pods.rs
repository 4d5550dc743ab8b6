//! The pods of a StatefulSet, which have a volume for each of its claims.

use std::collections::BTreeSet;

use k8s_openapi::api::apps::v1::StatefulSetSpec;
use k8s_openapi::api::core::v1::{PersistentVolumeClaimVolumeSource, PodTemplateSpec, Volume};
use validation_runtime::{Context, Validate};

use crate::Builtin;
use crate::support::text::short_name;
use crate::support::{items, text};

#[derive(Validate)]
struct Pods<'a> {
    #[k8s(with = Builtin)]
    #[serde(rename = "template")]
    whole: Option<&'a PodTemplateSpec>,
    #[k8s(with = Builtin, partial)]
    #[serde(rename = "template")]
    partial: Option<&'a PodTemplateSpec>,
}

impl<'a> Pods<'a> {
    fn new(template: &'a PodTemplateSpec, is_partial: bool) -> Self {
        Self { whole: (!is_partial).then_some(template), partial: is_partial.then_some(template) }
    }
}

// Inline, so that only a program with StatefulSets compiles it.
#[inline]
pub fn are_valid(new: &StatefulSetSpec, old: Option<&StatefulSetSpec>, context: &Context) {
    let (new, old) = (as_created(new), old.map(as_created));
    let old = old.as_ref().map(|old| Pods::new(old, context.is_partial()));
    let report =
        Pods::new(&new, context.is_partial()).validate_with(old.as_ref(), context.operation());
    for error in report.into_result().err().unwrap_or_default() {
        context.report(error.under(&context.path()));
    }
}

#[inline]
fn as_created(spec: &StatefulSetSpec) -> PodTemplateSpec {
    let names = items(&spec.volume_claim_templates).iter().map(|it| text(&it.metadata.name));
    // A claim's own tags refuse any other name.
    let names = BTreeSet::from_iter(names.filter(|name| short_name(name).is_ok()));
    let mut template = spec.template.clone();
    if let Some(pod) = &mut template.spec {
        // The controller names the hosts.
        (pod.hostname, pod.subdomain) = (None, None);
        let volumes = pod.volumes.get_or_insert_default();
        // A claim hides the volumes of its name. Their places stay filled, so that paths hold.
        for (index, volume) in
            volumes.iter_mut().enumerate().filter(|(_, it)| names.contains(it.name.as_str()))
        {
            *volume = claimed(&format!("hidden-by-a-claim-{index}"));
        }
        volumes.extend(names.into_iter().map(claimed));
    }
    template
}

fn claimed(name: &str) -> Volume {
    let claim = PersistentVolumeClaimVolumeSource { claim_name: name.into(), read_only: None };
    Volume { name: name.into(), persistent_volume_claim: Some(claim), ..Volume::default() }
}

//! Jobs.

use k8s_openapi::api::batch::v1 as batch;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use validation_runtime::{Error, FieldPath, Validate};

use super::selector::{labels, selects, unmet_keys};
use super::{job_policies, job_updates};
use crate::Builtin;
use crate::metadata::LongNamed;
use crate::support::text::short_name;
use crate::support::{Faults, Strings, ratcheted, text};

/// The labels that the API server gives a Job's pods, unless its selector is manual.
pub const NAME_LABELS: [&str; 2] = ["batch.kubernetes.io/job-name", "job-name"];
pub const UID_LABELS: [&str; 2] = ["batch.kubernetes.io/controller-uid", "controller-uid"];

#[derive(Validate)]
#[k8s(remote = batch::Job, family = Builtin)]
#[k8s(custom = ratcheted(suits_generated_labels), custom = ratcheted(makes_host_names))]
#[k8s(custom(job_updates::keeps_its_work, fields(spec)))]
struct Job {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[k8s(with = Builtin, required)]
    #[k8s(subfield(backoff_limit_per_index, immutable), subfield(success_policy, immutable))]
    #[cfg_attr(k8s_since = "1.32", k8s(subfield(managed_by, immutable)))]
    spec: Option<batch::JobSpec>,
}

#[derive(Validate)]
#[k8s(remote = batch::JobSpec, family = Builtin)]
#[k8s(custom = ratcheted(selects_its_pods), custom = ratcheted(many_indexes_fail_within_bounds))]
#[k8s(custom = ratcheted(job_policies::name_containers), custom = ratcheted(job_policies::name_indexes))]
struct JobSpec {
    #[k8s(with = Builtin)]
    #[k8s(subfield(spec, subfield(restart_policy, required, enum_values("OnFailure", "Never"))))]
    #[k8s(when(
        set(pod_failure_policy),
        subfield(spec, subfield(restart_policy, neq = "OnFailure"))
    ))]
    template: PodTemplateSpec,
    #[k8s(when(set(manual_selector), required))]
    selector: Option<LabelSelector>,
    #[k8s(zero_is_none)]
    manual_selector: Option<bool>,

    #[k8s(mode_discriminator, enum_values("NonIndexed", "Indexed"))]
    completion_mode: Option<String>,
    #[k8s(minimum = 0, when(all(is(completion_mode, "Indexed"), set(parallelism)), required))]
    completions: Option<i32>,
    #[k8s(minimum = 0, when(is(completion_mode, "Indexed"), maximum = 100_000))]
    parallelism: Option<i32>,
    #[k8s(if_mode("Indexed", minimum = 0), when(set(max_failed_indexes), required))]
    #[k8s(when(some(pod_failure_policy.rules, is(action, "FailIndex")), required))]
    backoff_limit_per_index: Option<i32>,
    #[k8s(if_mode("Indexed", minimum = 0, maximum = 100_000, maximum = field(completions)))]
    max_failed_indexes: Option<i32>,
    #[k8s(with = Builtin, if_mode("Indexed", optional))]
    success_policy: Option<batch::SuccessPolicy>,

    #[k8s(minimum = 0)]
    backoff_limit: Option<i32>,
    #[k8s(with = Builtin)]
    pod_failure_policy: Option<batch::PodFailurePolicy>,
    #[k8s(
        enum_values("TerminatingOrFailed", "Failed"),
        when(set(pod_failure_policy), neq = "TerminatingOrFailed")
    )]
    pod_replacement_policy: Option<String>,
    #[k8s(minimum = 0)]
    active_deadline_seconds: Option<i64>,
    #[k8s(minimum = 0)]
    ttl_seconds_after_finished: Option<i32>,
    #[cfg(k8s_since = "1.32")]
    #[k8s(max_length = 63)]
    #[k8s(message(
        "must be a domain, '/' and a path, such as example.com/queue",
        pattern = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[-A-Za-z0-9/._~%!$&'()*+,;=:]+$"
    ))]
    managed_by: Option<String>,
}

fn selects_its_pods(spec: &batch::JobSpec, faults: &mut Faults) {
    if let (Some(selector), Some(true)) = (&spec.selector, spec.manual_selector) {
        selects(selector, &spec.template, faults);
    }
}

/// The status lists the indexes that failed, and must not grow too large.
fn many_indexes_fail_within_bounds(spec: &batch::JobSpec, faults: &mut Faults) {
    const WHEN: &str = "when completions is above 100000 and backoffLimitPerIndex is set";
    if spec.completions.is_none() && spec.max_failed_indexes > Some(1) {
        faults.add_unless_partial(Error::invalid(
            "maxFailedIndexes",
            "must be at most completions (1 by default)",
        ));
    }
    if spec.completions <= Some(100_000) || spec.backoff_limit_per_index.is_none() {
        return;
    }
    if spec.max_failed_indexes.is_none() {
        faults
            .add_unless_partial(Error::required("maxFailedIndexes", format!("must be set {WHEN}")));
    }
    for (field, count) in
        [("maxFailedIndexes", spec.max_failed_indexes), ("parallelism", spec.parallelism)]
    {
        if let Some(count @ 10_001..) = count {
            faults.add(
                Error::invalid(field, format!("must be at most 10000 {WHEN}")).with_value(count),
            );
        }
    }
}

fn suits_generated_labels(job: &batch::Job, faults: &mut Faults) {
    let Some(spec) = job.spec.as_ref().filter(|it| it.manual_selector != Some(true)) else {
        return;
    };
    let (name, uid) = (text(&job.metadata.name), text(&job.metadata.uid));
    if name.len() > 63 {
        faults.add(Error::too_long(
            "metadata.name",
            "must have at most 63 characters, as it becomes a label",
        ));
    }
    let generated =
        NAME_LABELS.map(|key| (key, name)).into_iter().chain(UID_LABELS.map(|key| (key, uid)));
    let generated = Strings::from_iter(generated.map(|(key, value)| (key.into(), value.into())));
    for (key, value) in &generated {
        if labels(&spec.template).get(key).is_some_and(|own| own != value) {
            let path = FieldPath::from("spec.template.metadata.labels").key(key);
            faults.add_unless_partial(Error::invalid(
                path,
                "is the API server's to set, unless manualSelector is true",
            ));
        }
    }
    if spec.selector.as_ref().is_some_and(|it| unmet_keys(it, &generated).next().is_some()) {
        faults.add_unless_partial(Error::invalid(
            "spec.selector",
            "is the API server's to set, unless manualSelector is true",
        ));
    }
}

/// An indexed Job's pods are named after it and their index.
fn makes_host_names(job: &batch::Job, faults: &mut Faults) {
    if let (Some(spec), name) = (&job.spec, text(&job.metadata.name))
        && text(&spec.completion_mode) == "Indexed"
        && let count @ 1.. = spec.completions.unwrap_or(1)
        && !name.is_empty()
        && short_name(&format!("{name}-{}", count - 1)).is_err()
    {
        let demand = "must make a host name with each index: at most 63 characters and no '.'";
        faults.add(Error::invalid("metadata.name", demand).with_value(name));
    }
}

//! What an update of a Job may change.

use k8s_openapi::api::batch::v1::{Job, JobSpec};
use k8s_openapi::api::core::v1::{PodSpec, PodTemplateSpec};
use validation_runtime::{Context, Error};

use super::job::{NAME_LABELS, UID_LABELS};
use crate::support::changes::{immutable, is_applied, refuse_changes};
use crate::support::text;

// Inline, so that only a program with Jobs compiles it.
#[inline]
pub fn keeps_its_work(new: &Job, old: Option<&Job>, context: &Context) {
    let Some(old) = old else { return };
    let (Some(spec), Some(stored)) = (&new.spec, &old.spec) else { return };
    let is_applied = is_applied(&new.metadata, &old.metadata);
    if !(is_applied && spec.selector.is_none()) {
        refuse_changes("spec.selector", &spec.selector, &stored.selector, context);
    }
    refuse_changes("spec.completionMode", &spec.completion_mode, &stored.completion_mode, context);
    refuse_changes(
        "spec.podFailurePolicy",
        &spec.pod_failure_policy,
        &stored.pod_failure_policy,
        context,
    );
    if !(is_applied && spec.completions.is_none()) {
        keeps_completions(spec, stored, context);
    }

    // Later versions also let a Job that has run be rescheduled while it is suspended.
    let has_started = old.status.as_ref().is_some_and(|it| it.start_time.is_some());
    let is_waiting = stored.suspend == Some(true) && (!has_started || cfg!(k8s_since = "1.35"));
    let [template, stored] = [spec, stored].map(|it| {
        let mut template = it.template.clone();
        if let Some(labels) =
            template.metadata.as_mut().and_then(|it| it.labels.as_mut()).filter(|_| is_applied)
        {
            labels.retain(|key, _| {
                !NAME_LABELS.contains(&key.as_str()) && !UID_LABELS.contains(&key.as_str())
            });
        }
        template.spec.iter_mut().for_each(drop_gated);
        if is_waiting {
            clear_placement(&mut template);
        }
        template
    });
    refuse_changes("spec.template", &template, &stored, context);
}

fn keeps_completions(new: &JobSpec, old: &JobSpec, context: &Context) {
    let completions = |spec: &JobSpec| spec.completions.or(spec.parallelism.is_none().then_some(1));
    if completions(new) == completions(old) {
        return;
    }
    if text(&new.completion_mode) != "Indexed" {
        context.report(immutable("spec.completions", context));
    } else if completions(new) != new.parallelism.or(Some(1)) {
        let error =
            Error::invalid("spec.completions", "can change only to the value of parallelism");
        context.report(error.under(&context.path()));
    }
}

/// What the API server drops before 1.35, and that its name alone does not tell.
fn drop_gated(pod: &mut PodSpec) {
    if !cfg!(k8s_since = "1.35") {
        pod.volumes.iter_mut().for_each(|volumes| volumes.retain(|it| it.image.is_none()));
        pod.containers.iter_mut().for_each(|it| it.restart_policy = None);
        pod.init_containers
            .iter_mut()
            .flatten()
            .for_each(|it| _ = it.restart_policy.take_if(|it| it != "Always"));
    }
}

/// Takes out what a queue may change before the Job starts.
fn clear_placement(template: &mut PodTemplateSpec) {
    if let Some(metadata) = &mut template.metadata {
        (metadata.labels, metadata.annotations) = (None, None);
    }
    let Some(PodSpec {
        affinity,
        node_selector,
        tolerations,
        scheduling_gates,
        containers,
        init_containers,
        ..
    }) = &mut template.spec
    else {
        return;
    };
    (*node_selector, *tolerations, *scheduling_gates) = (None, None, None);
    if let Some(affinity) = affinity {
        affinity.node_affinity = None;
    }
    if cfg!(k8s_since = "1.35") {
        containers
            .iter_mut()
            .chain(init_containers.iter_mut().flatten())
            .for_each(|it| it.resources = None);
    }
}

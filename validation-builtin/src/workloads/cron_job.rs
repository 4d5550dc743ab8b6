//! CronJobs.

use k8s_openapi::api::batch::v1 as batch;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use validation_runtime::Validate;

use crate::Builtin;
use crate::metadata::LongNamed;

#[derive(Validate)]
#[k8s(remote = batch::CronJob, family = Builtin)]
#[k8s(subfield(spec, with = Builtin))]
struct CronJob {
    /// Its Jobs add 11 characters to the name, and a generated one has 5 more than its prefix.
    #[k8s(with = LongNamed, subfield(name, max_length = 52))]
    #[k8s(when(not(set(metadata.name)), subfield(generate_name, max_length = 47)))]
    metadata: ObjectMeta,
    #[cfg(not(k8s_since = "1.36"))]
    #[k8s(required)]
    spec: Option<batch::CronJobSpec>,
    #[cfg(k8s_since = "1.36")]
    spec: batch::CronJobSpec,
}

#[derive(Validate)]
#[k8s(remote = batch::CronJobSpec, family = Builtin)]
struct CronJobSpec {
    /// A stored one may name a time zone, and then so may the next.
    #[k8s(required, tightened(format = "k8s-cron"))]
    schedule: String,
    /// Which zones exist depends on the API server's database.
    #[k8s(message(
        "must name a time zone, such as Europe/Berlin",
        pattern = r"^([A-Z]|posix|right|localtime)[-+.\w]{0,13}(/[+.\w][-+.\w]{0,13})*$",
        not_pattern = r"(?i)^local$|/\.\.?(/|$)"
    ))]
    time_zone: Option<String>,
    #[k8s(zero_is_none, enum_values("Allow", "Forbid", "Replace"))]
    concurrency_policy: Option<String>,
    #[k8s(minimum = 0)]
    starting_deadline_seconds: Option<i64>,
    #[k8s(minimum = 0)]
    successful_jobs_history_limit: Option<i32>,
    #[k8s(minimum = 0)]
    failed_jobs_history_limit: Option<i32>,
    #[k8s(with = Builtin)]
    job_template: batch::JobTemplateSpec,
}

/// It does not get a Job's defaults.
#[derive(Validate)]
#[k8s(remote = batch::JobTemplateSpec, family = Builtin)]
struct JobTemplateSpec {
    #[k8s(with = Builtin, required, subfield(selector, forbidden), subfield(manual_selector, forbidden))]
    #[k8s(when(all(is(spec.completion_mode, "Indexed"), not(set(spec.parallelism))), subfield(completions, required)))]
    spec: Option<batch::JobSpec>,
}

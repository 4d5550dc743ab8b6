//! The kinds that run pods.

mod cron_job;
mod daemon_set;
mod deployment;
mod job;
mod job_policies;
mod job_updates;
mod selector;
#[cfg(k8s_since = "1.34")]
mod stateful_pods;
mod stateful_set;

//! Probes and lifecycle hooks.

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use validation_runtime::{Error, Validate};

use super::containers;
use crate::Builtin;
use crate::support::Faults;

const DEFAULT_GRACE_SECONDS: i64 = 30;

#[derive(Validate)]
#[k8s(remote = core::Probe, family = Builtin)]
struct Probe {
    #[k8s(with = Builtin, union_member)]
    exec: Option<core::ExecAction>,
    #[k8s(with = Builtin, union_member)]
    http_get: Option<core::HTTPGetAction>,
    #[k8s(with = Builtin, union_member)]
    tcp_socket: Option<core::TCPSocketAction>,
    #[k8s(with = Builtin, union_member)]
    grpc: Option<core::GRPCAction>,
    #[k8s(minimum = 0)]
    initial_delay_seconds: Option<i32>,
    #[k8s(minimum = 0)]
    timeout_seconds: Option<i32>,
    #[k8s(minimum = 0)]
    period_seconds: Option<i32>,
    #[k8s(minimum = 0)]
    success_threshold: Option<i32>,
    #[k8s(minimum = 0)]
    failure_threshold: Option<i32>,
    #[k8s(minimum = 1)]
    termination_grace_period_seconds: Option<i64>,
}

#[derive(Validate)]
#[k8s(remote = core::Lifecycle, family = Builtin)]
struct Lifecycle {
    #[k8s(with = Builtin)]
    post_start: Option<core::LifecycleHandler>,
    #[k8s(with = Builtin)]
    pre_stop: Option<core::LifecycleHandler>,
}

#[derive(Validate)]
#[k8s(remote = core::LifecycleHandler, family = Builtin)]
struct LifecycleHandler {
    #[k8s(with = Builtin, union_member)]
    exec: Option<core::ExecAction>,
    #[k8s(with = Builtin, union_member)]
    http_get: Option<core::HTTPGetAction>,
    #[k8s(with = Builtin, union_member)]
    tcp_socket: Option<core::TCPSocketAction>,
    #[k8s(union_member)]
    #[cfg_attr(k8s_since = "1.33", k8s(subfield(seconds, minimum = 0)))]
    #[cfg_attr(not(k8s_since = "1.33"), k8s(subfield(seconds, minimum = 1)))]
    sleep: Option<core::SleepAction>,
}

#[derive(Validate)]
#[k8s(remote = core::ExecAction, family = Builtin)]
struct ExecAction {
    #[k8s(required)]
    command: Option<Vec<String>>,
}

#[derive(Validate)]
#[k8s(remote = core::HTTPGetAction, family = Builtin)]
struct HTTPGetAction {
    #[k8s(if_int(minimum = 1, maximum = 65535), if_string(format = "k8s-port-name"))]
    port: IntOrString,
    #[k8s(zero_is_none, enum_values("HTTP", "HTTPS"))]
    scheme: Option<String>,
    #[k8s(each_val(subfield(
        name,
        required,
        message("must be letters, digits and '-'", pattern = "^[-A-Za-z0-9]+$")
    )))]
    http_headers: Option<Vec<core::HTTPHeader>>,
}

#[derive(Validate)]
#[k8s(remote = core::TCPSocketAction, family = Builtin)]
struct TCPSocketAction {
    #[k8s(if_int(minimum = 1, maximum = 65535), if_string(format = "k8s-port-name"))]
    port: IntOrString,
}

#[derive(Validate)]
#[k8s(remote = core::GRPCAction, family = Builtin)]
struct GRPCAction {
    #[k8s(required, minimum = 1, maximum = 65535)]
    port: i32,
}

pub fn sleeps_end_in_time(spec: &core::PodSpec, faults: &mut Faults) {
    let grace = spec.termination_grace_period_seconds;
    let most = grace.unwrap_or(DEFAULT_GRACE_SECONDS);
    for (place, container) in containers(spec) {
        let Some(hooks) = &container.lifecycle else { continue };
        for (name, hook) in [("postStart", &hooks.post_start), ("preStop", &hooks.pre_stop)] {
            if let Some(sleep) =
                hook.as_ref().and_then(|it| it.sleep.as_ref()).filter(|it| it.seconds > most)
            {
                let path = format!("{place}.lifecycle.{name}.sleep.seconds");
                let error = Error::invalid(
                    path,
                    format!("must be at most terminationGracePeriodSeconds ({most})"),
                )
                .with_value(sleep.seconds);
                if grace.is_some() { faults.add(error) } else { faults.add_unless_partial(error) }
            }
        }
    }
}

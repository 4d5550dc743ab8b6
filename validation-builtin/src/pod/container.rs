//! A container, with its ports and mounts.

use std::collections::HashSet;

use k8s_openapi::api::core::v1 as core;
use validation_runtime::{Context, Error, Validate};

use crate::Builtin;
use crate::support::text::no_step_up;
use crate::support::{Faults, items, ratcheted, require, text};

#[derive(Validate)]
#[k8s(remote = core::Container, family = Builtin)]
#[k8s(custom = ratcheted(devices_are_not_mounted), custom = ratcheted(propagation_is_privileged))]
struct Container {
    #[k8s(required, format = "k8s-short-name")]
    name: String,
    #[k8s(zero_is_none, required)]
    image: Option<String>,
    #[k8s(zero_is_none, enum_values("Always", "IfNotPresent", "Never"))]
    image_pull_policy: Option<String>,
    #[k8s(zero_is_none, enum_values("File", "FallbackToLogsOnError"))]
    termination_message_policy: Option<String>,
    /// 1.34 drops a value that it does not take.
    #[cfg_attr(k8s_since = "1.35", k8s(enum_values("Always", "OnFailure", "Never")))]
    restart_policy: Option<String>,

    #[k8s(with = Builtin, unique = "map", list_map_key = container_port, list_map_key = protocol, custom_unique)]
    #[k8s(matching(set(name), unique_by(name)))]
    ports: Option<Vec<core::ContainerPort>>,
    #[k8s(with = Builtin, unique = "map", list_map_key = name, custom_unique)]
    env: Option<Vec<core::EnvVar>>,
    #[k8s(with = Builtin)]
    env_from: Option<Vec<core::EnvFromSource>>,
    #[k8s(with = Builtin, unique = "map", list_map_key = mount_path)]
    volume_mounts: Option<Vec<core::VolumeMount>>,
    #[k8s(with = Builtin, unique = "map", list_map_key = device_path, unique_by(name))]
    volume_devices: Option<Vec<core::VolumeDevice>>,

    #[k8s(with = Builtin)]
    resources: Option<core::ResourceRequirements>,
    #[cfg(k8s_since = "1.33")]
    #[k8s(with = Builtin, unique_by(resource_name))]
    resize_policy: Option<Vec<core::ContainerResizePolicy>>,
    #[k8s(with = Builtin)]
    security_context: Option<core::SecurityContext>,

    #[k8s(with = Builtin)]
    lifecycle: Option<core::Lifecycle>,
    #[k8s(with = Builtin, subfield(success_threshold, maximum = 1))]
    liveness_probe: Option<core::Probe>,
    #[k8s(with = Builtin, subfield(success_threshold, maximum = 1))]
    startup_probe: Option<core::Probe>,
    #[k8s(with = Builtin, subfield(termination_grace_period_seconds, forbidden))]
    readiness_probe: Option<core::Probe>,
}

#[derive(Validate)]
#[k8s(remote = core::ContainerPort, family = Builtin)]
struct ContainerPort {
    #[k8s(zero_is_none, format = "k8s-port-name")]
    name: Option<String>,
    #[k8s(required, minimum = 1, maximum = 65535)]
    container_port: i32,
    #[k8s(zero_is_none, minimum = 1, maximum = 65535)]
    host_port: Option<i32>,
    #[k8s(zero_is_none, enum_values("TCP", "UDP", "SCTP"))]
    protocol: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::VolumeMount, family = Builtin)]
struct VolumeMount {
    #[k8s(required)]
    name: String,
    #[k8s(required)]
    mount_path: String,
    #[k8s(zero_is_none, format = "k8s-relative-path")]
    sub_path: Option<String>,
    #[k8s(zero_is_none, format = "k8s-relative-path", when(set(sub_path), forbidden))]
    sub_path_expr: Option<String>,
    #[k8s(enum_values("None", "HostToContainer", "Bidirectional"))]
    mount_propagation: Option<String>,
    #[k8s(when(
        is(recursive_read_only, "IfPossible", "Enabled"),
        required,
        message("must be true for a recursive read-only mount", neq = false)
    ))]
    read_only: Option<bool>,
    #[k8s(enum_values("Disabled", "IfPossible", "Enabled"))]
    #[k8s(when(
        is(mount_propagation, "HostToContainer", "Bidirectional"),
        enum_values("Disabled")
    ))]
    recursive_read_only: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::VolumeDevice, family = Builtin)]
struct VolumeDevice {
    #[k8s(required)]
    name: String,
    #[k8s(required, custom = no_step_up)]
    device_path: String,
}

pub fn unpadded(text: &str, _: Option<&str>, context: &Context) {
    require(text.trim() == text, &text, "may not start or end with white space", context);
}

fn devices_are_not_mounted(container: &core::Container, faults: &mut Faults) {
    let devices @ [_, ..] = items(&container.volume_devices) else { return };
    let (names, paths): (HashSet<_>, HashSet<_>) =
        items(&container.volume_mounts).iter().map(|it| (&it.name, &it.mount_path)).unzip();
    for (index, device) in devices.iter().enumerate() {
        for (field, value, mounted) in
            [("name", &device.name, &names), ("devicePath", &device.device_path, &paths)]
        {
            if mounted.contains(value) {
                faults.add(
                    Error::invalid(
                        format!("volumeDevices[{index}].{field}"),
                        "may not also be in volumeMounts",
                    )
                    .with_value(value),
                );
            }
        }
    }
}

fn propagation_is_privileged(container: &core::Container, faults: &mut Faults) {
    let is_privileged =
        container.security_context.as_ref().is_some_and(|it| it.privileged == Some(true));
    for (index, mount) in items(&container.volume_mounts).iter().enumerate() {
        if text(&mount.mount_propagation) == "Bidirectional" && !is_privileged {
            let path = format!("volumeMounts[{index}].mountPropagation");
            faults.add_unless_partial(Error::forbidden(
                path,
                r#"may be "Bidirectional" only in a privileged container"#,
            ));
        }
    }
}

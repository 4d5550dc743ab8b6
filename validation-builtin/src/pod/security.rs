//! Security contexts, and what each operating system leaves out of them.

use k8s_openapi::api::core::v1 as core;
use validation_runtime::{Error, Validate};

use super::container::unpadded;
use super::containers;
use crate::Builtin;
use crate::support::{Faults, items};

const MAX_ID: i64 = 2_147_483_647;

#[derive(Validate)]
#[k8s(remote = core::PodSecurityContext, family = Builtin)]
struct PodSecurityContext {
    #[k8s(minimum = 0, maximum = MAX_ID)]
    run_as_user: Option<i64>,
    #[k8s(minimum = 0, maximum = MAX_ID)]
    run_as_group: Option<i64>,
    #[k8s(minimum = 0, maximum = MAX_ID)]
    fs_group: Option<i64>,
    #[k8s(enum_values("OnRootMismatch", "Always"))]
    fs_group_change_policy: Option<String>,
    #[k8s(each_val(minimum = 0, maximum = MAX_ID))]
    supplemental_groups: Option<Vec<i64>>,
    #[cfg(k8s_since = "1.33")]
    #[k8s(enum_values("Merge", "Strict"))]
    supplemental_groups_policy: Option<String>,
    #[cfg(k8s_since = "1.33")]
    #[k8s(enum_values("Recursive", "MountOption"))]
    #[cfg_attr(
        not(k8s_since = "1.36"),
        k8s(if_disabled(
            "SELinuxMount",
            message("needs the feature gate SELinuxMount", neq = "MountOption")
        ))
    )]
    se_linux_change_policy: Option<String>,
    #[k8s(with = Builtin, unique_by(name))]
    sysctls: Option<Vec<core::Sysctl>>,
    #[k8s(with = Builtin)]
    seccomp_profile: Option<core::SeccompProfile>,
    #[k8s(with = Builtin)]
    app_armor_profile: Option<core::AppArmorProfile>,
    #[k8s(with = Builtin)]
    windows_options: Option<core::WindowsSecurityContextOptions>,
}

#[derive(Validate)]
#[k8s(remote = core::SecurityContext, family = Builtin)]
struct SecurityContext {
    #[k8s(minimum = 0, maximum = MAX_ID)]
    run_as_user: Option<i64>,
    #[k8s(minimum = 0, maximum = MAX_ID)]
    run_as_group: Option<i64>,
    #[k8s(when(any(is(privileged, true), contains(capabilities.add, "CAP_SYS_ADMIN")), neq = false))]
    allow_privilege_escalation: Option<bool>,
    privileged: Option<bool>,
    capabilities: Option<core::Capabilities>,
    #[cfg(k8s_since = "1.33")]
    #[k8s(enum_values("Default", "Unmasked"))]
    proc_mount: Option<String>,
    #[k8s(with = Builtin)]
    seccomp_profile: Option<core::SeccompProfile>,
    #[k8s(with = Builtin)]
    app_armor_profile: Option<core::AppArmorProfile>,
    #[k8s(with = Builtin)]
    windows_options: Option<core::WindowsSecurityContextOptions>,
}

#[derive(Validate)]
#[k8s(remote = core::Sysctl, family = Builtin)]
struct Sysctl {
    #[k8s(required, max_length = 253)]
    #[k8s(message(
        "must be words of lower-case letters, digits, '-' and '_', joined by '.' or '/'",
        pattern = r"^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$"
    ))]
    name: String,
}

#[derive(Validate)]
#[k8s(remote = core::SeccompProfile, family = Builtin)]
struct SeccompProfile {
    #[k8s(mode_discriminator, required, enum_values("RuntimeDefault", "Localhost", "Unconfined"))]
    type_: String,
    #[k8s(if_mode("Localhost", required, format = "k8s-relative-path"))]
    localhost_profile: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::AppArmorProfile, family = Builtin)]
struct AppArmorProfile {
    #[k8s(mode_discriminator, required, enum_values("RuntimeDefault", "Localhost", "Unconfined"))]
    type_: String,
    #[k8s(if_mode("Localhost", required, min_length = 1, max_bytes = 4095, custom = unpadded))]
    localhost_profile: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::WindowsSecurityContextOptions, family = Builtin)]
struct WindowsSecurityContextOptions {
    #[k8s(format = "k8s-long-name")]
    gmsa_credential_spec_name: Option<String>,
    #[k8s(min_length = 1, max_bytes = 65536)]
    gmsa_credential_spec: Option<String>,
    #[k8s(message(
        r#"must be USER or DOMAIN\USER, with a NetBIOS or DNS domain and a user without any of "/:;|=,+*?<>@[]"#,
        pattern = r#"^([^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}\\|[a-zA-Z0-9][-.a-zA-Z0-9]*\\)?[^"/\\:;|=,+*?<>@\[\]]+$"#
    ))]
    #[k8s(message("may not have control characters", not_pattern = r"[\x00-\x1f\x7f]"))]
    #[k8s(message(
        "the user must have at most 104 characters, and more than dots and spaces",
        not_pattern = r"(^|\\)([. ]+|[^\\]{105,})$"
    ))]
    run_as_user_name: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::SecurityContext)]
pub struct LinuxContainer {
    #[k8s(forbidden)]
    windows_options: Option<core::WindowsSecurityContextOptions>,
}

#[derive(Validate)]
#[k8s(remote = core::SecurityContext)]
pub struct WindowsContainer {
    #[k8s(forbidden)]
    allow_privilege_escalation: Option<bool>,
    #[k8s(forbidden)]
    app_armor_profile: Option<core::AppArmorProfile>,
    #[k8s(forbidden)]
    capabilities: Option<core::Capabilities>,
    #[k8s(forbidden)]
    privileged: Option<bool>,
    #[k8s(forbidden)]
    proc_mount: Option<String>,
    #[k8s(forbidden)]
    read_only_root_filesystem: Option<bool>,
    #[k8s(forbidden)]
    run_as_group: Option<i64>,
    #[k8s(forbidden)]
    run_as_user: Option<i64>,
    #[k8s(forbidden)]
    se_linux_options: Option<core::SELinuxOptions>,
    #[k8s(forbidden)]
    seccomp_profile: Option<core::SeccompProfile>,
}

#[derive(Validate)]
#[k8s(remote = core::PodSecurityContext)]
pub struct WindowsPod {
    #[k8s(forbidden)]
    app_armor_profile: Option<core::AppArmorProfile>,
    #[k8s(forbidden)]
    fs_group: Option<i64>,
    #[k8s(forbidden)]
    fs_group_change_policy: Option<String>,
    #[k8s(forbidden)]
    run_as_group: Option<i64>,
    #[k8s(forbidden)]
    run_as_user: Option<i64>,
    #[cfg(k8s_since = "1.33")]
    #[k8s(forbidden)]
    se_linux_change_policy: Option<String>,
    #[k8s(forbidden)]
    se_linux_options: Option<core::SELinuxOptions>,
    #[k8s(forbidden)]
    seccomp_profile: Option<core::SeccompProfile>,
    #[k8s(forbidden)]
    supplemental_groups: Option<Vec<i64>>,
    #[cfg(k8s_since = "1.33")]
    #[k8s(forbidden)]
    supplemental_groups_policy: Option<String>,
    #[k8s(forbidden)]
    sysctls: Option<Vec<core::Sysctl>>,
}

/// Either all of a pod's containers are processes of a Windows host, on its network, or none is.
pub fn host_processes_agree(spec: &core::PodSpec, faults: &mut Faults) {
    let of_pod =
        spec.security_context.as_ref().and_then(|it| it.windows_options.as_ref()?.host_process);
    let own =
        |it: &core::Container| it.security_context.as_ref()?.windows_options.as_ref()?.host_process;
    let has_any = containers(spec).any(|(_, it)| own(it).or(of_pod) == Some(true));
    for (place, container) in containers(spec) {
        let path = || format!("{place}.securityContext.windowsOptions.hostProcess");
        match (own(container), of_pod) {
            (Some(own), Some(of_pod)) if own != of_pod => {
                faults.add(Error::invalid(path(), "must equal the pod's").with_value(own))
            }
            (own, _) if has_any && own.or(of_pod) != Some(true) => {
                faults.add_unless_partial(Error::invalid(
                    path(),
                    "must be true, as it is for another container",
                ));
            }
            _ => {}
        }
    }
    if has_any && spec.host_network != Some(true) {
        faults.add_unless_partial(Error::invalid("hostNetwork", "must be true for host processes"));
    }
}

/// A pod may not tune a namespace that it shares with the host.
pub fn sysctls_are_the_pods_own(spec: &core::PodSpec, faults: &mut Faults) {
    const OF_IPC: &[&str] = &[
        "kernel.sem",
        "kernel.shm",
        "kernel.shmall",
        "kernel.shmmax",
        "kernel.shmmni",
        "kernel.shm_rmid_forced",
        "kernel.msg",
        "kernel.msgmax",
        "kernel.msgmnb",
        "kernel.msgmni",
    ];
    let Some(context) = &spec.security_context else { return };
    for (index, sysctl) in items(&context.sysctls).iter().enumerate() {
        let name = sysctl.name.replace('/', ".");
        let (shared, flag) = match name.as_str() {
            name if name.starts_with("net.") => (spec.host_network, "hostNetwork"),
            name if name.starts_with("fs.mqueue.") || OF_IPC.contains(&name) => {
                (spec.host_ipc, "hostIPC")
            }
            _ => continue,
        };
        if shared == Some(true) {
            let path = format!("securityContext.sysctls[{index}].name");
            faults.add(
                Error::invalid(path, format!("may not be set when {flag} is true"))
                    .with_value(&sysctl.name),
            );
        }
    }
}

#[cfg(k8s_since = "1.33")]
pub fn unmasked_only_in_user_namespace(spec: &core::PodSpec, faults: &mut Faults) {
    for (place, container) in containers(spec).filter(|_| spec.host_users != Some(false)) {
        if container
            .security_context
            .as_ref()
            .is_some_and(|it| it.proc_mount.as_deref() == Some("Unmasked"))
        {
            let path = format!("{place}.securityContext.procMount");
            faults.add_unless_partial(Error::invalid(
                path,
                r#"may be "Unmasked" only when hostUsers is false"#,
            ));
        }
    }
}

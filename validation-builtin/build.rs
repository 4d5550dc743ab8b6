//! Sets `cfg(k8s_since = "1.N")` for each Kubernetes version up to the one that the program chose.
//!
//! Each release of k8s-openapi has version macros for only the five versions that it knows, so code
//! that uses them compiles against only some releases.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(k8s_since, values(any()))");
    let chosen = chosen_minor().unwrap_or(0);
    println!("cargo::rustc-env=KUBERNETES_MINOR={chosen}");
    for minor in 1..=chosen {
        println!("cargo::rustc-cfg=k8s_since=\"1.{minor}\"");
    }
}

/// k8s-openapi passes it on as `0x00_MM_NN_00`, in a variable that is named after its own release.
fn chosen_minor() -> Option<u8> {
    let is_version =
        |name: &str| name.starts_with("DEP_K8S_OPENAPI_") && name.ends_with("_VERSION");
    let (_, version) =
        std::env::vars_os().find(|(name, _)| name.to_str().is_some_and(is_version))?;
    let [_, _, minor, _] = version.to_str()?.parse::<u32>().ok()?.to_be_bytes();
    Some(minor)
}

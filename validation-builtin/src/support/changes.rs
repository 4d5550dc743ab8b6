//! Immutable values that have defaults.
//!
//! A stored object has them filled in and a manifest does not, so `immutable` would see a change
//! where the API server sees none. This compares JSON, without what means the same left out.

use std::collections::BTreeSet;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::serde::Serialize;
use serde_json::{Map, Value};
use validation_runtime::{Context, Error, FieldPath};

/// Each field with what the API server puts in it.
const DEFAULTS: &[(&str, &str)] = &[
    ("apiVersion", "v1"),
    ("cachingMode", "ReadWrite"),
    ("completionMode", "NonIndexed"),
    ("defaultMode", "420"),
    ("divisor", "0"),
    ("dnsPolicy", "ClusterFirst"),
    ("expirationSeconds", "3600"),
    ("failureThreshold", "3"),
    ("fsType", "ext4"),
    ("fsType", "xfs"),
    ("iscsiInterface", "default"),
    ("keyring", "/etc/ceph/keyring"),
    ("kind", "Shared"),
    ("path", "/"),
    ("periodSeconds", "10"),
    ("phase", "Pending"),
    ("podManagementPolicy", "OrderedReady"),
    ("pool", "rbd"),
    ("protocol", "TCP"),
    ("schedulerName", "default-scheduler"),
    ("scheme", "HTTP"),
    ("status", "True"),
    ("storageMode", "ThinProvisioned"),
    ("successThreshold", "1"),
    ("terminationGracePeriodSeconds", "30"),
    ("terminationMessagePath", "/dev/termination-log"),
    ("terminationMessagePolicy", "File"),
    ("timeoutSeconds", "1"),
    ("user", "admin"),
    ("volumeMode", "Filesystem"),
];

/// The numbers and flags whose zero is not stored.
const WITHOUT_ZERO: &[&str] = &[
    "chapAuthDiscovery",
    "chapAuthSession",
    "failureThreshold",
    "generation",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "hostPort",
    "initialDelaySeconds",
    "partition",
    "periodSeconds",
    "readOnly",
    "sslEnabled",
    "stdin",
    "stdinOnce",
    "successThreshold",
    "timeoutSeconds",
    "tty",
];

/// The fields that the API server drops while their feature gate is off.
const GATED: &[&str] = &[
    "bindMountOptions",
    "clusterTrustBundle",
    "defaultUser",
    "evictionResponders",
    "fileKeyRef",
    "hostnameOverride",
    "podCertificate",
    "restartPolicyRules",
    "schedulingGroup",
    "stopSignal",
    "workloadRef",
    #[cfg(not(k8s_since = "1.32"))]
    "managedBy",
    #[cfg(not(k8s_since = "1.33"))]
    "hostUsers",
    #[cfg(not(k8s_since = "1.33"))]
    "procMount",
    #[cfg(not(k8s_since = "1.33"))]
    "resizePolicy",
    #[cfg(not(k8s_since = "1.33"))]
    "seLinuxChangePolicy",
    #[cfg(not(k8s_since = "1.33"))]
    "supplementalGroupsPolicy",
    #[cfg(not(k8s_since = "1.34"))]
    "claims",
    #[cfg(not(k8s_since = "1.34"))]
    "resourceClaims",
    #[cfg(not(k8s_since = "1.34"))]
    "volumeAttributesClassName",
];

/// An empty one selects everything, and a missing one does not.
const SELECTORS: &[&str] = &["labelSelector", "namespaceSelector", "selector"];
const STRING_MAPS: &[&str] =
    &["annotations", "labels", "matchLabels", "nodeSelector", "options", "volumeAttributes"];
const QUANTITY_MAPS: &[&str] = &["limits", "overhead", "requests"];
const QUANTITIES: &[&str] = &["divisor", "sizeLimit"];

/// Whether `new` is a manifest that is applied to the stored `old`, and so keeps what the cluster
/// has filled in. An object that replaces it has its version.
pub fn is_applied(new: &ObjectMeta, old: &ObjectMeta) -> bool {
    new.resource_version.is_none() && old.resource_version.is_some()
}

/// Refuses each difference between the two values of the field at `path`.
pub fn refuse_changes<T: Serialize>(path: &str, new: &T, old: &T, context: &Context) {
    let path = FieldPath::from(path);
    let name = path.to_string();
    let name = name.rsplit('.').next().unwrap_or_default();
    let [new, old] =
        [new, old].map(|it| essence(name, serde_json::to_value(it).unwrap_or_default()));
    compare(name, &path, &new, &old, context);
}

/// The error of the tag `immutable`, at `path` under the value.
pub fn immutable(path: impl Into<FieldPath>, context: &Context) -> Error {
    Error::invalid(path, "field is immutable").with_origin("immutable").under(&context.path())
}

fn compare(name: &str, path: &FieldPath, new: &Value, old: &Value, context: &Context) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            let is_map = STRING_MAPS.contains(&name) || QUANTITY_MAPS.contains(&name);
            for key in BTreeSet::from_iter(new.keys().chain(old.keys())) {
                let path = if is_map { path.key(key) } else { path.child(key.clone()) };
                let [new, old] = [new, old].map(|it| it.get(key).unwrap_or(&Value::Null));
                compare(key, &path, new, old, context);
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            for (index, (new, old)) in new.iter().zip(old).enumerate() {
                compare("", &path.index(index), new, old, context);
            }
        }
        _ if new == old => {}
        _ => context.report(immutable(path, context)),
    }
}

/// The value of the field `name` in one spelling: `Null` if that means the same as leaving it out.
fn essence(name: &str, value: Value) -> Value {
    match value {
        _ if GATED.contains(&name) || is_default(name, &value) => Value::Null,
        Value::Object(entries) if STRING_MAPS.contains(&name) => object(entries),
        Value::Object(entries) if QUANTITY_MAPS.contains(&name) => {
            object(entries.into_iter().map(|(key, value)| (key, amount(value))).collect())
        }
        Value::Object(mut fields) => {
            drop_derived(&mut fields);
            let fields = fields.into_iter().map(|(name, value)| (essence(&name, value), name));
            let fields = Map::from_iter(
                fields.filter(|it| !it.0.is_null()).map(|(value, name)| (name, value)),
            );
            if SELECTORS.contains(&name) { fields.into() } else { object(fields) }
        }
        Value::Array(items) => items.into_iter().map(|item| essence("", item)).collect(),
        _ if QUANTITIES.contains(&name) => amount(value),
        _ => value,
    }
}

fn is_default(name: &str, value: &Value) -> bool {
    let is = |spelled: &str| DEFAULTS.contains(&(name, spelled));
    match value {
        Value::String(text) => (text.is_empty() && name != "storageClassName") || is(text),
        Value::Number(number) if number.as_i64() == Some(0) => WITHOUT_ZERO.contains(&name),
        Value::Number(number) => is(&number.to_string()),
        Value::Bool(flag) => !flag && WITHOUT_ZERO.contains(&name),
        Value::Array(items) => items.is_empty(),
        Value::Object(_) | Value::Null => false,
    }
}

/// Takes out the defaults that depend on another field.
fn drop_derived(fields: &mut Map<String, Value>) {
    let text = |name| fields.get(name).and_then(Value::as_str).filter(|it| !it.is_empty());
    let account = text("serviceAccountName").or(text("serviceAccount")).map(Value::from);
    for (image, policy) in [("image", "imagePullPolicy"), ("reference", "pullPolicy")] {
        let image = fields.get(image).and_then(Value::as_str);
        if fields.get(policy).and_then(Value::as_str) == image.map(default_pull_policy) {
            fields.remove(policy);
        }
    }
    fields.remove("serviceAccount");
    fields.extend(account.map(|name| ("serviceAccountName".to_owned(), name)));
}

fn default_pull_policy(image: &str) -> &str {
    let (name, digest) = image.split_once('@').unzip();
    let last_step = name.unwrap_or(image).rsplit('/').next().unwrap_or_default();
    match last_step.split_once(':').map_or(digest.is_none(), |(_, tag)| tag == "latest") {
        true if super::text::image_reference(image).is_ok() => "Always",
        _ => "IfNotPresent",
    }
}

fn object(fields: Map<String, Value>) -> Value {
    if fields.is_empty() { Value::Null } else { fields.into() }
}

fn amount(value: Value) -> Value {
    value.as_str().and_then(super::millis).map_or(value, |millis| millis.to_string().into())
}

//! ConfigMaps and Secrets.

use std::collections::BTreeMap;

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::Value;
use validation_runtime::{Context, Error, FieldPath, Validate};

use crate::Builtin;
use crate::metadata::LongNamed;
use crate::support::changes::{immutable, is_applied};
use crate::support::{Faults, Strings, entries, ratcheted, text};

const MAX_BYTES: usize = 1 << 20;

#[derive(Validate)]
#[k8s(remote = core::ConfigMap, family = Builtin)]
#[k8s(custom = ratcheted(config_map_fits), custom = config_map_stays_sealed)]
struct ConfigMap {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[k8s(each_key(format = "k8s-config-key", not_key_of = field(binary_data)))]
    data: Option<Strings>,
    #[k8s(each_key(format = "k8s-config-key"))]
    binary_data: Option<BTreeMap<String, ByteString>>,
    #[k8s(zero_is_none, update(no_unset))]
    immutable: Option<bool>,
}

#[derive(Validate)]
#[k8s(remote = core::Secret, family = Builtin)]
#[k8s(custom = ratcheted(secret_suits_its_type), custom = secret_stays_sealed)]
struct Secret {
    #[k8s(with = LongNamed)]
    #[k8s(when(
        is(type_, "kubernetes.io/service-account-token"),
        subfield(
            annotations,
            entry("kubernetes.io/service-account.name", required, min_length = 1)
        )
    ))]
    metadata: ObjectMeta,
    type_: Option<String>,
    #[k8s(sensitive, each_key(format = "k8s-config-key"))]
    data: Option<BTreeMap<String, ByteString>>,
    #[k8s(sensitive, each_key(format = "k8s-config-key"))]
    string_data: Option<Strings>,
    #[k8s(zero_is_none, update(no_unset))]
    immutable: Option<bool>,
}

fn fits(size: usize, faults: &mut Faults) {
    if size > MAX_BYTES {
        faults.add(Error::too_long(
            "data",
            format!("the values must have at most {MAX_BYTES} bytes in all"),
        ));
    }
}

fn config_map_fits(map: &core::ConfigMap, faults: &mut Faults) {
    let sizes = entries(&map.data).values().map(String::len);
    fits(sizes.chain(entries(&map.binary_data).values().map(|it| it.0.len())).sum(), faults);
}

fn config_map_stays_sealed(
    new: &core::ConfigMap,
    old: Option<&core::ConfigMap>,
    context: &Context,
) {
    let Some(old) = old.filter(|it| it.immutable == Some(true)) else { return };
    if entries(&new.data) != entries(&old.data) {
        context.report(sealed("data", context));
    }
    if entries(&new.binary_data) != entries(&old.binary_data) {
        context.report(sealed("binaryData", context));
    }
}

fn sealed(field: &'static str, context: &Context) -> Error {
    Error::forbidden(context.path().child(field), "may not change once immutable is true")
}

/// What is stored: `stringData` over `data`.
fn contents(secret: &core::Secret) -> BTreeMap<&str, &[u8]> {
    let data = entries(&secret.data).iter().map(|(key, value)| (key.as_str(), value.0.as_slice()));
    data.chain(
        entries(&secret.string_data).iter().map(|(key, value)| (key.as_str(), value.as_bytes())),
    )
    .collect()
}

fn secret_suits_its_type(secret: &core::Secret, faults: &mut Faults) {
    let contents = contents(secret);
    fits(contents.values().map(|it| it.len()).sum(), faults);
    let (needed, is_json): (&[&str], _) = match text(&secret.type_) {
        "kubernetes.io/dockercfg" => (&[".dockercfg"], true),
        "kubernetes.io/dockerconfigjson" => (&[".dockerconfigjson"], true),
        "kubernetes.io/basic-auth" if !contents.contains_key("password") => (&["username"], false),
        "kubernetes.io/ssh-auth" => (&["ssh-privatekey"], false),
        "kubernetes.io/tls" => (&["tls.crt", "tls.key"], false),
        _ => return,
    };
    for key in needed {
        let map =
            if entries(&secret.string_data).contains_key(*key) { "stringData" } else { "data" };
        let path = FieldPath::root().child(map).key(key);
        match contents.get(key).filter(|it| !(it.is_empty() && *key == "ssh-privatekey")) {
            None => faults
                .add_unless_partial(Error::required(path, "a Secret of this type must have it")),
            Some(value) if is_json && !is_json_object(value) => {
                faults.add(Error::invalid(path, "must be a JSON object"))
            }
            Some(_) => {}
        }
    }
}

/// Go reads bytes that are not UTF-8, and takes `null` for an empty object.
fn is_json_object(bytes: &[u8]) -> bool {
    matches!(
        serde_json::from_str(&String::from_utf8_lossy(bytes)),
        Ok(Value::Object(_) | Value::Null)
    )
}

fn secret_stays_sealed(new: &core::Secret, old: Option<&core::Secret>, context: &Context) {
    let Some(old) = old else { return };
    let [kind, stored_kind] =
        [new, old].map(|it| Some(text(&it.type_)).filter(|it| !matches!(*it, "" | "Opaque")));
    if kind != stored_kind {
        context.report(immutable("type", context));
    }
    if old.immutable == Some(true) {
        // No manifest owns the keys that came from `stringData`, so none removes them.
        let mut result =
            if is_applied(&new.metadata, &old.metadata) { contents(old) } else { BTreeMap::new() };
        result.extend(contents(new));
        if result != contents(old) {
            context.report(sealed("data", context));
        }
    }
}

//! The shapes of type that the example operator does not have.
#![allow(dead_code, reason = "the fields are only deserialised")]

mod api;
mod cluster;
mod schema;
mod secrets;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use k8s_openapi::api::core::v1::{PersistentVolumeClaim, PodTemplateSpec};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use serde::Deserialize;
use validation_runtime::{Operation, Validate};

use super::{Checker, Format, Output};
use crate::{GroupVersionKind, Kind, Scheme};

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Widget {
    #[serde(flatten)]
    common: Common,
    store: Option<Store>,
    source: Option<Source>,
    size: Option<Size>,
    #[k8s(each_key(format = "k8s-short-name"), each_val(minimum = 1))]
    weights: BTreeMap<String, u8>,
    #[k8s(sensitive, each_val(max_length = 3))]
    tokens: Vec<String>,
    login: Option<Login>,
    #[k8s(sensitive, opaque)]
    key: Option<Foreign>,
    extra: Option<serde_json::Value>,
    template: Option<PodTemplateSpec>,
    claim: Option<PersistentVolumeClaim>,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Common {
    #[k8s(max_length = 3)]
    zone: String,
}

#[derive(Deserialize, Validate)]
#[serde(tag = "type")]
enum Store {
    Disk,
    S3 { bucket: String },
}

#[derive(Deserialize, Validate)]
#[serde(rename_all = "camelCase")]
enum Source {
    Git { url: String },
}

#[derive(Deserialize, Validate)]
#[serde(untagged)]
enum Size {
    Fixed(i32),
    Range { low: i32, high: i32 },
}

#[derive(Deserialize, Validate)]
struct Login {
    #[k8s(max_length = 3)]
    user: String,
    #[k8s(sensitive, required)]
    password: Option<String>,
}

#[derive(Deserialize, Validate)]
struct Holder {
    #[k8s(opaque)]
    foreign: Foreign,
}

#[derive(Deserialize, PartialEq)]
struct Foreign {
    known: i32,
}

#[derive(
    Clone,
    kube::CustomResource,
    Debug,
    Deserialize,
    schemars::JsonSchema,
    serde::Serialize,
    Validate,
)]
#[kube(group = "example.com", version = "v1", kind = "Quota", derive = "Validate")]
struct QuotaSpec {
    cpu: Option<Quantity>,
    template: Option<PodTemplateSpec>,
    #[serde(default)]
    #[k8s(list_type = "map", list_map_key = type_)]
    conditions: Vec<Condition>,
    #[k8s(sensitive)]
    vault: Option<BTreeMap<String, u64>>,
    at: Option<Time>,
    tier: Option<Tier>,
    bytes: Option<u64>,
    origin: Option<Origin>,
}

#[derive(Clone, Debug, Deserialize, schemars::JsonSchema, serde::Serialize, Validate)]
enum Tier {
    Hot,
    Cold,
}

#[derive(Clone, Debug, Deserialize, schemars::JsonSchema, serde::Serialize, Validate)]
struct Origin {
    #[serde(flatten)]
    place: Place,
}

#[derive(Clone, Debug, Deserialize, schemars::JsonSchema, serde::Serialize, Validate)]
enum Place {
    Git(String),
    Image(String),
}

/// The fields start on line 4.
fn run(kind: &str, fields: &str, format: Format) -> String {
    update(kind, None, fields, format)
}

static SCHEME: LazyLock<Scheme> = LazyLock::new(|| {
    let name = |kind| GroupVersionKind::gvk("example.com", "v1", kind);
    let scheme = Scheme::builder().register(Kind::named::<Widget>(name("Widget")));
    let scheme = scheme.register(Kind::named::<Holder>(name("Holder")));
    scheme.register(Kind::custom_resource::<Quota>()).build().unwrap()
});

fn update(kind: &str, old: Option<&str>, fields: &str, format: Format) -> String {
    let manifest = |fields: &str| {
        let metadata = if fields.starts_with("metadata") { "" } else { "metadata: {name: a}" };
        format!("apiVersion: example.com/v1\nkind: {kind}\n{metadata}\n{fields}")
    };
    printed(&SCHEME, Operation::new(), old.map(manifest).as_deref(), &manifest(fields), format)
}

/// All that `check` prints, without colour.
fn printed(
    scheme: &Scheme,
    operation: Operation,
    old: Option<&str>,
    new: &str,
    format: Format,
) -> String {
    let save = |manifest: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, manifest).unwrap();
        file
    };
    let mut printed = anstream::StripStream::new(Vec::new());
    let mut output = Output::new(&mut printed, format).unwrap();
    let mut checker = Checker::new(scheme, operation, "default");
    if let Some(old) = old {
        checker.remember(&[save(old).path().into()], &mut output).unwrap();
    }
    checker.check(&[save(new).path().into()], &mut output).unwrap();
    output.finish().unwrap();
    String::from_utf8(printed.into_inner()).unwrap()
}

/// Each finding as `LINE:COLUMN FIELD REASON`.
fn findings(kind: &str, fields: &str) -> Vec<String> {
    brief(&run(kind, fields, Format::Json))
}

fn brief(json: &str) -> Vec<String> {
    let report: serde_json::Value = serde_json::from_str(json).unwrap();
    let brief = |it: &serde_json::Value| {
        let reason = it["reason"].as_str().unwrap().trim_start_matches("FieldValue");
        format!("{}:{} {} {reason}", it["line"], it["column"], it["field"].as_str().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn every_serde_form_is_accepted() {
    let fields = "zone: a\nstore: {bucket: b, type: S3}\nsource: {git: {url: u}}\nsize: {low: 1, high: 2}\n\
        weights: {a: 1, b: null}\ntokens: null\nextra: {any: [thing, null]}\n\
        template: {spec: {containers: [{name: c, resources: {limits: {cpu: 1}}}]}}";
    assert_eq!(findings("Widget", fields), [""; 0]);
    assert_eq!(findings("Widget", "size: 3\nstore: {type: Disk}"), [""; 0]);
}

#[test]
fn unknown_fields_are_found_in_every_form() {
    let fields = "zon: a\nstore: {type: Disk, bucket: b}\nsource: {git: {url: u, ref: r}}\n\
        size: {low: 1, high: 2, step: 1}\ntemplate: {spec: {containers: [{name: c, imag: i}]}}";
    let expected = [
        "4:1 zon Forbidden",
        "5:21 store.bucket Forbidden",
        "6:24 source.git.ref Forbidden",
        "7:25 size.step Forbidden",
        "8:42 template.spec.containers[0].imag Forbidden",
    ];
    assert_eq!(findings("Widget", fields), expected);
    assert_eq!(
        findings("Holder", "foreign: {known: 1, other: 2}"),
        ["4:28 foreign.other Forbidden"]
    );
}

#[test]
fn every_wrong_type_is_found_at_once() {
    let expected =
        ["4:7 zone TypeInvalid", "5:14 weights[a] TypeInvalid", "6:1 login.user Required"];
    assert_eq!(findings("Widget", "zone: no\nweights: {a: '1'}\nlogin: {password: p}"), expected);
}

#[test]
fn serde_finds_what_the_description_cannot() {
    assert_eq!(findings("Widget", "weights: {a: 256}"), ["4:14 weights.a TypeInvalid"]);
    assert_eq!(findings("Widget", "store: {type: Tape}"), ["4:15 store.type NotSupported"]);
}

#[test]
fn a_result_that_is_cut_short_says_so() {
    let found = findings("Widget", &(0..2000).map(|n| format!("k{n:04}: 1\n")).collect::<String>());
    assert_eq!((found.len(), &*found[1000]), (1001, "1004:1  TooMany"));
}

#[test]
fn only_an_embedded_object_may_name_its_type() {
    assert_eq!(findings("Widget", "claim: {apiVersion: v1, kind: PersistentVolumeClaim}"), [""; 0]);
    assert_eq!(findings("Widget", "template: {kind: Pod}"), ["4:18 template.kind Forbidden"]);
}

#[test]
fn a_custom_resource_takes_a_fractional_quantity_only_as_a_string() {
    assert_eq!(findings("Quota", "spec: {cpu: 0.5}"), ["4:13 spec.cpu TypeInvalid"]);
    assert_eq!(findings("Quota", "spec: {cpu: '0.5'}"), [""; 0]);
    assert_eq!(findings("Quota", "spec: {cpu: 2}"), [""; 0]);
}

#[test]
fn the_schema_of_a_custom_resource_is_applied() {
    let cases = [
        ("template: {spec: {}}", "4:19 spec.template.spec.containers Required"),
        (
            "template: {spec: {containers: [{image: i}]}}",
            "4:40 spec.template.spec.containers[0].name Required",
        ),
        ("tier: Warm", "4:14 spec.tier NotSupported"),
        ("origin: {Git: a, Image: b}", "4:8 spec.origin Invalid"),
        ("at: 2024-01-01 00:00:00Z", "4:12 spec.at Invalid"),
        ("at: 2024-01-01T00:00:00+0100", "4:12 spec.at Invalid"),
        ("bytes: 9223372036854775808", "4:15 spec.bytes TypeInvalid"),
        ("vault: {hunter2: 9223372036854775808}", "4:25 spec.vault[***] TypeInvalid"),
    ];
    for (field, expected) in cases {
        assert_eq!(findings("Quota", &format!("spec: {{{field}}}")), [expected]);
    }
    let valid = "spec: {at: 2024-01-01T00:00:00+01:00, tier: null, origin: null, bytes: null, \
        template: {metadata: {creationTimestamp: null}, spec: {containers: [{name: c}]}}}";
    assert_eq!(findings("Quota", valid), [""; 0]);
}

#[test]
fn the_schema_passes_what_is_unchanged() {
    let condition = |name: &str, more: &str| {
        let time = "lastTransitionTime: 2024-01-01T00:00:00Z";
        format!("{{type: {name}, status: 'True', reason: R, {time}, {more}}}")
    };
    let spec = |conditions: &str| {
        format!("spec: {{bytes: 9223372036854775808, conditions: [{conditions}]}}")
    };
    let stored = condition("A", "");
    let after = |new: &str| update("Quota", Some(&spec(&stored)), &spec(new), Format::Text);
    let kept = after(&format!("{}, {stored}", condition("B", "message: m")));
    assert!(!kept.contains("error"), "{kept}");
    let changed = after(&condition("A", "observedGeneration: 1"));
    assert!(changed.contains("spec.conditions[0].message: Required"), "{changed}");
}

#[test]
fn an_owner_is_named_in_full() {
    let owned = |owners: &str| {
        findings(
            "Quota",
            &format!("metadata: {{name: a, ownerReferences: [{owners}]}}\nspec: {{}}"),
        )
    };
    let owner = "{apiVersion: v1, kind: Pod, name: a, uid: u, controller: true}";
    assert_eq!(owned(owner), [""; 0]);
    assert_eq!(owned(&[owner, owner].join(", ")), [""; 0]);
    let other = owner.replace("uid: u", "uid: v");
    assert_eq!(owned(&[owner, &other].join(", ")), ["4:21 metadata.ownerReferences Invalid"]);
    for api_version in ["apps/", "a/b/c"] {
        assert_eq!(
            owned(&owner.replace("v1", api_version)),
            ["4:52 metadata.ownerReferences[0].apiVersion Invalid"]
        );
    }
    assert_eq!(
        owned(&owner.replace("Pod", "Event")),
        ["4:62 metadata.ownerReferences[0].kind Invalid"]
    );
    assert_eq!(owned("{name: a, uid: ''}").len(), 3);
}

#[test]
fn a_list_is_not_a_struct() {
    assert_eq!(findings("Widget", "login: [a, b]"), ["4:1 login TypeInvalid"]);
    assert_eq!(findings("Widget", "login: []"), ["4:1 login TypeInvalid"]);
}

#[test]
fn an_error_about_a_key_points_at_the_key() {
    let expected = ["5:6 weights[a] Invalid", "6:3 weights Invalid"];
    assert_eq!(findings("Widget", "weights:\n  a: 0\n  B: 1"), expected);
}

#[test]
fn secrets_stay_out_of_the_source_lines() {
    let manifests = [
        "tokens: [hunter2]",
        "tokens:\n- a\n- hunter2 # was hunter2",
        "tokens:\n- |\n  hunter2\n  hunter2",
        "tokens: hunter2",
        "tokens: [{hunter2: hunter2}]",
        "login: {password: hunter2, user: long}",
        "login: {user: long, password: \"a, hunter2\"}",
        "login: {user: long, pasword: hunter2}",
        "login: {user: a, password: hunter2, password: hunter2}",
        "login: {user: a, password: [hunter2]}",
        "login: hunter2",
        "key: {known: 1,hunter2}",
        "login: {user: a, password:hunter2}",
        "login: {user: a, password=hunter2}",
        "login: {user: a, password: a,hunter2}",
        "login: {user: a, password: a, hunter2, hunter2}",
        "login: {user: a, password: a,hunter2: hunter2}",
        "login:\n  user: a\n  password:hunter2: hunter2",
        "logn: {user: a, password: hunter2}",
        "login:\n  user: a\n  password: #hunter2",
        "login:\n  user: a\n  password: &hunter2",
        "login:\n  user: a\n  password: *hunter2",
        "login:\n  user: a\n  password: \"hunter2",
        "login:\n  user: a\n  password: hunter2: x",
        "login:\n  user: a\n  password:hunter2",
        "extra: &p hunter2\ntokens: [*p]",
        "extra: &p {password: hunter2, user: long}\nlogin: {<<: *p}",
    ];
    for fields in manifests {
        for format in [Format::Text, Format::Json, Format::Github] {
            let printed = run("Widget", fields, format);
            assert!(
                printed.contains("error") && !printed.contains("hunter2"),
                "{fields}\n{printed}"
            );
        }
    }
    let printed = run("Widget", "login: {password: hunter2, user: long}", Format::Text);
    assert!(printed.contains("login: {password: ***, user: long}"), "{printed}");
}

//! A marker in a sensitive field of each shape, and a copy of it where a rule fails.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use validation_runtime::{Context, Error, Operation, Validate};

use super::{Format, printed};
use crate::audit::{Tally, read_list};
use crate::webhook::Webhook;
use crate::{GroupVersionKind, Kind, Scheme};

const MARKER: &str = "71234";

#[derive(Clone, CustomResource, Debug, Default, Deserialize, JsonSchema, Serialize, Validate)]
#[kube(group = "example.com", version = "v1", kind = "Vault", derive = "Validate")]
#[serde(default)]
struct VaultSpec {
    #[k8s(sensitive, min_length = 12)]
    password: Option<String>,
    #[k8s(sensitive)]
    #[schemars(range(max = 9999))]
    pin: Option<u32>,
    #[k8s(when(set(user), sensitive))]
    conditional: Option<String>,
    #[k8s(each_val(warn(sensitive, max_length = 1)))]
    list: BTreeSet<String>,
    #[k8s(sensitive, each_val(max_length = 1))]
    map: BTreeMap<String, String>,
    #[k8s(subfield(name, sensitive))]
    outer: Option<Plain>,
    #[k8s(sensitive, opaque)]
    opaque: Option<Plain>,
    newtype: Option<Token>,
    logins: Vec<Login>,
    dsn: Option<Dsn>,
    #[schemars(skip)]
    chain: Option<Chain>,

    #[k8s(neq = field(password))]
    twin: Option<String>,
    #[k8s(format = "k8s-port-name", pattern = "^[a-z]*$")]
    user: Option<String>,
    #[k8s(warn(maximum = 9))]
    count: Option<u32>,
    #[k8s(each_key(max_length = 1), each_val(minimum = 1))]
    weights: BTreeMap<String, u8>,
    #[schemars(regex(pattern = "^[a-z]*$"))]
    by_schema: Option<String>,
    #[k8s(custom = is_free)]
    by_hand: Option<String>,
}

macro_rules! parts {
    ($($part:item)*) => {$(
        #[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq, Serialize, Validate)]
        $part
    )*};
}

parts! {
    struct Plain {
        name: String,
    }

    #[k8s(sensitive)]
    struct Token(String);

    struct Login {
        #[serde(flatten)]
        method: Method,
    }

    #[serde(untagged)]
    enum Method {
        Named { name: String },
        Keyed { #[k8s(sensitive)] #[serde(alias = "secret")] key: String },
    }

    #[serde(from = "String")]
    struct Dsn {
        #[k8s(sensitive)]
        password: String,
    }

    struct Chain {
        token: Option<Token>,
        next: Option<Box<Chain>>,
    }
}

impl From<String> for Dsn {
    fn from(password: String) -> Self {
        Self { password }
    }
}

fn is_free(name: &str, _: Option<&str>, context: &Context) {
    context.report(Error::invalid(context.path(), format!("{name} is taken")));
}

/// What `check`, `audit`, `validate_json` and the webhook say.
fn outputs(scheme: &Arc<Scheme>, old: Option<&Json>, new: &Json) -> Vec<String> {
    let (kind, operation) = (GroupVersionKind::gvk("example.com", "v1", "Vault"), Operation::new());
    let (old_text, new_text) = (old.map(Json::to_string), new.to_string());
    let yaml = serde_saphyr::to_string(new).unwrap();
    let runs = [
        (Format::Text, &yaml),
        (Format::Text, &new_text),
        (Format::Json, &yaml),
        (Format::Github, &yaml),
    ];
    let mut outputs = Vec::from(runs.map(|(format, manifest)| {
        printed(scheme, operation.clone(), old_text.as_deref(), manifest, format)
    }));
    outputs.push(format!(
        "{:?}",
        scheme.validate_json(&kind, &operation, &new_text, old_text.as_deref())
    ));
    let request = json!({
        "uid": "a", "kind": kind, "name": new["metadata"]["name"], "object": new, "oldObject": old,
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
    });
    let review =
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    let response = Webhook::new(scheme.clone()).review(review.to_string().as_bytes()).unwrap();
    outputs.push(json!(response).to_string());
    if old.is_none() {
        let mut tally = Tally::new(scheme, operation);
        read_list(new_text.as_bytes(), &mut tally).unwrap();
        outputs.push(tally.to_string());
    }
    outputs
}

fn vault(name: &str, fields: [&Json; 2]) -> Json {
    let spec = Json::from_iter(fields.iter().flat_map(|it| it.as_object().unwrap().clone()));
    json!({"apiVersion": "example.com/v1", "kind": "Vault", "metadata": {"name": name}, "spec": spec})
}

fn scheme() -> Arc<Scheme> {
    Scheme::builder().register(Kind::custom_resource::<Vault>()).build().unwrap().into()
}

#[test]
fn a_secret_is_in_no_output() {
    let secrets = [
        json!({"password": MARKER, "twin": MARKER}),
        json!({"pin": 71234}),
        json!({"conditional": MARKER}),
        json!({"list": ["z", MARKER]}),
        json!({"map": {"a": MARKER}}),
        json!({"outer": {"name": MARKER}}),
        json!({"opaque": {"name": MARKER}}),
        json!({"newtype": MARKER}),
        json!({"logins": [{"name": "a"}, {"key": MARKER}]}),
        json!({"logins": [{"secret": MARKER}]}),
        json!({"dsn": MARKER}),
        json!({"chain": {"next": {"next": {"next": {"token": MARKER}}}}}),
    ];
    let copies = [
        json!({"user": MARKER, "count": 71234, "by_schema": MARKER, "by_hand": MARKER, "weights": {MARKER: 0}}),
        json!({"user": format!("a:{MARKER}@b"), "weights": {format!("a{MARKER}"): 0}}),
        json!({"weights": {MARKER: 256}}),
    ];
    let (scheme, none) = (scheme(), json!({}));
    for copy in &copies {
        let plain = outputs(&scheme, None, &vault("a", [&none, copy]));
        assert!(plain.iter().all(|it| it.contains(MARKER)), "{plain:#?}");
        for secret in &secrets {
            for output in outputs(&scheme, None, &vault(MARKER, [secret, copy])) {
                assert!(output.contains("spec") && !output.contains(MARKER), "{secret}\n{output}");
            }
        }
        let stored = vault("a", [&secrets[0], &none]);
        for output in outputs(&scheme, Some(&stored), &vault("a", [&none, copy])) {
            assert!(output.contains("spec") && !output.contains(MARKER), "{output}");
        }
    }
    for output in outputs(&scheme, None, &vault("a", [&json!({"map": {MARKER: "long"}}), &none])) {
        assert!(output.contains("spec.map[***]") && !output.contains(MARKER), "{output}");
    }
}

#[test]
fn a_secret_is_found_when_it_is_short_escaped_or_cut() {
    let long = format!("§\"{}", "§".repeat(500));
    for secret in ["§", "§\"\n\\§", &long] {
        let object = vault(
            "a",
            [&json!({"password": secret}), &json!({"user": secret, "by_schema": secret})],
        );
        for output in outputs(&scheme(), None, &object) {
            assert!(output.contains("user") && !output.contains('§'), "{output}");
        }
    }
}

#[test]
fn the_rest_of_the_object_stays_visible() {
    let object = vault("name", [&json!({"password": "a"}), &json!({"user": "a_b"})]);
    for output in outputs(&scheme(), None, &object) {
        assert!(output.contains("a_b") && output.contains("at least 12 characters"), "{output}");
    }
    let commented = format!(
        "{}  user: a_b # {MARKER}\n",
        serde_saphyr::to_string(&vault("a", [&json!({"newtype": MARKER}), &json!({})])).unwrap()
    );
    let output = printed(&scheme(), Operation::new(), None, &commented, Format::Text);
    assert!(output.contains("a_b") && !output.contains(MARKER), "{output}");
}

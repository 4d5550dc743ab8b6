//! A `sensitive` value is in no answer of the CRD, the policy or the webhook.

use std::collections::BTreeMap;
use std::net::IpAddr;

use cluster_tests::{Cluster, Resource, Route};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde_json::json;
use validation_runtime::Validate;

use crate::parts::Tier;

/// It can be part of a string, a number or a time.
const MARKER: &str = "7391";

resource! { "Vault":
    #[k8s(cel(rule = "!has(self.code) || int(self.code) > 0", message_expression = "'bad: ' + self.code"))]
    #[schemars(extend("x-kubernetes-validations" = [{"rule": "!has(self.link) || url(self.link).getScheme() == 'a'", "messageExpression": "self.link"}]))]
    pub struct VaultSpec {
        #[k8s(sensitive, min_length = 6, max_length = 20, pattern = "^[a-z0-9]+$", not_pattern = "^x", neq = "hunter")]
        password: Option<String>,
        #[k8s(sensitive, max_length = 64, cel(rule = "url(self).getScheme() == 'postgres'"))]
        dsn: Option<String>,
        #[k8s(sensitive, max_length = 20)]
        code: Option<String>,
        #[k8s(sensitive, max_length = 20)]
        link: Option<String>,
        #[k8s(sensitive, max_length = 64, format = "hostname")]
        host: Option<String>,
        #[k8s(sensitive, multiple_of = 2, monotonic)]
        pin: Option<u16>,
        #[k8s(sensitive, maximum = 1, warn(maximum = 0.5))]
        share: Option<f64>,
        #[k8s(sensitive)]
        tier: Option<Tier>,
        #[k8s(sensitive, maximum = "2100-01-01T00:00:00Z")]
        expiry: Option<Time>,
        #[k8s(sensitive, format = "date")]
        birthday: Option<String>,
        #[k8s(sensitive, format = "duration", maximum = "1h")]
        lease: Option<String>,
        #[k8s(sensitive, maximum = "1Ki")]
        budget: Option<Quantity>,
        #[k8s(sensitive)]
        peer: Option<IpAddr>,
        #[k8s(sensitive, max_items = 2, min_items = 2, each_val(max_length = 8, pattern = "^a"))]
        list: Option<Vec<String>>,
        #[k8s(sensitive, list_type = "set", max_items = 4, each_val(max_length = 8), update(no_remove_item))]
        set: Option<Vec<String>>,
        #[k8s(list_type = "map", list_map_key = token, max_items = 4)]
        keyed: Option<Vec<Grant>>,
        #[k8s(unique = "set", max_items = 4)]
        ordered: Option<Vec<Token>>,
        #[schemars(extend("x-kubernetes-list-type" = "set"))]
        #[k8s(list_type = "set", max_items = 4)]
        merged: Option<Vec<Token>>,
        #[k8s(sensitive, max_properties = 4, each_key(max_length = 6), each_val(max_length = 6))]
        map: Option<BTreeMap<String, String>>,
        #[k8s(sensitive, max_properties = 4, cel(rule = "self.all(k, self[k + 'x'] > 0)"))]
        lookup: Option<BTreeMap<String, u8>>,
        #[k8s(sensitive)]
        login: Option<Login>,
        #[k8s(mode_discriminator)]
        mode: Option<Tier>,
        #[k8s(when(set(mode), sensitive), min_length = 12)]
        conditional: Option<String>,
        #[k8s(if_mode("Hot", sensitive), min_length = 12)]
        modal: Option<String>,
        #[k8s(if_string(sensitive, min_length = 12))]
        port: Option<IntOrString>,
        #[schemars(length(min = 6, max = 20), regex(pattern = "^[0-9]+$"))]
        #[k8s(sensitive)]
        described: Option<String>,
        #[schemars(range(max = 100), extend("x-kubernetes-validations" = [{"rule": "self % 2 == 0"}]))]
        #[k8s(sensitive)]
        ranged: Option<i32>,
        #[k8s(minimum = 0)]
        size: Option<i32>,
    }
    #[k8s(sensitive, max_length = 8)]
    struct Token(String);
    struct Grant {
        token: Token,
    }
    struct Login {
        #[k8s(format = "k8s-short-name", immutable)]
        user: String,
        #[k8s(minimum = field(least))]
        age: Option<u8>,
        least: Option<i32>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn no_answer_quotes_a_secret() {
    // The CRD that kube-rs writes does quote values, so the other two routes get one that says less.
    let quoting = [
        "enum",
        "format",
        "maximum",
        "minLength",
        "minimum",
        "pattern",
        "x-kubernetes-list-type",
        "x-kubernetes-validations",
    ];
    let (bare, resource) =
        (Resource::of::<Vault>("vault").without(&quoting), Resource::of::<Vault>("vault"));
    let cluster = Cluster::new(&bare).await.with_rules_of(&resource);
    let old = json!({"spec": {"pin": 17391, "set": ["7391"], "login": {"user": "7391"}, "code": "a7391"}});
    let mut stored = Vec::new();
    for route in Route::ALL {
        stored.push(cluster.store(route, "a", &old).await.body);
    }
    cluster.enforce(&json!({"spec": {"size": -1}})).await;
    let wrong = json!({
        "password": ["7391", "7391-7391", "x739173", "7391739173917391739173"],
        "dsn": ["postgres://u:7391%zz@h", "mysql://u:7391@h"],
        "code": ["x7391", "-7391"],
        "link": ["7391%zz", "b://7391"],
        "host": ["a_7391"],
        "pin": [73912, 27391, -7391],
        "share": [7391.5],
        "tier": ["T7391"],
        "expiry": ["7391-01-01T00:00:00Z", "7391-02-30T00:00:00Z", "7391", "7391-01-01t00:00:00z"],
        "birthday": ["7391-02-30", "7391"],
        "lease": ["7391h", "7391d", "73917391h"],
        "budget": ["7391Gi", "7391 apples", 7391],
        "peer": ["7391"],
        "list": [["a7391"], ["a", "7391"], ["a", "a73917391"], ["a7391", "a", "a"]],
        "set": [["7391", "7391"], ["739173917391"]],
        "keyed": [[{"token": "7391"}, {"token": "7391"}]],
        "ordered": [["7391", "7391"]],
        "merged": [["7391", "7391"]],
        "map": [{"73917391": "a"}, {"7391": "toolong"}, {"a": "73917391"}],
        "lookup": [{"7391": 1}, {"a": 7391}],
        "login": [{"user": "A7391"}, {"user": "a", "age": 1, "least": 7391}, {"user": "a", "age": 7391}],
        "conditional": ["7391"],
        "modal": ["7391"],
        "port": ["7391"],
        "described": ["7391", "abc7391"],
        "ranged": [7391, -7391],
    });
    let wrong = wrong.as_object().unwrap().iter().flat_map(|(field, values)| {
        values
            .as_array()
            .unwrap()
            .iter()
            .map(move |value| json!({"spec": {"mode": "Hot", field: value}}))
    });
    let edits = [json!({"pin": 7390}), json!({"set": []}), json!({"login": {"user": "a7391"}})];
    let mut faults = Vec::new();
    for object in wrong.chain(edits.map(|spec| json!({"spec": spec}))) {
        let mut object = object;
        object["spec"]["set"] = object["spec"].get("set").cloned().unwrap_or(json!(["7391"]));
        for (route, stored) in Route::ALL.into_iter().zip(&stored) {
            let update = cluster.try_update(route, stored, &object, "").await;
            if route == Route::Crd && update.accepted && object["spec"]["host"].is_null() {
                faults.push(format!("{route:?} took {object}"));
            }
            for answer in [cluster.try_create(route, &object).await, update] {
                let refusal = Some(&answer.body).filter(|_| !answer.accepted);
                let said = format!("{refusal:?} {:?}", answer.warnings);
                if said.contains(MARKER) {
                    faults.push(format!(
                        "{route:?} on {object}: {} {:?}",
                        answer.body["message"], answer.warnings
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn what_cannot_be_said_without_quoting_is_listed() {
    let export = Resource::of::<Vault>("vault").exporter(Route::Crd).crd().unwrap();
    assert_eq!(
        crate::brief(&export.unexported),
        ["spec.host format Cost", "spec.merged type Reader", "spec.share maximum Warning"]
    );
}

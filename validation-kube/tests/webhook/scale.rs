use std::collections::BTreeMap;

use k8s_openapi::api::apps::v1::Deployment;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use validation_kube::webhook::{AsyncCheck, Endpoint, Webhook, configuration};
use validation_kube::{GroupVersionKind, Kind, Registration, Scheme};
use validation_runtime::{Context, Validate};

use crate::api::{ALLOWED, QueueStatus, ask, causes, queue, review, webhook};

const REFUSED: [&str; 1] = ["FieldValueInvalid spec.replicas"];
const NEEDS_THE_OBJECT: [&str; 1] = ["InternalError spec.replicas"];

pub fn scale(from: i32, to: i32) -> Value {
    let body = |replicas| {
        let spec = if replicas == 0 { json!({}) } else { json!({"replicas": replicas}) };
        json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "spec": spec})
    };
    let mut review = review(&body(to), Some(&body(from)));
    review["request"]["kind"] = json!({"group": "autoscaling", "version": "v1", "kind": "Scale"});
    review["request"]["subResource"] = json!("scale");
    review
}

/// Defines a module with a scalable `Queue`, with these tags on its spec and these fields in it.
macro_rules! queue {
    ($module:ident, $(#[$tags:meta])? { $($fields:tt)* }) => {
        mod $module {
            use super::*;

            #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
            #[kube(group = "webhook.test.example.com", version = "v1", kind = "Queue", derive = "Validate")]
            #[kube(status = "QueueStatus")]
            #[kube(scale(spec_replicas_path = ".spec.replicas", status_replicas_path = ".status.replicas"))]
            $(#[$tags])?
            pub struct Spec { $($fields)* }
        }
    };
}

queue!(alone, {
    #[k8s(minimum = 1, maximum = 5, if_subresource("/scale", neq = 4))]
    replicas: Option<i32>,
    #[k8s(required, format = "k8s-short-name", neq = field(other))]
    name: String,
    other: String,
    source: Source,
    labels: BTreeMap<String, String>,
});
queue!(read_by_sibling, { replicas: i32, #[k8s(maximum = field(replicas))] quorum: Option<i32> });
queue!(conditional, { #[k8s(when(set(solo), maximum = 1))] replicas: i32, solo: Option<bool> });
queue!(tightened_together, #[k8s(tightened(subfield(replicas, maximum = 1), subfield(name, required)))] {
    replicas: i32,
    name: String,
});
queue!(read_by_function, #[k8s(custom = anything)] { replicas: i32 });

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
enum Source {
    Git { url: String },
}

queue!(tagged, { replicas: i32, backend: Backend });

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[serde(tag = "type")]
enum Backend {
    Disk { size: i32 },
    Bucket { url: String },
}

fn anything<T>(_: &T, _: Option<&T>, _: &Context) {}

pub fn serving<T>(registration: Registration<T>) -> Webhook {
    Webhook::new(Scheme::builder().register(registration).build().unwrap())
}

#[test]
fn rules_on_the_number_alone_need_no_cluster() {
    let webhook = serving(Kind::custom_resource::<alone::Queue>());
    assert_eq!(causes(&webhook, &scale(1, 5)), ALLOWED);
    assert_eq!(causes(&webhook, &scale(9, 9)), ALLOWED);
    for replicas in [0, 4, 6] {
        assert_eq!(causes(&webhook, &scale(1, replicas)), REFUSED, "{replicas}");
    }
}

#[test]
fn cross_field_rules_are_judged_on_the_stored_object() {
    let webhook = webhook().lookup(|stored| {
        assert_eq!(
            (&*stored.resource.plural, stored.namespace, stored.name),
            ("queues", Some("work"), "jobs")
        );
        Ok(queue(json!({"limit": 3, "engine": "much too long"})))
    });
    assert_eq!(causes(&webhook, &scale(1, 3)), ALLOWED);
    assert_eq!(causes(&webhook, &scale(1, 4)), REFUSED);
}

#[test]
fn a_scale_is_denied_if_its_rules_need_an_object_that_is_out_of_reach() {
    let webhooks = [
        webhook(),
        serving(Kind::custom_resource::<read_by_sibling::Queue>()),
        serving(Kind::custom_resource::<conditional::Queue>()),
        serving(Kind::custom_resource::<tightened_together::Queue>()),
        serving(Kind::custom_resource::<read_by_function::Queue>()),
        serving(Kind::custom_resource::<alone::Queue>().hand_written(|_, _, _, _| {})),
        serving(
            Kind::custom_resource::<alone::Queue>()
                .async_check(AsyncCheck::new("any", async |_| Ok(()))),
        ),
    ];
    for (case, webhook) in webhooks.iter().enumerate() {
        assert_eq!(causes(webhook, &scale(1, 2)), NEEDS_THE_OBJECT, "case {case}");
    }
    let denial = ask(&webhook().lookup(|_| Err("forbidden".into())), &scale(1, 2));
    assert!(denial["status"]["message"].as_str().unwrap().contains("(forbidden)"));
}

#[test]
fn a_panicking_lookup_denies_that_request() {
    assert_eq!(causes(&webhook().lookup(|_| panic!("oops")), &scale(1, 2)), ["InternalError "]);
}

#[test]
fn a_kind_mapped_to_scale_adds_its_rules() {
    #[derive(Deserialize, Validate)]
    struct Scale {
        #[k8s(subfield(replicas, neq = 2))]
        spec: k8s_openapi::api::autoscaling::v1::ScaleSpec,
    }
    let body = Kind::named::<Scale>(GroupVersionKind::gvk("autoscaling", "v1", "Scale"));
    let webhook = serving(Kind::custom_resource::<alone::Queue>().subresource("/scale", body));
    assert_eq!(causes(&webhook, &scale(1, 3)), ALLOWED);
    assert_eq!(causes(&webhook, &scale(1, 2)), REFUSED);
    assert_eq!(causes(&webhook, &scale(1, 6)), REFUSED);
}

#[test]
fn the_configuration_covers_scale_on_built_in_kinds_too() {
    let scheme = Scheme::builder().register(Kind::resource::<Deployment>()).build().unwrap();
    let configuration =
        json!(configuration(&scheme, "a", Endpoint::Url("https://a/".into()), None));
    let webhook = &configuration["webhooks"][0];
    let resources = json!(["deployments", "deployments/scale", "deployments/status"]);
    assert_eq!(webhook["rules"][0]["resources"], resources);
    assert_eq!(webhook["clientConfig"]["url"], "https://a/validate");
}

#[test]
fn a_scale_is_denied_if_kube_rs_can_write_no_crd() {
    let scheme =
        Scheme::builder().register(Kind::custom_resource::<tagged::Queue>()).build().unwrap();
    let webhooks =
        configuration(&scheme, "queues", Endpoint::Url("https://127.0.0.1".into()), None).webhooks;
    let rules = webhooks.unwrap().remove(0).rules.unwrap();
    assert!(rules[0].resources.as_ref().unwrap().contains(&"queues/scale".to_owned()));
    let denial = ask(&Webhook::new(scheme), &scale(1, 2));
    assert!(
        denial["status"]["message"]
            .as_str()
            .unwrap()
            .contains("the field that is scaled is unknown")
    );
}

use serde::Deserialize;
use serde_json::{Value, json};
use validation_kube::webhook::{BadReview, MAX_REVIEW_BYTES, Webhook};
use validation_kube::{GroupVersionKind, Kind, Scheme};
use validation_runtime::Validate;

use crate::api::{ALLOWED, GROUP, Queue, ask, causes, queue, review, webhook};

fn create(fields: Value) -> Value {
    review(&queue(fields), None)
}

#[test]
fn a_valid_object_is_allowed() {
    let response = webhook().review(create(json!({})).to_string().as_bytes()).unwrap();
    let expected = json!({
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "response": {"uid": "42", "allowed": true},
    });
    assert_eq!(json!(response), expected);
}

#[test]
fn a_denial_is_a_422_with_one_cause_per_error() {
    let review = create(json!({"replicas": 0, "engine": "much too long"}));
    let expected = ["FieldValueInvalid spec.replicas", "FieldValueTooLong spec.engine"];
    assert_eq!(causes(&webhook(), &review), expected);

    let status = &ask(&webhook(), &review)["status"];
    assert_eq!((&status["code"], &status["reason"]), (&json!(422), &json!("Invalid")));
    assert_eq!([&status["details"]["kind"], &status["details"]["name"]], ["Queue", "jobs"]);
    let opening = format!(r#"Queue.{GROUP} "jobs" is invalid: [spec.replicas: Invalid value: 0"#);
    assert!(status["message"].as_str().unwrap().starts_with(&opening), "{status}");
}

#[test]
fn warnings_fit_the_api_servers_limits() {
    let warnings = |count: usize| -> Vec<String> {
        let topics = vec![format!("\n{}", "é".repeat(200)); count];
        let response = ask(&webhook(), &create(json!({"topics": topics})));
        assert_eq!(response["allowed"], true);
        serde_json::from_value(response["warnings"].clone()).unwrap()
    };
    let per_topic = warnings(1).len();
    let many = warnings(100);
    assert!(many.iter().all(|text| text.chars().count() <= 256 && !text.contains('\n')));
    assert!(many.concat().chars().count() <= 4096);
    let left_out = 100 * per_topic - (many.len() - 1);
    assert_eq!(many.last().unwrap(), &format!("and {left_out} more warnings"));
}

#[test]
fn status_is_ratcheted() {
    let old = queue(json!({"replicas": 0}));
    let with_status = |replicas: i32| {
        let mut review = review(&old, Some(&old));
        review["request"]["subResource"] = json!("status");
        review["request"]["object"]["status"] = json!({"replicas": replicas});
        causes(&webhook(), &review)
    };
    assert_eq!(with_status(1), ALLOWED);
    assert_eq!(with_status(-1), ["FieldValueInvalid status.replicas"]);
}

#[test]
fn an_object_being_deleted_gets_no_shortcut() {
    let deleting = |engine: &str, finalizers: &[&str]| {
        let mut object = queue(json!({"replicas": 0, "engine": engine}));
        object["metadata"] =
            json!({"deletionTimestamp": "2024-01-01T00:00:00Z", "finalizers": finalizers});
        object
    };
    let update = |new| causes(&webhook(), &review(&new, Some(&deleting("a", &["a"]))));
    assert_eq!(update(deleting("a", &[])), ALLOWED);
    assert_eq!(update(deleting("b", &[])), ["FieldValueInvalid spec.engine"]);

    let mut delete = review(&Value::Null, Some(&deleting("a", &[])));
    delete["request"]["operation"] = json!("DELETE");
    assert_eq!(causes(&webhook(), &delete), ALLOWED);
}

#[test]
fn an_unreadable_object_is_denied_at_its_field() {
    let causes = causes(&webhook(), &create(json!({"limit": 300})));
    assert_eq!(causes, ["FieldValueTypeInvalid spec.limit"]);
}

#[test]
fn an_unknown_kind_is_denied() {
    let mut review = create(json!({}));
    review["request"]["kind"]["kind"] = json!("Other");
    review["request"]["resource"]["resource"] = json!("others");
    assert_eq!(causes(&webhook(), &review), ["InternalError "]);
}

#[test]
fn a_request_in_an_unregistered_version_is_judged_as_delivered() {
    let mut review = create(json!({"replicas": 0}));
    review["request"]["requestKind"] = json!({"group": GROUP, "version": "v9", "kind": "Queue"});
    review["request"]["requestResource"] =
        json!({"group": GROUP, "version": "v9", "resource": "queues"});
    assert_eq!(causes(&webhook(), &review), ["FieldValueInvalid spec.replicas"]);
}

#[test]
fn a_converted_request_is_judged_in_the_clients_version() {
    #[derive(Deserialize, Validate)]
    struct Older {
        #[k8s(maximum = 3)]
        workers: i64,
    }
    let downgrade =
        |queue: &Queue| Older::deserialize(json!({"workers": json!(queue)["spec"]["replicas"]}));
    let older = Kind::named(GroupVersionKind::gvk(GROUP, "v0", "Queue")).convert_from(downgrade);
    let scheme = Scheme::builder().register(Kind::custom_resource::<Queue>()).register(older);
    let mut review = create(json!({"replicas": 4}));
    review["request"]["requestResource"] =
        json!({"group": GROUP, "version": "v0", "resource": "queues"});
    assert_eq!(
        causes(&Webhook::new(scheme.build().unwrap()), &review),
        ["FieldValueInvalid workers"]
    );
}

#[test]
fn a_panic_while_the_object_is_read_denies_the_request() {
    #[derive(Validate)]
    struct Fragile;
    impl<'de> Deserialize<'de> for Fragile {
        fn deserialize<D: serde::Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            panic!("oops")
        }
    }
    let fragile = Kind::named::<Fragile>(GroupVersionKind::gvk(GROUP, "v1", "Queue"));
    let webhook = Webhook::new(Scheme::builder().register(fragile).build().unwrap());
    assert_eq!(causes(&webhook, &create(json!({}))), ["InternalError "]);
}

#[test]
fn beta_rules_can_be_shadowed() {
    let review = create(json!({"shards": 6}));
    assert_eq!(causes(&webhook(), &review), ["FieldValueInvalid spec.shards"]);
    assert_eq!(ask(&webhook().shadow_beta(), &review), json!({"uid": "42", "allowed": true}));
}

#[test]
fn a_malformed_body_names_its_fault() {
    let edited = |place: &str, value: Value| {
        let mut review = create(json!({}));
        *review.pointer_mut(place).unwrap() = value;
        review.to_string()
    };
    let cases = [
        (String::new(), "EOF while parsing"),
        ("7".into(), "expected an object"),
        ("{}".into(), "apiVersion: Required value"),
        (
            edited("/apiVersion", json!("admission.k8s.io/v1beta1")),
            "of \"admission.k8s.io/v1beta1\"",
        ),
        (edited("/request", Value::Null), "request: Invalid value: expected an object"),
        (edited("/request/operation", json!("PATCH")), "request.operation: Unsupported value"),
        (edited("/request/operation", json!("UPDATE")), "request.oldObject is missing"),
        (edited("/request/object", Value::Null), "request.object is missing"),
    ];
    for (body, fault) in cases {
        let error = webhook().review(body.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    let too_large = webhook().review(&vec![b' '; MAX_REVIEW_BYTES + 1]);
    assert!(matches!(too_large, Err(BadReview::TooLarge)));
}

#[test]
fn deep_nesting_is_denied_without_overflowing_the_stack() {
    let nested = "[".repeat(100_000) + &"]".repeat(100_000);
    let body = create(json!({"topics": "here"})).to_string().replace("\"here\"", &nested);
    assert!(!webhook().review(body.as_bytes()).unwrap().is_allowed());
}

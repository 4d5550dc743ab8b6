use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Barrier;
use validation_kube::webhook::{
    Admission, AsyncCheck, CheckError, Endpoint, Verb, Webhook, configuration,
};
use validation_kube::{GroupVersionKind, Kind, Scheme};
use validation_runtime::{Error, Validate};

use crate::api::{ALLOWED, GROUP, Queue, ask, causes, queue, review};
use crate::scale::{scale, serving};

const DENIED: [&str; 1] = ["FieldValueForbidden spec"];

async fn deny(request: Admission<Queue>) -> Result<(), CheckError> {
    request.deny(Error::forbidden("spec", "no"));
    Ok(())
}

fn checking(check: AsyncCheck<Queue>) -> Webhook {
    serving(Kind::custom_resource::<Queue>().async_check(check))
}

fn create() -> Value {
    review(&queue(json!({})), None)
}

fn delete(fields: Value) -> Value {
    let mut review = review(&Value::Null, Some(&queue(fields)));
    review["request"]["operation"] = json!("DELETE");
    review
}

fn message(webhook: &Webhook, review: &Value) -> String {
    ask(webhook, review)["status"]["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_check_adds_to_what_the_tags_find() {
    let webhook = checking(AsyncCheck::with_state("quota", 3, async |request, quota| {
        let queue: &Queue = request.object();
        if queue.spec.replicas > quota {
            request.deny(Error::forbidden("spec", "over quota"));
        }
        request.warn(Error::invalid("spec.replicas", "is counted").with_value(queue.spec.replicas));
        Ok(())
    }));
    assert_eq!(
        ask(&webhook, &create())["warnings"],
        json!(["spec.replicas: Invalid value: 1: is counted"])
    );
    let of = |replicas| causes(&webhook, &review(&queue(json!({"replicas": replicas})), None));
    assert_eq!(of(3), ALLOWED);
    assert_eq!(of(4), DENIED);
    assert_eq!(of(0), ["FieldValueInvalid spec.replicas"]);
    assert_eq!(of(6), ["FieldValueInvalid spec.replicas", DENIED[0]]);
}

#[test]
fn a_check_knows_the_request() {
    let webhook = checking(AsyncCheck::new("echo", async |it: Admission<Queue>| {
        let counts = (it.stored().map(|old| old.spec.replicas), it.object().spec.replicas);
        let how = (it.verb(), it.operation().subresource_path(), it.is_dry_run());
        it.deny(Error::forbidden("", format!("{:?} {how:?} {counts:?}", it.user().username)));
        Ok(())
    }));
    let mut update = review(&queue(json!({"replicas": 2})), Some(&queue(json!({}))));
    update["request"]["userInfo"] = json!({"username": "ada"});
    update["request"]["dryRun"] = json!(true);
    update["request"]["subResource"] = json!("status");
    let said = message(&webhook, &update);
    assert!(said.ends_with(r#"Some("ada") (Update, "status", true) (Some(1), 2)"#), "{said}");
    assert!(message(&webhook, &create()).ends_with(r#"None (Create, "", false) (None, 1)"#));

    let said = message(&webhook.lookup(|_| Ok(queue(json!({})))), &scale(1, 4));
    assert!(said.ends_with(r#"(Update, "scale", false) (Some(1), 4)"#), "{said}");
}

#[test]
fn a_ratcheted_check_runs_only_when_an_input_changed() {
    let check = AsyncCheck::new("no", deny).when_changed(|queue| queue.spec.replicas);
    let webhook = checking(check.when_changed(|queue| queue.metadata.labels.clone()));
    let update = |new, old| causes(&webhook, &review(&new, Some(&queue(old))));
    assert_eq!(causes(&webhook, &create()), DENIED);
    assert_eq!(update(queue(json!({"limit": 9})), json!({})), ALLOWED);
    assert_eq!(update(queue(json!({"replicas": 2})), json!({})), DENIED);
    let mut labelled = queue(json!({}));
    labelled["metadata"]["labels"] = json!({"a": "b"});
    assert_eq!(update(labelled, json!({})), DENIED);
    assert_eq!(update(queue(json!({})), json!({"limit": "many"})), DENIED, "a repair");
}

#[test]
fn only_a_check_that_opts_in_sees_a_delete() {
    assert_eq!(causes(&checking(AsyncCheck::new("no", deny)), &delete(json!({}))), ALLOWED);

    let protect = AsyncCheck::new("protect", async |request: Admission<Queue>| {
        let is_kept = request.stored().is_some_and(|queue| queue.spec.engine.is_some());
        if request.verb() == Verb::Delete && is_kept { deny(request).await } else { Ok(()) }
    });
    let kind = Kind::custom_resource::<Queue>().async_check(protect.on_delete());
    let kind = kind.async_check(AsyncCheck::new("no", deny));
    let scheme = Scheme::builder().register(kind).build().unwrap();
    let sent = json!(configuration(&scheme, "a", Endpoint::Url("https://a".into()), None));
    assert_eq!(
        sent["webhooks"][0]["rules"][0]["operations"],
        json!(["CREATE", "UPDATE", "DELETE"])
    );

    let webhook = Webhook::new(scheme);
    assert_eq!(causes(&webhook, &delete(json!({"replicas": 0}))), ALLOWED);
    assert_eq!(causes(&webhook, &delete(json!({"engine": "a"}))), DENIED);
    let unreadable = delete(json!({"limit": "many"}));
    assert_eq!(causes(&webhook, &unreadable), ["FieldValueTypeInvalid spec.limit"]);
}

#[test]
fn checks_run_at_the_same_time() {
    let barrier = Arc::new(Barrier::new(2));
    let meet = || {
        AsyncCheck::with_state("meet", barrier.clone(), async |_, barrier: Arc<Barrier>| {
            barrier.wait().await;
            Ok(())
        })
    };
    let webhook = serving(Kind::custom_resource::<Queue>().async_check(meet()).async_check(meet()));
    assert_eq!(causes(&webhook, &create()), ALLOWED);
}

#[test]
fn a_check_that_reaches_no_verdict_denies_the_request() {
    let endless = AsyncCheck::new("a", |_| std::future::pending());
    let cases = [
        (endless.deadline(Duration::from_millis(1)), "it took longer than 1ms"),
        (AsyncCheck::new("a", async |_| Err("no route".into())), "no route"),
        (AsyncCheck::new("a", async |_| panic!("oops")), "validation panicked"),
        (
            AsyncCheck::new("a", async |it: Admission<_>| it.client().map(drop)),
            "the webhook has no access",
        ),
    ];
    for (check, cause) in cases {
        let said = message(&checking(check), &create());
        assert!(said.contains(&format!(r#"the check "a" failed: {cause}"#)), "{said}");
    }
}

#[test]
fn a_check_leaks_no_sensitive_value() {
    #[derive(Deserialize, Validate)]
    struct Login {
        #[k8s(sensitive)]
        password: String,
    }
    let careless = AsyncCheck::new("careless", async |request: Admission<Login>| {
        let password = &request.object().password;
        request.deny(Error::invalid("password", "is known").with_value(password));
        request.warn(Error::invalid("password", "is short").with_value(password));
        Err(format!("cannot look up {password}").into())
    });
    let kind = Kind::named(GroupVersionKind::gvk(GROUP, "v1", "Queue")).async_check(careless);
    let answer = ask(&serving(kind), &review(&json!({"password": "hunter2"}), None)).to_string();
    assert!(answer.contains("is known") && answer.contains("is short"), "{answer}");
    assert!(answer.contains("withheld") && !answer.contains("hunter2"), "{answer}");
}

#[tokio::test]
async fn async_code_has_a_call_of_its_own() {
    let webhook = Arc::new(checking(AsyncCheck::new("no", deny)));
    let response = webhook.review_async(create().to_string()).await.unwrap();
    assert_eq!(response.report().errors().to_string(), "spec: Forbidden: no");
    assert!(message(&webhook, &create()).contains("call `review_async`"));
}

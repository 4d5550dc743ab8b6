//! The webhook's entry point: on any body, and on a review around any new and old object.

#![no_main]

use std::sync::LazyLock;

use validation_kube::webhook::Webhook;

static WEBHOOK: LazyLock<Webhook> = LazyLock::new(|| Webhook::new(database_operator::scheme().unwrap()));

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    _ = WEBHOOK.review(body);

    let text = String::from_utf8_lossy(body);
    let (new, old) = text.split_once('\n').unwrap_or((&text, &text));
    let kind = WEBHOOK_KIND.as_str();
    let request = format!(r#"{{"uid":"1","kind":{kind},"operation":"UPDATE","object":{new},"oldObject":{old}}}"#);
    _ = WEBHOOK.review(format!(r#"{{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{request}}}"#).as_bytes());
});

static WEBHOOK_KIND: LazyLock<String> = LazyLock::new(|| {
    let scheme = database_operator::scheme().unwrap();
    let it = scheme.kinds()[0].gvk();
    format!(r#"{{"group":{:?},"version":{:?},"kind":{:?}}}"#, it.group, it.version, it.kind)
});

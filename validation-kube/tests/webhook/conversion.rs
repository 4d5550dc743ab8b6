use std::time::Duration;

use serde_json::{Value, json};
use validation_kube::export::{ExportError, Exporter};
use validation_kube::webhook::{Endpoint, Webhook, conversion};
use validation_kube::{Kind, Scheme, SchemeBuilder};
use validation_runtime::Operation;

use crate::cluster::{kubectl, read};
use crate::running::{Running, eventually};
use crate::versions::{GROUP, VERSIONS, bounded, builder, pool, review, scheme, v1, v1alpha1};

fn convert(scheme: Scheme, objects: &[Value], version: &str) -> Result<Vec<Value>, String> {
    let body = review(objects, version).to_string();
    let response = Webhook::new(scheme).convert(body.as_bytes()).unwrap();
    response.objects().map(<[_]>::to_vec).map_err(str::to_owned)
}

fn exporter(builder: SchemeBuilder) -> Exporter {
    Exporter::all(&builder.build().unwrap(), &Operation::new()).remove(0)
}

#[test]
fn a_batch_of_any_versions_converts_to_any_other_with_its_metadata() {
    let stored = |version| {
        let mut object = pool(version, "a", 3);
        object["metadata"]["uid"] = json!("7");
        object["metadata"]["fieldOfANewerKubernetes"] = json!(true);
        object
    };
    for version in VERSIONS {
        let converted = convert(scheme(), &VERSIONS.map(stored), version);
        assert_eq!(converted, Ok(vec![stored(version); 3]));
    }
}

#[test]
fn the_answer_is_a_conversion_review() {
    let answer = |count| {
        let body = review(&[pool("v1", "a", 1), pool("v1", "b", count)], "v1alpha1").to_string();
        json!(Webhook::new(scheme()).convert(body.as_bytes()).unwrap())
    };
    let objects = [pool("v1alpha1", "a", 1), pool("v1alpha1", "b", 2)];
    let expected = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "ConversionReview",
        "response": {"uid": "42", "result": {"status": "Success"}, "convertedObjects": objects},
    });
    assert_eq!(answer(2), expected);
    let message = format!(
        r#""b": Internal error: cannot convert to {GROUP}/v1alpha1 Pool: too many of nginx"#
    );
    assert_eq!(answer(300)["response"]["result"], json!({"status": "Failure", "message": message}));
}

#[test]
fn what_cannot_be_converted_fails_with_its_cause() {
    let mut unreadable = pool("v1", "a", 1);
    unreadable["spec"]["replicas"] = json!("many");
    let cases = [
        (pool("v1", "a", 13), "v1alpha1", "panicked"),
        (pool("v1", "a", 1), "v9", "no kind \"Pool\" is registered"),
        (unreadable, "v1beta1", "spec.replicas: Invalid value: expected i32"),
        (json!(7), "v1", "apiVersion: Required value"),
    ];
    for (object, version, cause) in cases {
        let failure = convert(scheme(), &[object], version).unwrap_err();
        assert!(failure.contains(cause), "{failure}");
    }
    let error = Webhook::new(scheme()).convert(br#"{"apiVersion": "v1"}"#).unwrap_err();
    assert!(error.to_string().contains("ConversionReview: apiVersion: Unsupported"), "{error}");
}

#[test]
fn a_failure_quotes_nothing_if_any_version_has_a_secret() {
    let scheme = builder().register(Kind::custom_resource::<bounded::Pool>()).build().unwrap();
    let failure = convert(scheme, &[pool("v1", "a", 300)], "v1alpha1").unwrap_err();
    assert!(failure.contains("withheld") && !failure.contains("nginx"), "{failure}");
}

#[test]
fn a_missing_field_is_not_made_up() {
    let without = |version, field| {
        let mut object = pool(version, "a", 1);
        object["spec"].as_object_mut().unwrap().remove(field);
        vec![object]
    };
    let converted = convert(scheme(), &without("v1alpha1", "size"), "v1beta1");
    assert_eq!(converted, Ok(without("v1beta1", "workers")));
}

#[test]
fn an_object_with_no_spec_passes_a_function_that_refuses_placeholders() {
    let strict = Kind::custom_resource::<bounded::Pool>().convert_from(|_: &v1::Pool| Err("no"));
    let empty = |version| json!({"apiVersion": format!("{GROUP}/{version}"), "kind": "Pool", "metadata": {}});
    let converted = convert(builder().register(strict).build().unwrap(), &[empty("v1")], "v2");
    assert_eq!(converted, Ok(vec![empty("v2")]));
}

#[test]
fn validation_chains_conversions_too() {
    let (scheme, old) = (scheme(), pool("v1alpha1", "a", 1).to_string());
    let (kind, new) = (scheme.kinds()[2].gvk(), pool("v1beta1", "a", 2).to_string());
    assert_eq!(scheme.validate_json(kind, &Operation::new(), &new, Some(&old)), Default::default());
}

#[test]
fn no_crd_is_exported_that_would_lose_fields() {
    let webhook = || conversion(Endpoint::Url("https://127.0.0.1".into()), None);
    assert!(matches!(exporter(builder()).crd(), Err(ExportError::NoConversionWebhook(_))));
    assert!(exporter(builder()).policies().is_ok());
    let crd = json!(exporter(builder()).conversion(webhook()).crd().unwrap().manifest);
    let client = &crd["spec"]["conversion"]["webhook"]["clientConfig"];
    assert_eq!(client, &json!({"url": "https://127.0.0.1/convert"}));

    let stored =
        || Scheme::builder().register(Kind::custom_resource::<v1::Pool>().storage_version());
    let unconverted = exporter(stored().register(Kind::custom_resource::<v1alpha1::Pool>()));
    let error = unconverted.conversion(webhook()).crd().unwrap_err().to_string();
    assert!(error.contains("no conversion from v1 to v1alpha1, or from v1alpha1 to v1"), "{error}");

    let alike = exporter(stored().register(Kind::custom_resource::<bounded::Pool>()));
    assert_eq!(alike.crd().unwrap().manifest.spec.conversion.unwrap().strategy, "None");
}

#[test]
#[ignore = "needs an API server"]
fn nothing_is_lost_between_versions_on_an_api_server() {
    let server = Running::start(Duration::from_secs(10), async || Webhook::new(scheme()));
    let endpoint = Endpoint::Url(format!("https://{}", server.address));
    let conversion = conversion(endpoint, Some(server.certificate.pem().into()));
    let crd = exporter(builder()).conversion(conversion).crd().unwrap().manifest;
    kubectl("create -f -", &json!(crd)).unwrap();
    eventually(|| kubectl("create --dry-run=server -f -", &pool("v1beta1", "a", 1)).is_ok());

    let assert_all_are = |count| {
        for version in VERSIONS {
            let listed = read(&format!("pools.{version}.{GROUP}"));
            assert_eq!(listed["items"].as_array().unwrap().len(), 3);
            for found in listed["items"].as_array().unwrap() {
                let expected = pool(version, "a", count);
                for part in ["/spec", "/metadata/labels", "/metadata/annotations"] {
                    assert_eq!(found.pointer(part), expected.pointer(part), "{found}");
                }
            }
        }
    };
    let apply = "apply --server-side --force-conflicts --field-manager=test -f -";
    VERSIONS.iter().for_each(|version| _ = kubectl(apply, &pool(version, version, 3)).unwrap());
    assert_all_are(3);

    // A manager that moves to another version has the API server convert objects with gaps: first
    // with no `spec`, and then with only the field that a second manager owns.
    for (count, version) in [(4, "v1beta1"), (5, "v1alpha1"), (6, "v1")] {
        for name in VERSIONS {
            kubectl(apply, &pool(version, name, count)).unwrap();
            let mut image = pool(version, name, count);
            (image["metadata"], image["spec"]) = (json!({"name": name}), json!({"image": "nginx"}));
            kubectl("apply --server-side --field-manager=second -f -", &image).unwrap();
        }
        assert_all_are(count);
    }
}

use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use serde::Deserialize;
use serde_json::json;
use validation_kube::testing::assert_rules_work;
use validation_kube::{Kind, Scheme, SetupError};
use validation_runtime::Validate;

use crate::requests::{v1, v2};
use crate::{NONE, as_widget, brief, scheme_of, write};

#[derive(Deserialize, Validate)]
struct Gated {
    #[k8s(if_disabled("Autoscaling", forbidden))]
    scaler: Option<Scaler>,
}

#[derive(Deserialize, Validate)]
struct Scaler {
    #[k8s(each_val(if_enabled("Strict", maximum = 3)))]
    steps: Vec<i32>,
}

#[test]
fn an_option_that_no_tag_names_is_refused_with_a_suggestion() {
    let scheme = scheme_of(as_widget::<Gated>());
    assert_eq!(scheme.options().collect::<Vec<_>>(), ["Autoscaling", "Strict"]);
    let message = r#"no tag names the feature gate "autoscale": did you mean "Autoscaling"?"#;
    assert_eq!(scheme.operation(["autoscale"]).unwrap_err().to_string(), message);
    assert_eq!(scheme.enable("autoscale").unwrap_err().to_string(), message);
}

#[test]
fn an_enabled_option_holds_for_every_request() {
    let (scheme, object) = (scheme_of(as_widget::<Gated>()), json!({"scaler": {"steps": [9]}}));
    assert_eq!(brief(write(&scheme, &object, None).errors()), ["Forbidden scaler"]);
    let scheme = scheme.enable("Autoscaling").unwrap();
    assert_eq!(brief(write(&scheme, &object, None).errors()), NONE);
    let operation = scheme.operation(["Strict"]).unwrap();
    assert_eq!(operation.options().collect::<Vec<_>>(), ["Autoscaling", "Strict"]);
}

#[test]
fn versions_merge_into_one_crd_with_one_storage_version() {
    let versions = |stored: fn(_) -> _| {
        let builder = Scheme::builder().register(Kind::custom_resource::<v1::Cache>());
        builder.register(stored(Kind::custom_resource::<v2::Cache>())).build()
    };
    let scheme = versions(|it| it.storage_version()).unwrap();
    let [crd] = scheme.crds() else { panic!("expected one CRD") };
    let merged: Vec<_> = crd.spec.versions.iter().map(|it| (&*it.name, it.storage)).collect();
    assert_eq!(merged, [("v2", true), ("v1", false)]);
    assert!(versions(|it| it).unwrap_err().to_string().contains(".storage_version()"));
}

#[test]
fn a_kind_knows_its_plural_and_scope() {
    let builder = Scheme::builder().register(Kind::resource::<ConfigMap>());
    let scheme = builder.register(Kind::resource::<Namespace>()).build().unwrap();
    let facts = scheme.kinds().iter().map(|it| (&*it.api_resource().plural, it.is_namespaced()));
    assert_eq!(facts.collect::<Vec<_>>(), [("configmaps", true), ("namespaces", false)]);
}

#[test]
fn contradictions_are_refused() {
    let twice = Scheme::builder().register(as_widget::<Gated>()).register(as_widget::<Scaler>());
    let error = twice.build().unwrap_err();
    assert_eq!(error.to_string(), "test.example.com/v1 Widget is registered twice");

    for path in ["a//b", "/", "scale/"] {
        let mapped = as_widget::<Gated>().subresource(path, as_widget::<Scaler>());
        let error = Scheme::builder().register(mapped).build().unwrap_err();
        assert!(error.to_string().contains("is not a subresource"), "{path}");
    }
    assert!(scheme_of(as_widget::<Gated>()).lift_annotation("not a key").is_err());
}

fn refusal<T: Validate + serde::de::DeserializeOwned + Send + Sync + 'static>() -> String {
    let error = Scheme::builder().register(as_widget::<T>()).build().unwrap_err();
    assert!(matches!(error, SetupError::BadRule { .. }), "{error}");
    assert!(std::panic::catch_unwind(assert_rules_work::<T>).is_err());
    error.to_string()
}

#[test]
#[allow(clippy::vec_box, clippy::redundant_allocation, reason = "the pointers hide the rule")]
fn a_transition_rule_too_deep_for_the_compiler_to_see_is_refused() {
    #[derive(Deserialize, Validate)]
    struct Spec {
        rows: Vec<Box<Box<Box<Row>>>>,
    }
    #[derive(Deserialize, Validate)]
    struct Row {
        cell: Box<Box<Cell>>,
    }
    #[derive(Deserialize, Validate)]
    struct Cell {
        #[k8s(immutable)]
        id: i32,
    }
    let said = refusal::<Spec>();
    assert!(said.contains("rows[*].cell.id: `immutable` can never fire"), "{said}");
}

#[test]
fn a_cel_rule_that_does_not_fit_a_type_parameter_is_refused() {
    #[derive(Deserialize, Validate)]
    struct Spec<T> {
        #[k8s(cel(rule = "self != '0'"))]
        count: T,
    }
    let said = refusal::<Spec<i32>>();
    assert!(
        said.contains("count: ") && said.contains("1:6: there is no `int != string`"),
        "{said}"
    );
    assert_rules_work::<Spec<String>>();
}

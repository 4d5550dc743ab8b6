//! The API server's answer says what ours does.

use cluster_tests::{Cluster, Resource, Route};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use serde_json::json;
use validation_runtime::Validate;

use crate::brief;

resource! { "Gateway":
    pub struct GatewaySpec {
        #[k8s(max_length = 8)]
        protocol: Option<String>,
        #[k8s(when(is(protocol, "TCP"), forbidden))]
        path: Option<String>,
        #[k8s(when(not(set(protocol)), max_items = 1))]
        codes: Option<Vec<i32>>,
        #[k8s(unique = "map", list_map_key = port, list_map_key = name, max_items = 8)]
        listeners: Option<Vec<Listener>>,
        #[k8s(list_type = "map", list_map_key = name, max_items = 8)]
        #[k8s(matching(is(port, 80), max_items = 1), total(port, maximum = 1000))]
        backends: Option<Vec<Listener>>,
        #[k8s(max_length = 8, message("must be lower case", pattern = "^[a-z]*$"))]
        owner: Option<String>,
        #[k8s(cel(rule = "self < 5", message_expression = "'%d is too many'.format([self])", reason = Forbidden))]
        retries: Option<i32>,
        #[k8s(list_type = "map", list_map_key = type_, max_items = 8)]
        conditions: Option<Vec<Condition>>,
    }
    struct Listener {
        port: i32,
        #[k8s(max_length = 8)]
        name: Option<String>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_refusal_names_the_field_the_condition_and_the_keys() {
    let resource = Resource::of::<Gateway>("gateway");
    let cluster = Cluster::new(&resource).await;
    cluster.enforce(&json!({"spec": {"retries": 5}})).await;
    let never = json!({"type": "A", "status": "True", "reason": "B", "message": "", "lastTransitionTime": "0001-01-01T00:00:00Z"});
    let listener = |port, name| json!({"port": port, "name": name});
    for (field, value, repeat) in [
        ("path", json!("/"), None),
        ("codes", json!([1, 2]), None),
        (
            "listeners",
            json!([listener(1, "a"), listener(1, "a")]),
            Some("port and name, but 1/a repeats"),
        ),
        ("backends", json!([{"port": 1}, {"port": 2}]), Some("name, but unset repeats")),
        ("backends", json!([listener(80, "a"), listener(80, "b")]), None),
        ("backends", json!([listener(1001, "a")]), None),
        ("owner", json!("A"), None),
        ("retries", json!(7), None),
        ("conditions", json!([never]), None),
    ] {
        let object =
            json!({"spec": {"protocol": (field == "path").then_some("TCP"), field: value}});
        let errors = resource.judge(&object, None, "").unwrap().into_parts().0;
        // Only in process is there room for what was found.
        let demand = errors[0].detail().split(", but").next().unwrap();
        let expected =
            repeat.map_or(demand.to_owned(), |it| format!("no two items may have the same {it}"));
        for route in [Route::Crd, Route::Policy] {
            let said = cluster.try_create(route, &object).await.body["message"].take();
            let says = |part: &str| said.as_str().is_some_and(|it| it.contains(part));
            assert!(
                says(&format!("spec.{field}")) && says(&expected),
                "{route:?}: {said} for {errors}"
            );
        }
    }
}

#[test]
fn a_list_that_server_side_apply_cannot_merge_is_listed() {
    let export = Resource::of::<Gateway>("gateway").exporter(Route::Crd).crd().unwrap();
    assert_eq!(brief(&export.unmerged), ["spec.backends list_type Merge"]);
    assert_eq!(export.unexported, []);
}

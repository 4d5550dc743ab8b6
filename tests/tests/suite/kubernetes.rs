//! The types of k8s-openapi, and those that `CustomResource` generates.

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{
    ContainerPort, Pod, PodTemplateSpec, ResourceRequirements, Secret, ServicePort,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceDefinition, JSONSchemaProps,
};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{
    Condition, LabelSelector, LabelSelectorRequirement, MicroTime, ObjectMeta, Patch, Time,
    WatchEvent,
};
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::{ByteString, List};
use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use validation_runtime::Validate;
use validation_runtime::describe::{Body, Description, Type};
use validation_tests::{OK, brief, create, read, update};

#[derive(Deserialize, Validate)]
struct Fixed<T>(#[k8s(immutable)] T);

fn same<T: DeserializeOwned + Validate>(old: &str, new: &str) -> bool {
    update::<Fixed<T>>(old, new).is_empty()
}

fn message<T: DeserializeOwned + Validate>(json: &str) -> String {
    read::<T>(json).validate().unwrap_err().to_string()
}

#[test]
fn equality_is_by_meaning() {
    let memory = |amount| json!({"limits": {"memory": amount}}).to_string();
    assert!(same::<ResourceRequirements>(&memory("1Gi"), &memory("1024Mi")));
    assert!(!same::<ResourceRequirements>(&memory("1Gi"), &memory("1G")));
    assert!(same::<ObjectMeta>("{}", r#"{"labels": {}, "finalizers": []}"#));
    assert!(!same::<ObjectMeta>(r#"{"finalizers": ["a", "b"]}"#, r#"{"finalizers": ["b", "a"]}"#));
    assert!(same::<Time>(r#""2030-01-01T00:00:00Z""#, r#""2030-01-01T01:00:00+01:00""#));
    assert!(!same::<IntOrString>("80", r#""80""#));
    assert!(!same::<Secret>(r#"{"data": {"a": "YQ=="}}"#, r#"{"data": {"a": "Yg=="}}"#));
    assert!(same::<RawExtension>(r#"{"a": 1}"#, r#"{"a": 1.0}"#));
    let items = |ty| json!({"items": [{"additionalProperties": {"type": ty}}]}).to_string();
    assert!(same::<JSONSchemaProps>(&items("string"), &items("string")));
    assert!(!same::<JSONSchemaProps>(&items("string"), &items("object")));
    let (merge, strategic) = (Patch::Merge(json!({})), Patch::StrategicMerge(json!({})));
    assert!(Fixed(merge).validate_update(&Fixed(strategic)).is_err());
}

#[test]
fn rules_are_found_at_any_depth_and_nothing_else_is_required() {
    assert_eq!(create::<PodTemplateSpec>(r#"{"spec": {"containers": [{"name": "_"}]}}"#), OK);
    let pod = json!({"spec": {"volumes": [{"name": "a", "emptyDir": {"sizeLimit": "big"}}]}});
    let at = "spec.volumes[0].emptyDir.sizeLimit: format=k8s-quantity";
    let deployment = json!({"spec": {"template": pod}}).to_string();
    assert_eq!(create::<Deployment>(&deployment), [format!("spec.template.{at}")]);
    assert_eq!(update::<Deployment>(&deployment, &deployment), OK);
    assert_eq!(
        create::<List<Pod>>(&json!({"items": [{}, pod]}).to_string()),
        [format!("items[1].{at}")]
    );
    let event = json!({"type": "ADDED", "object": pod}).to_string();
    assert_eq!(create::<WatchEvent<Pod>>(&event), [format!("object.{at}")]);
}

#[test]
fn types_that_hold_no_rules_are_not_walked() {
    use validation_runtime::__private::Value;
    fn has_rules<T: Value>() -> bool {
        T::HAS_RULES
    }
    assert!(has_rules::<Pod>());
    assert!(!has_rules::<ObjectMeta>() && !has_rules::<CustomResourceDefinition>());
}

fn condition(changes: &Value) -> Value {
    let mut condition = json!({
        "type": "Ready", "status": "True", "reason": "Up", "lastTransitionTime": "2030-01-01T00:00:00Z",
    });
    condition.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    condition
}

#[test]
fn conditions_are_checked_as_in_kubernetes() {
    let check = |changes| create::<Condition>(&condition(&changes).to_string());
    assert_eq!(check(json!({"type": "example.com/Ready", "reason": "A,b:c_"})), OK);
    assert_eq!(check(json!({"reason": "a".repeat(1024), "message": "a".repeat(32768)})), OK);
    for (field, value, error) in [
        ("type", json!(""), "Required"),
        ("type", json!("not ready"), "format=k8s-label-key"),
        ("status", json!(""), "Required"),
        ("status", json!("true"), "NotSupported"),
        ("reason", json!(""), "Required"),
        ("reason", json!("Up,"), "pattern"),
        ("reason", json!("Up\n"), "pattern"),
        ("reason", json!("a".repeat(1025)), "maxBytes"),
        ("message", json!("é".repeat(16385)), "maxBytes"),
        ("observedGeneration", json!(-1), "minimum"),
        ("lastTransitionTime", json!("0001-01-01T00:00:00Z"), "Required"),
    ] {
        assert_eq!(check(json!({field: value})), [format!("{field}: {error}")]);
    }
}

#[test]
fn selectors_are_checked_as_in_kubernetes() {
    let selector = r#"{
        "matchLabels": {"-": "a", "b": "-", "c": ""},
        "matchExpressions": [
            {"key": "a", "operator": "In", "values": ["", "-"]},
            {"key": "a", "operator": "NotIn", "values": []},
            {"key": "a", "operator": "Exists", "values": ["a"]},
            {"key": "a", "operator": "DoesNotExist"},
            {"key": "", "operator": "Equals", "values": ["a"]}
        ]
    }"#;
    let mut errors = create::<LabelSelector>(selector);
    errors.sort();
    let expected = [
        "matchExpressions[0].values[1]: format=k8s-label-value",
        "matchExpressions[1].values: Required",
        "matchExpressions[2].values: Forbidden",
        "matchExpressions[4].key: format=k8s-label-key",
        "matchExpressions[4].operator: pattern",
        "matchLabels: format=k8s-label-key",
        "matchLabels[b]: format=k8s-label-value",
    ];
    assert_eq!(errors, expected);
}

#[test]
fn each_request_is_ratcheted_with_its_own_limit() {
    #[derive(Deserialize, Validate)]
    struct Hidden(#[k8s(sensitive)] ResourceRequirements);
    let resources = |cpu, memory| {
        json!({"requests": {"cpu": "2", "memory": "1Gi"}, "limits": {"cpu": cpu, "memory": memory}})
            .to_string()
    };
    let from_bad_cpu = |new: String| update::<ResourceRequirements>(&resources("1", "1Gi"), &new);
    assert_eq!(from_bad_cpu(resources("1000m", "2Gi")), OK);
    assert_eq!(from_bad_cpu(resources("1", "1G")), ["requests[memory]: maximum"]);
    assert_eq!(from_bad_cpu(resources("1500m", "1Gi")), ["requests[cpu]: maximum"]);
    assert_eq!(from_bad_cpu(resources("one", "1Gi")), ["limits[cpu]: format=k8s-quantity"]);

    assert_eq!(
        message::<ResourceRequirements>(&resources("1", "1Gi")),
        r#"requests[cpu]: Invalid value: "2": must be at most limits[cpu] ("1")"#
    );
    assert_eq!(
        message::<Hidden>(&resources("1", "1Gi")),
        "requests[cpu]: Invalid value: must be at most limits[cpu]"
    );
}

/// Checks both laws on every pair of objects that can be made of these fields' values.
fn obeys_the_laws<T: DeserializeOwned + Validate>(choices: &Value) {
    let mut objects = vec![json!({})];
    for (field, values) in choices.as_object().unwrap() {
        let with = |object: &Value, value: &Value| {
            let mut object = object.clone();
            object[field] = value.clone();
            object
        };
        let values = values.as_array().unwrap();
        objects =
            objects.iter().flat_map(|it| values.iter().map(|value| with(it, value))).collect();
    }
    let all: Vec<_> = objects.iter().map(|it| (it, T::deserialize(it).unwrap())).collect();
    assert!(all.iter().any(|it| it.1.validate().is_ok()));
    for (old_json, old) in &all {
        assert!(old.validate_update(old).is_ok(), "{old_json}");
        for (new_json, new) in all.iter().filter(|_| old.validate().is_ok()) {
            let (as_update, as_create) = (new.validate_update(old), new.validate());
            assert_eq!(as_update.is_ok(), as_create.is_ok(), "{old_json} to {new_json}");
        }
    }
}

#[test]
fn built_in_rules_obey_the_laws() {
    let amounts =
        json!([null, {}, {"a": "1"}, {"a": "1000m", "b": "2"}, {"a": "2", "b": "1"}, {"a": "x"}]);
    obeys_the_laws::<ResourceRequirements>(&json!({"requests": amounts, "limits": amounts}));
    obeys_the_laws::<LabelSelectorRequirement>(&json!({
        "key": ["", "a"],
        "operator": ["", "In", "NotIn", "Exists"],
        "values": [null, [], ["a"], ["a", "-"]],
    }));
    obeys_the_laws::<Condition>(&json!({
        "type": ["", "A", "-"],
        "status": ["", "True", "x"],
        "reason": ["", "A", "-"],
        "lastTransitionTime": ["0001-01-01T00:00:00Z", "2030-01-01T00:00:00Z"],
    }));
}

#[test]
fn tags_reach_in_by_rust_name_and_report_wire_names() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        #[k8s(list_type = "map", list_map_key = container_port, list_map_key = protocol)]
        #[k8s(each_val(subfield(host_ip, format = "k8s-ip")))]
        #[k8s(item(key(container_port = 22, protocol = "TCP"), subfield(host_port, forbidden)))]
        ports: Vec<ContainerPort>,
        #[k8s(subfield(ref_path, forbidden), subfield(type_, required))]
        #[k8s(subfield(x_kubernetes_list_type, enum_values("map")))]
        schema: Option<JSONSchemaProps>,
        template: PodTemplateSpec,
        #[k8s(maximum = field(template.spec.active_deadline_seconds))]
        timeout: Option<i64>,
    }
    let ports = r#"{"ports": [
        {"containerPort": 22, "hostIP": "x"}, {"containerPort": 22},
        {"containerPort": 22, "protocol": "TCP", "hostPort": 22}
    ]}"#;
    let mut errors = create::<Spec>(ports);
    errors.sort();
    assert_eq!(
        errors,
        ["ports[0].hostIP: format=k8s-ip", "ports[1]: Duplicate", "ports[2].hostPort: Forbidden"]
    );
    assert_eq!(
        create::<Spec>(r#"{"schema": {"$ref": "a", "x-kubernetes-list-type": "set"}}"#),
        [
            "schema.$ref: Forbidden",
            "schema.type: Required",
            "schema.x-kubernetes-list-type: NotSupported"
        ]
    );
    assert_eq!(
        message::<Spec>(r#"{"timeout": 9, "template": {"spec": {"activeDeadlineSeconds": 5}}}"#),
        "timeout: Invalid value: 9: must be at most template.spec.activeDeadlineSeconds (5)"
    );
}

#[test]
fn quantities_and_times_take_bounds() {
    #[derive(Deserialize, Validate)]
    struct Spec {
        #[k8s(minimum = "1Mi", maximum = field(quota))]
        size: Option<Quantity>,
        quota: Option<Quantity>,
        #[k8s(minimum = "2030-01-01T00:00:00Z", monotonic)]
        start: Option<Time>,
        #[k8s(exclusive_minimum = field(start))]
        end: Option<MicroTime>,
    }
    assert_eq!(create::<Spec>(r#"{"size": "1024Mi", "quota": "1Gi"}"#), OK);
    assert_eq!(create::<Spec>(r#"{"size": "1M"}"#), ["size: minimum"]);
    assert_eq!(create::<Spec>(r#"{"size": "1Gi", "quota": "1G"}"#), ["size: maximum"]);
    assert_eq!(create::<Spec>(r#"{"size": "1GB", "quota": "1G"}"#), ["size: format=k8s-quantity"]);
    let start = |year| json!({"start": format!("{year}-01-01T00:00:00Z")}).to_string();
    assert_eq!(create::<Spec>(&start(2029)), ["start: minimum"]);
    assert_eq!(update::<Spec>(&start(2032), &start(2031)), ["start: monotonic"]);
    let instant = r#"{"start": "2030-01-01T00:00:00Z", "end": "2030-01-01T00:00:00.000000Z"}"#;
    assert_eq!(create::<Spec>(instant), ["end: exclusiveMinimum"]);
}

#[test]
fn bytes_are_measured_decoded() {
    #[derive(Deserialize, Validate)]
    struct Key(#[k8s(required, max_bytes = 3)] ByteString);
    assert_eq!(create::<Key>(r#""""#), [": Required"]);
    assert_eq!(create::<Key>(r#""YWJj""#), OK);
    assert_eq!(create::<Key>(r#""YWJjZA==""#), [": maxBytes"]);
}

#[test]
fn an_int_or_string_is_either() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        #[k8s(neq = 80, if_int(minimum = 1), if_string(format = "k8s-port-name"))]
        port: Option<IntOrString>,
        #[k8s(when(is(port, "http", 8080), required))]
        path: String,
        #[k8s(list_type = "map", list_map_key = target_port)]
        #[k8s(item(key(target_port = 80), subfield(name, required)))]
        ports: Vec<ServicePort>,
    }
    assert_eq!(message::<Spec>(r#"{"port": 80}"#), "port: Invalid value: 80: must differ from 80");
    assert_eq!(create::<Spec>(r#"{"port": 0}"#), ["port: minimum"]);
    assert_eq!(create::<Spec>(r#"{"port": "80"}"#), ["port: format=k8s-port-name"]);
    assert_eq!(create::<Spec>(r#"{"port": "http"}"#), ["path: Required"]);
    assert_eq!(create::<Spec>(r#"{"port": 8080}"#), ["path: Required"]);
    assert_eq!(create::<Spec>(r#"{"port": "grpc"}"#), OK);
    let ports =
        |a: Value, b: Value| json!({"ports": [{"targetPort": a}, {"targetPort": b}]}).to_string();
    assert_eq!(create::<Spec>(&ports(json!("80"), json!(80))), ["ports[1].name: Required"]);
    assert_eq!(
        message::<Spec>(&ports(json!("a"), json!("a"))),
        r#"ports[1]: Duplicate value: {"targetPort":"a"}: repeats item 0"#
    );
}

/// Compares each struct under `T` with the schema that k8s-openapi publishes for it.
fn is_described_as_published<T: JsonSchema + Validate>() {
    let schema = schemars::schema_for!(T);
    let published = schema.get("$defs").unwrap().as_object().unwrap();
    let mut compared = 0;
    for (name, definition) in Description::of::<T>().definitions {
        let found = published.iter().find(|(path, _)| path.ends_with(&format!(".{name}")));
        if let (Body::Struct(fields), Some((_, schema))) = (definition.body, found) {
            let mut names: Vec<_> = fields.iter().map(|field| &field.name).collect();
            let mut expected: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
            // Whole objects keep these two as constants.
            expected
                .retain(|key| names.contains(key) || !["apiVersion", "kind"].contains(&&***key));
            names.sort();
            expected.sort();
            assert_eq!(names, expected, "{name}");
            compared += 1;
        }
    }
    assert!(compared > 10);
}

#[test]
fn descriptions_have_the_published_fields() {
    is_described_as_published::<Deployment>();
    is_described_as_published::<CustomResourceDefinition>();
    is_described_as_published::<k8s_openapi::api::core::v1::Service>();
}

#[test]
fn descriptions_name_value_types_and_built_in_rules() {
    let values =
        Description::of::<(Quantity, Time, MicroTime, ByteString, IntOrString, RawExtension)>();
    let expected =
        [Type::Quantity, Type::Time, Type::Time, Type::Bytes, Type::IntOrString, Type::Any];
    assert_eq!(values.root, Type::Tuple(expected.into()));
    let condition = serde_json::to_string(&Description::of::<Condition>()).unwrap();
    let tagged = r#"{"name":"type","type":"string","defaulted":true,"tags":["required",{"format":"k8s-label-key"}]}"#;
    assert!(condition.contains(tagged), "{condition}");
}

macro_rules! custom_resource {
    ($module:ident, $schema:ident) => {
        mod $module {
            use super::*;

            #[derive(Clone, CustomResource, Debug, Deserialize, $schema, Serialize, Validate)]
            #[kube(group = "example.com", version = "v1", kind = "Cache", status = "CacheStatus")]
            #[kube(derive = "Validate")]
            #[kube(attr = "k8s(subfield(metadata, subfield(name, max_length = 5)))")]
            #[kube(attr = "k8s(subfield(status, subfield(ready, maximum = field(spec.replicas))))")]
            struct CacheSpec {
                #[k8s(minimum = 1)]
                replicas: i32,
            }

            #[derive(Clone, Debug, Deserialize, $schema, Serialize, Validate)]
            struct CacheStatus {
                ready: Option<i32>,
                #[serde(default)]
                #[k8s(list_type = "map", list_map_key = type_)]
                conditions: Vec<Condition>,
            }

            #[test]
            fn a_custom_resource_is_validated_from_its_root() {
                let check = |name, replicas, status| {
                    let mut cache = Cache::new(name, CacheSpec { replicas });
                    cache.status = serde_json::from_value(status).unwrap();
                    brief(&cache.validate().err().unwrap_or_default())
                };
                assert_eq!(check("redis", 1, json!({"ready": 1})), OK);
                assert_eq!(check("redis", 0, json!(null)), ["spec.replicas: minimum"]);
                assert_eq!(check("valkey", 1, json!(null)), ["metadata.name: maxLength"]);
                assert_eq!(check("redis", 1, json!({"ready": 2})), ["status.ready: maximum"]);
                let twice = [condition(&json!({})), condition(&json!({"status": "False"}))];
                assert_eq!(
                    check("redis", 1, json!({"conditions": twice})),
                    ["status.conditions[1]: Duplicate"]
                );
            }
        }
    };
}

custom_resource!(beside_json_schema, JsonSchema);
custom_resource!(beside_kube_schema, KubeSchema);

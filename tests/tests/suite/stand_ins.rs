//! Types from other crates, and values that are only partly given.

// A stand-in is never made, and must not be reported as dead.
#![deny(dead_code)]

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{Container, ContainerPort};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use validation_runtime::describe::{Body, Description};
use validation_runtime::{Context, Error, Validate};
use validation_tests::{create, said, update};

const NONE: [&str; 0] = [];

mod other {
    use super::{Deserialize, JsonSchema, Serialize};

    #[derive(Clone, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
    #[serde(default, rename_all = "camelCase")]
    pub struct Server {
        pub name: String,
        pub max_conns: Option<u32>,
        pub timeout: Option<String>,
        pub note: String,
    }

    #[derive(Deserialize, PartialEq)]
    #[non_exhaustive]
    pub enum Auth {
        Token(String),
        Basic { user: String, realm: String },
        Other(i32),
    }

    #[derive(Deserialize, PartialEq)]
    pub struct Sealed(i32);

    impl Sealed {
        pub fn is_odd(&self) -> bool {
            self.0 % 2 == 1
        }
    }

    #[derive(Deserialize)]
    pub struct Id(pub String);

    #[derive(Deserialize, PartialEq)]
    pub struct Tagged<T> {
        pub value: T,
        pub tag: i32,
    }
}

#[derive(Validate)]
#[k8s(remote = other::Server)]
#[serde(rename_all = "camelCase")]
struct ServerRules {
    #[k8s(required)]
    name: String,
    #[k8s(maximum = 10, monotonic)]
    max_conns: Option<u32>,
    #[k8s(format = "duration")]
    timeout: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = other::Auth)]
enum AuthRules {
    Token(#[k8s(min_length = 3)] String),
    Basic {
        #[k8s(required)]
        user: String,
    },
}

#[derive(Validate)]
#[k8s(remote = other::Sealed, custom = even)]
struct SealedRules;

fn even(sealed: &other::Sealed, _: Option<&other::Sealed>, context: &Context) {
    if sealed.is_odd() {
        context.report(Error::invalid(context.path(), "must be even"));
    }
}

#[derive(Validate)]
#[k8s(remote = other::Id)]
struct IdRules(#[k8s(max_length = 2)] String);

#[derive(Validate)]
#[k8s(remote = other::Tagged)]
struct TaggedRules<T> {
    #[k8s(immutable)]
    value: T,
}

#[derive(Validate)]
#[k8s(remote = ContainerPort)]
struct PortRules {
    #[k8s(maximum = 1023)]
    container_port: i32,
}

#[derive(Validate)]
#[k8s(remote = Container)]
struct ContainerRules {
    #[k8s(with = PortRules)]
    ports: Option<Vec<ContainerPort>>,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
pub struct Spec {
    #[k8s(with = ServerRules, list_type = "map", list_map_key = name)]
    servers: Vec<other::Server>,
    #[k8s(each_val(with = ServerRules, list_type = "atomic"))]
    by_zone: BTreeMap<String, Vec<Option<other::Server>>>,
    #[k8s(with = ServerRules, immutable, cel(rule = "self.name != 'root'"))]
    fixed: Option<Box<other::Server>>,
    #[k8s(with = ServerRules, partial)]
    patch: Option<other::Server>,
    #[k8s(with = AuthRules, update(no_modify))]
    auth: Option<other::Auth>,
    #[k8s(with = SealedRules)]
    sealed: Option<other::Sealed>,
    #[k8s(with = IdRules, min_length = 1)]
    id: Option<other::Id>,
    #[k8s(with = TaggedRules::<i32>)]
    tagged: Option<other::Tagged<i32>>,
    #[k8s(with = ContainerRules)]
    sidecar: Option<Container>,
    #[k8s(subfield(ports, with = PortRules))]
    main: Option<Container>,
}

#[test]
fn a_stand_ins_rules_apply_through_options_pointers_lists_and_maps() {
    let json = r#"{"servers": [{"name": "a", "maxConns": 11}], "by_zone": {"z": [null, {}]}, "fixed": {"name": "root"},
        "auth": {"Token": "x"}, "sealed": 1, "id": "long"}"#;
    assert_eq!(
        create::<Spec>(json),
        [
            "servers[0].maxConns: maximum",
            "by_zone[z][1].name: Required",
            "fixed: cel",
            "auth.Token: minLength",
            "sealed: Invalid",
            "id: maxLength"
        ]
    );
    let servers = |conns| format!(r#"{{"servers": [{{"name": "a", "maxConns": {conns}}}]}}"#);
    assert_eq!(update::<Spec>(&servers(2), &servers(1)), ["servers[0].maxConns: monotonic"]);
    let tagged = |value, tag| format!(r#"{{"tagged": {{"value": {value}, "tag": {tag}}}}}"#);
    assert_eq!(update::<Spec>(&tagged(1, 1), &tagged(1, 2)), NONE);
    assert_eq!(update::<Spec>(&tagged(1, 1), &tagged(2, 1)), ["tagged.value: immutable"]);
}

#[test]
fn what_a_stand_in_does_not_list_still_counts_as_a_change() {
    let fixed = |timeout, note| {
        format!(r#"{{"fixed": {{"name": "a", "timeout": "{timeout}", "note": "{note}"}}}}"#)
    };
    assert_eq!(update::<Spec>(&fixed("1h", "x"), &fixed("1h", "y")), ["fixed: immutable"]);
    assert_eq!(update::<Spec>(&fixed("1h", "x"), &fixed("60m", "y")), ["fixed: immutable"]);
    assert_eq!(update::<Spec>(&fixed("1h", "x"), &fixed("60m", "x")), NONE);
    let basic = |realm| format!(r#"{{"auth": {{"Basic": {{"user": "a", "realm": "{realm}"}}}}}}"#);
    assert_eq!(update::<Spec>(&basic("x"), &basic("y")), ["auth: update"]);
    assert_eq!(
        update::<Spec>(r#"{"auth": {"Other": 1}}"#, r#"{"auth": {"Other": 2}}"#),
        ["auth: update"]
    );
    assert_eq!(update::<Spec>(r#"{"auth": {"Other": 1}}"#, r#"{"auth": {"Other": 1}}"#), NONE);
}

#[test]
fn a_type_that_is_known_keeps_its_names_and_the_rules_of_its_other_fields() {
    let container = r#"{"name": "a", "ports": [{"containerPort": 8080}], "resources": {"limits": {"cpu": "x"}}}"#;
    for field in ["sidecar", "main"] {
        assert_eq!(
            create::<Spec>(&format!(r#"{{"{field}": {container}}}"#)),
            [
                format!("{field}.ports[0].containerPort: maximum"),
                format!("{field}.resources.limits[cpu]: format=k8s-quantity")
            ]
        );
    }
    let definitions = Description::of::<Spec>().definitions;
    let Body::Struct(fields) = &definitions["PortRules"].body else { panic!("it is a struct") };
    assert!(
        fields.iter().any(|it| it.name == "hostIP")
            && !definitions["PortRules"].has_unlisted_fields
    );
    assert!(definitions["ServerRules"].has_unlisted_fields);
}

#[test]
fn the_foreign_status_of_a_custom_resource_takes_either_tag() {
    #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
    #[kube(group = "example.com", version = "v1", kind = "Checked", status = "other::Server")]
    #[kube(derive = "Validate", attr = "k8s(subfield(status, with = ServerRules))")]
    struct CheckedSpec {}
    #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
    #[kube(group = "example.com", version = "v1", kind = "Unchecked", status = "other::Server")]
    #[kube(derive = "Validate", attr = "k8s(subfield(status, opaque))")]
    struct UncheckedSpec {}
    let json = r#"{"metadata": {}, "spec": {}, "status": {}}"#;
    assert_eq!(create::<Checked>(json), ["status.name: Required"]);
    assert_eq!(create::<Unchecked>(json), NONE);
}

#[test]
fn under_partial_nothing_is_demanded_and_what_is_set_is_valid() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Whole {
        #[k8s(required, max_length = 3, dependent_required(image))]
        name: String,
        #[k8s(union_member)]
        image: Option<String>,
        #[k8s(union_member)]
        git: Option<String>,
        #[k8s(min_items = 2, list_type = "set")]
        users: Vec<String>,
        #[k8s(key_of = field(users))]
        admin: Option<String>,
    }
    #[derive(Deserialize, Validate)]
    struct Overrides {
        #[k8s(partial, required)]
        each: Vec<Whole>,
    }
    assert_eq!(
        create::<Overrides>(r#"{"each": [{}, {"name": "a", "users": ["a"], "admin": "b"}]}"#),
        NONE
    );
    assert_eq!(create::<Overrides>(r#"{"each": []}"#), ["each: Required"]);
    assert_eq!(
        create::<Overrides>(r#"{"each": [{"name": "long", "image": "a", "git": "b"}]}"#),
        ["each[0].name: maxLength", "each[0]: union"]
    );
    assert_eq!(create::<Spec>(r#"{"patch": {"maxConns": 11}}"#), ["patch.maxConns: maximum"]);
}

#[test]
fn kubes_durations_and_ipnets_networks_are_known() {
    #[derive(Deserialize, Validate)]
    struct Timed {
        #[k8s(minimum = "1s", maximum = "1h", immutable)]
        every: kube::core::Duration,
        #[k8s(list_type = "set")]
        networks: Vec<ipnet::IpNet>,
    }
    assert_eq!(
        said::<Timed>(r#"{"every": "-5s", "networks": ["10.0.0.0/8", "10.0.0.0/8"]}"#),
        [
            r#"every: Invalid value: "-5s": must be at least "1s""#,
            r#"networks[1]: Duplicate value: "10.0.0.0/8": repeats item 0"#
        ]
    );
    assert_eq!(
        update::<Timed>(
            r#"{"every": "1h", "networks": []}"#,
            r#"{"every": "60m", "networks": []}"#
        ),
        NONE
    );
}

#[test]
fn cel_compares_the_fields_that_are_not_listed() {
    #[derive(Deserialize, Validate)]
    #[k8s(cel(rule = "self.primary in self.all"))]
    struct Fleet {
        #[k8s(with = ServerRules)]
        primary: other::Server,
        #[k8s(with = ServerRules, list_type = "map", list_map_key = name)]
        all: Vec<other::Server>,
    }
    let fleet = |note: &str| {
        let server = |note| format!(r#"{{"name": "a", "note": "{note}"}}"#);
        format!(r#"{{"primary": {}, "all": [{}]}}"#, server("x"), server(note))
    };
    assert_eq!(create::<Fleet>(&fleet("x")), NONE);
    assert_eq!(create::<Fleet>(&fleet("y")), [": cel"]);
    assert_eq!(update::<Fleet>(&fleet("y"), &fleet("y")), NONE);
    assert_eq!(update::<Fleet>(&fleet("y"), &fleet("z")), [": cel"]);
}

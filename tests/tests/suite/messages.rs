//! What users can say about a rule's error, and what errors say in the client's terms.

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use serde::Deserialize;
use validation_runtime::Validate;
use validation_tests::{create, said, update};

#[test]
fn a_message_replaces_the_detail_and_nothing_else() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        #[k8s(
            each_val(max_length = 3),
            message("use letters", each_val(pattern = "^[a-z]*$", message("not x", neq = "x")))
        )]
        names: Vec<String>,
        #[k8s(message("give a duration", format = "duration"), immutable)]
        grace: Option<String>,
        #[k8s(message("choose one", zero_or_one_of_member))]
        left: bool,
        #[k8s(zero_or_one_of_member)]
        right: bool,
    }
    let json = r#"{"names": ["1", "x", "long"], "grace": "soon", "left": true, "right": true}"#;
    assert_eq!(
        said::<Spec>(json),
        [
            r#"names[0]: Invalid value: "1": use letters"#,
            r#"names[1]: Invalid value: "x": not x"#,
            "names[2]: Too long: must have at most 3 characters, but has 4",
            r#"grace: Invalid value: "soon": give a duration"#,
            "Invalid value: choose one",
        ]
    );
    assert_eq!(create::<Spec>(r#"{"names": ["1"]}"#), ["names[0]: pattern"]);
    assert_eq!(update::<Spec>(r#"{"grace": "1h"}"#, r#"{"grace": "60m"}"#), [""; 0]);
}

#[derive(Default, Deserialize, Validate)]
#[serde(default, rename_all = "camelCase")]
#[k8s(cel(
    rule = "self.minSize <= self.maxSize",
    message_expression = "'must be at least ' + string(100 / self.minSize)",
    message = "is too small",
    field_path = max_size,
    reason = Forbidden
))]
struct Range {
    min_size: i32,
    max_size: i32,
    #[k8s(cel(rule = "self >= oldSelf.orValue(5)", optional_old_self, message = "too low"))]
    epoch: Option<i32>,
}

#[test]
fn cel_takes_its_place_reason_and_words_from_the_tag() {
    assert_eq!(said::<Range>(r#"{"minSize": 2}"#), ["maxSize: Forbidden: must be at least 50"]);
    assert_eq!(said::<Range>(r#"{"maxSize": -1}"#), ["maxSize: Forbidden: is too small"]);
}

#[test]
fn optional_old_self_runs_without_a_stored_value() {
    assert_eq!(create::<Range>(r#"{"epoch": 4}"#), ["epoch: cel"]);
    assert_eq!(update::<Range>("{}", r#"{"epoch": 4}"#), ["epoch: cel"]);
    assert_eq!(update::<Range>(r#"{"epoch": 1}"#, r#"{"epoch": 2}"#), [""; 0]);
}

#[test]
fn a_path_stops_at_a_type_that_serde_converts() {
    #[derive(Deserialize, Validate)]
    #[serde(from = "Vec<u16>")]
    struct Ports {
        #[k8s(each_val(minimum = 1))]
        sorted: Vec<u16>,
    }
    impl From<Vec<u16>> for Ports {
        fn from(mut sorted: Vec<u16>) -> Self {
            sorted.sort_unstable();
            Self { sorted }
        }
    }
    #[derive(Deserialize, Validate)]
    struct Spec {
        listeners: Vec<Ports>,
    }
    assert_eq!(create::<Spec>(r#"{"listeners": [[1], [80, 0]]}"#), ["listeners[1]: minimum"]);
}

#[test]
fn conditions_and_keys_are_told_in_wire_names() {
    #[derive(Deserialize, Validate)]
    #[serde(rename_all = "snake_case")]
    enum Role {
        ReadOnly,
    }
    #[derive(Deserialize, Validate)]
    #[serde(rename_all = "camelCase")]
    struct Login {
        user_role: Role,
    }
    #[derive(Deserialize, Validate)]
    struct Spec {
        login: Login,
        #[k8s(when(is(login.user_role, Role::ReadOnly), maximum = 0))]
        writes: i32,
        #[k8s(list_type = "map", list_map_key = user_role, item(key(user_role = Role::ReadOnly), required))]
        others: Vec<Login>,
    }
    assert_eq!(
        said::<Spec>(r#"{"login": {"userRole": "read_only"}, "writes": 1, "others": []}"#),
        [
            r#"others: Required value: must have the item "read_only""#,
            r#"writes: Invalid value: 1: must be at most 0 when login.userRole is "read_only""#,
        ]
    );
}

#[test]
fn a_quantity_that_is_given_its_format_again_reports_once() {
    #[derive(Deserialize, Validate)]
    struct Spec {
        #[k8s(format = "k8s-quantity")]
        size: Quantity,
    }
    assert_eq!(create::<Spec>(r#"{"size": "big"}"#), ["size: format=k8s-quantity"]);
}

#[test]
fn a_field_that_must_differ_from_a_secret_is_one() {
    #[derive(Deserialize, Validate)]
    struct Login {
        #[k8s(pattern = "^[a-z]+$")]
        user: String,
        #[k8s(sensitive, neq = field(user))]
        password: String,
    }
    let errors = said::<Login>(r#"{"user": "hunter2", "password": "hunter2"}"#);
    assert!(errors.len() == 2 && !errors.concat().contains("hunter2"), "{errors:?}");
}

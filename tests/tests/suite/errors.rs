use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use validation_runtime::{Context, Error, ErrorList, FieldPath, Validate};
use validation_tests::read;

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Port {
    port: i32,
    #[k8s(sensitive)]
    token: String,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Spec {
    #[k8s(minimum = 1, maximum = field(limit), monotonic)]
    replicas: Option<i32>,
    limit: Option<i32>,
    #[k8s(immutable, format = "k8s-short-name")]
    name: Option<String>,
    #[k8s(min_length = 2, max_length = 3, enum_values("ab", "abcd"))]
    code: Option<String>,
    #[k8s(max_items = 2, list_type = "map", list_map_key = port, list_map_key = token, update(no_remove_item))]
    ports: Vec<Port>,
    #[k8s(each_val(required))]
    labels: BTreeMap<String, String>,
    #[k8s(zero_or_one_of_member)]
    git: Option<String>,
    #[k8s(zero_or_one_of_member, dependent_required(name))]
    image: Option<String>,
}

fn said(old: Option<&str>, new: &str) -> String {
    let operation = validation_runtime::Operation::new();
    read::<Spec>(new).validate_with(old.map(read).as_ref(), &operation).errors().to_string()
}

#[test]
fn errors_are_in_kubernetes_frame_and_say_what_to_change() {
    for (new, expected) in [
        (r#"{"replicas":0}"#, "replicas: Invalid value: 0: must be at least 1"),
        (r#"{"replicas":3,"limit":2}"#, "replicas: Invalid value: 3: must be at most limit (2)"),
        (
            r#"{"name":"abc_d"}"#,
            r#"name: Invalid value: "abc_d": '_' at position 4 is not allowed: use lower-case letters, digits and '-'"#,
        ),
        (r#"{"code":"abcd"}"#, "code: Too long: must have at most 3 characters, but has 4"),
        (r#"{"code":"xy"}"#, r#"code: Unsupported value: "xy": supported values: "ab", "abcd""#),
        (r#"{"ports":[{},{},{}]}"#, "ports: Too many: 3: must have at most 2 items"),
        (
            r#"{"ports":[{"port":80},{"port":80}]}"#,
            r#"ports[1]: Duplicate value: {"port":80}: repeats item 0"#,
        ),
        (r#"{"labels":{"app":""}}"#, "labels[app]: Required value"),
        (
            r#"{"git":"","image":"","name":"a"}"#,
            "Invalid value: must have at most one of git, image, but has git, image",
        ),
        (r#"{"image":""}"#, "name: Required value: must be set when image is set"),
    ] {
        assert_eq!(said(None, new), expected);
    }
    for (old, new, expected) in [
        (
            r#"{"name":"a"}"#,
            r#"{"name":"b"}"#,
            r#"name: Invalid value: "b": field is immutable (it was "a")"#,
        ),
        (
            r#"{"replicas":2}"#,
            r#"{"replicas":1}"#,
            "replicas: Invalid value: 1: may not decrease (it was 2)",
        ),
        (
            r#"{"ports":[{"port":80}]}"#,
            "{}",
            r#"ports: Forbidden: the item {"port":80} may not be removed"#,
        ),
    ] {
        assert_eq!(said(Some(old), new), expected);
    }
}

#[test]
fn users_text_stays_on_one_short_printable_line() {
    let hostile = format!("\"\n\u{1b}[2J\u{202e}{}", "x".repeat(100_000));
    let said = said(None, &json!({"name": hostile, "labels": {&hostile: ""}}).to_string());
    assert_eq!(said.lines().count(), 2, "{said}");
    assert!(
        said.lines().all(|line| line.len() < 400
            && line.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ')),
        "{said}"
    );
}

#[test]
fn a_list_is_an_error_that_serialises_as_status_causes() {
    let errors: ErrorList = read::<Spec>(r#"{"replicas":0}"#).validate().unwrap_err();
    let cause = json!({"reason": "FieldValueInvalid", "field": "replicas", "message": "Invalid value: 0: must be at least 1", "origin": "minimum"});
    assert_eq!(serde_json::to_value(&errors).unwrap(), json!([cause]));
    let boxed: Box<dyn std::error::Error + Send + Sync> = errors.into();
    assert!(boxed.to_string().starts_with("replicas: "));
    let moved = Error::required("users[0].name", "").under(&FieldPath::from("spec"));
    assert_eq!(moved.to_string(), "spec.users[0].name: Required value");
}

#[test]
fn sensitive_values_appear_in_no_error() {
    #[derive(Default, Deserialize, Validate)]
    #[k8s(sensitive, max_length = 1)]
    struct Password(String);
    #[derive(Default, Deserialize, Validate)]
    struct Login {
        #[k8s(format = "k8s-short-name")]
        user: String,
    }
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Secrets {
        #[k8s(sensitive, format = "k8s-short-name", neq = "s3cr%t", min_length = 9)]
        key: String,
        #[k8s(neq = field(key))]
        copy: String,
        #[k8s(immutable)]
        password: Password,
        #[k8s(list_type = "set", update(no_remove_item))]
        removed: Vec<Password>,
        #[k8s(list_type = "set")]
        history: Vec<Password>,
        #[k8s(subfield(user, sensitive))]
        login: Login,
        #[k8s(subfield(token, enum_values("a")))]
        port: Port,
    }
    let new = r#"{"key":"$","copy":"$","password":"$","history":["$","$"],"login":{"user":"$"},"port":{"token":"$"}}"#;
    let old = r#"{"password":"$ too","removed":["$"]}"#;
    let [new, old] = [new, old].map(|json| read::<Secrets>(&json.replace('$', "s3cr%t")));
    let errors = new.validate_update(&old).unwrap_err();
    assert_eq!(errors.len(), 11, "{errors}");
    let everything = format!("{errors} {errors:?} {}", serde_json::to_string(&errors).unwrap());
    assert!(!everything.contains("s3cr") && !everything.contains('%'), "{errors}");
}

#[test]
fn a_custom_rule_that_can_see_a_secret_shows_no_value() {
    fn first_token(ports: &[Port], _: Option<&[Port]>, context: &Context) {
        context.report(
            Error::invalid(context.path(), "bad").with_value(ports.first().map(|port| &port.token)),
        );
    }
    #[derive(Deserialize, Validate)]
    struct Ports(#[k8s(custom = first_token)] Vec<Port>);
    let said = |json| read::<Ports>(json).validate().unwrap_err().to_string();
    assert_eq!(said(r#"[{"token":"s3cret"}]"#), "Invalid value: bad");
    assert_eq!(said("[]"), "Invalid value: None: bad");
}

#[test]
fn keys_are_named_where_the_path_does_not_name_them() {
    #[derive(Deserialize, Eq, Ord, PartialEq, PartialOrd, Validate)]
    enum Protocol {
        Tcp,
        #[serde(untagged)]
        Other(#[k8s(max_length = 1)] String),
    }
    let errors =
        read::<BTreeMap<Protocol, Spec>>(r#"{"quic":{"replicas":0}}"#).validate().unwrap_err();
    assert_eq!(
        errors[0].to_string(),
        r#"Too long: "quic": must have at most 1 character, but has 4"#
    );
    assert_eq!(errors[1].field().to_string(), "[quic].replicas");
}

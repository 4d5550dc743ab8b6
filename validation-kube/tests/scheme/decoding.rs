use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use validation_runtime::{Operation, Validate};

use crate::{as_widget, brief, scheme_of, widget, write};

#[derive(Default, Deserialize, Validate)]
#[serde(default, deny_unknown_fields)]
struct Vault {
    #[k8s(sensitive)]
    pin: u16,
    #[k8s(sensitive)]
    colour: Option<Colour>,
    #[k8s(sensitive)]
    token: Option<Token>,
    keys: BTreeMap<String, Vec<Key>>,
}

#[derive(Deserialize, Validate)]
enum Colour {
    Red,
}

#[derive(Deserialize, Validate)]
struct Key {
    id: i32,
}

#[derive(Deserialize, Validate)]
#[serde(try_from = "String")]
struct Token(String);

impl TryFrom<String> for Token {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.starts_with("t-") { Ok(Self(text)) } else { Err(format!("{text} lacks t-")) }
    }
}

fn refusal(object: Value) -> String {
    write(&scheme_of(as_widget::<Vault>()), &object, None).errors().to_string()
}

#[test]
fn a_value_that_does_not_fit_is_refused_at_its_path_and_never_quoted() {
    let cases = [
        (json!({"pin": "hunter2"}), "pin: Invalid value: expected u16"),
        (json!({"pin": "a, expected hunter2 at line 1"}), "pin: Invalid value: expected u16"),
        (json!({"pin": 987654}), "pin: Invalid value: expected u16"),
        (json!({"colour": "hunter2"}), "colour: Unsupported value: expected `Red`"),
        (
            json!({"token": "hunter2"}),
            "token: Invalid value: does not have the form that its type requires",
        ),
        (json!({"keys": {"a.b": [{"id": 1}, {}]}}), "keys[a.b][1].id: Required value"),
        (
            json!({"x": 1}),
            "x: Forbidden: unknown field, expected one of `pin`, `colour`, `token`, `keys`",
        ),
    ];
    for (object, expected) in cases {
        assert_eq!(refusal(object), expected);
    }
}

#[test]
fn a_types_own_message_is_shown_when_nothing_is_sensitive() {
    #[derive(Deserialize, Validate)]
    struct Open {
        token: Token,
    }
    let report = write(&scheme_of(as_widget::<Open>()), &json!({"token": "x\n"}), None);
    assert_eq!(
        report.errors().to_string(),
        r#"token: Invalid value: cannot be read: "x\n lacks t-""#
    );
}

#[test]
fn text_that_is_not_one_json_value_is_refused() {
    let scheme = scheme_of(as_widget::<Vault>());
    for text in ["", "{", "{} {}", r#"{"pin": hunter2}"#] {
        let report = scheme.validate_json(&widget(), &Operation::new(), text, None);
        assert_eq!(brief(report.errors()), ["Invalid"], "{text}");
        assert!(!report.errors().to_string().contains("hunter2"));
    }
}

//! What a panic prints. The hook belongs to the whole process, so this needs one of its own.

use std::env;
use std::process::Command;

use serde::Deserialize;
use serde_json::json;
use validation_runtime::{Context, Validate};

use crate::{as_widget, brief, scheme_of, write};

const IS_CHILD: &str = "PANIC_TEST_CHILD";

#[derive(Deserialize, Validate)]
struct Secret(#[k8s(sensitive, custom = quote)] String);

#[derive(Deserialize, Validate)]
struct Public(#[k8s(custom = quote)] String);

fn quote(text: &str, _: Option<&str>, _: &Context) {
    panic!("cannot handle {text}");
}

fn panic_three_times() {
    let secret = write(&scheme_of(as_widget::<Secret>()), &json!("hunter2"), None);
    assert_eq!(brief(secret.errors()), ["InternalError"]);
    let _ = write(&scheme_of(as_widget::<Public>()), &json!("this name"), None);
    std::panic::catch_unwind(|| panic!("somewhere else")).unwrap_err();
}

#[test]
fn only_a_panic_near_a_sensitive_value_loses_its_message() {
    if env::var_os(IS_CHILD).is_some() {
        return panic_three_times();
    }
    let mut child = Command::new(env::current_exe().unwrap());
    let output = child.args(["panics::", "--nocapture"]).env(IS_CHILD, "1").output().unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && !printed.contains("hunter2"), "{printed}");
    for expected in [concat!("validation panicked at ", file!()), "this name", "somewhere else"] {
        assert!(printed.contains(expected), "{printed}");
    }
}

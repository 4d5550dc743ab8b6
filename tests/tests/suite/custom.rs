use std::cell::Cell;
use std::collections::BTreeMap;

use serde::Deserialize;
use validation_runtime::{Context, Error, Operation, Validate};
use validation_tests::{OK, brief, create, read, update};

thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
#[k8s(custom(window, fields(start, limits.end)))]
struct Schedule {
    start: i32,
    limits: Option<Limits>,
    #[k8s(custom = no_shrinking)]
    days: Option<Vec<u8>>,
    #[k8s(sensitive, warn(custom = strong))]
    password: Option<String>,
    note: String,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Limits {
    end: i32,
    note: String,
}

fn window(schedule: &Schedule, _: Option<&Schedule>, context: &Context) {
    CALLS.set(CALLS.get() + 1);
    if schedule.limits.as_ref().is_some_and(|limits| limits.end < schedule.start) {
        context
            .report(Error::invalid(context.path().child("start"), "is late").with_origin("window"));
        context.report(Error::forbidden(context.path().child("limits").child("end"), "is early"));
    }
}

fn no_shrinking(days: &[u8], stored: Option<&[u8]>, context: &Context) {
    CALLS.set(CALLS.get() + 1);
    if stored.is_some_and(|stored| days.len() < stored.len())
        && !context.operation().is_enabled("Shrink")
    {
        context.report(Error::too_few(context.path(), ""));
    }
}

fn strong(password: &str, _: Option<&str>, context: &Context) {
    context.report(Error::invalid(context.path(), "is weak").with_value(password));
}

#[test]
fn a_function_reports_several_errors_where_it_likes() {
    assert_eq!(
        create::<Vec<Schedule>>(r#"[{"start":2,"limits":{"end":1}}]"#),
        ["[0].start: window", "[0].limits.end: Forbidden"]
    );
}

#[test]
fn a_function_is_not_called_when_its_inputs_are_unchanged() {
    let stored = r#"{"start":2,"limits":{"end":1},"days":[1]}"#;
    assert_eq!(
        update::<Schedule>(
            stored,
            r#"{"start":2,"limits":{"end":1,"note":"x"},"days":[1],"note":"x"}"#
        ),
        OK
    );
    assert_eq!(update::<Schedule>(r#"{"days":[]}"#, "{}"), OK);
    assert_eq!(CALLS.get(), 0);
    assert_eq!(update::<Schedule>(stored, r#"{"start":2,"limits":{"end":0},"days":[1]}"#).len(), 2);
    assert_eq!(CALLS.get(), 1);
}

#[test]
fn a_function_sees_none_as_an_empty_list_and_reads_the_operation() {
    let (old, new) = (read::<Schedule>(r#"{"days":[1]}"#), Schedule::default());
    assert_eq!(brief(&new.validate_update(&old).unwrap_err()), ["days: TooFew"]);
    assert!(new.validate_with(Some(&old), &Operation::new().enable("Shrink")).errors().is_empty());
}

#[test]
fn wrappers_and_sensitive_apply_to_a_functions_errors() {
    let report =
        read::<Schedule>(r#"{"password":"hunter2"}"#).validate_with(None, &Operation::new());
    assert!(report.errors().is_empty());
    assert_eq!(report.warnings().to_string(), "password: Invalid value: is weak");
}

#[test]
fn a_function_sees_none_as_an_empty_map() {
    fn owned(
        labels: &BTreeMap<String, String>,
        _: Option<&BTreeMap<String, String>>,
        context: &Context,
    ) {
        if !labels.contains_key("owner") {
            context.report(Error::required(context.path().key("owner"), ""));
        }
    }
    #[derive(Validate)]
    struct Labels(#[k8s(custom = owned)] Option<BTreeMap<String, String>>);
    assert_eq!(brief(&Labels(None).validate().unwrap_err()), ["[owner]: Required"]);
}

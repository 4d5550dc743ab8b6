//! The test kit.

use std::panic::{UnwindSafe, catch_unwind};

use k8s_openapi::api::core::v1::ResourceRequirements;
use validation_kube::testing::{Coverage, assert_errors, expect};
use validation_runtime::Reason::{Duplicate, Forbidden, Invalid, Required, TooLong};
use validation_runtime::{Operation, Validate};

#[derive(Default, Validate)]
struct Pool {
    #[k8s(minimum = 0, maximum = 9, warn(maximum = 5))]
    size: i32,
    #[k8s(list_type = "map", list_map_key = name)]
    users: Vec<User>,
    admin: Option<User>,
    resources: Option<ResourceRequirements>,
}

#[derive(Validate)]
struct User {
    #[k8s(optional, sensitive, max_length = 3)]
    name: String,
}

fn pool(size: i32, users: &[&str]) -> Pool {
    let users = users.iter().map(|&name| User { name: name.into() }).collect();
    Pool { size, users, ..Pool::default() }
}

pub fn panic_message(test: impl FnOnce() + UnwindSafe) -> String {
    *catch_unwind(test).unwrap_err().downcast().unwrap()
}

fn uncovered(coverage: &Coverage) -> Vec<String> {
    coverage.uncovered().iter().map(ToString::to_string).collect()
}

#[test]
fn errors_match_in_any_order() {
    let expected = [expect(TooLong, "users[0].name"), expect(Invalid, "size").origin("minimum")];
    assert_errors(pool(-1, &["long"]).validate(), expected);
    assert_errors(pool(1, &[]).validate(), []);
}

#[test]
fn a_difference_shows_both_sides() {
    let message = panic_message(|| {
        let expected = [expect(Invalid, "size").origin("maximum"), expect(Duplicate, "users[1]")];
        assert_errors(pool(-1, &["a", "a"]).validate(), expected);
    });
    let lines: Vec<_> = message.lines().map(|line| line.split(" (").next().unwrap()).collect();
    let expected = [
        "the errors are not the expected ones:",
        "  missing     Invalid at size, origin maximum",
        "  unexpected  Invalid at size, origin minimum",
        "  matched     Duplicate at users[1]",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn each_error_is_matched_once() {
    let twice = || [expect(Invalid, "size"), expect(Invalid, "size")];
    assert!(panic_message(|| assert_errors(pool(-1, &[]).validate(), twice())).contains("missing"));
    assert!(panic_message(|| assert_errors(pool(-1, &[]).validate(), [])).contains("unexpected"));
}

#[test]
fn coverage_lists_each_rule_that_can_fail_until_it_has() {
    let mut coverage = Coverage::of::<Pool>();
    let all = [
        "size: minimum = 0",
        "size: maximum = 9",
        "size: warn(maximum = 5)",
        "users: list_type = \"map\"",
        "users[*].name: max_length = 3",
    ];
    assert_eq!(uncovered(&coverage), all);

    coverage.record(pool(-1, &["long", "long"]).validate());
    coverage.record(pool(6, &[]).validate_with(None, &Operation::new()).warnings());
    let message = panic_message(|| coverage.assert_complete());
    assert_eq!(message, "no test has made these rules fail:\n  size: maximum = 9");

    coverage.observe(|| assert_errors(pool(10, &[]).validate(), [expect(Invalid, "size")]));
    coverage.assert_complete();
}

#[test]
fn coverage_observes_only_the_tests_that_it_runs() {
    assert_errors(pool(-1, &[]).validate(), [expect(Invalid, "size")]);
    let mut coverage = Coverage::of::<Pool>();
    coverage.observe(|| {});
    assert_eq!(coverage.uncovered()[0].tag(), "minimum = 0");
}

#[test]
fn a_rule_made_of_several_tags_counts_once() {
    #[derive(Default, Validate)]
    struct Groups {
        #[k8s(union_member)]
        a: Option<i32>,
        #[k8s(union_member)]
        b: Option<i32>,
        #[k8s(mode_discriminator)]
        mode: String,
        #[k8s(if_mode("A", required), if_mode("B", optional))]
        c: Option<i32>,
        #[k8s(union_discriminator(union = "d"))]
        which: String,
        #[k8s(union_member(union = "d"))]
        d: Option<i32>,
        #[k8s(union_member(union = "d"))]
        e: Option<i32>,
    }
    let mut coverage = Coverage::of::<Groups>();
    assert_eq!(coverage.uncovered().len(), 4, "{:#?}", uncovered(&coverage));
    coverage.observe(|| {
        let stray = Groups { c: Some(1), e: Some(1), ..Groups::default() };
        assert_errors(
            stray.validate(),
            [expect(Invalid, ""), expect(Forbidden, "c"), expect(Invalid, "e")],
        );
        let lacking = Groups { a: Some(1), mode: "A".into(), ..Groups::default() };
        assert_errors(lacking.validate(), [expect(Required, "c")]);
    });
    coverage.assert_complete();
}

use serde::Deserialize;
use serde_json::{Value, json};
use validation_kube::Registration;
use validation_runtime::{Context, Error, Report, Validate};

use crate::observe::{Observed, observe};
use crate::{NONE, as_widget, brief, scheme_of, write};

const MISMATCHES: &str = "declarative_validation_mismatch_total";
const PANICS: &str = "declarative_validation_panic_total";

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Widget {
    #[k8s(maximum = 5)]
    size: i32,
    #[k8s(alpha(maximum = 5))]
    depth: i32,
    #[k8s(each_val(maximum = 5))]
    items: Vec<i32>,
    #[k8s(sensitive, custom = explode)]
    fuse: String,
}

fn explode(fuse: &str, _: Option<&str>, _: &Context) {
    assert!(fuse.is_empty(), "lit by {fuse}");
}

fn too_big(path: impl AsRef<str>) -> Error {
    Error::invalid(path.as_ref(), "by hand").with_origin("maximum")
}

/// A widget whose hand-written validator always gives these errors.
fn by_hand(covered: Vec<Error>, uncovered: Vec<Error>) -> Registration<Widget> {
    as_widget::<Widget>().hand_written(move |_, _, _, errors| {
        covered.iter().for_each(|error| errors.covered(error.clone()));
        uncovered.iter().for_each(|error| errors.report(error.clone()));
    })
}

fn create(registration: Registration<Widget>, object: Value) -> (Report, Observed) {
    observe(|| write(&scheme_of(registration), &object, None))
}

#[test]
fn without_takeover_the_hand_written_result_stands() {
    let (report, seen) = create(by_hand(vec![too_big("size")], vec![]), json!({"size": 9}));
    assert_eq!(report.errors().to_string(), "size: Invalid value: by hand");
    assert_eq!((seen.count(MISMATCHES), &*seen.log), (0, ""));

    let (report, seen) = create(by_hand(vec![], vec![]), json!({"size": 9}));
    assert_eq!((report.errors().len(), seen.count(MISMATCHES)), (0, 1));
    assert!(seen.log.contains("only the tags gave this error") && seen.log.contains("field=size"));
}

#[test]
fn with_takeover_the_tags_replace_the_covered_errors_only() {
    let rules = by_hand(vec![too_big("size"), too_big("stale")], vec![Error::required("name", "")]);
    let (report, seen) = create(rules.takeover(true), json!({"size": 9}));
    assert_eq!(brief(report.errors()), ["Invalid size", "Required name"]);
    assert!(!report.errors().to_string().contains("by hand"));
    assert_eq!(seen.count(MISMATCHES), 1);
    assert!(
        seen.log.contains("no tag gave this covered error") && seen.log.contains("field=stale")
    );
}

#[test]
fn with_no_hand_written_validator_the_tags_decide() {
    let (report, seen) = create(as_widget(), json!({"size": 9}));
    assert_eq!(brief(report.errors()), ["Invalid size"]);
    assert_eq!(seen.count(MISMATCHES), 0);
}

#[test]
fn a_match_needs_the_same_reason_path_and_origin() {
    let near_misses = [
        Error::forbidden("size", "").with_origin("maximum"),
        too_big("sizes"),
        too_big("size").with_origin("minimum"),
    ];
    for error in near_misses {
        let (_, seen) = create(by_hand(vec![error.clone()], vec![]), json!({"size": 9}));
        assert_eq!(seen.count(MISMATCHES), 2, "{error:?}");
    }
    let (_, seen) = create(by_hand(vec![Error::invalid("size", "")], vec![]), json!({"size": 9}));
    assert!(seen.log.contains("needs an origin"));
    let (_, seen) = create(by_hand(vec![], vec![too_big("size")]), json!({"size": 9}));
    assert_eq!(seen.count(MISMATCHES), 1);
}

#[test]
fn exact_repeats_are_compared_once_and_counted_as_duplicates() {
    let (_, seen) = create(by_hand(vec![too_big("size"); 3], vec![]), json!({}));
    assert_eq!((seen.count(MISMATCHES), seen.count("duplicate_validation_error_total")), (1, 2));
}

#[test]
fn an_error_covered_by_a_shadowed_tag_survives_takeover() {
    let rules = by_hand(vec![too_big("depth")], vec![]).takeover(true);
    let (report, seen) = create(rules, json!({"depth": 9}));
    assert_eq!(report.errors().to_string(), "depth: Invalid value: by hand");
    assert_eq!(seen.count(MISMATCHES), 0);
}

#[test]
fn thousands_of_errors_are_compared_without_flooding_the_log() {
    let covered = |count| (0..count).map(|index| too_big(format!("items[{index}]"))).collect();
    let (_, seen) = create(by_hand(covered(5000), vec![]), json!({"items": vec![9; 900]}));
    assert_eq!((seen.count(MISMATCHES), seen.log.lines().count()), (4100, 20));

    let (_, seen) = create(by_hand(covered(5000), vec![]), json!({"items": vec![9; 5000]}));
    assert_eq!(seen.count(MISMATCHES), 0, "the tags' result is cut short, not different");
}

#[test]
fn a_panic_refuses_only_where_the_tags_decide() {
    let cases = [
        (as_widget(), &["InternalError"][..]),
        (by_hand(vec![], vec![]).takeover(true), &["InternalError"]),
        (by_hand(vec![], vec![]), &NONE),
    ];
    for (rules, expected) in cases {
        let (report, seen) = create(rules, json!({"fuse": "hunter2"}));
        assert_eq!(brief(report.errors()), expected);
        assert_eq!((seen.count(PANICS), seen.count(MISMATCHES)), (1, 0));
        assert!(seen.log.contains("validation panicked"));
        assert!(!format!("{report:?}{}{}", seen.log, seen.metrics).contains("hunter2"));
    }
}

#[test]
fn a_panic_in_the_hand_written_validator_refuses() {
    let (report, seen) = create(as_widget().hand_written(|_, _, _, _| panic!("oops")), json!({}));
    assert_eq!(brief(report.errors()), ["InternalError"]);
    assert_eq!(seen.count(PANICS), 1);
}

#[test]
fn a_mismatch_puts_no_value_in_the_log_and_no_path_in_a_label() {
    let leaky =
        Error::invalid("labels[customer]", "hunter2").with_value("hunter2").with_origin("a");
    let (_, seen) = create(by_hand(vec![leaky], vec![]), json!({}));
    assert_eq!(seen.count(MISMATCHES), 1);
    assert!(!seen.log.contains("hunter2") && !seen.metrics.contains("customer"));
}

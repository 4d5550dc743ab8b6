use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use serde_json::{from_value, json};
use validation_kube::valid_condition;
use validation_runtime::{Error, ErrorList, Validate};

fn refused(errors: usize, detail: &str) -> Result<(), ErrorList> {
    Err(vec![Error::invalid("spec", detail.to_owned()); errors].into_iter().collect())
}

fn stored(type_: &str, status: &str, time: &str) -> Condition {
    from_value(json!({"type": type_, "status": status, "lastTransitionTime": time})).unwrap()
}

#[test]
fn the_condition_is_valid_however_many_errors_there_are() {
    for (errors, length) in [(0, 0), (1, 1), (300, 100), (1000, 100), (1, 40_000), (2, 40_000)] {
        let condition = valid_condition(&refused(errors, &"é".repeat(length)), Some(-1), &[]);
        assert_eq!((condition.validate(), &*condition.status), (Ok(()), "False"));
        let shown = condition.message.matches("spec: Invalid value").count();
        let rest = format!("; and {} more", errors - shown);
        assert_eq!(condition.message.ends_with(&rest), shown < errors);
    }
}

#[test]
fn the_time_stays_while_the_status_does() {
    let then = "2020-01-01T00:00:00Z";
    let current = [stored("Ready", "True", then), stored("Valid", "False", then)];
    let expected = json!({
        "type": "Valid",
        "status": "False",
        "reason": "Invalid",
        "message": "spec: Invalid value: no; spec: Invalid value: no",
        "observedGeneration": 2,
        "lastTransitionTime": then,
    });
    assert_eq!(json!(valid_condition(&refused(2, "no"), Some(2), &current)), expected);

    let repaired = valid_condition(&Ok(()), Some(3), &current);
    assert!(
        repaired.status == "True"
            && repaired.last_transition_time > current[1].last_transition_time
    );
    assert_eq!(from_value::<Condition>(json!(repaired)).unwrap(), repaired);

    let unset = [stored("Valid", "True", "0001-01-01T00:00:00Z")];
    assert_eq!(valid_condition(&Ok(()), None, &unset).validate(), Ok(()));
}

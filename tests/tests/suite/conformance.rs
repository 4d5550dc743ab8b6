use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use validation_runtime::Validate;
use validation_tests::{Case, cases, fixtures, keys};

fn conform<T: DeserializeOwned + Validate>(name: &str) {
    let cases: Vec<Case> = cases(name);
    assert_eq!(cases.len(), 300);
    let failures = cases.iter().enumerate().filter_map(|(line, case)| {
        let new = T::deserialize(&case.new).unwrap();
        let old = case.old.as_ref().map(|old| T::deserialize(old).unwrap());
        let report = new.validate_with(old.as_ref(), &case.operation());
        let [errors, warnings] =
            [report.errors(), report.warnings()].map(|list| BTreeSet::from_iter(keys(list)));
        (errors != case.errors || warnings != case.warnings).then(|| {
            format!(
                "line {}: got {errors:?}, {warnings:?}, expected {:?}, {:?}",
                line + 1,
                case.errors,
                case.warnings
            )
        })
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{} cases fail:\n{}", failures.len(), failures.join("\n"));
}

macro_rules! fixtures {
    ($($name:ident: $type:ident),*) => {$(
        #[test]
        fn $name() {
            conform::<fixtures::$name::$type>(stringify!($name));
        }
    )*};
}

fixtures!(
    evolution: Evolution, formats: Formats, limits: Limits, lists: Lists, options: Options,
    references: References, transitions: Transitions, unions: Unions
);

#[derive(Deserialize)]
struct Sample {
    format: String,
    value: String,
    valid: bool,
    number: Option<String>,
}

/// Each field is named as its format is, and may not change.
macro_rules! values {
    ($($field:ident: $format:literal),*) => {
        #[derive(Deserialize, Validate)]
        struct Values {$(
            #[serde(rename = $format)]
            #[k8s(format = $format, immutable)]
            $field: Option<String>,
        )*}
    };
}

values!(
    quantity: "k8s-quantity", duration: "duration", ip: "k8s-ip", cidr: "k8s-cidr", port: "k8s-port-name",
    percent: "k8s-percent", env: "k8s-env-var-name", relaxed_env: "k8s-env-var-name-relaxed"
);

#[test]
fn values() {
    let holding = |format: &str, value: &str| {
        Values::deserialize(serde_json::json!({ format: value })).unwrap()
    };
    let samples: Vec<Sample> = cases("values");
    for Sample { format, value, valid, number } in &samples {
        let object = holding(format, value);
        assert_eq!(object.validate().is_ok(), *valid, "{format} {value:?}");
        let Some(number) = number else { continue };
        let plain = if format == "duration" { format!("{number}ns") } else { number.clone() };
        assert_eq!(object.validate_update(&holding(format, &plain)), Ok(()), "{value} is {plain}");
        for other in samples.iter().filter(|other| other.format == *format && other.valid) {
            let same = object.validate_update(&holding(format, &other.value)).is_ok();
            assert_eq!(same, other.number.as_ref() == Some(number), "{value} and {}", other.value);
        }
    }
}

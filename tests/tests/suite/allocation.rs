use serde::de::DeserializeOwned;
use validation_runtime::Validate;
use validation_tests::{Case, cases, fixtures};

fn valid_cases_allocate_nothing<T: DeserializeOwned + Validate>(name: &str) {
    let valid = cases::<Case>(name)
        .into_iter()
        .filter(|case| case.errors.is_empty() && case.warnings.is_empty());
    let mut measured = 0;
    for case in valid {
        let (new, operation) = (T::deserialize(&case.new).unwrap(), case.operation());
        let old = case.old.as_ref().map(|old| T::deserialize(old).unwrap());
        let clean = |object: &T| {
            object.validate_with(None, &operation) == validation_runtime::Report::default()
        };
        if clean(&new) && old.as_ref().is_none_or(clean) {
            let counted = allocation_counter::measure(|| {
                assert!(new.validate_with(old.as_ref(), &operation).errors().is_empty())
            });
            assert_eq!(counted.count_total, 0, "{case:?}");
            measured += 1;
        }
    }
    assert!(measured > 10, "{name} has only {measured} valid cases");
}

#[test]
fn valid_creates_and_updates_allocate_nothing() {
    valid_cases_allocate_nothing::<fixtures::formats::Formats>("formats");
    valid_cases_allocate_nothing::<fixtures::limits::Limits>("limits");
    valid_cases_allocate_nothing::<fixtures::lists::Lists>("lists");
    valid_cases_allocate_nothing::<fixtures::options::Options>("options");
    valid_cases_allocate_nothing::<fixtures::references::References>("references");
    valid_cases_allocate_nothing::<fixtures::transitions::Transitions>("transitions");
    valid_cases_allocate_nothing::<fixtures::unions::Unions>("unions");
}

#[test]
fn a_reordered_list_of_32_allocates_nothing_and_an_error_does() {
    #[derive(Validate)]
    struct Zones {
        #[k8s(list_type = "set", immutable, each_val(min_length = 1))]
        zones: Vec<String>,
    }
    let old = Zones { zones: (0..32).map(|zone| zone.to_string()).collect() };
    let mut new = Zones { zones: old.zones.iter().rev().cloned().collect() };
    let counted = allocation_counter::measure(|| {
        assert!(new.validate().is_ok() && new.validate_update(&old).is_ok())
    });
    assert_eq!(counted.count_total, 0);

    new.zones.push(String::new());
    assert!(allocation_counter::measure(|| assert!(new.validate().is_err())).count_total > 0);
}

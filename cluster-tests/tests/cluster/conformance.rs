//! The conformance types, under each kind of schema that they could have.

use cluster_tests::{Resource, Route, Style, compare};
use serde_json::json;
use validation_tests::fixtures::*;
use validation_tests::{Case, cases};

/// For each type, style and route: 2,400 a route in all.
const WRITES: usize = 75;

const STYLES: [Style; 4] = [
    Style { defaults: true, bounded: true },
    Style { defaults: false, bounded: true },
    Style { defaults: true, bounded: false },
    Style { defaults: false, bounded: false },
];

macro_rules! fixtures {
    ($($name:ident: $ty:ident $options:expr;)*) => {
        $(#[tokio::test]
        #[ignore = "needs an API server"]
        async fn $name() {
            let seeds: Vec<_> = cases::<Case>(stringify!($name)).iter().map(|case| json!({"spec": case.new})).collect();
            for (number, style) in STYLES.into_iter().enumerate() {
                let options: &[&str] = if style.defaults == style.bounded { &[] } else { &$options };
                let resource = Resource::with_spec::<$name::$ty>(&format!("{}{number}", stringify!($name)), style);
                compare(&resource.enable(options), &seeds, WRITES).await;
            }
        })*

        pub fn resources(style: Style) -> Vec<Resource> {
            vec![$(Resource::with_spec::<$name::$ty>(stringify!($name), style)),*]
        }
    };
}

fixtures! {
    evolution: Evolution ["LongNames", "RelaxedEnv"];
    formats: Formats [];
    limits: Limits [];
    lists: Lists [];
    options: Options ["Autoscaling", "Strict"];
    references: References [];
    transitions: Transitions [];
    unions: Unions [];
}

/// With `--nocapture`, this prints the figures in `docs/export.md`.
#[test]
fn nine_in_ten_rules_on_bounded_fields_export_to_the_crd() {
    for style in STYLES {
        let (mut in_crd, mut in_policy, mut all) = (0, 0, 0);
        for resource in resources(style) {
            let crd = resource.exporter(Route::Crd).crd().unwrap();
            crd.unexported.iter().for_each(|rule| println!("  {} {rule}", resource.name));
            in_crd += crd.exported.len();
            in_policy += resource.exporter(Route::Policy).policies().unwrap().exported.len();
            all += crd.exported.len() + crd.unexported.len();
        }
        println!("{style:?}: of {all} rules, {in_crd} in the CRD and {in_policy} in the policy");
        assert!(!style.bounded || in_crd * 10 >= all * 9);
    }
}

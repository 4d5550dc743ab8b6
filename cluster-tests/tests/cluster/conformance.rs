//! The conformance types, under each kind of schema that they could have.

use cluster_tests::{Resource, Style, compare};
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

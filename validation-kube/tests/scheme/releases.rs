//! Three releases of one API. In N-1 nothing has changed, N can live with the change, and N+1
//! makes it, so that N is safe to roll back to.

use serde::Deserialize;
use serde_json::{Value, json};
use validation_kube::Scheme;
use validation_runtime::{Operation, Validate};

use crate::{NONE, as_widget, brief, scheme_of, widget, write};

/// Defines one release's `Widget`, with these tags on its `env` and its `ports`.
macro_rules! release {
    ($name:ident, env($($env:tt)*), ports($($ports:tt)*)) => {
        #[derive(Deserialize, Validate)]
        struct $name {
            #[k8s(minimum = 1)]
            replicas: i32,
            #[k8s(list_type = "map", list_map_key = name, $($env)*)]
            env: Vec<Variable>,
            #[k8s(list_type = "atomic", $($ports)*)]
            ports: Vec<u16>,
        }
    };
}

#[derive(Deserialize, Validate)]
struct Variable {
    name: String,
    value: String,
}

release!(Before, env(each_val(subfield(name, format = "k8s-env-var-name"))), ports());
release!(
    Between,
    env(relaxed(
        "RelaxedEnv",
        from(each_val(subfield(name, format = "k8s-env-var-name"))),
        to(each_val(subfield(name, format = "k8s-env-var-name-relaxed"))),
    )),
    ports(warn(unique = "set"))
);
release!(
    After,
    env(each_val(subfield(name, format = "k8s-env-var-name-relaxed"))),
    ports(tightened(unique = "set"))
);

fn releases() -> [Scheme; 3] {
    [
        scheme_of(as_widget::<Before>()),
        scheme_of(as_widget::<Between>()),
        scheme_of(as_widget::<After>()),
    ]
}

fn object(names: &[&str], ports: &[u16]) -> Value {
    let env: Vec<_> = names.iter().map(|name| json!({"name": name, "value": "1"})).collect();
    json!({"metadata": {"finalizers": ["a"]}, "replicas": 1, "env": env, "ports": ports})
}

/// Scales `stored`, edits its variable and removes its finalizer.
fn assert_manageable(release: &Scheme, stored: &Value) {
    let edits = [
        ("/scale", "/replicas", json!(5)),
        ("/", "/env/0/value", json!("2")),
        ("/", "/metadata/finalizers", json!([])),
    ];
    for (subresource, place, value) in edits {
        let mut new = stored.clone();
        *new.pointer_mut(place).unwrap() = value;
        let (operation, old) = (Operation::new().subresource(subresource), stored.to_string());
        let report = release.validate_json(&widget(), &operation, &new.to_string(), Some(&old));
        assert_eq!(brief(report.errors()), NONE, "{place}");
    }
}

#[test]
fn variable_names_come_to_allow_a_colon() {
    let [before, between, after] = releases();
    let (plain, colon) = (object(&["A"], &[]), object(&["Log:Level"], &[]));
    let two_colons = object(&["Log:Level", "Log:File"], &[]);
    let refused = ["Invalid env[0].name"];

    assert_eq!(brief(write(&before, &colon, None).errors()), refused);
    assert_eq!(brief(write(&between, &colon, None).errors()), refused);
    assert_eq!(brief(write(&between, &colon, Some(&plain)).errors()), refused);
    assert_eq!(brief(write(&after, &colon, None).errors()), NONE);

    assert_manageable(&between, &colon);
    assert_eq!(brief(write(&between, &two_colons, Some(&colon)).errors()), NONE);
    assert_eq!(brief(write(&before, &two_colons, Some(&colon)).errors()), ["Invalid env[1].name"]);

    let gate_on = between.enable("RelaxedEnv").unwrap();
    assert_eq!(brief(write(&gate_on, &colon, None).errors()), NONE);
    assert_eq!(brief(write(&gate_on, &object(&["A=B"], &[]), None).errors()), refused);
}

#[test]
fn a_list_that_holds_duplicates_becomes_unique() {
    let [before, between, after] = releases();
    let (clean, repeated) = (object(&["A"], &[80]), object(&["A"], &[80, 80]));
    let duplicate = ["Duplicate ports[1]"];

    assert_eq!(write(&before, &repeated, None), Default::default());
    let warned = write(&between, &repeated, None);
    assert_eq!(
        (brief(warned.errors()), brief(warned.warnings())),
        (vec![], vec![duplicate[0].into()])
    );
    assert_eq!(brief(write(&after, &repeated, None).errors()), duplicate);
    assert_eq!(brief(write(&after, &repeated, Some(&clean)).errors()), duplicate);

    for release in [&between, &after] {
        assert_manageable(release, &repeated);
        let grown = write(release, &object(&["A"], &[80, 80, 443]), Some(&repeated));
        assert_eq!(brief(grown.errors()), NONE);
        assert_eq!(write(release, &clean, Some(&repeated)), Default::default());
    }
}

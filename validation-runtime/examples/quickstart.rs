//! A database spec through four requests: `cargo run --example quickstart`.

use serde::Deserialize;
use validation_runtime::Validate;

#[derive(Deserialize, Validate)]
struct Database {
    spec: DatabaseSpec,
}

#[derive(Deserialize, Validate)]
#[serde(rename_all = "camelCase")]
struct DatabaseSpec {
    #[k8s(required, immutable, enum_values("postgres", "mysql"))]
    engine: String,
    #[k8s(minimum = 1, maximum = field(limits.max_replicas))]
    replicas: Option<i32>,
    limits: Option<Limits>,
    #[k8s(format = "k8s-quantity", minimum = "1Gi", monotonic)]
    storage: String,
    #[k8s(list_type = "map", list_map_key = name, max_items = 64)]
    users: Vec<User>,
}

#[derive(Deserialize, Validate)]
#[serde(rename_all = "camelCase")]
struct Limits {
    max_replicas: i32,
}

#[derive(Deserialize, Validate)]
struct User {
    #[k8s(required, format = "k8s-short-name")]
    name: String,
}

/// Stored before user names had a format, so `Legacy_Admin` breaks today's rules.
const STORED: &str = r#"{"spec": {
    "engine": "postgres",
    "replicas": 3,
    "limits": {"maxReplicas": 5},
    "storage": "20Gi",
    "users": [{"name": "app"}, {"name": "Legacy_Admin"}]
}}"#;

fn main() -> serde_json::Result<()> {
    let stored: Database = serde_json::from_str(STORED)?;
    show("Create a copy of the stored object", stored.validate());

    for (request, from, to) in [
        ("Change the engine", "postgres", "mysql"),
        ("Lower maxReplicas below replicas", r#""maxReplicas": 5"#, r#""maxReplicas": 2"#),
        ("Grow the storage, and leave the old user name", "20Gi", "1Ti"),
    ] {
        let edited: Database = serde_json::from_str(&STORED.replace(from, to))?;
        show(request, edited.validate_update(&stored));
    }
    Ok(())
}

fn show(request: &str, verdict: Result<(), validation_runtime::ErrorList>) {
    match verdict {
        Ok(()) => println!("{request}: accepted"),
        Err(errors) => {
            println!("{request}: refused");
            errors.iter().for_each(|error| println!("  {error}"));
        }
    }
}

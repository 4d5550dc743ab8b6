//! Snapshots as files.

use std::process::Command;
use std::{env, fs};

use validation_kube::release::{Snapshot, SnapshotError};
use validation_kube::{GroupVersionKind, Kind, Scheme};

use crate::kit::panic_message;

/// Users keep files like this one, so it must never be regenerated.
const VERSION_1: &str = include_str!("version-1.json");

#[test]
fn version_1_always_opens() {
    let snapshot = Snapshot::from_json(VERSION_1).unwrap();
    assert_eq!(snapshot.changes_since(&snapshot).changes(), []);
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&snapshot.to_json()), json(VERSION_1), "something was lost in reading");
}

#[test]
fn a_snapshot_reads_back_the_same() {
    let snapshot =
        x!(f64, minimum = 0.1, maximum = 1.7976931348623157e308, neq = 5e-324).enable("G");
    assert_eq!(Snapshot::from_json(&snapshot.to_json()).unwrap(), snapshot);
    let snapshot =
        x!(f64, exclusive_minimum = f64::NEG_INFINITY, exclusive_maximum = f64::INFINITY);
    assert_eq!(Snapshot::from_json(&snapshot.to_json()).unwrap(), snapshot);
    let snapshot = x!(u64, maximum = u64::MAX);
    assert_eq!(Snapshot::from_json(&snapshot.to_json()).unwrap(), snapshot);
}

#[test]
fn a_later_format_is_named_as_the_cause() {
    let later = Snapshot::from_json(r#"{"types": 7, "formatVersion": 3}"#);
    assert!(matches!(later, Err(SnapshotError::Version(3))), "{later:?}");
    assert!(matches!(Snapshot::from_json("{}"), Err(SnapshotError::Malformed(_))));
}

#[test]
fn one_call_guards_a_release() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.json");
    let missing = panic_message(|| x!(i32).assert_compatible(&path));
    assert!(missing.contains("RECORD_RULES=1") && !path.exists(), "{missing}");

    fs::write(&path, format!("\u{feff}{}", x!(i32).to_json().replace('\n', "\r\n"))).unwrap();
    x!(i32, tightened(maximum = 1)).assert_compatible(&path);
    let refusal = panic_message(|| x!(i32, maximum = 1).assert_compatible(&path));
    assert!(refusal.starts_with("UNSAFE tightening at x: added `maximum = 1`"), "{refusal}");
}

/// Runs itself again, since a test cannot safely set a variable of its own process.
#[test]
fn the_same_call_records_a_release() {
    if let Some(path) = env::var_os("SNAPSHOT_UNDER_TEST") {
        return x!(i32, maximum = 1).assert_compatible(path);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut again = Command::new(env::current_exe().unwrap());
    again
        .arg("the_same_call_records")
        .env("RECORD_RULES", "1")
        .env("SNAPSHOT_UNDER_TEST", file.path());
    assert!(again.output().unwrap().status.success());
    assert_eq!(Snapshot::read(&file).unwrap(), x!(i32, maximum = 1));
}

#[test]
fn a_scheme_is_compared_kind_by_kind() {
    #[derive(serde::Deserialize, validation_runtime::Validate)]
    struct Widget {
        #[k8s(if_enabled("Small", maximum = 1))]
        size: i32,
    }
    let scheme = |versions: &[&str]| {
        let kind = |version| {
            Kind::named::<Widget>(GroupVersionKind::gvk("example.com", version, "Widget"))
        };
        versions
            .iter()
            .fold(Scheme::builder(), |it, version| it.register(kind(version)))
            .build()
            .unwrap()
    };
    let (one, two) =
        (Snapshot::of_scheme(&scheme(&["v1"])), Snapshot::of_scheme(&scheme(&["v1", "v2"])));
    assert!(two.changes_since(&one).is_safe());
    let lost = one.changes_since(&two);
    assert_eq!((lost.is_safe(), lost.changes()[0].kind()), (false, "example.com/v2 Widget"));

    let gate_on = Snapshot::of_scheme(&scheme(&["v1"]).enable("Small").unwrap());
    crate::assert_changes(&one, &gate_on, &["unsafe tightening size"]);
}

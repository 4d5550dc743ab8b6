//! The release diff, its snapshots and the test kit.
#![allow(dead_code, reason = "most types here are only described")]

/// The snapshot of a struct with these fields.
macro_rules! api {
    ($($fields:tt)*) => {{
        #[derive(serde::Deserialize, validation_runtime::Validate)]
        struct Api { $($fields)* }
        validation_kube::release::Snapshot::of::<Api>()
    }};
}

/// The snapshot of a struct whose one field, `x`, has this type and these tags.
macro_rules! x {
    ($ty:ty) => { api!(x: $ty) };
    ($ty:ty, $($tags:tt)*) => { api!(#[k8s($($tags)*)] x: $ty) };
}

mod kit;
mod reading;
mod resources;
mod rules;
mod snapshots;
mod stages;
mod types;

use validation_kube::release::{Class, Snapshot};

/// Asserts the changes that are not neutral, each as `ok|unsafe CLASS PATH`.
#[track_caller]
fn assert_changes(old: &Snapshot, new: &Snapshot, expected: &[&str]) {
    let diff = new.changes_since(old);
    let found: Vec<_> = (diff.changes().iter().filter(|change| change.class() != Class::Neutral))
        .map(|it| {
            format!("{} {} {}", if it.is_safe() { "ok" } else { "unsafe" }, it.class(), it.path())
        })
        .collect();
    assert_eq!(found, expected, "\n{diff}");
    assert_eq!(diff.is_safe(), expected.iter().all(|change| change.starts_with("ok")));
}

/// Going from `loose` to `tight` is an unsafe tightening at `path`, and going back a loosening.
#[track_caller]
fn assert_tighter_at(path: &str, loose: Snapshot, tight: Snapshot) {
    assert_changes(&loose, &tight, &[&format!("unsafe tightening {path}")]);
    assert_changes(&tight, &loose, &[&format!("unsafe loosening {path}")]);
}

#[track_caller]
fn assert_tighter(loose: Snapshot, tight: Snapshot) {
    assert_tighter_at("x", loose, tight);
}

#[track_caller]
fn assert_same(one: Snapshot, other: Snapshot) {
    assert_changes(&one, &other, &[]);
    assert_changes(&other, &one, &[]);
}

//! The scheme, migration from hand-written validation, and rules that change between releases.

mod condition;
mod decoding;
mod migration;
mod observe;
mod panics;
mod releases;
mod repair;
mod requests;
mod setup;

use serde::de::DeserializeOwned;
use serde_json::Value;
use validation_kube::{GroupVersionKind, Kind, Registration, Scheme};
use validation_runtime::{ErrorList, Operation, Report, Validate};

fn widget() -> GroupVersionKind {
    GroupVersionKind::gvk("test.example.com", "v1", "Widget")
}

fn as_widget<T: Validate + DeserializeOwned + Send + Sync + 'static>() -> Registration<T> {
    Kind::named(widget())
}

fn scheme_of<T>(registration: Registration<T>) -> Scheme {
    Scheme::builder().register(registration).build().unwrap()
}

/// Validates JSON as the scheme's first kind.
fn write(scheme: &Scheme, new: &Value, old: Option<&Value>) -> Report {
    let (new, old) = (new.to_string(), old.map(Value::to_string));
    scheme.validate_json(scheme.kinds()[0].gvk(), &Operation::new(), &new, old.as_deref())
}

/// Each error as `Reason path`, sorted.
fn brief(errors: &ErrorList) -> Vec<String> {
    let brief = errors.iter().map(|error| format!("{:?} {}", error.reason(), error.field()));
    let mut brief: Vec<_> = brief.map(|text| text.trim_end().to_owned()).collect();
    brief.sort();
    brief
}

const NONE: [&str; 0] = [];

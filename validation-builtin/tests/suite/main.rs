//! What needs no API server. `cluster-tests` compares the verdicts with a real one's.

mod embedded;
mod share_of_tags;
mod updates;

use serde::de::DeserializeOwned;
use serde_json::Value;
use validation_runtime::ErrorList;

const NONE: [&str; 0] = [];

fn read<T: DeserializeOwned>(json: &Value) -> T {
    T::deserialize(json).unwrap()
}

/// The path and reason of each error.
fn keys(verdict: Result<(), ErrorList>) -> Vec<String> {
    let errors = verdict.err().unwrap_or_default();
    errors.iter().map(|it| format!("{}: {:?}", it.field(), it.reason())).collect()
}

/// `json` with another value at `pointer`, whose parent exists.
fn with(json: &Value, pointer: &str, value: Value) -> Value {
    let (mut json, (parent, field)) = (json.clone(), pointer.rsplit_once('/').unwrap());
    json.pointer_mut(parent).unwrap()[field] = value;
    json
}

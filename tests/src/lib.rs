//! Types and helpers that the test suites share.

#[rustfmt::skip]
pub mod fixtures;

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use validation_runtime::{ErrorList, Operation, Validate};

/// One line of a file in `conformance/`.
#[derive(Clone, Debug, Deserialize)]
pub struct Case {
    pub new: Value,
    pub old: Option<Value>,
    #[serde(default)]
    pub enable: Vec<String>,
    #[serde(default)]
    pub subresource: String,
    #[serde(default)]
    pub errors: BTreeSet<String>,
    #[serde(default)]
    pub warnings: BTreeSet<String>,
}

impl Case {
    pub fn operation(&self) -> Operation {
        self.enable.iter().fold(Operation::new().subresource(&self.subresource), Operation::enable)
    }
}

/// The lines of `conformance/NAME.jsonl`.
pub fn cases<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let text =
        std::fs::read_to_string(format!("{}/conformance/{name}.jsonl", env!("CARGO_MANIFEST_DIR")));
    text.unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each error as `reason|path|origin`.
pub fn keys(errors: &ErrorList) -> Vec<String> {
    let key = |error: &validation_runtime::Error| {
        format!("{}|{}|{}", error.reason(), error.field(), error.origin().unwrap_or_default())
    };
    errors.iter().map(key).collect()
}

/// Each error as `path: Reason` or `path: origin`, in the order reported.
pub fn brief(errors: &ErrorList) -> Vec<String> {
    let brief = |error: &validation_runtime::Error| {
        let reason = format!("{:?}", error.reason());
        format!("{}: {}", error.field(), error.origin().unwrap_or(&reason))
    };
    errors.iter().map(brief).collect()
}

#[track_caller]
pub fn read<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).unwrap()
}

/// The [`brief`] errors of a create.
#[track_caller]
pub fn create<T: DeserializeOwned + Validate>(json: &str) -> Vec<String> {
    brief(&read::<T>(json).validate().err().unwrap_or_default())
}

/// The [`brief`] errors of an update.
#[track_caller]
pub fn update<T: DeserializeOwned + Validate>(old: &str, new: &str) -> Vec<String> {
    brief(&read::<T>(new).validate_update(&read(old)).err().unwrap_or_default())
}

/// No errors.
pub const OK: [&str; 0] = [];

/// Compiles and runs the examples in the manual's pages on the runtime.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($page:ident: $path:literal),*) => {$(
            #[doc = include_str!(concat!("../../", $path))]
            struct $page;
        )*};
    }

    pages!(Tags: "docs/tags.md", ForeignTypes: "docs/foreign-types.md", Cel: "docs/cel.md", Errors: "docs/errors.md", Ratcheting: "docs/ratcheting.md", Types: "docs/types.md", Architecture: "docs/architecture.md", Readme: "README.md");
}

/// The errors of a create, as they print.
pub fn said<T: DeserializeOwned + Validate>(json: &str) -> Vec<String> {
    read::<T>(json).validate().err().iter().flatten().map(ToString::to_string).collect()
}

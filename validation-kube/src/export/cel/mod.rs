//! CEL for the API server: the constants of a schema, what a rule will cost, and its text.

pub(super) mod cost;
mod finish;
mod shorten;

use serde_json::Value as Json;
pub(super) use validation_cel::build::{FALSE, NULL, TRUE, all, any, count, function, word};
pub(super) use validation_cel::{Expr, Infix, Macro, Op};

/// Where an expression runs.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// In a CRD values are typed by the schema, names are escaped, and a null field is absent.
    /// In a policy values are plain JSON.
    pub is_crd: bool,
    /// The minor version of Kubernetes.
    pub minor: u32,
}

impl Dialect {
    /// For a value that no schema types.
    pub fn untyped(self) -> Self {
        Self { is_crd: false, ..self }
    }

    pub fn takes(self, expr: &Expr) -> bool {
        expr.since().is_some_and(|since| since <= self.minor)
    }
}

pub(super) fn constant(value: impl Into<Json>) -> Expr {
    match value.into() {
        Json::Null => NULL,
        Json::Bool(value) => value.into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Expr::from)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Op::List.verbatim(items.into_iter().map(constant)),
        Json::Object(entries) => Op::Map.verbatim(
            entries.into_iter().flat_map(|(key, value)| [constant(key), constant(value)]),
        ),
    }
}

/// Text for people, on one line and with nothing that a terminal would act on.
pub(super) fn printable(text: &str) -> String {
    validation_language::wording::Printable(text).to_string()
}

//! Semantic versions.

use std::sync::Arc;

use validation_language::parse::semver;

use super::operators::compared;
use crate::value::Abstract::Semver;
use crate::value::Value::{self, Abstract, Bool, Int, String as Text};
use crate::value::{Budget, Fault, Result, Version};

pub(super) fn call(name: &'static str, arguments: &[Value], _: &Budget) -> Result<Value> {
    let make = |text: Arc<str>| match (name, semver(&text).is_some()) {
        ("isSemver", is_valid) => Ok(Bool(is_valid)),
        (_, true) => Ok(Abstract(Semver(Version(text)))),
        (_, false) => Err(Fault::Function(name)),
    };
    match (name, arguments) {
        ("isSemver" | "semver", [Text(text)] | [Text(text), Bool(false)]) => make(text.clone()),
        ("isSemver" | "semver", [Text(text), Bool(true)]) => make(normalize(text).into()),
        (_, [Abstract(Semver(a)), Abstract(Semver(b))]) => {
            compared(name, semver(&a.0).cmp(&semver(&b.0)))
        }
        (_, [Abstract(Semver(version))]) => {
            let index = ["major", "minor", "patch"].iter().position(|it| *it == name);
            let (index, version) = index.zip(semver(&version.0)).ok_or(Fault::Overload(name))?;
            // Past 2⁶³ it wraps, as in the API server.
            Ok(Int(version.numbers[index].cast_signed()))
        }
        _ => Err(Fault::Overload(name)),
    }
}

/// Drops a `v` and leading zeros, and adds the numbers that are left out.
fn normalize(text: &str) -> String {
    let parts = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(|part| {
        match part.trim_start_matches('0') {
            _ if part.len() < 2 => part.to_owned(),
            digits if digits.starts_with(|it: char| it.is_ascii_digit()) => digits.to_owned(),
            rest => format!("0{rest}"),
        }
    });
    Vec::from_iter(parts.chain(std::iter::repeat("0".to_owned())).take(3)).join(".")
}

//! The named formats. They accept what the API server's do, and say what is wrong in our words.

use std::sync::LazyLock;

use validation_language::formats::Format;
use validation_language::pattern::{self, Regex};

use crate::constant::time;
use crate::value::Value::{self, String as Text};
use crate::value::{Abstract, Budget, Fault, Result};

/// A name, the format of ours that is most like it, and whether a string has it.
type Named = (&'static str, &'static str, fn(&str, &Format) -> bool);

const NAMED: &[Named] = &[
    ("dns1123Label", "k8s-short-name", same),
    ("dns1123Subdomain", "k8s-long-name", same),
    ("dns1035Label", "k8s-short-name", starts_with_letter),
    ("dns1123LabelPrefix", "k8s-short-name", |text, like| same(&completed(text), like)),
    ("dns1123SubdomainPrefix", "k8s-long-name", |text, like| same(&completed(text), like)),
    ("dns1035LabelPrefix", "k8s-short-name", |text, like| {
        starts_with_letter(&completed(text), like)
    }),
    ("qualifiedName", "k8s-label-key", same),
    ("labelValue", "k8s-label-value", same),
    ("uri", "uri", same),
    ("uuid", "k8s-uuid", |text, _| is_uuid(text)),
    ("byte", "byte", |text, like| !text.is_empty() && same(text, like)),
    ("date", "date", |text, _| time::date(text).is_some()),
    ("datetime", "date-time", |text, _| is_date_time(text)),
];

pub(super) fn call(name: &'static str, arguments: &[Value], _: &Budget) -> Result<Value> {
    let find = |name: &str| NAMED.iter().find(|named| named.0 == name);
    let format = |name| find(name).map(|named| Value::Abstract(Abstract::Format(named.0)));
    let result = match (name, arguments) {
        ("format.named", [Text(name)]) => Some(Value::optional(format(name))),
        ("validate", [Value::Abstract(Abstract::Format(name)), Text(text)]) => {
            find(name).and_then(|named| validate(named, text))
        }
        (_, []) => name.strip_prefix("format.").and_then(format),
        _ => None,
    };
    result.ok_or(Fault::Overload(name))
}

/// Nothing, or a list of what is wrong.
fn validate((name, like, accepts): &Named, text: &str) -> Option<Value> {
    let like = Format::named(like)?;
    let also = if name.starts_with("dns1035") { ", and start with a letter" } else { "" };
    let complaints = || Value::list(vec![format!("{}{also}", like.expected).into()]);
    Some(Value::optional((!accepts(text, like)).then(complaints)))
}

fn same(text: &str, like: &Format) -> bool {
    like.accepts(text)
}

fn starts_with_letter(text: &str, like: &Format) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic()) && like.accepts(text)
}

/// The API server puts a letter in the place of a last `-`, and of the byte before it.
fn completed(prefix: &str) -> String {
    match prefix.as_bytes() {
        [head @ .., _, b'-'] => String::from_utf8_lossy(head).into_owned() + "a",
        _ => prefix.to_owned(),
    }
}

fn is_uuid(text: &str) -> bool {
    static UUID: LazyLock<Regex> =
        LazyLock::new(|| regex("^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$"));
    UUID.is_match(text)
}

/// Any character may start the fraction, any offset will do, and a second `T` ends the check.
fn is_date_time(text: &str) -> bool {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^([01]\d|2[0-3])(:[0-5]\d){2}(.\d+)?([Zz]|[-+]\d\d:\d\d)$"));
    let mut parts = text.split(['T', 't']);
    parts.next().and_then(time::date).is_some() && parts.next().is_some_and(|it| TIME.is_match(it))
}

fn regex(source: &str) -> Regex {
    pattern::compile(source).expect("the pattern is valid")
}

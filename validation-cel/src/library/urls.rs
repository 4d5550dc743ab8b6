//! URLs.

use std::collections::BTreeMap;
use std::rc::Rc;

use validation_language::parse::{self, unescaped};

use crate::value::Value::{self, String as Text};
use crate::value::{Abstract, Budget, Fault, Result, Url};

pub(super) fn call(name: &'static str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    // A URL is read byte by byte, and more than once.
    budget.spend(arguments.iter().map(Value::bytes).sum())?;
    let read = |text| parse::url(text).ok_or(Fault::Function(name));
    match (name, arguments) {
        ("isURL", [Text(text)]) => Ok(parse::is_request_uri(text).into()),
        ("url", [Text(text)]) => {
            let url = Url { identity: identity(&read(text)?), text: text.clone() };
            Ok(Value::Abstract(Abstract::Url(Rc::new(url))))
        }
        (_, [Value::Abstract(Abstract::Url(url))]) => part(name, &read(&url.text)?, budget),
        _ => Err(Fault::Overload(name)),
    }
}

fn part(name: &'static str, url: &parse::Url, budget: &Budget) -> Result<Value> {
    let host = || decode(url.host.unwrap_or_default()).unwrap_or_default();
    Ok(match name {
        "getScheme" => url.scheme.to_ascii_lowercase().into(),
        "getHost" => host().into(),
        "getHostname" => split_host(&host()).0.into(),
        "getPort" => split_host(&host()).1.into(),
        "getEscapedPath" => escape(url.path, b"").into(),
        "getQuery" => query(url.query.unwrap_or_default(), budget)?,
        _ => return Err(Fault::Overload(name)),
    })
}

/// The name without brackets, and the port.
fn split_host(host: &str) -> (&str, &str) {
    let split =
        host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|it| it.is_ascii_digit()));
    let (name, port) = split.unwrap_or((host, ""));
    (name.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(name), port)
}

/// Go skips a pair that has a `;` or a malformed escape.
fn query(text: &str, budget: &Budget) -> Result<Value> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for pair in text.replace('+', " ").split('&').filter(|it| !it.is_empty() && !it.contains(';')) {
        budget.spend(4)?;
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        if let (Some(key), Some(value)) = (decode(key), decode(value)) {
            values.entry(key).or_default().push(value.into());
        }
    }
    Ok(Value::map(values.into_iter().map(|(key, values)| (key.into(), Value::list(values)))))
}

fn decode(text: &str) -> Option<String> {
    let bytes = unescaped(text).map(|byte| Some(byte?.0)).collect::<Option<Vec<_>>>()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// A path is kept as written if it needs no more escapes. Otherwise all of it is escaped anew.
fn escape(text: &str, also_plain: &[u8]) -> String {
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric()
            || b"-._~$&+,/:;=@".contains(&byte)
            || also_plain.contains(&byte)
    };
    if text.bytes().all(|byte| is_plain(byte) || b"!'()*[]%".contains(&byte)) {
        return text.to_owned();
    }
    let spell = |(byte, _)| match is_plain(byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    unescaped(text).flatten().map(spell).collect()
}

/// The API server compares URLs by the text that it would print for them.
fn identity(url: &parse::Url) -> Vec<Option<String>> {
    let mut user = url.user.into_iter().flat_map(|user| user.splitn(2, ':'));
    vec![
        Some(url.scheme.to_ascii_lowercase()),
        Some(url.opaque.to_owned()),
        user.next().and_then(decode),
        user.next().and_then(decode),
        url.host.filter(|host| !(host.is_empty() && url.path.is_empty())).and_then(decode),
        Some(escape(url.path, b"")),
        url.query.map(str::to_owned),
        Some(escape(url.fragment, b"?!()*")),
    ]
}

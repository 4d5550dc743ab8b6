use std::collections::HashSet;

use kube::core::GroupVersionKind;
use serde::{Serialize, Serializer};
use validation_runtime::{Error, ErrorList, Quoted, Report};

use crate::Scheme;
use crate::admission::review::{API_VERSION, KIND, Review};
use crate::scheme::decode;

/// The API server passes on this many characters of warnings. Past that, it cuts each one short
/// and silently drops the rest.
const MAX_WARNINGS_CHARS: usize = 4096;
const MAX_WARNING_CHARS: usize = 256;

/// How many errors the message repeats. The causes hold them all.
const MAX_ERRORS_IN_MESSAGE: usize = 20;

/// The answer to a review. It serialises as the `AdmissionReview` that the API server expects.
#[derive(Debug)]
pub struct Response {
    uid: String,
    kind: GroupVersionKind,
    name: String,
    report: Report,
}

impl Response {
    /// `body` is the text of the review, from which the secrets are read if there is a finding.
    pub(super) fn new<O>(
        scheme: &Scheme,
        body: &[u8],
        review: &Review<O>,
        mut report: Report,
    ) -> Self {
        let mut name = review.name.clone().unwrap_or_default();
        if report != Report::default()
            && let Some(kind) = scheme.kind(&review.kind).or_else(|| review.client_kind(scheme))
        {
            let read = |side| decode::peek(str::from_utf8(body).ok()?, &["request", side]);
            let secrets =
                scheme.secrets(kind, ["object", "oldObject"].into_iter().filter_map(read));
            (name, report) = (secrets.mask(&name).to_owned(), secrets.scrub(report));
        }
        Self { uid: review.uid.clone(), kind: review.client_name().clone(), name, report }
    }

    /// Whether the request may go ahead.
    pub fn is_allowed(&self) -> bool {
        self.report.errors().is_empty()
    }

    /// All that the validation found.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// A denial in the shape of a built-in one, which kubectl prints one cause a line.
    fn status(&self) -> Status<'_> {
        let (GroupVersionKind { group, kind, .. }, errors) = (&self.kind, self.report.errors());
        let dot = if group.is_empty() { "" } else { "." };
        let subject = format!("{kind}{dot}{group} {}", Quoted(&self.name));
        Status {
            status: "Failure",
            code: 422,
            reason: "Invalid",
            message: format!("{subject} is invalid: {}", summary(errors)),
            details: Details { group, kind, name: &self.name, causes: errors },
        }
    }
}

impl Serialize for Response {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let allowed = self.is_allowed();
        let status = (!allowed).then(|| self.status());
        let warnings = warnings(self.report.warnings());
        let response = Verdict { uid: &self.uid, allowed, status, warnings };
        Envelope { api_version: API_VERSION, kind: KIND, response }.serialize(serializer)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    api_version: &'a str,
    kind: &'a str,
    response: Verdict<'a>,
}

#[derive(Serialize)]
struct Verdict<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Status<'a> {
    status: &'a str,
    code: u16,
    reason: &'a str,
    message: String,
    details: Details<'a>,
}

#[derive(Serialize)]
struct Details<'a> {
    group: &'a str,
    kind: &'a str,
    name: &'a str,
    causes: &'a ErrorList,
}

fn summary(errors: &[Error]) -> String {
    if let [error] = errors {
        return error.to_string();
    }
    let mut parts: Vec<_> =
        errors.iter().take(MAX_ERRORS_IN_MESSAGE).map(Error::to_string).collect();
    if errors.len() > parts.len() {
        parts.push(format!("and {} more", errors.len() - parts.len()));
    }
    format!("[{}]", parts.join(", "))
}

/// The warnings, whole if they fit. Otherwise as many as fit, and a last one that counts the rest.
fn warnings(found: &ErrorList) -> Vec<String> {
    let mut seen = HashSet::new();
    let all: Vec<_> =
        found.iter().map(Error::to_string).filter(|it| seen.insert(it.clone())).collect();
    if all.iter().map(|text| text.chars().count()).sum::<usize>() <= MAX_WARNINGS_CHARS {
        return all;
    }
    let mut used = 0;
    let fits = |text: &String| {
        used += text.chars().count();
        used <= MAX_WARNINGS_CHARS - MAX_WARNING_CHARS
    };
    let mut kept: Vec<_> = all.iter().map(|text| shorten(text)).take_while(fits).collect();
    if all.len() > kept.len() {
        kept.push(format!("and {} more warnings", all.len() - kept.len()));
    }
    kept
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(MAX_WARNING_CHARS - "...".len()) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

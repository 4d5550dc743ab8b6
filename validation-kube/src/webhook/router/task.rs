//! The two things that the API server asks for.

use std::fmt;

use axum::Json;
use axum::response::{IntoResponse, Response};
use kube::core::{GroupVersionKind, TypeMeta};

use crate::scheme::decode::peek;
use crate::webhook::request::kind_served_as;
use crate::webhook::{CONVERSION_PATH, PATH, Webhook};
use crate::{Kind, Scheme};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    Admission,
    Conversion,
}

impl Task {
    pub const ALL: [Self; 2] = [Self::Admission, Self::Conversion];

    pub fn path(self) -> &'static str {
        match self {
            Self::Admission => PATH,
            Self::Conversion => CONVERSION_PATH,
        }
    }

    pub fn run(self, webhook: &Webhook, body: &[u8]) -> Response {
        match self {
            Self::Admission => webhook.review(body).map(Json).into_response(),
            Self::Conversion => webhook.convert(body).map(Json).into_response(),
        }
    }

    /// The position of the first version of the kind that a body is about.
    pub fn kind(self, scheme: &Scheme, body: &[u8]) -> Option<usize> {
        let version = self.version(scheme, str::from_utf8(body).ok()?)?;
        scheme.kinds().iter().position(|kind| kind.is_version_of(version))
    }

    fn version<'s>(self, scheme: &'s Scheme, json: &str) -> Option<&'s Kind> {
        match self {
            // A subresource may carry another kind, which only its resource tells.
            Self::Admission => (scheme.kind(&peek(json, &["request", "kind"])?))
                .or_else(|| kind_served_as(scheme, &peek(json, &["request", "resource"])?)),
            Self::Conversion => {
                let objects: Vec<TypeMeta> = peek(json, &["request", "objects"])?;
                scheme.kind(&GroupVersionKind::try_from(objects.first()?).ok()?)
            }
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Admission => "reviews of",
            Self::Conversion => "conversions of",
        })
    }
}

//! A webhook that validates the kinds of a [`Scheme`], and converts between their versions.

mod async_checks;
mod configuration;
#[cfg(feature = "server")]
mod connection_limit;
mod conversion;
mod request;
mod response;
#[cfg(feature = "router")]
mod router;
mod scale;
#[cfg(feature = "server")]
mod server;
mod stand_in;
#[cfg(feature = "server")]
mod tls;
mod typed;

use std::sync::Arc;

use validation_runtime::{Error, Operation, Report};

pub use configuration::{Endpoint, configuration, conversion};
pub use conversion::ConversionResponse;
pub use response::Response;
#[cfg(feature = "cli")]
pub(crate) use scale::replicas_path;
pub use scale::{LookupError, Stored};
#[cfg(feature = "server")]
pub use server::{Server, ServerError};

use crate::Scheme;
pub use crate::admission::async_check::{AsyncCheck, CheckError};
pub use crate::admission::request::Admission;
pub use crate::admission::review::{BadReview, MAX_REVIEW_BYTES, Verb};
use crate::admission::review::{Review, TextReview, Write};
use crate::scheme::request::refusal;
use crate::scheme::unknown_kind;

/// The path at which `AdmissionReview`s are expected.
pub const PATH: &str = "/validate";

/// The path at which `ConversionReview`s are expected.
pub const CONVERSION_PATH: &str = "/convert";

/// Answers `AdmissionReview`s and `ConversionReview`s.
pub struct Webhook {
    scheme: Arc<Scheme>,
    operation: Operation,
    lookup: Option<scale::Lookup>,
    #[cfg(feature = "router")]
    client: Option<kube::Client>,
}

impl Webhook {
    /// A webhook that enforces the scheme's rules, with the scheme's options.
    pub fn new(scheme: impl Into<Arc<Scheme>>) -> Self {
        Self {
            scheme: scheme.into(),
            operation: Operation::new(),
            lookup: None,
            #[cfg(feature = "router")]
            client: None,
        }
    }

    /// Only counts what `beta` rules find, instead of enforcing them.
    #[must_use]
    pub fn shadow_beta(mut self) -> Self {
        self.operation = self.operation.shadow_beta();
        self
    }

    /// Answers one `admission.k8s.io/v1` review. A panicking rule denies that request only.
    ///
    /// It blocks until the rules and the async checks are done. In async code, call
    /// [`review_async`](Self::review_async).
    ///
    /// # Errors
    /// If `body` is not such a review. An object that does not deserialise is denied instead.
    pub fn review(&self, body: &[u8]) -> Result<Response, BadReview> {
        request::check_size(body)?;
        let response = typed::review(self, body).map_or_else(|| self.review_as_text(body), Ok)?;
        let verdict = if response.is_allowed() { "allowed" } else { "denied" };
        metrics::counter!("admission_reviews_total", "verdict" => verdict).increment(1);
        Ok(response)
    }

    /// Runs [`review`](Self::review) on one of tokio's blocking threads.
    ///
    /// # Errors
    /// As for `review`.
    pub async fn review_async(
        self: &Arc<Self>,
        body: impl AsRef<[u8]> + Send + 'static,
    ) -> Result<Response, BadReview> {
        let webhook = self.clone();
        let work = tokio::task::spawn_blocking(move || webhook.review(body.as_ref()));
        work.await.expect("a review catches its panics, and the runtime is still running")
    }

    fn review_as_text(&self, body: &[u8]) -> Result<Response, BadReview> {
        let review = Review::parse(body)?;
        let report = match review.write()? {
            Some(write) => self.judge(&review, write.as_text()),
            None => self.judge_delete(&review),
        };
        Ok(Response::new(&self.scheme, body, &review, report.unwrap_or_else(refusal)))
    }

    fn operation<O>(&self, review: &Review<O>) -> Operation {
        self.operation.clone().subresource(review.subresource())
    }

    fn judge(&self, review: &TextReview, write: Write<str>) -> Result<Report, Error> {
        let (operation, delivered) = (self.operation(review), &review.kind);
        let kind = review.client_kind(&self.scheme).or_else(|| self.scheme.kind(delivered));
        let kind = kind.ok_or_else(|| unknown_kind(&delivered.api_version(), &delivered.kind))?;
        if review.carries_scale() {
            return self.judge_scale(kind, &operation, review, write);
        }
        self.judge_as(kind.subresource(&operation).unwrap_or(kind), &operation, review, &write)
    }
}

fn join(first: Report, second: Report) -> Report {
    let (mut errors, mut warnings, mut shadowed) = first.into_parts();
    let (more_errors, more_warnings, more_shadowed) = second.into_parts();
    errors.extend(more_errors);
    warnings.extend(more_warnings);
    shadowed.extend(more_shadowed);
    Report::new(errors, warnings, shadowed)
}

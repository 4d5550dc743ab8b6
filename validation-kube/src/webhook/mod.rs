//! A webhook that validates the kinds of a [`Scheme`], and converts between their versions.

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

use validation_runtime::{Operation, Report};

pub use configuration::{Endpoint, configuration, conversion};
pub use conversion::ConversionResponse;
pub use response::Response;
pub use scale::{LookupError, Stored};
#[cfg(feature = "server")]
pub use server::{Server, ServerError};

use crate::Scheme;
pub use crate::admission::review::{BadReview, MAX_REVIEW_BYTES};
use crate::admission::review::{Review, TextReview, Write};

/// The path at which `AdmissionReview`s are expected.
pub const PATH: &str = "/validate";

/// The path at which `ConversionReview`s are expected.
pub const CONVERSION_PATH: &str = "/convert";

/// Answers `AdmissionReview`s and `ConversionReview`s.
pub struct Webhook {
    scheme: Arc<Scheme>,
    operation: Operation,
    lookup: Option<scale::Lookup>,
}

impl Webhook {
    /// A webhook that enforces the scheme's rules, with the scheme's options.
    pub fn new(scheme: impl Into<Arc<Scheme>>) -> Self {
        Self { scheme: scheme.into(), operation: Operation::new(), lookup: None }
    }

    /// Only counts what `beta` rules find, instead of enforcing them.
    #[must_use]
    pub fn shadow_beta(mut self) -> Self {
        self.operation = self.operation.shadow_beta();
        self
    }

    /// Answers one `admission.k8s.io/v1` review. A panicking rule denies that request only.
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

    fn review_as_text(&self, body: &[u8]) -> Result<Response, BadReview> {
        let review = Review::parse(body)?;
        let report = review.write()?.map(|write| self.judge(&review, write.as_text()));
        Ok(Response::new(&review, report.unwrap_or_default()))
    }

    fn operation<O>(&self, review: &Review<O>) -> Operation {
        self.operation.clone().subresource(review.subresource())
    }

    fn judge(&self, review: &TextReview, write: Write<str>) -> Report {
        let operation = self.operation(review);
        match review.client_kind(&self.scheme) {
            Some(kind) if review.carries_scale() => {
                self.judge_scale(kind, &operation, review, write)
            }
            kind => {
                let name = kind.map_or(&review.kind, |kind| kind.gvk());
                self.scheme.validate_json(name, &operation, write.new, write.old)
            }
        }
    }
}

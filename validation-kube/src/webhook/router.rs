use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use http_body_util::BodyExt;
use kube::api::{Api, DynamicObject};
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::{BadReview, CONVERSION_PATH, MAX_REVIEW_BYTES, PATH, Webhook};

/// The API server gives up on a webhook after this long.
pub(super) const CLIENT_TIMEOUT: Duration = Duration::from_secs(10);
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(5);

const MAX_CONCURRENT_REVIEWS: usize = 512;
/// Larger reviews share a budget of memory. Ordinary ones never wait behind them.
const SMALL_REVIEW_BYTES: usize = 256 << 10;
const LARGE_REVIEWS_BUDGET: usize = 2 * MAX_REVIEW_BYTES;

impl Webhook {
    /// Answers `POST` at [`PATH`] and [`CONVERSION_PATH`], with limits on size, time and memory.
    pub fn into_router(self) -> Router {
        router(self, CLIENT_TIMEOUT)
    }

    /// Gives a client to the async checks, and uses it as the [`lookup`](Self::lookup). It needs
    /// `get` on the kinds that scale.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[must_use]
    pub fn client(mut self, client: kube::Client) -> Self {
        self.client = Some(client.clone());
        let runtime = Handle::current();
        self.lookup(move |stored| {
            let api: Api<DynamicObject> = match stored.namespace {
                Some(namespace) => Api::namespaced_with(client.clone(), namespace, stored.resource),
                None => Api::all_with(client.clone(), stored.resource),
            };
            let object = async { timeout(LOOKUP_TIMEOUT, api.get(stored.name)).await };
            Ok(serde_json::to_value(runtime.block_on(object)??)?)
        })
    }
}

pub(super) fn router(webhook: Webhook, client_timeout: Duration) -> Router {
    let review: Work = |webhook, body| webhook.review(body).map(Json).into_response();
    let convert: Work = |webhook, body| webhook.convert(body).map(Json).into_response();
    let handler = |work| post(move |State(service), body| answer(service, work, body));
    Router::new().route(PATH, handler(review)).route(CONVERSION_PATH, handler(convert)).with_state(
        Arc::new(Service {
            webhook,
            client_timeout,
            reviews: Arc::new(Semaphore::new(MAX_CONCURRENT_REVIEWS)),
            large_bytes: Arc::new(Semaphore::new(LARGE_REVIEWS_BUDGET)),
        }),
    )
}

type Work = fn(&Webhook, &[u8]) -> Response;

struct Service {
    webhook: Webhook,
    client_timeout: Duration,
    reviews: Arc<Semaphore>,
    large_bytes: Arc<Semaphore>,
}

/// A body, and the permits that account for its memory.
struct Received {
    bytes: Vec<u8>,
    _permits: (OwnedSemaphorePermit, Option<OwnedSemaphorePermit>),
}

async fn answer(service: Arc<Service>, work: Work, body: Body) -> Response {
    let received = match timeout(service.client_timeout, service.receive(body)).await {
        Ok(Ok(received)) => received,
        Ok(Err(bad)) => return bad.into_response(),
        Err(_) => {
            return (StatusCode::REQUEST_TIMEOUT, "the review took too long\n").into_response();
        }
    };
    // The permits go with the work, which carries on if the client hangs up.
    let work = tokio::task::spawn_blocking(move || service.answer(work, received));
    work.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

impl Service {
    async fn receive(&self, mut body: Body) -> Result<Received, BadReview> {
        let at_most = match body.size_hint().upper().map(usize::try_from) {
            Some(Ok(declared)) if declared <= MAX_REVIEW_BYTES => declared,
            Some(_) => return Err(BadReview::TooLarge),
            None => MAX_REVIEW_BYTES,
        };
        let turn = acquire(&self.reviews, 1).await;
        let (mut bytes, mut room) = (Vec::new(), None);
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|error| BadReview::Malformed(error.to_string()))?;
            let Some(chunk) = frame.data_ref() else { continue };
            let length = bytes.len() + chunk.len();
            if length > at_most {
                return Err(BadReview::TooLarge);
            }
            // Taking all the room at once means that no two requests wait for each other.
            if length > SMALL_REVIEW_BYTES && room.is_none() {
                room = Some(acquire(&self.large_bytes, at_most).await);
                bytes.reserve_exact(at_most - bytes.len());
            }
            bytes.extend_from_slice(chunk);
        }
        Ok(Received { bytes, _permits: (turn, room) })
    }

    fn answer(&self, work: Work, received: Received) -> Response {
        work(&self.webhook, &received.bytes)
    }
}

async fn acquire(semaphore: &Arc<Semaphore>, permits: usize) -> OwnedSemaphorePermit {
    let permits = u32::try_from(permits).expect("a review is smaller than 4 GiB");
    semaphore.clone().acquire_many_owned(permits).await.expect("the semaphore is never closed")
}

impl IntoResponse for BadReview {
    fn into_response(self) -> Response {
        let status = match self {
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Malformed(_) | Self::MalformedConversion(_) => StatusCode::BAD_REQUEST,
        };
        (status, format!("{self}\n")).into_response()
    }
}

//! The webhook over HTTP: a body is received, waits in its kind's lane, and is judged on a thread.

mod intake;
mod lanes;
mod room;
mod task;
mod weight;
mod workers;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{ErrorResponse, IntoResponse, Response};
use axum::routing::post;
use kube::api::{Api, DynamicObject};
use tokio::runtime::Handle;
use tokio::time::timeout;

use super::{BadReview, Webhook};
use intake::Intake;
use lanes::{Lanes, Turn};
use task::Task;

/// The API server gives up on a webhook after this long.
pub(super) const CLIENT_TIMEOUT: Duration = Duration::from_secs(10);
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest that the API server can be told to wait.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(30);

impl Webhook {
    /// Answers `POST` at [`PATH`](super::PATH) and [`CONVERSION_PATH`](super::CONVERSION_PATH),
    /// with limits on size, time and memory.
    pub fn into_router(self) -> Router {
        Service::new(self, CLIENT_TIMEOUT).router()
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

pub(super) struct Service {
    webhook: Arc<Webhook>,
    client_timeout: Duration,
    intake: Intake,
    lanes: Lanes,
}

impl Service {
    pub fn new(webhook: Webhook, client_timeout: Duration) -> Arc<Self> {
        let (intake, lanes) = (Intake::new(), Lanes::new(&webhook.scheme));
        Arc::new(Self { webhook: webhook.into(), client_timeout, intake, lanes })
    }

    pub fn router(self: &Arc<Self>) -> Router {
        Task::ALL.into_iter().fold(Router::new(), |router, task| {
            let service = self.clone();
            router.route(task.path(), post(async move |body| service.answer(task, body).await))
        })
    }

    /// A failure if some kind has had no turn for as long as a client waits.
    #[cfg(feature = "server")]
    pub fn health(&self) -> (StatusCode, String) {
        match self.lanes.stuck(self.client_timeout).as_slice() {
            [] => (StatusCode::OK, "ok\n".into()),
            stuck => (StatusCode::SERVICE_UNAVAILABLE, format!("stuck: {}\n", stuck.join(", "))),
        }
    }

    /// If the client hangs up, this is dropped, and a review that is still waiting never runs.
    async fn answer(&self, task: Task, body: Body) -> Result<Response, ErrorResponse> {
        let received = timeout(self.client_timeout, self.intake.receive(body)).await;
        let received =
            received.map_err(|_| (StatusCode::REQUEST_TIMEOUT, "the review took too long\n"))??;
        let weight = weight::weigh(&received.bytes)?;
        let lane = self.lanes.of(task, task.kind(&self.webhook.scheme, &received.bytes));
        let overloaded = || {
            metrics::counter!("admission_reviews_shed_total").increment(1);
            (StatusCode::SERVICE_UNAVAILABLE, format!("too many {} are waiting\n", lane.name))
        };
        let queued = lane.join(&received.bytes).ok_or_else(overloaded)?;
        let body = received.into_bytes();
        let turn = timeout(QUEUE_TIMEOUT, self.lanes.turn(lane, weight)).await;
        let Turn { places, workers } = turn.map_err(|_| overloaded())?;
        let webhook = self.webhook.clone();
        // The places go with the work, which carries on if the client hangs up. They come back
        // here, so that the next review finds this one's thread idle and needs no new one.
        let work = workers.run(move || (task.run(&webhook, &body), queued, places));
        Ok(work.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?.0)
    }
}

impl IntoResponse for BadReview {
    fn into_response(self) -> Response {
        let status = match self {
            Self::TooLarge | Self::TooManyValues => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Malformed(_) | Self::MalformedConversion(_) => StatusCode::BAD_REQUEST,
        };
        (status, format!("{self}\n")).into_response()
    }
}

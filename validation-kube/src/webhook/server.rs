use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::routing::get;
use axum_server::Handle;
use axum_server::tls_rustls::RustlsAcceptor;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};

use super::Webhook;
use super::connection_limit::ConnectionLimit;
use super::router::{CLIENT_TIMEOUT, Service};
use super::tls::Identity;

/// Longer than the 90 s for which the API server keeps an idle connection. If we closed one first,
/// a review could be lost on it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);

/// Less than the 30 s that Kubernetes gives a pod to stop.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(20);

/// An API server opens one for each review under way, and by default has at most 600 requests.
const MAX_CONNECTIONS: usize = 4096;
const CONNECTION_BUFFER_BYTES: usize = 64 << 10;

/// Why the server cannot run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// The certificate or its key is unusable.
    #[error("cannot use the certificate {certificate:?} with the key {key:?}: {why}")]
    Tls {
        /// The certificate's file.
        certificate: PathBuf,
        /// The key's file.
        key: PathBuf,
        /// What is wrong with them.
        why: io::Error,
    },
    /// The address is unusable.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
}

/// A [`Webhook`] behind TLS, with `/healthz` and `/metrics`.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    identity: Identity,
    client_timeout: Duration,
    max_connections: usize,
    render_metrics: Option<Arc<dyn Fn() -> String + Send + Sync>>,
}

impl Server {
    /// Listens on `address`. The two PEM files are read again whenever they change.
    ///
    /// # Errors
    /// If the address or the files are unusable.
    pub async fn bind(
        address: SocketAddr,
        certificate: impl AsRef<Path>,
        key: impl AsRef<Path>,
    ) -> Result<Self, ServerError> {
        let identity = Identity::load(certificate.as_ref(), key.as_ref()).await?;
        let unusable = |error| ServerError::Listen(address, error);
        let listener = TcpListener::bind(address).map_err(unusable)?;
        let address = listener.local_addr().map_err(unusable)?;
        Ok(Self {
            listener,
            address,
            identity,
            client_timeout: CLIENT_TIMEOUT,
            max_connections: MAX_CONNECTIONS,
            render_metrics: None,
        })
    }

    /// The address, with the port that the system chose if it was 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// How long a client may take over each of the handshake, its first headers and a body, and
    /// how long it may leave an answer unread. `/healthz` fails once a kind has had no turn for
    /// this long. The default is 10 s.
    #[must_use]
    pub fn client_timeout(mut self, timeout: Duration) -> Self {
        self.client_timeout = timeout;
        self
    }

    /// How many connections may be open. Further ones are closed at once. The default is 4,096.
    #[must_use]
    pub fn max_connections(mut self, limit: usize) -> Self {
        self.max_connections = limit;
        self
    }

    /// Gives the text of `/metrics`, in a program that installs a `metrics` recorder of its own.
    /// Otherwise the server installs a Prometheus one.
    #[must_use]
    pub fn metrics(mut self, render: impl Fn() -> String + Send + Sync + 'static) -> Self {
        self.render_metrics = Some(Arc::new(render));
        self
    }

    /// Serves until `shutdown` completes, and then finishes the requests under way. It returns
    /// after 20 s at the latest, and a rule that is still running does not hold up the program's end.
    ///
    /// # Errors
    /// If the listener fails.
    pub async fn run(
        self,
        webhook: Webhook,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), ServerError> {
        let render_metrics = self.render_metrics.unwrap_or_else(|| {
            let recorder = RECORDER.clone();
            Arc::new(move || recorder.render())
        });
        let service = Service::new(webhook, self.client_timeout);
        let routes = service
            .router()
            .route("/healthz", get(async move || service.health()))
            .route("/metrics", get(move || async move { render_metrics() }));

        let failed = |error| ServerError::Listen(self.address, error);
        let handle = Handle::new();
        let limit = ConnectionLimit {
            server: handle.clone(),
            max_connections: self.max_connections,
            write_timeout: self.client_timeout,
        };
        let tls = RustlsAcceptor::new(self.identity.config.clone());
        let mut server = axum_server::from_tcp(self.listener)
            .map_err(failed)?
            .acceptor(tls.handshake_timeout(self.client_timeout).acceptor(limit))
            .first_request_timeout(self.client_timeout)
            .handle(handle.clone())
            .http1_only();
        let mut http = server.http_builder().http1();
        http.header_read_timeout(IDLE_TIMEOUT).max_buf_size(CONNECTION_BUFFER_BYTES);

        let housekeeping = async {
            tokio::select! {
                () = shutdown => handle.graceful_shutdown(Some(SHUTDOWN_TIMEOUT)),
                never = self.identity.keep_fresh() => match never {},
            }
            Ok(())
        };
        tokio::try_join!(server.serve(routes.into_make_service()), housekeeping).map_err(failed)?;
        Ok(())
    }
}

static RECORDER: LazyLock<PrometheusHandle> = LazyLock::new(|| {
    let recorder = PrometheusBuilder::new().build_recorder();
    let handle = recorder.handle();
    if metrics::set_global_recorder(recorder).is_err() {
        tracing::warn!("/metrics is empty: pass this program's own recorder to `Server::metrics`");
    }
    handle
});

//! A server on loopback, with a certificate of its own.

use std::net::SocketAddr;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rcgen::Certificate;
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use validation_kube::webhook::{Server, ServerError, Webhook};

pub struct Running {
    pub address: SocketAddr,
    pub certificate: Certificate,
    pub folder: TempDir,
    stop: Option<oneshot::Sender<()>>,
    task: JoinHandle<Result<(), ServerError>>,
    runtime: Runtime,
}

impl Running {
    pub fn start(timeout: Duration, webhook: impl AsyncFnOnce() -> Webhook) -> Self {
        Self::start_with(|server| server.client_timeout(timeout), webhook)
    }

    pub fn start_with(
        configure: impl FnOnce(Server) -> Server,
        webhook: impl AsyncFnOnce() -> Webhook,
    ) -> Self {
        let (runtime, folder) = (Runtime::new().unwrap(), TempDir::new().unwrap());
        let certificate = issue_certificate(folder.path());
        let server = configure(runtime.block_on(bind(folder.path())).unwrap());
        let (address, webhook) = (server.address(), runtime.block_on(webhook()));
        let (stop, stopped) = oneshot::channel();
        let task = runtime.spawn(server.run(webhook, async { _ = stopped.await }));
        Self { address, certificate, folder, stop: Some(stop), task, runtime }
    }

    pub fn begin_shutdown(&mut self) {
        self.stop = None;
    }

    pub fn finish(self) {
        self.runtime.block_on(self.task).unwrap().unwrap();
    }
}

pub async fn bind(folder: &Path) -> Result<Server, ServerError> {
    Server::bind(([127, 0, 0, 1], 0).into(), folder.join("tls.crt"), folder.join("tls.key")).await
}

pub fn issue_certificate(folder: &Path) -> Certificate {
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    std::fs::write(folder.join("tls.crt"), issued.cert.pem()).unwrap();
    std::fs::write(folder.join("tls.key"), issued.signing_key.serialize_pem()).unwrap();
    issued.cert
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it did not happen in time");
        sleep(Duration::from_millis(50));
    }
}

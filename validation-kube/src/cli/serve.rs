use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{FeatureGates, Outcome};
use crate::webhook::{PATH, Server, Webhook};
use crate::{Scheme, cluster};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The certificate chain, in PEM; read again when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: PathBuf,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE")]
    tls_key: PathBuf,
    /// Where to listen; in a pod, use 0.0.0.0:8443
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:8443")]
    listen: SocketAddr,
    #[command(flatten)]
    gates: FeatureGates,
    /// Only count what `beta` rules find, instead of enforcing them
    #[arg(long)]
    shadow_beta: bool,
    /// Let this annotation, set to "true", turn an object's `tightened` and `beta` errors into
    /// warnings
    #[arg(long, value_name = "KEY")]
    lift_annotation: Option<String>,
}

impl Arguments {
    pub(super) async fn run(self, scheme: Scheme) -> Outcome {
        let webhook = self.webhook(scheme)?;
        start_logging();
        let server = Server::bind(self.listen, &self.tls_cert, &self.tls_key).await?;
        let (shutdown, webhook) = (termination()?, with_cluster(webhook).await);
        tracing::info!("listening on https://{}{PATH}", server.address());
        server.run(webhook, shutdown).await?;
        Ok(ExitCode::SUCCESS)
    }

    fn webhook(&self, scheme: Scheme) -> Outcome<Webhook> {
        let scheme = self.gates.enable.iter().try_fold(scheme, Scheme::enable)?;
        let webhook =
            Webhook::new(self.lift_annotation.iter().try_fold(scheme, Scheme::lift_annotation)?);
        Ok(if self.shadow_beta { webhook.shadow_beta() } else { webhook })
    }
}

fn start_logging() {
    let logger = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false);
    // This fails only if the program has a subscriber of its own, which then gets our events.
    let _ = logger.log_internal_errors(false).try_init();
}

async fn with_cluster(webhook: Webhook) -> Webhook {
    let connect = async || Outcome::Ok(kube::Client::try_from(cluster::config().await?)?);
    match connect().await {
        Ok(client) => webhook.client(client),
        Err(error) => {
            tracing::warn!(%error, "no cluster: a scale or a check that needs it is denied");
            webhook
        }
    }
}

/// Completes on Ctrl-C, or on the SIGTERM with which Kubernetes stops a pod.
fn termination() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut stop = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut stop = tokio::signal::windows::ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = stop.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
        tracing::info!("finishing the requests under way");
    })
}

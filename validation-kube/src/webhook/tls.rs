use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum_server::tls_rustls::RustlsConfig;

use super::ServerError;

/// Kubernetes swaps a mounted Secret through symbolic links, which file watchers tend to miss.
const RELOAD_INTERVAL: Duration = Duration::from_secs(1);

/// The server's certificate and key, kept in step with their files.
pub(super) struct Identity {
    certificate: PathBuf,
    key: PathBuf,
    pub config: RustlsConfig,
}

impl Identity {
    pub async fn load(certificate: &Path, key: &Path) -> Result<Self, ServerError> {
        let (certificate, key) = (certificate.to_owned(), key.to_owned());
        let config = match RustlsConfig::from_pem_file(&certificate, &key).await {
            Ok(config) => config,
            Err(why) => return Err(ServerError::Tls { certificate, key, why }),
        };
        // Offer no HTTP/2: the server's limits on time and memory are set for HTTP/1.
        let mut http1 = Arc::unwrap_or_clone(config.get_inner());
        http1.alpn_protocols.clear();
        config.reload_from_config(http1.into());
        Ok(Self { certificate, key, config })
    }

    /// Files that cannot be used, as in the middle of a rotation, leave the old pair in service.
    pub async fn keep_fresh(&self) -> Infallible {
        let mut seen = None;
        loop {
            tokio::time::sleep(RELOAD_INTERVAL).await;
            let contents = [&self.certificate, &self.key].map(|path| std::fs::read(path).ok());
            if seen.replace(contents.clone()) == Some(contents) {
                continue;
            }
            match Self::load(&self.certificate, &self.key).await {
                Ok(fresh) => self.config.reload_from_config(fresh.config.get_inner()),
                Err(error) => tracing::warn!(%error, "keeping the previous certificate"),
            }
        }
    }
}

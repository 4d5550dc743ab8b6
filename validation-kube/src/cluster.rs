//! The cluster of the current kubeconfig, or of the pod.

use hyper_util::client::proxy::matcher::Matcher;
use kube::Config;
use kube::config::InferConfigError;

pub(crate) async fn config() -> Result<Config, InferConfigError> {
    let mut config = Config::infer().await?;
    // Before version 5, kube reads HTTPS_PROXY but not NO_PROXY.
    let exempt = ["NO_PROXY", "no_proxy"].map(|name| std::env::var(name).unwrap_or_default());
    config.proxy_url.take_if(|proxy| {
        let proxies = Matcher::builder().all(proxy.to_string()).no(exempt.join(","));
        proxies.build_strict().is_ok_and(|it| it.intercept(&config.cluster_url).is_none())
    });
    Ok(config)
}

//! The cluster's stored objects, one page at a time. Every request is a `GET`.

use std::error::Error;

use kube::api::ListParams;
use kube::core::{DynamicObject, ListMeta, Request, Resource};
use kube::{Client, Config};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Tally;
use crate::Kind;

#[derive(Deserialize)]
struct Page {
    metadata: ListMeta,
    items: Vec<Box<RawValue>>,
}

/// Reads each registered kind once, in its storage version, with the current kubeconfig.
pub(crate) async fn read_cluster(
    namespace: Option<&str>,
    page_size: u32,
    tally: &mut Tally<'_>,
) -> Result<(), Box<dyn Error>> {
    let config = Config::infer().await.map_err(|error| format!("found no cluster: {error}"))?;
    let cluster = config.cluster_url.clone();
    let client = Client::try_from(config)?;
    let kinds = tally.scheme.kinds();
    for kind in kinds.iter().filter(|kind| is_audited(kind, kinds)) {
        if namespace.is_none() || kind.is_namespaced() {
            let read = read_kind(&client, kind, namespace, page_size, tally).await;
            read.map_err(|error| format!("cannot list {kind} at {cluster}: {}", explain(&*error)))?;
        }
    }
    Ok(())
}

/// Every version lists the same objects, so one is enough: the stored one, or else the first.
fn is_audited(kind: &Kind, kinds: &[Kind]) -> bool {
    let same =
        |it: &&Kind| (&it.gvk().group, &it.gvk().kind) == (&kind.gvk().group, &kind.gvk().kind);
    let chosen = kinds.iter().filter(same).min_by_key(|it| !it.is_stored);
    chosen.is_some_and(|chosen| chosen.gvk() == kind.gvk())
}

async fn read_kind(
    client: &Client,
    kind: &Kind,
    namespace: Option<&str>,
    page_size: u32,
    tally: &mut Tally<'_>,
) -> Result<(), Box<dyn Error>> {
    let request = Request::new(DynamicObject::url_path(kind.api_resource(), namespace));
    let mut params = ListParams::default().limit(page_size);
    loop {
        let page: Page = serde_json::from_str(&client.request_text(request.list(&params)?).await?)?;
        page.items.iter().try_for_each(|item| tally.add(item.get(), Some(kind)))?;
        tally.show_progress(kind, page.metadata.remaining_item_count);
        match page.metadata.continue_.filter(|token| !token.is_empty()) {
            Some(token) => params = params.continue_token(&token),
            None => return Ok(()),
        }
    }
}

fn explain(error: &(dyn Error + 'static)) -> String {
    match error.downcast_ref() {
        Some(kube::Error::Api(status)) => match status.code {
            404 => "the cluster does not serve it: is its CRD installed?".into(),
            410 => "the listing expired before its end: raise --page-size".into(),
            _ => status.message.clone(),
        },
        _ => std::iter::successors(Some(error), |error| (*error).source())
            .last()
            .unwrap_or(error)
            .to_string(),
    }
}

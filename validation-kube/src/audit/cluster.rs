//! The cluster's stored objects, one page at a time. Every request is a `GET`.

use std::error::Error;

use kube::Client;
use kube::api::ListParams;
use kube::core::{DynamicObject, ListMeta, Request, Resource};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Tally;
use crate::text::note;
use crate::{Kind, cluster};

type Failure = Box<dyn Error + Send + Sync>;

const NOT_FOUND: u16 = 404;
const EXPIRED: u16 = 410;

#[derive(Deserialize)]
struct Page {
    metadata: ListMeta,
    items: Vec<Box<RawValue>>,
}

struct Lister<'a> {
    client: Client,
    namespace: Option<&'a str>,
    page_size: u32,
}

/// Reads each registered kind once, with the current kubeconfig.
pub(crate) async fn read_cluster(
    namespace: Option<&str>,
    page_size: u32,
    tally: &mut Tally<'_>,
) -> Result<(), Failure> {
    let config = cluster::config().await.map_err(|error| format!("found no cluster: {error}"))?;
    let cluster = config.cluster_url.clone();
    let lister = Lister { client: Client::try_from(config)?, namespace, page_size };
    let scheme = tally.scheme;
    for kind in scheme.kinds().iter().filter(|kind| namespace.is_none() || kind.is_namespaced()) {
        let mut versions: Vec<_> = scheme.versions(kind).collect();
        versions.sort_by_key(|version| !version.is_stored);
        if versions[0].gvk() == kind.gvk() {
            let read = lister.read_first_served(&versions, tally).await;
            read.map_err(|error| format!("cannot list {kind} at {cluster}: {}", explain(&*error)))?;
        }
    }
    Ok(())
}

impl Lister<'_> {
    /// Every version lists the same objects, so one is enough.
    async fn read_first_served(
        &self,
        versions: &[&Kind],
        tally: &mut Tally<'_>,
    ) -> Result<(), Failure> {
        for kind in versions {
            match self.fetch(kind, None).await {
                Err(kube::Error::Api(status)) if status.code == NOT_FOUND => {}
                first => return self.read(kind, first?, tally).await,
            }
        }
        Err("the cluster does not serve it: is its CRD installed?".into())
    }

    async fn read(&self, kind: &Kind, first: Page, tally: &mut Tally<'_>) -> Result<(), Failure> {
        let mut page = first;
        loop {
            page.items.drain(..).try_for_each(|item| tally.add(item.get(), Some(kind)))?;
            tally.show_progress(kind, page.metadata.remaining_item_count);
            let Some(token) = token_in(&page.metadata) else { return Ok(()) };
            page = self.fetch_next(kind, token).await?;
        }
    }

    /// A token expires after a few minutes. The refusal then holds one that goes on from the same
    /// object, in the cluster's present state.
    async fn fetch_next(&self, kind: &Kind, token: &str) -> kube::Result<Page> {
        let answer = self.fetch(kind, Some(token)).await;
        if let Err(kube::Error::Api(status)) = &answer
            && status.code == EXPIRED
            && let Some(fresh) = status.metadata.as_ref().and_then(token_in)
        {
            note(format_args!("{kind}: the listing expired, so the rest is read as it is now"));
            return self.fetch(kind, Some(fresh)).await;
        }
        answer
    }

    async fn fetch(&self, kind: &Kind, token: Option<&str>) -> kube::Result<Page> {
        let params = ListParams { continue_token: token.map(Into::into), ..Default::default() };
        let request = Request::new(DynamicObject::url_path(kind.api_resource(), self.namespace));
        let request =
            request.list(&params.limit(self.page_size)).map_err(kube::Error::BuildRequest)?;
        // `Client::request` would log a page that it cannot read, with its secrets.
        let text = self.client.request_text(request).await?;
        serde_json::from_str(&text).map_err(kube::Error::SerdeError)
    }
}

fn token_in(metadata: &ListMeta) -> Option<&str> {
    metadata.continue_.as_deref().filter(|token| !token.is_empty())
}

fn explain(error: &(dyn Error + 'static)) -> String {
    match error.downcast_ref() {
        Some(kube::Error::Api(status)) if status.code == EXPIRED => {
            "the listing expired before its end: raise --page-size".into()
        }
        Some(kube::Error::Api(status)) => status.message.clone(),
        _ => std::iter::successors(Some(error), |error| (*error).source())
            .last()
            .unwrap_or(error)
            .to_string(),
    }
}

//! What an async check knows, and where it puts what it finds.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use k8s_openapi::api::authentication::v1::UserInfo;
use validation_runtime::{Error, Operation};

use super::review::Verb;

/// A request for an object of the kind `T`, as an [`AsyncCheck`](super::async_check::AsyncCheck)
/// sees it.
pub struct Admission<T> {
    call: Call,
    rust_type: PhantomData<fn() -> T>,
}

/// One check's share of a request.
pub(crate) struct Call {
    pub facts: Arc<Facts>,
    pub findings: Sender<Finding>,
}

pub(crate) struct Facts {
    pub object: Box<dyn Any + Send + Sync>,
    /// What an update replaces.
    pub old: Option<Box<dyn Any + Send + Sync>>,
    pub verb: Verb,
    pub user: UserInfo,
    pub is_dry_run: bool,
    pub operation: Operation,
    #[cfg(feature = "router")]
    pub client: Option<kube::Client>,
}

pub(crate) enum Finding {
    Error(Error),
    Warning(Error),
}

/// A check asked for the client of a webhook that has none.
#[cfg(feature = "router")]
#[derive(Debug, thiserror::Error)]
#[error("the webhook has no access to the cluster")]
pub(crate) struct NoClient;

impl<T: 'static> Admission<T> {
    pub(super) fn new(call: Call) -> Self {
        Self { call, rust_type: PhantomData }
    }

    /// The new object or, for a delete, the one that is to go. Its tags may have refused it.
    pub fn object(&self) -> &T {
        self.call.facts.object.downcast_ref().expect("a kind's checks get objects of its type")
    }

    /// The stored object. There is none for a create, or for the repair of an unreadable one.
    pub fn stored(&self) -> Option<&T> {
        match self.verb() {
            Verb::Delete => Some(self.object()),
            _ => self.call.facts.old.as_ref()?.downcast_ref(),
        }
    }

    /// Whether it is a create, an update or a delete.
    pub fn verb(&self) -> Verb {
        self.call.facts.verb
    }

    /// Who sent it.
    pub fn user(&self) -> &UserInfo {
        &self.call.facts.user
    }

    /// Whether nothing will be stored.
    pub fn is_dry_run(&self) -> bool {
        self.call.facts.is_dry_run
    }

    /// Its subresource and the feature gates that are on.
    pub fn operation(&self) -> &Operation {
        &self.call.facts.operation
    }

    /// The client that `serve` made, or that was passed to `Webhook::client`.
    ///
    /// # Errors
    /// If the webhook has none.
    #[cfg(feature = "router")]
    pub fn client(&self) -> Result<kube::Client, super::async_check::CheckError> {
        Ok(self.call.facts.client.clone().ok_or(NoClient)?)
    }

    /// Adds an error to the answer. Its value is dropped if the kind has a `sensitive` tag.
    pub fn deny(&self, error: Error) {
        self.add(Finding::Error(error));
    }

    /// Adds a warning to the answer. Its value is dropped if the kind has a `sensitive` tag.
    pub fn warn(&self, warning: Error) {
        self.add(Finding::Warning(warning));
    }

    fn add(&self, finding: Finding) {
        // This fails only after the answer has gone.
        _ = self.call.findings.send(finding);
    }
}

//! A rule that needs the cluster or the caller.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use kube::Resource;
use kube::core::ApiResource;

use super::request::{Admission, Call};
use super::review::Verb;

/// Leaves half of the API server's default 10 s for the rest of a review.
const DEFAULT_DEADLINE: Duration = Duration::from_secs(5);

/// Why an [`AsyncCheck`] reached no verdict. The request is then denied.
pub type CheckError = Box<dyn std::error::Error + Send + Sync>;

/// An async function that the webhook runs beside the tags of the kind `T`.
///
/// Pass it to [`Registration::async_check`](crate::Registration::async_check).
///
/// ```
/// use k8s_openapi::api::core::v1::ConfigMap;
/// use validation_kube::webhook::{Admission, AsyncCheck, CheckError};
/// use validation_runtime::Error;
///
/// async fn only_admins(request: Admission<ConfigMap>) -> Result<(), CheckError> {
///     if !request.user().groups.iter().flatten().any(|group| group == "admins") {
///         request.deny(Error::forbidden("data", "only an admin may change it"));
///     }
///     Ok(())
/// }
///
/// let check = AsyncCheck::new("only-admins", only_admins).when_changed(|map| map.data.clone());
/// let kind = validation_kube::Kind::resource::<ConfigMap>().async_check(check);
/// ```
#[must_use = "pass it to `Registration::async_check`"]
pub struct AsyncCheck<T> {
    pub(crate) check: Check,
    rust_type: PhantomData<fn(&T)>,
}

/// An [`AsyncCheck`] whose type is no longer known.
pub(crate) struct Check {
    pub name: &'static str,
    pub deadline: Duration,
    pub on_delete: bool,
    pub permissions: Vec<Permission>,
    pub start: Box<dyn Fn(Call) -> BoxFuture<'static, Result<(), CheckError>> + Send + Sync>,
    inputs: Vec<HasChanged>,
}

type HasChanged = Box<dyn Fn(&dyn Any, &dyn Any) -> bool + Send + Sync>;

/// What a check asks of the API server.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Permission {
    pub verb: &'static str,
    pub resource: ApiResource,
}

impl<T: Send + Sync + 'static> AsyncCheck<T> {
    /// A check of every create and update, through subresources too. Errors and metrics call it
    /// `name`.
    pub fn new<F>(
        name: &'static str,
        check: impl Fn(Admission<T>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), CheckError>> + Send + 'static,
    {
        let check = Check {
            name,
            deadline: DEFAULT_DEADLINE,
            on_delete: false,
            permissions: Vec::new(),
            start: Box::new(move |call| check(Admission::new(call)).boxed()),
            inputs: Vec::new(),
        };
        Self { check, rust_type: PhantomData }
    }

    /// Like [`new`](Self::new). Each call also gets a clone of `state`, such as a reflector's store.
    pub fn with_state<S, F>(
        name: &'static str,
        state: S,
        check: impl Fn(Admission<T>, S) -> F + Send + Sync + 'static,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = Result<(), CheckError>> + Send + 'static,
    {
        Self::new(name, move |request| check(request, state.clone()))
    }

    /// Ratchets the check: it skips an update that leaves `input` as it was. With several inputs,
    /// it runs if any of them changed.
    pub fn when_changed<V: PartialEq>(
        mut self,
        input: impl Fn(&T) -> V + Send + Sync + 'static,
    ) -> Self {
        self.check.inputs.push(Box::new(move |new, old| {
            new.downcast_ref().map(&input) != old.downcast_ref().map(&input)
        }));
        self
    }

    /// Runs it on a `DELETE` too.
    pub fn on_delete(mut self) -> Self {
        self.check.on_delete = true;
        self
    }

    /// How long it may take before it is cancelled and the request is denied. The default is 5 s.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.check.deadline = deadline;
        self
    }

    /// Says that it needs a permission, such as `get`, on the resource `K`. The subcommand
    /// `webhook-manifests` then grants it.
    pub fn needs<K: Resource<DynamicType = ()>>(mut self, verb: &'static str) -> Self {
        self.check.permissions.push(Permission { verb, resource: ApiResource::erase::<K>(&()) });
        self
    }
}

impl Check {
    pub fn is_for(&self, verb: Verb) -> bool {
        match verb {
            Verb::Create | Verb::Update => true,
            Verb::Delete => self.on_delete,
            Verb::Connect => false,
        }
    }

    pub fn is_ratcheted(&self, new: &dyn Any, old: &dyn Any) -> bool {
        !self.inputs.is_empty() && !self.inputs.iter().any(|has_changed| has_changed(new, old))
    }
}

impl<T> fmt::Debug for AsyncCheck<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AsyncCheck({:?})", self.check.name)
    }
}

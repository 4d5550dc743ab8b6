//! `kubectl scale` sends only a number, so the rules need the object that it is written into.

use kube::core::ApiResource;
use serde_json::Value;
use validation_runtime::{Error, FieldPath, Operation, Report};

use super::{Webhook, join, stand_in};
use crate::Kind;
use crate::admission::review::{TextReview, Write};
use crate::scheme::internal;
use crate::scheme::request::refusal;
use crate::scheme::telemetry::catch_panic;

/// Names a stored object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stored<'a> {
    /// Its kind, in the version that is wanted.
    pub resource: &'a ApiResource,
    /// Its namespace, unless the kind is cluster-scoped.
    pub namespace: Option<&'a str>,
    /// Its name.
    pub name: &'a str,
}

/// Why a stored object could not be read.
pub type LookupError = Box<dyn std::error::Error + Send + Sync>;

pub(super) type Lookup = Box<dyn Fn(Stored) -> Result<Value, LookupError> + Send + Sync>;

impl Webhook {
    /// Says how to read the object that a request to `/scale` changes.
    ///
    /// Without it, or when it fails, a scale is judged by the number alone. If a rule ties that
    /// number to another field, the scale is then denied.
    #[must_use]
    pub fn lookup(
        mut self,
        read: impl Fn(Stored) -> Result<Value, LookupError> + Send + Sync + 'static,
    ) -> Self {
        self.lookup = Some(Box::new(read));
        self
    }

    /// Applies the rules of the kind that `/scale` maps to, and then those of the scaled object.
    pub(super) fn judge_scale(
        &self,
        kind: &Kind,
        operation: &Operation,
        review: &TextReview,
        scale: Write<str>,
    ) -> Result<Report, Error> {
        let body = kind.subresource(operation);
        let as_scale = || self.judge_as(body.unwrap_or(kind), operation, review, &scale);
        if let Some(failure) = &kind.crd_failure {
            return Err(internal(format!("the field that is scaled is unknown: {failure}")));
        }
        let Some(path) = replicas_path(kind) else { return as_scale() };
        let scaled = catch_panic(kind, || self.scaled(kind, &path, review, &scale)).flatten();
        let as_object = scaled.and_then(|(new, old)| {
            let report =
                self.judge_as(kind, operation, review, &Write { new: &new, old: Some(&old) })?;
            // The review does not hold the object, so its response cannot find the secrets.
            Ok(self.scheme.scrub(kind, report, [&*new].into_iter()))
        });
        let as_object = as_object.unwrap_or_else(refusal);
        Ok(if body.is_some() { join(as_scale()?, as_object) } else { as_object })
    }

    /// The object after and before the scale.
    fn scaled(
        &self,
        kind: &Kind,
        path: &[&str],
        review: &TextReview,
        scale: &Write<str>,
    ) -> Result<(String, String), Error> {
        let (wanted, current) = (replicas(scale.new)?, scale.old.map(replicas).transpose()?);
        let old = self.read(kind, review).or_else(|why| {
            // An async check may read any field.
            let stand_in = stand_in::object(kind, path).filter(|_| kind.async_checks.is_empty());
            let stand_in = stand_in.ok_or_else(|| unreadable(kind, path, &why));
            with_replicas(stand_in?, path, current.unwrap_or_default())
        })?;
        let before = old.to_string();
        Ok((with_replicas(old, path, wanted)?.to_string(), before))
    }

    fn read(&self, kind: &Kind, review: &TextReview) -> Result<Value, LookupError> {
        let lookup = self.lookup.as_ref().ok_or("the webhook has no access to the cluster")?;
        lookup(Stored {
            resource: kind.api_resource(),
            namespace: review.namespace.as_deref().filter(|_| kind.is_namespaced()),
            name: review.name.as_deref().ok_or("the review names no object")?,
        })
    }
}

/// Where `/scale` writes, if the kind has that subresource.
pub(crate) fn replicas_path(kind: &Kind) -> Option<Vec<&str>> {
    if let Some(crd) = kind.crd() {
        let scale = crd.spec.versions.first()?.subresources.as_ref()?.scale.as_ref()?;
        return Some(scale.spec_replicas_path.split('.').filter(|it| !it.is_empty()).collect());
    }
    let is_built_in = matches!(
        (kind.gvk().group.as_str(), kind.gvk().kind.as_str()),
        ("apps", "Deployment" | "ReplicaSet" | "StatefulSet") | ("", "ReplicationController")
    );
    is_built_in.then(|| vec!["spec", "replicas"])
}

/// A `Scale` leaves out a count of 0.
fn replicas(scale: &str) -> Result<i64, Error> {
    let scale: Value = serde_json::from_str(scale).map_err(internal)?;
    let count = &scale["spec"]["replicas"];
    let count = if count.is_null() { Some(0) } else { count.as_i64() };
    count.ok_or_else(|| Error::type_invalid("spec.replicas", "expected an integer"))
}

fn with_replicas(mut object: Value, path: &[&str], replicas: i64) -> Result<Value, Error> {
    let place = path.iter().try_fold(&mut object, |parent, name| {
        (parent.is_object() || parent.is_null()).then(|| &mut parent[name])
    });
    *place.ok_or_else(|| internal("the stored object has no place for its replicas"))? =
        replicas.into();
    Ok(object)
}

fn unreadable(kind: &Kind, path: &[&str], why: &LookupError) -> Error {
    let ApiResource { plural, group, .. } = kind.api_resource();
    Error::internal(
        FieldPath::from(path.join(".")),
        format!(
            "its rules need the rest of the object, which cannot be read ({why}): \
             edit the object instead, or let the webhook `get` {plural}.{group}"
        ),
    )
}

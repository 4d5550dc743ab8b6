//! An `AdmissionReview` as it arrives.

use k8s_openapi::api::authentication::v1::UserInfo;
use kube::core::{GroupVersionKind, GroupVersionResource};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use validation_runtime::Quoted;

/// The size of the largest review. The API server can send about 19 MB.
pub const MAX_REVIEW_BYTES: usize = 32 << 20;

pub(crate) const API_VERSION: &str = "admission.k8s.io/v1";
pub(crate) const KIND: &str = "AdmissionReview";

/// A body that is not the review that was expected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadReview {
    /// It is larger than [`MAX_REVIEW_BYTES`].
    #[error("the review is larger than {} MiB", MAX_REVIEW_BYTES >> 20)]
    TooLarge,
    /// It holds more values than a cluster can store, and would take too much memory to parse.
    #[error("the review holds more values than a cluster can store")]
    TooManyValues,
    /// It is not JSON, or not an `AdmissionReview`.
    #[error("the body is not an {API_VERSION} {KIND}: {0}")]
    Malformed(String),
    /// It is not JSON, or not a `ConversionReview`.
    #[error("the body is not an apiextensions.k8s.io/v1 ConversionReview: {0}")]
    MalformedConversion(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(crate) struct Envelope<O> {
    api_version: String,
    kind: String,
    request: Review<O>,
}

/// A review's request. Its objects are of type `O`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(crate) struct Review<O> {
    pub uid: String,
    pub kind: GroupVersionKind,
    request_kind: Option<GroupVersionKind>,
    pub resource: Option<GroupVersionResource>,
    pub request_resource: Option<GroupVersionResource>,
    sub_resource: Option<String>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    #[serde(rename = "operation")]
    pub verb: Verb,
    pub user_info: Option<UserInfo>,
    pub dry_run: Option<bool>,
    object: Option<O>,
    pub old_object: Option<O>,
}

/// A review whose objects stay text until their type is known.
pub(crate) type TextReview<'a> = Review<&'a RawValue>;

/// What a request does to its object.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verb {
    /// It makes a new one.
    Create,
    /// It changes a stored one. A patch arrives as this too.
    Update,
    /// It removes a stored one.
    Delete,
    /// It opens a stream, as `kubectl exec` does. No rule or check judges that.
    Connect,
}

/// The objects of a create or an update.
pub(crate) struct Write<'a, O: ?Sized> {
    pub new: &'a O,
    pub old: Option<&'a O>,
}

impl<'a> Write<'a, &RawValue> {
    pub fn as_text(&self) -> Write<'a, str> {
        Write { new: self.new.get(), old: self.old.map(|old| old.get()) }
    }
}

impl<O> Envelope<O> {
    pub fn open(self) -> Result<Review<O>, BadReview> {
        if self.api_version != API_VERSION || self.kind != KIND {
            let (version, kind) = (Quoted(&self.api_version), Quoted(&self.kind));
            return Err(BadReview::Malformed(format!("it is a {kind} of {version}")));
        }
        Ok(self.request)
    }
}

impl<O: DeserializeOwned> Review<O> {
    pub fn parse_typed(json: &str) -> Option<Self> {
        Envelope::open(serde_json::from_str(json).ok()?).ok()
    }
}

impl<O> Review<O> {
    pub fn map<P>(self, convert: impl Fn(O) -> P) -> Review<P> {
        Review {
            uid: self.uid,
            kind: self.kind,
            request_kind: self.request_kind,
            resource: self.resource,
            request_resource: self.request_resource,
            sub_resource: self.sub_resource,
            name: self.name,
            namespace: self.namespace,
            verb: self.verb,
            user_info: self.user_info,
            dry_run: self.dry_run,
            object: self.object.map(&convert),
            old_object: self.old_object.map(&convert),
        }
    }

    /// What is to be stored, if anything. Removing a finalizer is an update like any other.
    pub fn write(&self) -> Result<Option<Write<'_, O>>, BadReview> {
        let missing = |name| BadReview::Malformed(format!("request.{name} is missing"));
        let old = match self.verb {
            Verb::Create => None,
            Verb::Update => Some(self.old_object.as_ref().ok_or_else(|| missing("oldObject"))?),
            Verb::Delete | Verb::Connect => return Ok(None),
        };
        Ok(Some(Write { new: self.object.as_ref().ok_or_else(|| missing("object"))?, old }))
    }

    pub fn subresource(&self) -> &str {
        self.sub_resource.as_deref().unwrap_or_default()
    }

    pub fn carries_scale(&self) -> bool {
        self.kind.group == "autoscaling" && self.kind.kind == "Scale"
    }

    /// The kind as the client named it, before the API server converted the request.
    pub fn client_name(&self) -> &GroupVersionKind {
        self.request_kind.as_ref().unwrap_or(&self.kind)
    }
}

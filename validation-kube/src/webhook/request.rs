use kube::core::{GroupVersionKind, GroupVersionResource};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use validation_runtime::Quoted;

use super::MAX_REVIEW_BYTES;
use crate::scheme::decode;
use crate::{Kind, Scheme};

pub(super) const API_VERSION: &str = "admission.k8s.io/v1";
pub(super) const KIND: &str = "AdmissionReview";

/// A body that is not the review that was expected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadReview {
    /// It is larger than [`MAX_REVIEW_BYTES`].
    #[error("the review is larger than {} MiB", MAX_REVIEW_BYTES >> 20)]
    TooLarge,
    /// It is not JSON, or not an `AdmissionReview`.
    #[error("the body is not an {API_VERSION} {KIND}: {0}")]
    Malformed(String),
    /// It is not JSON, or not a `ConversionReview`.
    #[error("the body is not an apiextensions.k8s.io/v1 ConversionReview: {0}")]
    MalformedConversion(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct Envelope<O> {
    api_version: String,
    kind: String,
    request: Review<O>,
}

/// A review's request. Its objects are of type `O`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Review<O> {
    pub uid: String,
    pub kind: GroupVersionKind,
    request_kind: Option<GroupVersionKind>,
    resource: Option<GroupVersionResource>,
    request_resource: Option<GroupVersionResource>,
    sub_resource: Option<String>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    operation: Verb,
    object: Option<O>,
    old_object: Option<O>,
}

/// A review whose objects stay text until their type is known.
pub(super) type TextReview<'a> = Review<&'a RawValue>;

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Verb {
    Create,
    Update,
    Delete,
    Connect,
}

/// The objects of a create or an update.
pub(super) struct Write<'a, O: ?Sized> {
    pub new: &'a O,
    pub old: Option<&'a O>,
}

impl<'a> Write<'a, &RawValue> {
    pub fn as_text(&self) -> Write<'a, str> {
        Write { new: self.new.get(), old: self.old.map(|old| old.get()) }
    }
}

impl<O> Envelope<O> {
    fn open(self) -> Result<Review<O>, BadReview> {
        if self.api_version != API_VERSION || self.kind != KIND {
            let (version, kind) = (Quoted(&self.api_version), Quoted(&self.kind));
            return Err(BadReview::Malformed(format!("it is a {kind} of {version}")));
        }
        Ok(self.request)
    }
}

impl<'a> TextReview<'a> {
    pub fn parse(body: &'a [u8]) -> Result<Self, BadReview> {
        serde_json::from_slice(body)
            .map_err(|it| BadReview::Malformed(explain::<Envelope<&RawValue>>(body, &it)))
            .and_then(Envelope::open)
    }
}

impl<O: DeserializeOwned> Review<O> {
    pub fn parse_typed(json: &str) -> Option<Self> {
        Envelope::open(serde_json::from_str(json).ok()?).ok()
    }
}

impl<O> Review<O> {
    /// What is to be stored, if anything. Removing a finalizer is an update like any other.
    pub fn write(&self) -> Result<Option<Write<'_, O>>, BadReview> {
        let missing = |name| BadReview::Malformed(format!("request.{name} is missing"));
        let old = match self.operation {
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

    /// The kind that the client addressed or, if that version is not registered, the one delivered.
    /// A subresource may carry another kind, so the resource is asked first.
    pub fn client_kind<'s>(&self, scheme: &'s Scheme) -> Option<&'s Kind> {
        let registered = |wanted: &GroupVersionResource| {
            scheme.kinds().iter().find(|kind| {
                let it = kind.api_resource();
                (&it.plural, &it.group, &it.version)
                    == (&wanted.resource, &wanted.group, &wanted.version)
            })
        };
        let mut resources = self.request_resource.iter().chain(&self.resource);
        resources.find_map(registered).or_else(|| scheme.kind(self.client_name()))
    }
}

pub(super) fn check_size(body: &[u8]) -> Result<(), BadReview> {
    if body.len() > MAX_REVIEW_BYTES { Err(BadReview::TooLarge) } else { Ok(()) }
}

/// Why `body` is not a `T`, without any of its values.
pub(super) fn explain<'a, T: Deserialize<'a>>(body: &'a [u8], error: &serde_json::Error) -> String {
    let mut json = serde_json::Deserializer::from_slice(body);
    match serde_path_to_error::deserialize::<_, T>(&mut json) {
        Err(tracked) if error.is_data() => {
            decode::explain(tracked.path(), &error.to_string(), true).to_string()
        }
        _ => error.to_string(),
    }
}

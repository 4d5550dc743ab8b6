//! Reading a review, and finding its kind in the scheme.

use kube::core::GroupVersionResource;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::admission::review::{BadReview, Envelope, MAX_REVIEW_BYTES, Review, TextReview};
use crate::scheme::decode;
use crate::{Kind, Scheme};

impl<'a> TextReview<'a> {
    pub fn parse(body: &'a [u8]) -> Result<Self, BadReview> {
        serde_json::from_slice(body)
            .map_err(|it| BadReview::Malformed(explain::<Envelope<&RawValue>>(body, &it)))
            .and_then(Envelope::open)
    }
}

impl<O> Review<O> {
    /// The kind that the client addressed or, if that version is not registered, the one delivered.
    /// A subresource may carry another kind, so the resource is asked first.
    pub fn client_kind<'s>(&self, scheme: &'s Scheme) -> Option<&'s Kind> {
        let mut resources = self.request_resource.iter().chain(&self.resource);
        (resources.find_map(|resource| kind_served_as(scheme, resource)))
            .or_else(|| scheme.kind(self.client_name()))
    }
}

pub(super) fn kind_served_as<'s>(
    scheme: &'s Scheme,
    wanted: &GroupVersionResource,
) -> Option<&'s Kind> {
    scheme.kinds().iter().find(|kind| {
        let it = kind.api_resource();
        (&it.plural, &it.group, &it.version) == (&wanted.resource, &wanted.group, &wanted.version)
    })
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

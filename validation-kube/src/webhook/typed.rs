//! Reading a review and its objects in one pass, which is a quarter faster than two.
//!
//! That takes objects of the type that `request.kind` names. Whatever else comes, such as a scale,
//! an object that does not deserialise or a kind with async checks, gives `None` here and is read
//! as text.

use std::any::Any;

use super::{Response, Webhook};
use crate::Kind;
use crate::scheme::{decode, panic_hook};

pub(super) fn review(webhook: &Webhook, body: &[u8]) -> Option<Response> {
    let json = str::from_utf8(body).ok()?;
    let delivered = webhook.scheme.kind(&decode::peek(json, &["request", "kind"])?)?;
    let has_checks = |kind: &Kind| !kind.async_checks.is_empty();
    if has_checks(delivered) {
        return None;
    }
    let review =
        panic_hook::catch(delivered.has_secrets, || (delivered.read_review)(json)).ok()??;
    let (kind, write) = (review.client_kind(&webhook.scheme)?, review.write().ok()??);
    let operation = webhook.operation(&review);
    if review.carries_scale() || kind.subresource(&operation).is_some() || has_checks(kind) {
        return None;
    }
    let old = write.old.map(|old| old as &dyn Any);
    let report = webhook.scheme.validate(kind.gvk(), &operation, write.new, old);
    Some(Response::new(&webhook.scheme, body, &review, report))
}

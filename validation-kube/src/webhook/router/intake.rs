//! Receiving bodies, while it is not yet known which kind they are for.

use axum::body::{Body, HttpBody};
use http_body_util::BodyExt;

use super::room::{Place, Room};
use crate::webhook::{BadReview, MAX_REVIEW_BYTES};

const MAX_BODIES: usize = 512;
/// Larger bodies share a budget of memory. Ordinary ones never wait behind them.
const SMALL_BODY_BYTES: usize = 256 << 10;
const LARGE_BODIES_BYTES: usize = 2 * MAX_REVIEW_BYTES;

pub(super) struct Intake {
    bodies: Room,
    large_bytes: Room,
}

/// A body, and the places that account for its memory.
pub(super) struct Received {
    pub bytes: Vec<u8>,
    _places: (Place, Option<Place>),
}

impl Intake {
    pub fn new() -> Self {
        Self { bodies: Room::new(MAX_BODIES), large_bytes: Room::new(LARGE_BODIES_BYTES) }
    }

    pub async fn receive(&self, mut body: Body) -> Result<Received, BadReview> {
        let at_most = match body.size_hint().upper().map(usize::try_from) {
            Some(Ok(declared)) if declared <= MAX_REVIEW_BYTES => declared,
            Some(_) => return Err(BadReview::TooLarge),
            None => MAX_REVIEW_BYTES,
        };
        let turn = self.bodies.enter(1).await;
        let (mut bytes, mut room) = (Vec::with_capacity(at_most.min(SMALL_BODY_BYTES)), None);
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|error| BadReview::Malformed(error.to_string()))?;
            let Some(chunk) = frame.data_ref() else { continue };
            let length = bytes.len() + chunk.len();
            if length > at_most {
                return Err(BadReview::TooLarge);
            }
            // Taking all the room at once means that no two requests wait for each other.
            if length > SMALL_BODY_BYTES && room.is_none() {
                room = Some(self.large_bytes.enter(at_most).await);
                bytes.reserve_exact(at_most - bytes.len());
            }
            bytes.extend_from_slice(chunk);
        }
        bytes.shrink_to_fit();
        Ok(Received { bytes, _places: (turn, room) })
    }
}

impl Received {
    /// Makes way for the next body.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

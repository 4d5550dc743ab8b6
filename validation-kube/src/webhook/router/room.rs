//! A bounded amount of something, handed out in the order of asking.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// A share of a [`Room`], which is given back when it is dropped.
pub(super) type Place = OwnedSemaphorePermit;

pub(super) struct Room {
    size: usize,
    free: Arc<Semaphore>,
    last_entry: Mutex<Instant>,
}

impl Room {
    pub fn new(size: usize) -> Self {
        Self { size, free: Semaphore::new(size).into(), last_entry: Instant::now().into() }
    }

    /// Waits for `amount`. Whoever asks for more than there is gets the whole room.
    pub async fn enter(&self, amount: usize) -> Place {
        let place = self.free.clone().acquire_many_owned(self.share(amount)).await;
        *self.last_entry.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
        place.expect("the semaphore is never closed")
    }

    pub fn try_enter(&self, amount: usize) -> Option<Place> {
        self.free.clone().try_acquire_many_owned(self.share(amount)).ok()
    }

    /// Whether it is full, and has let nobody in for this long.
    pub fn is_stuck(&self, patience: Duration) -> bool {
        let last_entry = *self.last_entry.lock().unwrap_or_else(PoisonError::into_inner);
        self.free.available_permits() == 0 && last_entry.elapsed() > patience
    }

    fn share(&self, amount: usize) -> u32 {
        amount.min(self.size).try_into().expect("a room is smaller than 4 GiB")
    }
}

//! The threads on which rules run.
//!
//! They are not the program's own blocking threads, which its runtime waits for when it stops, and
//! which a stuck rule would take from the rest of the program.

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::JoinHandle;

/// The lanes are what limits the work. This is only far above what they let through.
const MAX_THREADS: usize = 1 << 14;

pub(super) struct Workers(Option<Runtime>);

impl Workers {
    pub fn new() -> Self {
        let mut pool = Builder::new_current_thread();
        let pool = pool.thread_name("review").max_blocking_threads(MAX_THREADS).build();
        Self(Some(pool.expect("a runtime with no drivers asks nothing of the system")))
    }

    /// The work sees the caller's runtime as the current one.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> JoinHandle<T> {
        let runtime = Handle::current();
        self.0.as_ref().expect("only `drop` takes the pool").spawn_blocking(move || {
            let _context = runtime.enter();
            work()
        })
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        if let Some(pool) = self.0.take() {
            pool.shutdown_background();
        }
    }
}

//! Keeps the panic hook from printing a message that could quote a `sensitive` value.

use std::cell::Cell;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread;

thread_local! {
    static HAS_SECRETS: Cell<bool> = const { Cell::new(false) };
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// Catches a panic that the caller reports itself, and prints nothing.
pub(crate) fn catch_quietly<T>(run: impl FnOnce() -> T) -> thread::Result<T> {
    // This runs at start-up. The hook for secrets waits, so as to wrap any that the program sets later.
    static INSTALL: Once = Once::new();
    if !thread::panicking() {
        INSTALL.call_once(|| {
            let previous = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if !IS_QUIET.get() {
                    previous(panic);
                }
            }));
        });
    }
    let outer = IS_QUIET.replace(true);
    let result = catch(false, run);
    IS_QUIET.set(outer);
    result
}

/// Catches a panic. If it `has_secrets`, only the place is printed.
pub(crate) fn catch<T>(has_secrets: bool, run: impl FnOnce() -> T) -> thread::Result<T> {
    static INSTALL: Once = Once::new();
    // A thread that is unwinding may not change the hook.
    if has_secrets && !thread::panicking() {
        INSTALL.call_once(wrap_hook);
    }
    let outer = HAS_SECRETS.replace(has_secrets || HAS_SECRETS.get());
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    HAS_SECRETS.set(outer);
    result
}

/// Every other panic of the program still goes to the hook that it had.
fn wrap_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match panic.location() {
        Some(place) if HAS_SECRETS.get() => {
            let line = format!("validation panicked at {place} (message withheld)\n");
            _ = io::stderr().write_all(line.as_bytes());
        }
        _ => previous(panic),
    }));
}

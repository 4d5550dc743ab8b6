//! Generated rules and strings, judged here and by a real API server.
//!
//! ```text
//! PARITY_SEED=7 scripts/apiserver.sh cargo test -p validation-cel --all-features -- --ignored
//! ```

mod formats;
pub mod grammar;
mod rules;
pub mod sample;
mod server;

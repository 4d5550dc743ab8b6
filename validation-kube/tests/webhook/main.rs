//! The webhook: as a function, behind TLS, and called by a real API server.

mod api;
mod async_checks;
mod client;
mod cluster;
mod command;
mod conversion;
mod load;
mod reviews;
mod running;
mod scale;
mod server;
mod versions;

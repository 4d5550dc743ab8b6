//! Sends the same objects through a CRD, a policy and a webhook on a real API server.
//!
//! Run the tests with `scripts/apiserver.sh cargo test -p cluster-tests -- --include-ignored`.

mod cluster;
mod generate;
mod parity;
mod resource;
mod schema;
mod writes;

pub use cluster::{Answer, Cluster, Route};
pub use parity::{Tally, compare};
pub use resource::{NEWEST, Resource, Sample, minor};
pub use schema::Style;
pub use writes::invent;

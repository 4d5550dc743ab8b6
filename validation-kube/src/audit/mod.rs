//! Judges stored objects as creates with every stage enforced, and counts what fails.

mod cluster;
mod list;
mod tally;

pub(crate) use cluster::read_cluster;
pub(crate) use list::read_list;
pub(crate) use tally::Tally;

//! How traffic reaches pods.

mod cluster_ips;
mod ingress;
mod policy;
mod service;
mod service_updates;

pub use service_updates::drop_fields_of_former_type;

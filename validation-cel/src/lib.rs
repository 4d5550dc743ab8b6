//! CEL as the Kubernetes API server has it.

pub mod tree;

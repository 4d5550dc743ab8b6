//! Every type of `k8s-openapi`, under whichever version feature is on.
//!
//! Plain structs are rows of the `table`, which `scripts/k8s_table.py` writes. The others are
//! single `values`, or derive `Validate` through a stand-in: `#[k8s(remote = …)]` implements the
//! traits for the named type instead.

mod built_in;
mod irregular;
#[cfg(feature = "cel")]
mod outline;
mod rows;
#[allow(unused_imports, reason = "a version may lack a whole API group")]
mod table;
mod values;

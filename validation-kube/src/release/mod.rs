//! The release diff: how today's rules differ from those of the last release.
//!
//! Two things must hold across an upgrade. The new release must be able to edit what the old one
//! stored, which a tightening breaks. After a rollback the old release must be able to edit what
//! the new one stored, which a loosening breaks.
//!
//! ```
//! use validation_kube::release::{Class, Snapshot};
//! use validation_runtime::Validate;
//!
//! #[derive(Validate)]
//! struct Released(#[k8s(maximum = 100)] i32);
//! #[derive(Validate)]
//! struct Today(#[k8s(maximum = 100, tightened(maximum = 10))] i32);
//!
//! let diff = Snapshot::of::<Today>().changes_since(&Snapshot::of::<Released>());
//! assert!(diff.is_safe());
//! assert_eq!(diff.changes()[0].class(), Class::Tightening);
//! ```

mod change;
mod claim;
mod compare;
mod default;
mod demand;
mod groups;
mod judge;
mod snapshot;

pub use change::{Change, Class, Diff};
pub use snapshot::{Snapshot, SnapshotError};

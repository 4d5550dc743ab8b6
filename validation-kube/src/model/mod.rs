//! What the tags of a description mean, worked out once for all that reads rules.
//!
//! A [`Shape`] is a value as it is on the wire, and a [`Place`] is the way to one. `lower` turns
//! tags into flat [`Constraint`]s, and [`Node`]s hand those out by path.

mod constraint;
mod guard;
mod keywords;
mod lower;
mod node;
mod place;
mod refine;
mod rule;
pub(crate) mod schema;
mod shape;
mod smallest;
mod survey;
mod unfold;

pub(crate) use constraint::{Constraint, Gate, Identity, Input, Source, Test};
pub(crate) use guard::{Allowance, Guard};
pub(crate) use keywords::literal;
pub(crate) use lower::Settings;
pub(crate) use node::{Node, Presence};
#[cfg(feature = "export")]
pub(crate) use place::path;
pub(crate) use place::{Place, Step};
pub(crate) use rule::UserRule;
pub(crate) use schema::Schema;
pub(crate) use shape::{Kind, List, Missing, Opacity, Scalar, Shape, ShapeRef, Variant};
pub(crate) use survey::Survey;

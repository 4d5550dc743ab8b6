//! A look at a value by code that does not know its type.

use validation_language::parse::Unit;

use super::{Record, Value};
use crate::error::Shown;
use crate::walk::Atom;

/// Each kind calls the one method that suits it.
pub trait Inspector: Sized {
    type Output;

    /// A value with no parts. One that has no atom and cannot be shown is opaque.
    fn single(self, atom: Option<Atom>, show: &dyn Fn() -> Option<Shown>) -> Self::Output;

    fn text(self, text: &str, unit: Option<Unit>) -> Self::Output;

    fn bytes(self, bytes: &[u8]) -> Self::Output;

    fn null(self) -> Self::Output;

    fn list<'a, T: Value<V> + 'a, V>(
        self,
        items: impl Iterator<Item = &'a T>,
        order: ListOrder,
    ) -> Self::Output;

    fn map<'a, K: Value + 'a, T: Value<V> + 'a, V>(
        self,
        entries: impl Iterator<Item = (&'a K, &'a T)>,
    ) -> Self::Output;

    fn record<R: Record<L>, L>(self, record: &R) -> Self::Output;
}

/// What a list makes of the order of its items.
#[derive(Clone, Copy)]
pub enum ListOrder {
    Counts,
    Set,
    /// A set whose order differs from run to run.
    Hashed,
    /// A map list, and whether the field with this id is one of its keys.
    Keyed(fn(u64) -> bool),
}

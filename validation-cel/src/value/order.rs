//! `<` and its kin.

use std::cmp::Ordering;

use super::Value::{self, Bool, Bytes, Double, Duration, Int, Uint, Zero};
use super::{Fault, Result};

impl Value {
    /// As in the API server, an integer beside a double is rounded to one.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Result<Ordering> {
        let doubles = |a: f64, b: f64| a.partial_cmp(&b).ok_or(Fault::Unordered);
        match (self, other) {
            (Int(a), Int(b)) => Ok(a.cmp(b)),
            (Self::String(a), Self::String(b)) => Ok(a.cmp(b)),
            (Bool(a), Bool(b)) => Ok(a.cmp(b)),
            (Bytes(a), Bytes(b)) => Ok(a.cmp(b)),
            (Duration(a), Duration(b)) => Ok(a.cmp(b)),
            (Int(_) | Uint(_), Int(_) | Uint(_)) => Ok(self.whole().cmp(&other.whole())),
            (Zero, _) => other.zero().compare(other),
            (_, Zero) => self.compare(&self.zero()),
            _ if let (Some(a), Some(b)) = (self.double(), other.double()) => doubles(a, b),
            _ if let (Some(a), Some(b)) = (self.instant(), other.instant()) => Ok(a.0.cmp(&b.0)),
            _ => Err(Fault::Operands(self.type_name(), other.type_name())),
        }
    }

    pub(super) fn double(&self) -> Option<f64> {
        match *self {
            Int(number) => Some(number as f64),
            Uint(number) => Some(number as f64),
            Double(number) => Some(number),
            Zero => Some(0.0),
            _ => None,
        }
    }
}

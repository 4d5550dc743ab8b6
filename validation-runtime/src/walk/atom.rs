//! A single comparable value. Rules compare atoms, and inlining leaves only the arm that applies.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use validation_language::parse::Quantity;

#[derive(Clone, Copy, Debug)]
pub enum Atom<'a> {
    Bool(bool),
    Char(char),
    Integer(i128),
    /// An integer above `i128::MAX`.
    Huge(u128),
    Float(f64),
    /// Kept apart, so that `0.1` in a tag equals `0.1_f32`.
    Single(f32),
    Text(&'a str),
    Quantity(Quantity),
    /// Nanoseconds.
    Duration(i128),
    /// Nanoseconds since the Unix epoch.
    Time(i128),
}

impl Atom<'_> {
    #[inline]
    pub(crate) fn unsigned(number: u128) -> Self {
        i128::try_from(number).map_or(Self::Huge(number), Self::Integer)
    }

    /// `None` if either is NaN, or if they are of unrelated types.
    #[inline(always)]
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        use Atom::*;
        match (self, other) {
            (Bool(a), Bool(b)) => Some(a.cmp(&b)),
            (Char(a), Char(b)) => Some(a.cmp(&b)),
            (Text(a), Text(b)) => Some(a.cmp(b)),
            (Integer(a), Integer(b)) | (Duration(a), Duration(b)) | (Time(a), Time(b)) => {
                Some(a.cmp(&b))
            }
            (Huge(a), Huge(b)) => Some(a.cmp(&b)),
            (Huge(_), Integer(_)) => Some(Ordering::Greater),
            (Integer(_), Huge(_)) => Some(Ordering::Less),
            (Quantity(_), _) | (_, Quantity(_)) => Some(self.quantity()?.cmp(&other.quantity()?)),
            (Single(a), Float(b)) => a.partial_cmp(&(b as f32)),
            (Float(a), Single(b)) => (a as f32).partial_cmp(&b),
            _ => self.float()?.partial_cmp(&other.float()?),
        }
    }

    /// Whether this is a whole number of `step`s. Floats may be off by their rounding error.
    #[inline]
    pub(crate) fn is_multiple_of(self, step: Self) -> bool {
        use Atom::*;
        match (self, step) {
            (Integer(a), Integer(b)) | (Duration(a), Duration(b)) => {
                a.unsigned_abs().is_multiple_of(b.unsigned_abs())
            }
            (Huge(a), Integer(b)) => a.is_multiple_of(b.unsigned_abs()),
            (Quantity(_), _) | (_, Quantity(_)) => {
                self.quantity().zip(step.quantity()).is_some_and(|(a, b)| a.is_multiple_of(b))
            }
            _ => self.float().zip(step.float()).is_some_and(|(a, b)| {
                let coarse = matches!(self, Single(_)) || matches!(step, Single(_));
                let epsilon = if coarse { f32::EPSILON.into() } else { f64::EPSILON };
                let steps = a / b;
                a == 0.0 || (steps - steps.round()).abs() <= 2.0 * epsilon * steps.abs()
            }),
        }
    }

    #[inline]
    fn float(self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(number as f64),
            Self::Huge(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            Self::Single(number) => Some(number.into()),
            _ => None,
        }
    }

    #[inline]
    fn quantity(self) -> Option<Quantity> {
        match self {
            Self::Quantity(quantity) => Some(quantity),
            Self::Integer(number) => Some(Quantity::from_integer(number)),
            _ => None,
        }
    }

    /// This sum with one more share, which is in its domain. It stops at the ends of an `i128`.
    #[inline]
    pub(crate) fn plus(self, share: Atom) -> Self {
        use Atom::*;
        match (self, share) {
            (Integer(a), Integer(b)) => Integer(a.saturating_add(b)),
            (Integer(_), Huge(_)) => Integer(i128::MAX),
            (Duration(a), Duration(b)) => Duration(a.saturating_add(b)),
            (Quantity(a), Quantity(b)) => Quantity(a.saturating_add(b)),
            (Float(a), _) => Float(a + share.float().unwrap_or_default()),
            _ => self,
        }
    }

    /// Whether nothing tells the two apart, as the sign of a zero would.
    #[inline(always)]
    pub(crate) fn is_identical(self, other: Self) -> bool {
        match (self, other) {
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Single(a), Self::Single(b)) => a.to_bits() == b.to_bits(),
            _ => self == other,
        }
    }

    #[inline]
    pub(crate) fn is_nan(self) -> bool {
        matches!(self, Self::Float(_) | Self::Single(_)) && self.float().is_some_and(f64::is_nan)
    }
}

/// A sum, as an error shows it.
impl fmt::Display for Atom<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal = |nanos: i128| {
            let (sign, nanos) = (if nanos < 0 { "-" } else { "" }, nanos.unsigned_abs());
            let digits = format!("{sign}{}.{:09}", nanos / 1_000_000_000, nanos % 1_000_000_000);
            digits.trim_end_matches('0').trim_end_matches('.').to_owned()
        };
        match *self {
            Self::Integer(number) => number.fmt(f),
            Self::Quantity(sum) => write!(f, "\"{}\"", decimal(sum.nanos().unwrap_or(i128::MAX))),
            Self::Duration(nanos) => write!(f, "\"{}s\"", decimal(nanos)),
            _ => write!(f, "{:?}", self.float().unwrap_or(f64::NAN)),
        }
    }
}

/// NaN equals NaN.
impl PartialEq for Atom<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            (a, b) => a.compare(b) == Some(Ordering::Equal) || (a.is_nan() && b.is_nan()),
        }
    }
}

impl Eq for Atom<'_> {}

/// Agrees with equality among atoms of one variant.
impl Hash for Atom<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Bool(value) => value.hash(state),
            Self::Char(value) => value.hash(state),
            Self::Integer(value) | Self::Duration(value) | Self::Time(value) => value.hash(state),
            Self::Huge(value) => value.hash(state),
            Self::Text(value) => state.write(value.as_bytes()),
            Self::Quantity(value) => value.hash(state),
            // Adding zero turns -0.0 into 0.0.
            Self::Float(_) | Self::Single(_) => {
                self.float()
                    .filter(|float| !float.is_nan())
                    .map(|float| (float + 0.0).to_bits())
                    .hash(state);
            }
        }
    }
}

//! Why a rule has no result, and the limit on its work.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

const MAX_STEPS: usize = 10_000_000;
const BYTES_PER_STEP: usize = 10;

pub(crate) type Result<T> = std::result::Result<T, Fault>;

/// Why a rule could not be evaluated. It holds only text from the rule, and never a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// A field or a variable of this name is not set.
    NotSet(Arc<str>),
    /// An index is out of range, or a key is not in its map.
    NoSuchItem,
    /// A value has the wrong type.
    Expected {
        /// What would be right.
        wanted: &'static str,
        /// The value's type.
        found: &'static str,
    },
    /// An operator was used on these two types.
    Operands(&'static str, &'static str),
    /// An overflow, or a division by zero.
    Arithmetic,
    /// NaN was compared by order.
    Unordered,
    /// This function has no overload for the types of its arguments.
    Overload(&'static str),
    /// This function cannot take the values of its arguments.
    Function(&'static str),
    /// The rule read a [`Value::Malformed`](super::Value::Malformed).
    Malformed,
    /// The rule read a [`Value::Opaque`](super::Value::Opaque).
    Opaque,
    /// The [`Budget`] is used up.
    TooCostly,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSet(name) => write!(f, "no such key: {name}"),
            Self::NoSuchItem => f.write_str("no such index or key"),
            Self::Expected { wanted, found } => write!(f, "expected {wanted}, found {found}"),
            Self::Operands(a, b) => write!(f, "no such operator for {a} and {b}"),
            Self::Arithmetic => f.write_str("overflow or division by zero"),
            Self::Unordered => f.write_str("NaN has no order"),
            Self::Overload(name) => write!(f, "{name}() was given a type that it cannot take"),
            Self::Function(name) => write!(f, "{name}() was given a value that it cannot take"),
            Self::Malformed => f.write_str("it reads a string that does not have its format"),
            Self::Opaque => f.write_str("it reads an opaque value"),
            Self::TooCostly => write!(f, "the object's rules take more than {MAX_STEPS} steps"),
        }
    }
}

impl std::error::Error for Fault {}

/// Allows 10,000,000 steps. A step is an operation, an item that is visited or made, or 10 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    spent: &'a Cell<usize>,
}

impl<'a> Budget<'a> {
    /// Counts in `spent`, which all the rules of one object share.
    pub fn new(spent: &'a Cell<usize>) -> Self {
        Self { spent }
    }

    /// Once it fails, it fails for good.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() > MAX_STEPS { Err(Fault::TooCostly) } else { Ok(()) }
    }

    /// Pays for reading or making this many bytes.
    #[inline]
    pub fn spend_bytes(&self, bytes: usize) -> Result<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }
}

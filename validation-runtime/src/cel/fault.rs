//! Why a rule has no verdict, and the limit on its work.

use std::cell::Cell;
use std::fmt;

use crate::engine::scope::Stage;

/// The steps that all the rules of one object may take. A step is an operation, an item that is
/// visited, or [`BYTES_PER_STEP`] bytes.
const MAX_STEPS: usize = 10_000_000;
const BYTES_PER_STEP: usize = 10;

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// It holds only text from the rule, so it cannot reveal a `sensitive` value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    NotSet(&'static str),
    NoSuchItem,
    Expected { wanted: &'static str, found: &'static str },
    Operands(&'static str, &'static str),
    Arithmetic,
    Function(&'static str),
    Malformed,
    Opaque,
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
            Self::Function(name) => write!(f, "{name}() was given a value that it cannot take"),
            Self::Malformed => f.write_str("it reads a string that does not have its format"),
            Self::Opaque => f.write_str("it reads an opaque value"),
            Self::TooCostly => write!(f, "the object's rules take more than {MAX_STEPS} steps"),
        }
    }
}

/// Rules that are not enforced have their own budget, so that they cannot cause an error.
#[derive(Default)]
pub(crate) struct Budgets {
    enforced: Budget,
    advisory: Budget,
}

impl Budgets {
    pub(super) fn of(&self, stage: Stage) -> &Budget {
        if stage == Stage::Enforced { &self.enforced } else { &self.advisory }
    }
}

#[derive(Default)]
pub(super) struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    /// Once it fails, it fails for good.
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() > MAX_STEPS { Err(Fault::TooCostly) } else { Ok(()) }
    }

    pub fn spend_name(&self, bytes: usize) -> Result<()> {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }

    pub fn spend_bytes(&self, bytes: usize) -> Result<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }
}

//! Runs functions and operators. Each module has one `call` for its lines of the table.

mod conversions;
mod formats;
mod interpolation;
pub(crate) mod lists;
mod networks;
pub(crate) mod operators;
mod optionals;
pub(crate) mod patterns;
mod quantities;
mod strings;
mod times;
mod urls;
mod versions;

use crate::catalog::Library;
use crate::overloads;
use crate::tree::Op;
use crate::value::{Budget, Fault, Result, Value};

/// It gives [`Fault::Overload`] for arguments that are not its own.
type Call = fn(&'static str, &[Value], &Budget) -> Result<Value>;

/// A function, with the libraries that have overloads of it.
pub(crate) struct Function {
    pub name: &'static str,
    calls: Vec<Call>,
}

impl Function {
    pub fn of(op: &Op) -> Option<Self> {
        let (Op::Function(name) | Op::Method(name)) = &overloads::of(op).next()?.op else {
            return None;
        };
        let mut libraries = Vec::from_iter(overloads::of(op).map(|overload| overload.library));
        libraries.dedup();
        Some(Self { name, calls: libraries.into_iter().filter_map(call_of).collect() })
    }

    #[inline]
    pub fn call(&self, arguments: &[Value], budget: &Budget) -> Result<Value> {
        budget.spend_bytes(arguments.iter().map(Value::bytes).sum())?;
        match self.overload(arguments, budget) {
            Err(Fault::Overload(_)) => self.with_typed_zeros(arguments, budget),
            result => result,
        }
    }

    /// Tries each [`Value::Zero`] as an int, and then as a duration.
    #[cold]
    fn with_typed_zeros(&self, arguments: &[Value], budget: &Budget) -> Result<Value> {
        let attempt = |zero: Value| {
            let typed =
                arguments.iter().map(|it| if matches!(it, Value::Zero) { &zero } else { it });
            self.overload(&Vec::from_iter(typed.cloned()), budget)
        };
        match attempt(Value::Int(0)) {
            Err(Fault::Overload(_)) => attempt(Value::Duration(0)),
            result => result,
        }
    }

    #[inline]
    fn overload(&self, arguments: &[Value], budget: &Budget) -> Result<Value> {
        if let [only] = *self.calls {
            return only(self.name, arguments, budget);
        }
        let mut results = self.calls.iter().map(|call| call(self.name, arguments, budget));
        let found = results.find(|result| !matches!(result, Err(Fault::Overload(_))));
        found.unwrap_or(Err(Fault::Overload(self.name)))
    }
}

fn call_of(library: Library) -> Option<Call> {
    Some(match library {
        Library::Conversions => conversions::call,
        Library::Optionals => optionals::call,
        Library::Strings => strings::call,
        Library::Patterns => patterns::call,
        Library::Lists => lists::call,
        Library::Times => times::call,
        Library::Urls => urls::call,
        Library::Networks => networks::call,
        Library::Quantities => quantities::call,
        Library::Versions => versions::call,
        Library::Formats => formats::call,
        Library::Operators => return None,
    })
}

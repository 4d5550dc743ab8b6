//! `matches`, `find` and `findAll`.

use validation_language::pattern::{self, Regex};

use super::strings::limit;
use crate::value::Value::{self, String as Text};
use crate::value::{Budget, Fault, Result};

/// What compiling costs for any pattern, for each of its bytes, and for each of its states.
const STEPS_PER_PATTERN: usize = 500;
const STEPS_PER_BYTE: usize = 50;
const STEPS_PER_STATE: usize = 20;

/// For a pattern that is not a literal.
pub(super) fn call(name: &'static str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    let [Text(text), Text(source), rest @ ..] = arguments else {
        return Err(Fault::Overload(name));
    };
    budget.spend(STEPS_PER_PATTERN + STEPS_PER_BYTE * source.len())?;
    let size = pattern::size(source).or(Err(Fault::Function(name)))?;
    budget.spend(STEPS_PER_STATE * size)?;
    let regex = pattern::compile(source).or(Err(Fault::Function(name)))?;
    // It may have been chosen to be slow, so each state is paid for at each byte.
    Pattern { regex, weight: 1 + 10 * size }.search(name, text, rest, budget)
}

/// A compiled regular expression.
pub(crate) struct Pattern {
    regex: Regex,
    /// How many times a search pays for its text.
    weight: usize,
}

impl Pattern {
    /// It is paid for by its length, as in the API server.
    pub fn literal(source: &str) -> Option<Self> {
        pattern::compile(source).ok().map(|regex| Self { regex, weight: 1 + source.len() / 4 })
    }

    /// `rest` is the arguments after the pattern.
    pub fn search(
        &self,
        name: &'static str,
        text: &str,
        rest: &[Value],
        budget: &Budget,
    ) -> Result<Value> {
        let most = limit(rest).ok_or(Fault::Overload(name))?;
        budget.spend_bytes(text.len().saturating_mul(self.weight))?;
        match name {
            "matches" => Ok(self.regex.is_match(text).into()),
            "find" => Ok(self.regex.find(text).map_or("", |found| found.as_str()).into()),
            _ => {
                let found = self.regex.find_iter(text).take(most).map(|found| {
                    // Each search may read all that is left.
                    budget.spend(2 + (text.len() - found.end()) / 100)?;
                    Ok(found.as_str().into())
                });
                found.collect::<Result<_>>().map(Value::list)
            }
        }
    }
}

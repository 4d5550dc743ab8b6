//! `matches`, `find` and `findAll`.

use validation_language::pattern::{self, Regex};

use super::strings::limit;
use crate::value::Value::{self, String as Text};
use crate::value::{Budget, Fault, Result};

/// What a pattern from the object costs for each byte of it and of the text, since a short one
/// can be slow.
const STEPS_PER_BYTE: usize = 100;

/// For a pattern that is not a literal.
pub(super) fn call(name: &'static str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    let [text @ Text(_), Text(source), rest @ ..] = arguments else {
        return Err(Fault::Overload(name));
    };
    budget.spend(STEPS_PER_BYTE.saturating_mul(source.len() + text.bytes()))?;
    let regex = pattern::compile(source).or(Err(Fault::Function(name)))?;
    Pattern { regex, length: source.len() }.search(name, text, rest, budget)
}

/// A compiled regular expression.
pub(crate) struct Pattern {
    regex: Regex,
    /// As it was written.
    length: usize,
}

impl Pattern {
    pub fn literal(source: &str) -> Option<Self> {
        pattern::compile(source).ok().map(|regex| Self { regex, length: source.len() })
    }

    /// `rest` is the arguments after the pattern.
    pub fn search(
        &self,
        name: &'static str,
        text: &Value,
        rest: &[Value],
        budget: &Budget,
    ) -> Result<Value> {
        let (Text(text), Some(most)) = (text, limit(rest)) else {
            return Err(Fault::Overload(name));
        };
        budget.spend_bytes(text.len().saturating_mul(1 + self.length / 4))?;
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

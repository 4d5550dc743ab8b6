//! Cuts constraints into the pieces that an API server can check.

use validation_language::Stage;
use validation_language::formats::{Format, Part};
use validation_language::parse::Unit;
use validation_language::tags::ValueTag::{
    self, MaxLength, Neq, NoModify, NoSet, NoUnset, NotPattern, Pattern,
};
use validation_language::wording;
use validation_runtime::Reason;
use validation_runtime::describe::{Argument, Literal};

use super::cel::{Dialect, function};
use crate::model::{Constraint, Step, Test};

pub(super) fn pieces(constraint: Constraint, dialect: Dialect) -> Vec<Constraint> {
    let subject = &constraint.subject;
    let tests = match &constraint.test {
        _ if constraint.stage == Stage::Dormant => Vec::new(),
        Test::Nothing => Vec::new(),
        Test::Value(ValueTag::Format, Argument::Text(name)) => {
            of_format(name, &constraint, dialect)
        }
        // It bounds the characters too, and other rules may need that.
        Test::Value(ValueTag::MaxBytes, Argument::Size(bytes))
            if dialect.is_crd && constraint.conditions.is_empty() && !constraint.is_worded =>
        {
            let is_base64 = subject.shape().unit() == Some(Unit::Bytes);
            let characters = if is_base64 { bytes.div_ceil(3).saturating_mul(4) } else { *bytes };
            vec![Test::Value(MaxLength, Argument::Size(characters)), constraint.test.clone()]
        }
        // The one function of a `Condition` only reports as `required` what `neq` can check.
        Test::Custom(name) if name == "not_zero_time" && constraint.source.is_built_in() => {
            let zero = Argument::Constant(Literal::String("0001-01-01T00:00:00Z".into()));
            let (test, message) = (Test::Value(Neq, zero), wording::presence(true).into());
            return vec![Constraint { test, message, reason: Reason::Required, ..constraint }];
        }
        // Whether an item is there and what it holds are read from different places.
        Test::Value(ValueTag::Immutable, _) if matches!(subject.step(), Step::Item(_)) => {
            let piece = |tag| Constraint::new(&constraint.source, Test::plain(tag), String::new());
            let pieces = [NoSet, NoUnset, NoModify].map(piece).into_iter();
            return pieces
                .map(|Constraint { test, subject, inputs, .. }| Constraint {
                    test,
                    subject,
                    inputs,
                    ..constraint.clone()
                })
                .collect();
        }
        _ => return vec![constraint],
    };
    tests.into_iter().map(|test| Constraint { test, ..constraint.clone() }).collect()
}

fn of_format(name: &str, constraint: &Constraint, dialect: Dialect) -> Vec<Test> {
    let Some(format) = Format::named(name) else { return vec![Test::Unknown] };
    // A CRD's `pattern` costs nothing, but cannot stand on the keys of a map.
    let validator =
        format.validator.filter(|name| dialect.takes(&function(&format!("format.{name}"), [])));
    if validator.is_some() && (!dialect.is_crd || *constraint.subject.step() == Step::Keys) {
        return vec![Test::Validator(format)];
    }
    let is_plain = constraint.conditions.is_empty()
        && !constraint.subject.is_sensitive()
        && !constraint.is_worded;
    let keyword = format
        .parts
        .iter()
        .find(|part| matches!(part, Part::Keyword(_)) && dialect.is_crd && is_plain);
    let test = |part: &Part| {
        Some(match *part {
            Part::Longest(most) => Test::Value(MaxLength, Argument::Size(most)),
            _ if keyword.is_some() => return None,
            Part::Keyword(_) => return None,
            Part::Matches(pattern) => Test::Value(Pattern, Argument::Text(pattern.into())),
            Part::Lacks(pattern) => Test::Value(NotPattern, Argument::Text(pattern.into())),
            Part::Rule(_) | Part::InRange | Part::Inexpressible => Test::Part(*part),
        })
    };
    format.parts.iter().filter_map(test).chain(keyword.map(|part| Test::Part(*part))).collect()
}

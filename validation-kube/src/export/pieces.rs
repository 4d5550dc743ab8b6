//! Cuts constraints into the pieces that an API server can check.

use validation_language::Stage;
use validation_language::formats::{Format, Part};
use validation_language::parse::Unit;
use validation_language::tags::ValueTag::{
    self, MaxLength, NoModify, NoSet, NoUnset, NotPattern, Pattern,
};
use validation_runtime::describe::{Argument, Literal};

use super::cel::{Dialect, function};
use crate::model::Schema;
use crate::model::{Constraint, Scalar, Step, Test};

/// `schema` describes the object.
pub(super) fn pieces(constraint: Constraint, dialect: Dialect, schema: Schema) -> Vec<Constraint> {
    let subject = &constraint.subject;
    let tests = match &constraint.test {
        _ if constraint.stage == Stage::Dormant => Vec::new(),
        Test::Nothing => Vec::new(),
        Test::Value(ValueTag::Format, Argument::Text(name)) => {
            of_format(name, &constraint, dialect)
        }
        // No string has more characters than bytes, and other rules may need the bound.
        Test::Value(ValueTag::MaxBytes, size)
            if dialect.is_crd
                && constraint.conditions.is_empty()
                && !constraint.is_worded
                && subject.shape().scalar() == Some(Scalar::Text) =>
        {
            vec![Test::Value(MaxLength, size.clone()), constraint.test.clone()]
        }
        // A policy guards no storage, and a value that serde converts has the schema of another type.
        Test::Readable(_)
            if !dialect.is_crd || subject.0.iter().any(|(_, shape)| shape.hidden.is_some()) =>
        {
            Vec::new()
        }
        Test::Readable(_) if schema.at(subject).0.is_null() && *subject.step() != Step::Keys => {
            Vec::new()
        }
        Test::Readable(reader) => of_reader(reader, &constraint, dialect),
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
    // The estimator prices the library, unlike a pattern, low enough for the keys of any map.
    let validator =
        format.validator.filter(|name| dialect.takes(&function(&format!("format.{name}"), [])));
    if validator.is_some() && constraint.subject.steps().any(|step| *step == Step::Keys) {
        return vec![Test::Validator(format)];
    }
    let has_other_way = !format.parts.contains(&Part::Inexpressible);
    let is_plain = constraint.conditions.is_empty()
        && !constraint.subject.is_sensitive()
        && !(has_other_way && (constraint.is_worded || !constraint.gates.is_empty()));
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

/// What keeps out the values that a Rust type cannot read.
fn of_reader(reader: &str, constraint: &Constraint, dialect: Dialect) -> Vec<Test> {
    let shape = constraint.subject.shape();
    if let Some((least, most, takes_zero)) = shape.range() {
        // The API server takes no integer beyond 64 bits anyway.
        let limits = [(ValueTag::Minimum, least), (ValueTag::Maximum, most)]
            .into_iter()
            .filter(|it| it.1.abs() < i64::MAX.into());
        let limits = limits.chain((!takes_zero).then_some((ValueTag::Neq, 0)));
        return limits
            .map(|(tag, limit)| Test::Value(tag, Argument::Constant(Literal::Integer(limit))))
            .collect();
    }
    match (shape.scalar(), reader) {
        (Some(Scalar::Float), _) => Vec::new(),
        (_, "char") => vec![Test::Value(Pattern, Argument::Text("^(?s:.)$".into()))],
        (_, "Ipv4Addr") => of_format("ipv4", constraint, dialect),
        (Some(Scalar::Typed(Unit::Duration)), _) => of_format("duration", constraint, dialect),
        _ => vec![constraint.test.clone()],
    }
}

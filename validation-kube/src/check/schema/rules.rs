//! The schema's own CEL rules, which `x_kube` writes.

use std::collections::BTreeMap;
use std::rc::Rc;

use base64::prelude::{BASE64_URL_SAFE, Engine};
use serde_json::Value as Json;
use validation_cel::{Budget, Fault, Program, Reads, Value};
use validation_language::parse;
use validation_runtime::{Error, FieldPath, Reason, Segment};

use super::keywords::showing;
use super::{Outline, formats};
use crate::model::schema::RULES;
use crate::model::{Constraint, Schema, Test};

pub(super) struct Rule {
    /// `None` if it does not compile.
    program: Option<Program>,
    optional_old_self: bool,
    message: String,
    message_expression: Option<Program>,
    reason: Reason,
    field: FieldPath,
}

/// A value that rules are run on.
pub(super) struct Subject<'a> {
    pub outline: &'a Outline,
    pub new: &'a Json,
    pub old: Option<&'a Json>,
    pub is_unchanged: bool,
    /// Whether an error was found in it, which would explain a fault.
    pub is_refused: bool,
    pub has_secrets: bool,
    pub budget: Budget<'a>,
}

impl Rule {
    /// `constraints` are those of `schema`.
    pub fn all(schema: Schema<'_>, constraints: &[Constraint]) -> Vec<Self> {
        let new = |(constraint, entry): (&Constraint, &Json)| {
            let reasons = [Reason::Required, Reason::Forbidden, Reason::Duplicate];
            let message_expression = entry["messageExpression"].as_str();
            Self {
                program: match &constraint.test {
                    Test::Cel(user) => Some(Program::new(user.rule.clone())),
                    _ => None,
                },
                optional_old_self: entry["optionalOldSelf"] == true,
                message: constraint.message.clone(),
                message_expression: message_expression
                    .and_then(|text| validation_cel::Rule::new(text).ok().map(Program::new)),
                reason: (reasons.into_iter().find(|it| entry["reason"] == it.as_str()))
                    .unwrap_or(Reason::Invalid),
                field: entry["fieldPath"].as_str().unwrap_or_default().replace('\'', "").into(),
            }
        };
        constraints
            .iter()
            .filter(|it| it.source.name == RULES)
            .zip(schema.rules())
            .map(new)
            .collect()
    }

    pub fn flaw(&self, subject: &Subject<'_>) -> Option<Error> {
        let Some(program) = &self.program else {
            return Some(Error::internal(
                "",
                "the schema has a rule that does not compile: run `crd`",
            ));
        };
        let is_transition = program.rule().is_transition;
        if is_transition && subject.old.is_none() && !self.optional_old_self {
            return None;
        }
        let error = match self.run(program, subject).and_then(|it| it.bool()) {
            Ok(passes) if passes || (subject.is_unchanged && !is_transition) => return None,
            Ok(_) => {
                let message = self.computed_message(subject).unwrap_or(self.message.clone());
                Error::new(self.reason, &self.field, message)
            }
            Err(_) if subject.is_refused => return None,
            Err(fault) => {
                Error::invalid("", format!("{} (could not be evaluated: {fault})", self.message))
            }
        };
        let value = error.field().segments().iter().fold(subject.new, |value, step| match step {
            Segment::Field(name) => &value[&**name],
            Segment::Key(key) => &value[key],
            Segment::Index(key) => &value[key.to_string()],
        });
        let is_shown = matches!(error.reason(), Reason::Invalid | Reason::Duplicate);
        Some(
            if is_shown && !value.is_null() { showing(error, value) } else { error }
                .with_origin("cel"),
        )
    }

    fn run(&self, program: &Program, subject: &Subject<'_>) -> Result<Value, Fault> {
        let rule = program.rule();
        let read = |json| value(Some(subject.outline), json, &rule.reads);
        let old = subject.old.filter(|_| rule.is_transition).map(read);
        let old = if self.optional_old_self { Some(Value::optional(old)) } else { old };
        program.evaluate(read(subject.new), old, &subject.budget)
    }

    /// It could show a secret in any form, so a kind that has one goes without.
    fn computed_message(&self, subject: &Subject<'_>) -> Option<String> {
        let program = self.message_expression.as_ref().filter(|_| !subject.has_secrets)?;
        let Ok(Value::String(text)) = self.run(program, subject) else { return None };
        Some(text.trim().to_owned()).filter(|it| !it.is_empty() && !it.contains('\n'))
    }
}

/// What a rule `reads` of `json`, typed by the schema.
fn value(outline: Option<&Outline>, json: &Json, reads: &Reads) -> Value {
    let (type_name, format) = outline.map_or(("", ""), |it| (&it.type_name, &it.format));
    match json {
        _ if outline.is_some_and(|it| !it.has_type(json)) => Value::Opaque,
        Json::Null => Value::Null,
        Json::Bool(value) => (*value).into(),
        Json::Number(number) => match number.as_i64().filter(|_| type_name != "number") {
            Some(integer) => integer.into(),
            None => number.as_f64().map_or(Value::Opaque, Value::from),
        },
        Json::String(text) => match format {
            "byte" => BASE64_URL_SAFE.decode(text).ok().map(|it| Value::Bytes(it.into())),
            "date" => parse::date(text).map(Value::Timestamp),
            "datetime" => Value::timestamp(text),
            "duration" => formats::duration(text).map(Value::Duration),
            _ => Some(text.as_str().into()),
        }
        .unwrap_or_else(|| Value::Malformed(text.as_str().into())),
        Json::Array(items) => {
            let item = |it| value(outline.and_then(Outline::item), it, reads.of_items());
            let items = items.iter().map(item).collect();
            match outline {
                Some(outline) => Value::List(Rc::new(items), outline.identity.clone()),
                None => Value::list(items),
            }
        }
        Json::Object(entries) => {
            let read = entries.iter().filter_map(|(key, json)| {
                Some((key, value(outline.and_then(|it| it.part(key)), json, reads.of_member(key)?)))
            });
            if outline.and_then(Outline::item).is_some() {
                return Value::map(read.map(|(key, it)| (key.as_str().into(), it)));
            }
            let set = read.filter(|(_, it)| !matches!(it, Value::Null));
            let mut fields = BTreeMap::from_iter(set.map(|(key, it)| (key.clone().into(), it)));
            // To the API server, a field that is null or empty differs from one that is missing.
            if reads.whole {
                fields.insert(
                    "".into(),
                    Value::map(entries.keys().map(|it| (it.as_str().into(), true.into()))),
                );
            }
            Value::Object(Rc::new(fields))
        }
    }
}

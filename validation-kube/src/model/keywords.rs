//! What a CRD's schema demands by itself, through schemars and `x_kube`.

use std::rc::Rc;

use serde_json::Value as Json;
use validation_cel::Rule;
use validation_language::formats::Format;
use validation_language::tags::Takes;
use validation_language::tags::ValueTag::{
    self, EnumValues, ExclusiveMaximum, ExclusiveMinimum, Maximum, Minimum,
};
use validation_language::wording::{self, joined};
use validation_runtime::describe::{Argument, Literal};

use super::schema::RULES;
use super::{Constraint, Place, Schema, Source, Test, UserRule};

impl Schema<'_> {
    /// The demands of this node on the value at `place`. Each has its keyword for a name.
    pub fn constraints(self, place: &Place) -> Vec<Constraint> {
        let source =
            |keyword, written: String| Source { written, ..Source::implicit(keyword, place) };
        let of_tag = |&tag: &ValueTag| {
            let (keyword, value) = self.keyword(tag)?;
            let (argument, spelled) = argument(tag, value)?;
            let source = source(
                keyword,
                format!(
                    "the schema's {}: {}",
                    Some(tag.spec().origin).filter(|it| !it.is_empty()).unwrap_or(keyword),
                    if value.is_number() { spelled.clone() } else { value.to_string() }
                ),
            );
            Some(Constraint::new(
                &source,
                Test::Value(tag, argument),
                tag.demand(spelled).to_string(),
            ))
        };
        let of_rule = |entry: &Json| {
            let (text, optional_old_self) =
                (entry["rule"].as_str().unwrap_or_default(), entry["optionalOldSelf"] == true);
            let source = source(RULES, format!("the schema's rule: {text:?}"));
            let message =
                entry["message"].as_str().map_or_else(|| wording::failed_rule(text), str::to_owned);
            let Ok(rule) = Rule::new(text) else {
                return Constraint::new(&source, Test::Unknown, message);
            };
            let rule = UserRule { rule, message_expression: None, optional_old_self };
            Constraint {
                inputs: rule.inputs(place),
                ..Constraint::new(&source, Test::Cel(Rc::new(rule)), message)
            }
        };
        ValueTag::ALL.iter().filter_map(of_tag).chain(self.rules().map(of_rule)).collect()
    }

    /// The keyword that holds the argument of a tag, and that argument.
    fn keyword(&self, tag: ValueTag) -> Option<(&'static str, &Json)> {
        let excludes = |tag: ValueTag| self.0[tag.spec().origin] == true;
        let keyword = match tag {
            Minimum if excludes(ExclusiveMinimum) => return None,
            Maximum if excludes(ExclusiveMaximum) => return None,
            ExclusiveMinimum if excludes(tag) => "minimum",
            ExclusiveMaximum if excludes(tag) => "maximum",
            EnumValues => "enum",
            _ => tag.spec().origin,
        };
        Some((keyword, self.get(keyword)?))
    }
}

/// The argument, and how a message spells it.
fn argument(tag: ValueTag, value: &Json) -> Option<(Argument, String)> {
    Some(match tag.spec().takes {
        Takes::Operand(_) => literal(value)
            .filter(|_| value.is_number())
            .map(|it| (Argument::Constant(it.clone()), it.to_string()))?,
        Takes::Size(..) => (Argument::Size(value.as_u64()?), value.to_string()),
        Takes::Pattern => (Argument::Text(value.as_str()?.into()), value.as_str()?.into()),
        Takes::Format => Format::named(value.as_str()?)
            .map(|it| (Argument::Text(it.name.into()), it.expected.into()))?,
        Takes::Values => {
            let values = Vec::from_iter(value.as_array()?.iter().filter_map(literal));
            (Argument::Values(values.clone()), joined(values.iter(), ", ").to_string())
        }
        Takes::Nothing | Takes::Update => return None,
    })
}

pub(crate) fn literal(value: &Json) -> Option<Literal> {
    match value {
        Json::Bool(value) => Some(Literal::Bool(*value)),
        Json::String(text) => Some(Literal::String(text.clone())),
        _ => value.as_f64().map(|number| {
            if number.fract() == 0.0 && number.abs() < 1e30 {
                Literal::Integer(number as i128)
            } else {
                Literal::Float(number)
            }
        }),
    }
}

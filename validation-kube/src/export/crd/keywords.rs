//! A constraint as OpenAPI keywords or a list type, which cost nothing and bound the cost of rules.

use serde_json::{Value as Json, json};
use validation_language::formats::Part;
use validation_language::parse::Unit;
use validation_language::tags::{Counted, Relation, Takes, ValueTag};
use validation_runtime::describe::{Argument, Literal};

use super::anchor::{Anchor, anchors};
use super::{enums, push};
use crate::export::cel::{Dialect, FALSE, TRUE, constant, word};
use crate::export::render::{Renderer, Scope, Value};
use crate::model::schema::node_at;
use crate::model::{Constraint, Guard, Identity, Kind, Place, Scalar, Schema, Step, Test};

/// The longest quantity, duration or time. Tags cannot bound these, and CEL's cost needs a bound.
const MAX_SPELLING: u64 = 128;
/// Keywords hold their numbers as floats.
const MAX_EXACT: i128 = 1 << 53;

/// When keywords are tried.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Turn {
    ListType,
    Bound,
    /// After CEL, which ratchets or reports better.
    Fallback,
}

impl Turn {
    fn of(constraint: &Constraint, Anchor { value, paired, .. }: &Anchor) -> Self {
        match constraint.test.tag() {
            _ if matches!(constraint.test, Test::Unique(_)) => Self::ListType,
            _ if constraint.is_worded => Self::Fallback,
            Some(ValueTag::NotPattern) => Self::Fallback,
            Some(ValueTag::EnumValues) if value.schema.may_be_null() => Self::Fallback,
            // To a keyword, a stored `2` that is sent back as `2.0` has changed.
            _ if *paired && value.shape.scalar() == Some(Scalar::Float) => Self::Fallback,
            _ => Self::Bound,
        }
    }
}

/// Adds the keywords that say what `constraint` says, if there are any.
pub(super) fn add(
    schema: &mut Json,
    constraint: &Constraint,
    dialect: Dialect,
    turn: Turn,
) -> bool {
    let edits = match constraint.test {
        Test::Value(ValueTag::Required, _) => required(schema, constraint, dialect, turn),
        Test::Unique(_) => on_subject(schema, constraint, dialect, turn).map(|edit| vec![edit]),
        Test::Value(..) | Test::Part(Part::Keyword(_)) if turn > Turn::ListType => {
            on_subject(schema, constraint, dialect, turn).map(|edit| vec![edit])
        }
        _ => None,
    };
    for (place, keywords) in edits.iter().flatten() {
        if let Some(node) = node_at(schema, place) {
            merge(node, keywords);
        }
    }
    edits.is_some()
}

/// Whether it is of a sort that keywords have, under no guard but a gate of its own.
pub(super) fn may_say(constraint: &Constraint) -> bool {
    let is_gate =
        |guard: Guard| matches!(guard, Guard::Set(place) if place.is_within(&constraint.subject));
    matches!(constraint.test, Test::Value(..) | Test::Unique(_) | Test::Part(Part::Keyword(_)))
        && !constraint.test.is_transition()
        && constraint.guards().all(is_gate)
}

/// A value, and keywords for its node.
type Edit = (Place, Json);

fn on_subject(
    schema: &Json,
    constraint: &Constraint,
    dialect: Dialect,
    turn: Turn,
) -> Option<Edit> {
    let Constraint { subject, test, .. } = constraint;
    if !may_say(constraint) || super::secrets::is_quoted(constraint) {
        return None;
    }
    // A keyword for numbers passes strings, and the reverse.
    let is_alternative = matches!(subject.step(), Step::Is(_))
        && !matches!(test.tag(), Some(ValueTag::EnumValues | ValueTag::NotPattern));
    let place = if is_alternative { subject.parent() } else { subject.clone() };
    let anchor = |constraint| {
        anchors(schema, constraint, dialect).pop().filter(|anchor| anchor.place == place)
    };
    let node = Schema(schema).at(&place);
    let keywords =
        keywords(test, &Value::new(dialect, subject.shape().clone(), node, word("self")))?;
    let gated = anchor(constraint).filter(|anchor| turn >= Turn::of(constraint, anchor))?;
    let ungated = Constraint { conditions: Vec::new(), gates: Vec::new(), ..constraint.clone() };
    let unset = constant(gated.value.zero().unwrap_or_default());
    let keeps_unset = || {
        let judged = Scope::new(place.clone(), Value { present: TRUE, ..gated.value.named(unset) });
        constraint.is_required() || Renderer::CREATE.check(&ungated, &judged) == TRUE
    };
    let judges_zero = constraint.guards().next().is_none() && !subject.shape().zero_is_none;
    if judges_zero || (anchor(&ungated).is_some() && keeps_unset()) {
        return Some((place, keywords));
    }
    Some((place, or_empty(keywords)?))
}

fn keywords(test: &Test, value: &Value) -> Option<Json> {
    let (tag, argument) = match test {
        Test::Unique(Identity::ListType) => return list_type(value),
        Test::Part(Part::Keyword(name)) => return Some(json!({"format": name})),
        Test::Value(tag, argument) => (*tag, argument),
        _ => return None,
    };
    Some(match (tag.spec().takes, argument) {
        (Takes::Operand(relation), Argument::Constant(bound)) => {
            let number = match (bound, value.shape.scalar()?) {
                (Literal::Integer(number), Scalar::Integer | Scalar::Float)
                    if number.abs() <= MAX_EXACT =>
                {
                    *number as f64
                }
                (Literal::Float(number), Scalar::Float) if number.is_finite() => *number,
                _ => return None,
            };
            match relation {
                Relation::AtLeast => json!({"minimum": number}),
                Relation::AtMost => json!({"maximum": number}),
                Relation::Above => json!({"minimum": number, "exclusiveMinimum": true}),
                Relation::Below => json!({"maximum": number, "exclusiveMaximum": true}),
                Relation::MultipleOf
                    if number > 0.0 && value.shape.scalar()? == Scalar::Integer =>
                {
                    json!({"multipleOf": number})
                }
                Relation::MultipleOf | Relation::Differs => return None,
            }
        }
        (Takes::Size(relation, counted), Argument::Size(size)) => {
            let drops_repeats = value.shape.list().is_some_and(|it| it.is_rust_set)
                && value.schema.list_type() != "set";
            let is_exact = counted != Counted::Bytes
                && !(drops_repeats && (relation, *size) != (Relation::AtLeast, 1));
            json!({Some(tag.spec().origin).filter(|_| is_exact)?: i64::try_from(*size).ok()?})
        }
        (Takes::Pattern, Argument::Text(pattern)) => match (tag, value.shape.unit()) {
            (ValueTag::Pattern, None | Some(Unit::Bytes)) => json!({"pattern": pattern}),
            (ValueTag::Pattern, Some(_)) => json!({"pattern": pattern, "maxLength": MAX_SPELLING}),
            _ if value.schema.may_be_null() => return None,
            _ => json!({"not": {"pattern": pattern}}),
        },
        (Takes::Values, Argument::Values(values))
            if value.shape.scalar().is_some() && value.is_plain() =>
        {
            let values = Json::from_iter(
                values.iter().map(|it| value.literal_json(it)).collect::<Option<Vec<_>>>()?,
            );
            if value.schema.may_be_null() {
                enums::as_pattern(&values)?
            } else {
                json!({"enum": values})
            }
        }
        _ => return None,
    })
}

/// The same keywords, widened to take the empty string.
fn or_empty(mut keywords: Json) -> Option<Json> {
    if let Some(Json::String(pattern)) = keywords.get_mut("pattern") {
        pattern.insert_str(0, "^$|");
    } else if keywords["enum"][0].is_string() {
        push(&mut keywords, "enum", json!(""));
    } else {
        return keywords.get("format").map(|_| json!({"anyOf": [keywords, {"maxLength": 0}]}));
    }
    Some(keywords)
}

fn list_type(value: &Value) -> Option<Json> {
    let Kind::List(list) = &value.shape.kind else { return None };
    let item = value.element(&list.item, TRUE);
    let is_scalar = |it: &Value| {
        matches!(it.schema.type_name(), "string" | "integer" | "number" | "boolean")
            && it.is_plain()
            && !it.shape.sensitive
    };
    let is_key = |key: &String| item.schema.guarantees(key) && is_scalar(&item.member(key));
    let keywords = match list.keys.as_slice() {
        _ if item.schema.may_be_null() => return None,
        [] if is_scalar(&item) && !list.is_rust_set => json!({"x-kubernetes-list-type": "set"}),
        keys @ [_, ..] if keys.iter().all(is_key) => {
            json!({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys})
        }
        _ => return None,
    };
    let agrees = |(keyword, ours): (&String, &Json)| {
        value.schema.get(keyword).is_none_or(|theirs| theirs == ours)
    };
    keywords.as_object()?.iter().all(agrees).then_some(keywords)
}

/// The keyword `required` fails again whenever a field beside it changes, so it comes after CEL,
/// except on the key of a list, which needs it.
fn required(
    schema: &Json,
    constraint: &Constraint,
    dialect: Dialect,
    turn: Turn,
) -> Option<Vec<Edit>> {
    let (subject, depth) = (&constraint.subject, constraint.subject.depth());
    let Step::Field(name) = subject.step() else { return None };
    let is_key =
        subject.parent().parent().shape().list().is_some_and(|list| list.keys.contains(name));
    let wanted = if is_key && subject.shape().optional { Turn::ListType } else { Turn::Fallback };
    let anchors = (turn == wanted && constraint.guards().next().is_none())
        .then(|| anchors(schema, constraint, dialect))?;
    let parent = anchors.get(depth - 2)?;
    let value = parent.value.step(&Step::Field(name.to_owned()), constraint.subject.shape());
    let has_hidden_default = value.schema.default().is_none()
        && (value.has_unknown_default()
            || (Value { present: FALSE, ..value.clone() }).is_set() == TRUE);
    let mut own = match &value.shape.kind {
        _ if !value.schema.is_typed()
            || has_hidden_default
            || (value.schema.default().is_some() && anchors.len() < depth) =>
        {
            return None;
        }
        Kind::List(_) => json!({"minItems": 1}),
        Kind::Map { .. } => json!({"minProperties": 1}),
        _ if value.shape.optional && !value.shape.zero_is_none => json!({}),
        Kind::Scalar(Scalar::Text | Scalar::Formatted(_)) => json!({"minLength": 1}),
        _ => json!({"not": {"enum": [value.zero()?]}}),
    };
    // A null is then dropped, and so missed.
    own["nullable"] = Json::Null;
    Some(vec![(subject.clone(), own), (parent.place.clone(), json!({"required": name}))])
}

/// Adds keywords to a node, keeping what it already demands.
pub(super) fn merge(node: &mut Json, keywords: &Json) {
    let exclusive =
        |set: &Json| ["exclusiveMinimum", "exclusiveMaximum"].map(|flag| set[flag] == true);
    for (keyword, ours) in keywords.as_object().into_iter().flatten() {
        let theirs = node.get(keyword).cloned().unwrap_or_default();
        match keyword.as_str() {
            "required" => push(node, keyword, ours.clone()),
            "nullable" => drop(node.as_object_mut().map(|node| node.remove(keyword))),
            "exclusiveMinimum" | "exclusiveMaximum" => {}
            bound if bound.starts_with("min") || bound.starts_with("max") => {
                let side = usize::from(bound.starts_with("max"));
                let flag = ["exclusiveMinimum", "exclusiveMaximum"][side];
                let is_number = bound.ends_with("imum");
                let strictness = |value: &Json, excludes: bool| {
                    (value.as_f64().map(|n| [n, -n][side]), excludes && is_number)
                };
                if strictness(ours, keywords[flag] == true)
                    > strictness(&theirs, exclusive(node)[side])
                {
                    node[keyword] = ours.clone();
                    if is_number {
                        node[flag] = keywords.get(flag).cloned().unwrap_or_default();
                    }
                }
            }
            _ if theirs.is_null() || theirs == *ours => node[keyword] = ours.clone(),
            _ => push(node, "allOf", json!({keyword: ours})),
        }
    }
}

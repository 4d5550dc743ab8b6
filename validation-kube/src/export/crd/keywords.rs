//! A check as OpenAPI keywords or a list type, which cost nothing and bound the cost of rules.

use serde_json::{Map, Value as Json, json};
use validation_runtime::describe::{Limit, Literal};

use super::anchor::{Anchor, anchors, property};
use super::push;
use crate::export::cel::{FALSE, TRUE, constant};
use crate::export::check::{Check, Guard, Operand, Test};
use crate::export::place::Step;
use crate::export::render::{Renderer, Value};
use crate::export::shape::{Kind, Scalar, Unit};

/// The longest quantity, duration or time. Tags cannot bound these, and CEL's cost needs a bound.
const MAX_SPELLING: u64 = 128;
/// Keywords hold their numbers as floats.
const MAX_EXACT: i128 = 1 << 53;

/// When keywords are tried.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    ListType,
    Bound,
    /// After CEL, which ratchets or reports better.
    Fallback,
}

impl Turn {
    fn of(test: &Test) -> Self {
        match test {
            Test::Unique { .. } => Self::ListType,
            Test::Matches(_, false) => Self::Fallback,
            _ => Self::Bound,
        }
    }
}

/// Adds the keywords that say what `check` says, if there are any.
pub(super) fn add(schema: &mut Json, check: &Check, turn: Turn) -> bool {
    let edits = match check.test {
        Test::Set(true) => required(schema, check, turn),
        _ if turn == Turn::of(&check.test) => on_subject(schema, check).map(|edit| vec![edit]),
        _ => None,
    };
    for (pointer, keywords) in edits.iter().flatten() {
        if let (Some(node), Json::Object(keywords)) = (schema.pointer_mut(pointer), keywords) {
            merge(node, keywords);
        }
    }
    edits.is_some()
}

/// A node of the schema, and keywords for it.
type Edit = (String, Json);

fn on_subject(schema: &Json, check: &Check) -> Option<Edit> {
    // The only guard that keywords can honour is the subject's own gate.
    let is_gate =
        |guard: &Guard| matches!(guard, Guard::Set(place) if place.is_within(&check.subject));
    let leaks = check.subject.is_sensitive()
        && !matches!(
            check.test,
            Test::Size(Limit::MaxLength | Limit::MaxItems | Limit::MaxProperties, _)
        );
    let gated = subject(schema, check).filter(|_| check.guards.iter().all(is_gate) && !leaks)?;
    let keywords = keywords(&check.test, &gated.value)?;
    // An `enum` refuses null. Where it is not `nullable`, the API server drops a null field instead.
    let is_field = check.subject.steps().filter(|step| !step.stays()).last()?.field().is_some();
    if keywords.get("enum").is_some()
        && gated.value.schema.may_be_null()
        && (!is_field || gated.value.schema.default().is_some())
    {
        return None;
    }
    let ungated = Check { guards: Vec::new(), ..check.clone() };
    let unset = constant(gated.value.zero().unwrap_or_default());
    let keeps_unset =
        || check.required || Renderer::CREATE.check(&ungated, &gated.scope(unset)) == TRUE;
    if check.guards.is_empty() || (subject(schema, &ungated).is_some() && keeps_unset()) {
        return Some((gated.pointer, keywords));
    }
    Some((gated.pointer, or_empty(keywords)?))
}

fn subject<'a>(schema: &'a Json, check: &Check) -> Option<Anchor<'a>> {
    anchors(schema, check).pop().filter(|anchor| anchor.place == check.subject)
}

fn keywords(test: &Test, value: &Value) -> Option<Json> {
    let number = |literal: &Literal| match (literal, value.shape.scalar()?) {
        (Literal::Integer(number), Scalar::Integer | Scalar::Float)
            if number.abs() <= MAX_EXACT =>
        {
            Some(json!(*number as f64))
        }
        (Literal::Float(number), Scalar::Float) if number.is_finite() => Some(json!(number)),
        _ => None,
    };
    Some(match test {
        Test::Unique { native: true } => list_type(value)?,
        Test::Compare(sign, Operand::Literal(bound)) => match *sign {
            ">=" => json!({"minimum": number(bound)?}),
            "<=" => json!({"maximum": number(bound)?}),
            ">" => json!({"minimum": number(bound)?, "exclusiveMinimum": true}),
            "<" => json!({"maximum": number(bound)?, "exclusiveMaximum": true}),
            _ => return None,
        },
        Test::MultipleOf(Operand::Literal(step @ Literal::Integer(1..)))
            if value.shape.scalar()? == Scalar::Integer =>
        {
            json!({"multipleOf": number(step)?})
        }
        Test::Size(limit, size) => {
            let counts_repeats = matches!(&value.shape.kind, Kind::List(list) if list.is_rust_set)
                && value.schema.list_type() != "set";
            json!({size_keyword(*limit).filter(|_| !counts_repeats)?: i64::try_from(*size).ok()?})
        }
        Test::Matches(pattern, true) => match value.shape.unit() {
            None | Some(Unit::Bytes) => json!({"pattern": pattern}),
            Some(_) => json!({"pattern": pattern, "maxLength": MAX_SPELLING}),
        },
        Test::Matches(pattern, false) if !value.schema.may_be_null() => {
            json!({"not": {"pattern": pattern}})
        }
        Test::Among(values, true) if value.shape.scalar().is_some() && value.is_plain() => {
            let known = |literal| value.literal(literal).wire.known().cloned();
            json!({"enum": values.iter().map(known).collect::<Option<Vec<_>>>()?, "nullable": null})
        }
        _ => return None,
    })
}

fn size_keyword(limit: Limit) -> Option<&'static str> {
    Some(match limit {
        Limit::MinLength => "minLength",
        // No string has more characters than bytes, but that is not all that `max_bytes` says.
        Limit::MaxBytes => return None,
        Limit::MaxLength => "maxLength",
        Limit::MinItems => "minItems",
        Limit::MaxItems => "maxItems",
        Limit::MinProperties => "minProperties",
        Limit::MaxProperties => "maxProperties",
    })
}

/// The same keywords, widened to take the empty string.
fn or_empty(mut keywords: Json) -> Option<Json> {
    if let Some(Json::String(pattern)) = keywords.get_mut("pattern") {
        pattern.insert_str(0, "^$|");
    } else if keywords["enum"][0].is_string() {
        push(&mut keywords, "enum", json!(""));
    } else {
        return None;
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
fn required(schema: &Json, check: &Check, turn: Turn) -> Option<Vec<Edit>> {
    let (depth, name) = (check.subject.depth(), check.subject.steps().last()?.field()?);
    let list = check.subject.prefix(depth.checked_sub(2).filter(|depth| *depth > 0).unwrap_or(1));
    let is_key =
        matches!(&list.shape().kind, Kind::List(list) if list.keys.iter().any(|key| key == name));
    let wanted =
        if is_key && check.subject.shape().optional { Turn::ListType } else { Turn::Fallback };
    let anchors = (turn == wanted && check.guards.is_empty()).then(|| anchors(schema, check))?;
    let parent = anchors.get(depth - 2)?;
    let value = parent.value.step(&Step::Field(name.to_owned()), check.subject.shape());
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
        _ if value.shape.optional => json!({}),
        Kind::Scalar(Scalar::Text | Scalar::Formatted(_)) => json!({"minLength": 1}),
        _ => json!({"not": {"enum": [value.zero()?]}}),
    };
    // A null is then dropped, and so missed.
    own["nullable"] = Json::Null;
    Some(vec![
        (parent.pointer.clone() + &property(name), own),
        (parent.pointer.clone(), json!({"required": name})),
    ])
}

/// Adds keywords to a node, keeping what it already demands.
fn merge(node: &mut Json, keywords: &Map<String, Json>) {
    let exclusive =
        |set: &Json| ["exclusiveMinimum", "exclusiveMaximum"].map(|flag| set[flag] == true);
    for (keyword, ours) in keywords {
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
                if strictness(ours, keywords.contains_key(flag))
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

//! Tags as users write them, but with the names on the wire.

use validation_runtime::describe::{Condition, Literal, Operand, Rule};

/// Spells `rule`, with `inner` in place of the tags that it holds.
pub(super) fn around(rule: &Rule, inner: &str) -> String {
    let call = |name: &str, arguments: &[&str]| {
        let arguments: Vec<_> =
            arguments.iter().copied().chain([inner]).filter(|text| !text.is_empty()).collect();
        if arguments.is_empty() { name.into() } else { format!("{name}({})", arguments.join(", ")) }
    };
    let quoted = |text: &str| format!("{text:?}");
    match rule {
        Rule::Required => "required".into(),
        Rule::Optional => "optional".into(),
        Rule::Forbidden => "forbidden".into(),
        Rule::Minimum(bound) => format!("minimum = {}", operand(bound)),
        Rule::Maximum(bound) => format!("maximum = {}", operand(bound)),
        Rule::ExclusiveMinimum(bound) => format!("exclusive_minimum = {}", operand(bound)),
        Rule::ExclusiveMaximum(bound) => format!("exclusive_maximum = {}", operand(bound)),
        Rule::MultipleOf(factor) => format!("multiple_of = {}", operand(factor)),
        Rule::Neq(value) => format!("neq = {}", operand(value)),
        Rule::Size(limit, size) => format!("{} = {size}", limit.as_str()),
        Rule::Format(name) => format!("format = {name:?}"),
        Rule::Pattern(pattern) => format!("pattern = {pattern:?}"),
        Rule::NotPattern(pattern) => format!("not_pattern = {pattern:?}"),
        Rule::EnumValues(values) => call("enum_values", &[&list(values, literal)]),
        Rule::EnumExclude => "enum_exclude".into(),
        Rule::ListType(kind) => format!("list_type = {:?}", kind.as_str()),
        Rule::Unique(kind) => format!("unique = {:?}", kind.as_str()),
        Rule::ListMapKey(key) => format!("list_map_key = {}", name(key)),
        Rule::CustomUnique => "custom_unique".into(),
        Rule::EachVal(_) => call("each_val", &[]),
        Rule::EachKey(_) => call("each_key", &[]),
        Rule::Subfield { field, .. } => call("subfield", &[&name(field)]),
        Rule::Item { key, .. } => {
            let key = list(key, |(field, value)| format!("{} = {}", name(field), literal(value)));
            call("item", &[&format!("key({key})")])
        }
        Rule::Entry { key, .. } => call("entry", &[&literal(key)]),
        Rule::IfInt(_) => call("if_int", &[]),
        Rule::IfString(_) => call("if_string", &[]),
        Rule::Immutable => "immutable".into(),
        Rule::Update(transition) => call("update", &[transition.as_str()]),
        Rule::Monotonic => "monotonic".into(),
        Rule::Member { kind, union, .. } => call(kind.as_str(), &[&named("union", union)]),
        Rule::UnionDiscriminator { union } => {
            call("union_discriminator", &[&named("union", union)])
        }
        Rule::ModeDiscriminator { modality } => {
            call("mode_discriminator", &[&named("modality", modality)])
        }
        Rule::IfMode { modality, mode, .. } => {
            call("if_mode", &[&literal(mode), &named("modality", modality)])
        }
        Rule::When { condition: when, .. } => call("when", &[&condition(when)]),
        Rule::DependentRequired(field) => call("dependent_required", &[&path(field)]),
        Rule::DependentForbidden(field) => call("dependent_forbidden", &[&path(field)]),
        Rule::KeyOf(field) => format!("key_of = field({})", path(field)),
        Rule::Custom { function, fields } if fields.is_empty() => {
            format!("custom = {}", name(function))
        }
        Rule::Custom { function, fields } => {
            call("custom", &[&name(function), &format!("fields({})", list(fields, |f| path(f)))])
        }
        Rule::Cel { rule, message } => {
            let message = named("message", message.as_deref().unwrap_or_default());
            call("cel", &[&named("rule", rule), &message])
        }
        Rule::IfEnabled { option, .. } => call("if_enabled", &[&quoted(option)]),
        Rule::IfDisabled { option, .. } => call("if_disabled", &[&quoted(option)]),
        Rule::IfSubresource { path, .. } => call("if_subresource", &[&subresource(path)]),
        Rule::IfNotSubresource { path, .. } => call("if_not_subresource", &[&subresource(path)]),
        Rule::Alpha { since, .. } => {
            call("alpha", &[&named("since", since.as_deref().unwrap_or(""))])
        }
        Rule::Beta { since, .. } => {
            call("beta", &[&named("since", since.as_deref().unwrap_or(""))])
        }
        Rule::Warn(_) => call("warn", &[]),
        Rule::Tightened(_) => call("tightened", &[]),
        Rule::Relaxed { option, .. } => call("relaxed", &[&quoted(option)]),
        Rule::Opaque => "opaque".into(),
        Rule::Sensitive => "sensitive".into(),
    }
}

/// A name on one line, with whatever a terminal would act on escaped.
pub(super) fn name(name: &str) -> String {
    name.escape_debug().to_string()
}

/// An argument that is left out when it is empty.
fn named(key: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!("{key} = {value:?}") }
}

fn list<T>(items: &[T], spell: impl Fn(&T) -> String) -> String {
    items.iter().map(spell).collect::<Vec<_>>().join(", ")
}

fn path(fields: &[String]) -> String {
    name(&fields.join("."))
}

fn subresource(path: &str) -> String {
    format!("\"/{}\"", name(path.trim_start_matches('/')))
}

fn literal(literal: &Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::Integer(value) => value.to_string(),
        Literal::Float(value) => format!("{value:?}"),
        Literal::String(value) => format!("{value:?}"),
    }
}

fn operand(operand: &Operand) -> String {
    match operand {
        Operand::Literal(value) => literal(value),
        Operand::Field { path: field, or: None } => format!("field({})", path(field)),
        Operand::Field { path: field, or: Some(default) } => {
            format!("field({}, or = {})", path(field), literal(default))
        }
    }
}

fn condition(when: &Condition) -> String {
    match when {
        Condition::Set(field) => format!("set({})", path(field)),
        Condition::Is(field, values) => format!("is({}, {})", path(field), list(values, literal)),
        Condition::Not(inner) => format!("not({})", condition(inner)),
    }
}

//! Tags as users write them, but with the names on the wire.

use std::fmt;

use validation_language::tags::Takes;

use super::{Argument, Cel, Condition, KeyPart, Literal, Rule, Type};

impl Rule {
    /// The tag as it is written, with `inner` in place of the tags that it holds.
    #[doc(hidden)]
    pub fn spelled_around(&self, inner: &str) -> String {
        let Some((tag, argument)) = self.on_value() else { return around(self, inner) };
        let name = tag.spec().name;
        match argument {
            Argument::Nothing if tag.spec().takes == Takes::Update => format!("update({name})"),
            Argument::Nothing => name.into(),
            Argument::Constant(value) => format!("{name} = {value}"),
            Argument::Field { path: field, or: None } => {
                format!("{name} = field({})", path(&field))
            }
            Argument::Field { path: field, or: Some(or) } => {
                format!("{name} = field({}, or = {or})", path(&field))
            }
            Argument::Size(size) => format!("{name} = {size}"),
            Argument::Text(text) => format!("{name} = {text:?}"),
            Argument::Values(values) => format!("{name}({})", list(&values, literal)),
        }
    }
}

fn around(rule: &Rule, inner: &str) -> String {
    let call = |name: &str, arguments: &[&str]| {
        let arguments: Vec<_> =
            arguments.iter().copied().chain([inner]).filter(|text| !text.is_empty()).collect();
        if arguments.is_empty() { name.into() } else { format!("{name}({})", arguments.join(", ")) }
    };
    let quoted = |text: &str| format!("{text:?}");
    match rule {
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
        Rule::Cel(Cel {
            rule,
            message,
            message_expression,
            field_path,
            reason,
            optional_old_self,
        }) => {
            let arguments = [
                named("rule", rule),
                named("message", message.as_deref().unwrap_or_default()),
                named("message_expression", message_expression.as_deref().unwrap_or_default()),
                if field_path.is_empty() {
                    String::new()
                } else {
                    format!("field_path = {}", path(field_path))
                },
                reason.as_ref().map(|it| format!("reason = {}", name(it))).unwrap_or_default(),
                if *optional_old_self { "optional_old_self".into() } else { String::new() },
            ];
            call("cel", &arguments.each_ref().map(String::as_str))
        }
        Rule::NotKeyOf(field) => format!("not_key_of = field({})", path(field)),
        Rule::UniqueBy(parts) => {
            let part = |KeyPart { path: field, caseless }: &KeyPart| match caseless {
                true if field.is_empty() => "caseless".into(),
                true => format!("caseless({})", path(field)),
                false => path(field),
            };
            call("unique_by", &[&list(parts, part)])
        }
        Rule::Total { path: field, .. } => call("total", &[&path(field)]),
        Rule::Matching { condition: when, .. } => call("matching", &[&condition(when)]),
        Rule::Message { text, .. } => call("message", &[&quoted(text)]),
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
        Rule::Partial => "partial".into(),
        Rule::ZeroIsNone => "zero_is_none".into(),
        Rule::With(Type::Named(stand_in)) => format!("with = {}", name(stand_in)),
        Rule::With(_) => "with".into(),
        _ => unreachable!("`on_value` lists the rules that are not in the table"),
    }
}

/// A name on one line, with whatever a terminal would act on escaped.
fn name(name: &str) -> String {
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
    literal.to_string()
}

/// As it is written in a tag.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::String(value) => write!(f, "{value:?}"),
        }
    }
}

fn condition(when: &Condition) -> String {
    match when {
        Condition::Set(field) => format!("set({})", path(field)),
        Condition::Is(field, values) => format!("is({}, {})", path(field), list(values, literal)),
        Condition::Not(inner) => format!("not({})", condition(inner)),
        Condition::All(parts) => format!("all({})", list(parts, condition)),
        Condition::Any(parts) => format!("any({})", list(parts, condition)),
        Condition::Contains(field, value) => format!("contains({}, {value})", path(field)),
        Condition::Some(field, inner) => format!("some({}, {})", path(field), condition(inner)),
    }
}

//! Questions about the tags of a description.

use std::collections::HashSet;

use validation_runtime::RuleId;
use validation_runtime::describe::{Body, Condition, Description, Operand, Rule, Tag};

/// The options that the tags name.
pub(super) fn options(description: &Description) -> impl Iterator<Item = &str> {
    all(description).into_iter().filter_map(|tag| match &tag.rule {
        Rule::IfEnabled { option, .. }
        | Rule::IfDisabled { option, .. }
        | Rule::Relaxed { option, .. } => Some(option.as_str()),
        _ => None,
    })
}

pub(super) fn has_sensitive(description: &Description) -> bool {
    all(description).into_iter().any(hides)
}

/// Whether the tag is `sensitive`, or holds one that is.
pub(crate) fn hides(tag: &Tag) -> bool {
    tag.rule == Rule::Sensitive || tag.rule.tags().any(hides)
}

/// The rules that depend on another field than the one they stand on.
pub(super) fn cross_field_rules(description: &Description) -> HashSet<RuleId> {
    let readers = all(description).into_iter().filter(|tag| other_input(&tag.rule).is_some());
    nested(readers).iter().map(|tag| tag.id.0).collect()
}

/// The path of the other field that a rule reads. It is empty if the rule is part of a group.
pub(crate) fn other_input(rule: &Rule) -> Option<&[String]> {
    match rule {
        Rule::Minimum(operand)
        | Rule::Maximum(operand)
        | Rule::ExclusiveMinimum(operand)
        | Rule::ExclusiveMaximum(operand)
        | Rule::MultipleOf(operand)
        | Rule::Neq(operand) => match operand {
            Operand::Field { path, .. } => Some(path),
            Operand::Literal(_) => None,
        },
        Rule::KeyOf(path) | Rule::DependentRequired(path) | Rule::DependentForbidden(path) => {
            Some(path)
        }
        Rule::When { condition, .. } => Some(subject(condition)),
        Rule::Member { .. }
        | Rule::UnionDiscriminator { .. }
        | Rule::ModeDiscriminator { .. }
        | Rule::IfMode { .. } => Some(&[]),
        _ => None,
    }
}

fn subject(condition: &Condition) -> &[String] {
    match condition {
        Condition::Set(path) | Condition::Is(path, _) => path,
        Condition::Not(inner) => subject(inner),
    }
}

/// These tags and every tag inside them.
pub(crate) fn nested<'a>(tags: impl IntoIterator<Item = &'a Tag>) -> Vec<&'a Tag> {
    let mut found: Vec<_> = tags.into_iter().collect();
    let mut next = 0;
    while let Some(&tag) = found.get(next) {
        found.extend(tag.rule.tags());
        next += 1;
    }
    found
}

fn all(description: &Description) -> Vec<&Tag> {
    let definitions = description.definitions.values();
    nested(definitions.flat_map(|it| it.tags.iter().chain(in_body(&it.body))))
}

fn in_body(body: &Body) -> Vec<&Tag> {
    match body {
        Body::Unit | Body::Newtype(_) => Vec::new(),
        Body::Tuple(fields) | Body::Struct(fields) => {
            fields.iter().flat_map(|field| &field.tags).collect()
        }
        Body::Enum(variants) => {
            variants.iter().flat_map(|it| it.tags.iter().chain(in_body(&it.body))).collect()
        }
    }
}

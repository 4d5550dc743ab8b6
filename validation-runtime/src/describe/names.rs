//! Replaces the Rust names in tags with wire names, which only the other types' definitions know.

use std::collections::BTreeMap;

use super::tag::nameless;
use super::{Body, Condition, Definition, Field, Literal, Operand, Rule, Tag, Type};

/// The definitions as the derive gave them.
#[derive(Clone, Copy)]
pub(super) struct Names<'a>(pub &'a BTreeMap<String, Definition>);

/// What a list of tags stands on, seen through options and newtypes.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Type(&'a Type),
    Body(&'a Body),
}

const UNKNOWN: Subject = Subject::Type(&Type::Any);

#[derive(Clone, Copy)]
struct Surroundings<'a> {
    subject: Subject<'a>,
    /// What the subject is a field of: `dependent_required` names a sibling.
    parent: Subject<'a>,
    /// The struct that holds the attribute.
    holder: Subject<'a>,
}

impl<'a> Names<'a> {
    pub(super) fn definition(self, definition: &mut Definition) {
        self.body(&mut definition.tags, &mut definition.body);
    }

    fn body(self, tags: &mut [Tag], body: &mut Body) {
        let original = body.clone();
        let holder = Subject::Body(&original);
        self.tags(
            tags,
            Surroundings { subject: self.look_through(holder), parent: UNKNOWN, holder },
        );
        match body {
            Body::Struct(fields) | Body::Tuple(fields) => {
                for Field { ty, tags, .. } in fields {
                    self.tags(
                        tags,
                        Surroundings { subject: self.subject(ty), parent: holder, holder },
                    );
                }
            }
            Body::Enum(variants) => {
                variants
                    .iter_mut()
                    .for_each(|variant| self.body(&mut variant.tags, &mut variant.body));
            }
            Body::Unit | Body::Newtype(_) => {}
        }
    }

    fn tags(self, tags: &mut [Tag], around: Surroundings) {
        tags.iter_mut().for_each(|tag| self.rule(&mut tag.rule, around));
    }

    fn rule(self, rule: &mut Rule, around: Surroundings) {
        let Surroundings { subject, parent, holder } = around;
        let inside = |subject| Surroundings { subject, parent: around.subject, holder };
        let mut inner = around;
        match rule {
            Rule::Minimum(operand)
            | Rule::Maximum(operand)
            | Rule::ExclusiveMinimum(operand)
            | Rule::ExclusiveMaximum(operand)
            | Rule::MultipleOf(operand)
            | Rule::Neq(operand) => match operand {
                Operand::Literal(literal) => variant(literal, subject),
                Operand::Field { path, or } => {
                    let field = self.path(path, holder);
                    or.iter_mut().for_each(|literal| variant(literal, field));
                }
            },
            Rule::EnumValues(values) => values.iter_mut().for_each(|value| variant(value, subject)),
            Rule::ListMapKey(key) => _ = self.field(key, self.items(subject)),
            Rule::EachVal(_) => inner = inside(self.items(subject)),
            Rule::EachKey(_) => inner = inside(self.keys(subject)),
            Rule::Subfield { field, .. } => inner = inside(self.field(field, subject)),
            Rule::Item { key, .. } => {
                inner = inside(self.items(subject));
                key.iter_mut()
                    .for_each(|(name, value)| variant(value, self.field(name, inner.subject)));
            }
            Rule::Entry { key, .. } => {
                variant(key, self.keys(subject));
                inner = inside(self.items(subject));
            }
            Rule::Member { union, name, .. } => {
                let is_it = |rule: &Rule| matches!(rule, Rule::UnionDiscriminator { union: own } if own == union);
                variant_name(name, self.discriminator(parent, &is_it));
            }
            Rule::IfMode { modality, mode, .. } => {
                let is_it = |rule: &Rule| matches!(rule, Rule::ModeDiscriminator { modality: own } if own == modality);
                variant(mode, self.discriminator(holder, &is_it));
            }
            Rule::When { condition, .. } => self.condition(condition, holder),
            Rule::DependentRequired(path) | Rule::DependentForbidden(path) => {
                _ = self.path(path, parent)
            }
            Rule::KeyOf(path) | Rule::NotKeyOf(path) => _ = self.path(path, holder),
            Rule::Custom { fields, .. } => {
                fields.iter_mut().for_each(|path| _ = self.path(path, subject))
            }
            Rule::Cel(cel) => _ = self.path(&mut cel.field_path, subject),
            Rule::UniqueBy(parts) => {
                parts
                    .iter_mut()
                    .for_each(|part| _ = self.path(&mut part.path, self.items(subject)));
            }
            Rule::Total { path, .. } => inner = inside(self.path(path, self.items(subject))),
            Rule::Matching { condition, .. } => self.condition(condition, self.items(subject)),
            nameless!()
            | Rule::EnumExclude
            | Rule::ListType(_)
            | Rule::Unique(_)
            | Rule::CustomUnique
            | Rule::IfInt(_)
            | Rule::IfString(_)
            | Rule::UnionDiscriminator { .. }
            | Rule::ModeDiscriminator { .. }
            | Rule::Message { .. }
            | Rule::IfEnabled { .. }
            | Rule::IfDisabled { .. }
            | Rule::IfSubresource { .. }
            | Rule::IfNotSubresource { .. }
            | Rule::Alpha { .. }
            | Rule::Beta { .. }
            | Rule::Warn(_)
            | Rule::Tightened(_)
            | Rule::Relaxed { .. }
            | Rule::Opaque
            | Rule::Sensitive
            | Rule::Partial
            | Rule::ZeroIsNone
            | Rule::With(_) => {}
        }
        rule.tags_mut().for_each(|tag| self.rule(&mut tag.rule, inner));
    }

    fn condition(self, condition: &mut Condition, holder: Subject) {
        match condition {
            Condition::Set(path) => _ = self.path(path, holder),
            Condition::Is(path, values) => {
                let field = self.path(path, holder);
                values.iter_mut().for_each(|value| variant(value, field));
            }
            Condition::Not(inner) => self.condition(inner, holder),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter_mut().for_each(|part| self.condition(part, holder));
            }
            Condition::Contains(path, value) => variant(value, self.items(self.path(path, holder))),
            Condition::Some(path, inner) => {
                self.condition(inner, self.items(self.path(path, holder)))
            }
        }
    }

    fn path(self, path: &mut [String], from: Subject<'a>) -> Subject<'a> {
        path.iter_mut().fold(from, |subject, name| self.field(name, subject))
    }

    /// Renames a field of `subject`, and gives its value.
    fn field(self, name: &mut String, subject: Subject<'a>) -> Subject<'a> {
        fields(subject).iter().find(|field| field.rust_name.0 == name).map_or(UNKNOWN, |field| {
            name.clone_from(&field.name);
            self.subject(&field.ty)
        })
    }

    fn discriminator(self, subject: Subject<'a>, is_it: &dyn Fn(&Rule) -> bool) -> Subject<'a> {
        fn holds(tag: &Tag, is_it: &dyn Fn(&Rule) -> bool) -> bool {
            is_it(&tag.rule) || tag.rule.tags().any(|tag| holds(tag, is_it))
        }
        let field =
            fields(subject).iter().find(|field| field.tags.iter().any(|tag| holds(tag, is_it)));
        field.map_or(UNKNOWN, |field| self.subject(&field.ty))
    }

    fn items(self, subject: Subject<'a>) -> Subject<'a> {
        match subject {
            Subject::Type(Type::List(item) | Type::Set(item) | Type::Map { value: item, .. }) => {
                self.subject(item)
            }
            _ => UNKNOWN,
        }
    }

    fn keys(self, subject: Subject<'a>) -> Subject<'a> {
        match subject {
            Subject::Type(Type::Map { key, .. }) => self.subject(key),
            _ => UNKNOWN,
        }
    }

    fn subject(self, ty: &'a Type) -> Subject<'a> {
        self.look_through(Subject::Type(ty))
    }

    fn look_through(self, subject: Subject<'a>) -> Subject<'a> {
        match subject {
            Subject::Type(Type::Optional(inner)) => self.subject(inner),
            Subject::Type(Type::Named(key)) => self.look_through(Subject::Body(&self.0[key].body)),
            Subject::Body(Body::Newtype(inner)) => self.subject(inner),
            _ => subject,
        }
    }
}

fn fields(subject: Subject<'_>) -> &[Field] {
    match subject {
        Subject::Body(Body::Struct(fields) | Body::Tuple(fields)) => fields,
        _ => &[],
    }
}

fn variant(literal: &mut Literal, subject: Subject) {
    if let Literal::String(name) = literal {
        variant_name(name, subject);
    }
}

fn variant_name(name: &mut String, subject: Subject) {
    if let Subject::Body(Body::Enum(variants)) = subject
        && variants.iter().all(|variant| variant.name != *name)
        && let Some(variant) = variants.iter().find(|variant| variant.rust_name.0 == name)
    {
        name.clone_from(&variant.name);
    }
}

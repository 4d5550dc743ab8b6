//! The type's description. Tags keep their Rust names here; the runtime puts in the wire names.

use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;

use super::{Emitter, code, constant, field, hoisted, ident, relation};
use crate::model::{
    Argument, Condition, Constant, Field, Kind, Literal, Name, PathStep, Reach, Representation,
    Style, Tag, Variant, Wrapper,
};
use crate::rules::{Spec, Takes};

impl Emitter<'_> {
    pub(super) fn describe(&self) -> TokenStream {
        let (name, tags) =
            (self.item.ident.unraw().to_string(), self.tags(&self.holder.tags, None));
        let body = match &self.item.variants {
            Some(variants) => {
                let variants = list(
                    variants.iter().filter(|it| it.on_wire).map(|it| self.describe_variant(it)),
                );
                code!(Enum(#variants))
            }
            None => self.describe_body(),
        };
        code! {
            fn describe(builder: &mut __rt::describe::Builder) -> __rt::describe::Type {
                use __rt::describe as __d;
                builder.define::<Self>(#name, |builder| __d::Definition { tags: #tags, body: __d::Body::#body })
            }
        }
    }

    fn describe_variant(&self, variant: &Variant) -> TokenStream {
        let (Variant { wire_name, other, .. }, inside) = (variant, self.in_variant(variant));
        let (tags, body, rust_name) = (
            self.tags(&variant.body.tags, None),
            inside.describe_body(),
            variant.ident.unraw().to_string(),
        );
        let representation = match &variant.representation {
            Representation::External => code!(External),
            Representation::Internal { tag } => code!(Internal { tag: #tag.into() }),
            Representation::Adjacent { tag, content } => {
                code!(Adjacent { tag: #tag.into(), content: #content.into() })
            }
            Representation::Untagged => code!(Untagged),
        };
        code!(__d::Variant {
            name: #wire_name.into(),
            representation: __d::Representation::#representation,
            other: #other,
            tags: #tags,
            body: __d::Body::#body,
            rust_name: __d::Unrecorded(#rust_name),
        })
    }

    fn describe_body(&self) -> TokenStream {
        let fields = list(self.holder.fields.iter().map(|field| {
            let (name, rust_name, ty) = (field.wire_name(), field.name.text(), self.describe_type(field));
            let (flatten, defaulted, tags) = (field.step == PathStep::Stay, field.default.is_some(), self.tags(&field.tags, Some(&field.name)));
            // A generic type has a default only under bounds that its impls lack.
let knows_default = self.item.generics.params.is_empty() && self.item.remote.is_none();
let (field_type, view) = (&field.ty, self.view(field));
let default = field.default.as_ref().filter(|_| knows_default);
let default = option(default.map(|value| code!(__d::DefaultValue::of::<#field_type, #view>(&#value))));
code!(__d::Field {
                name: #name.into(), ty: #ty, flatten: #flatten, defaulted: #defaulted, default: __d::Unrecorded(#default),
                tags: #tags, rust_name: __d::Unrecorded(#rust_name),
            })
        }));
        match self.holder.style {
            Style::Unit => code!(Unit),
            Style::Tuple => code!(Tuple(#fields)),
            Style::Named => code!(Struct(#fields)),
            Style::Newtype => {
                let ty = self.describe_type(&self.holder.fields[0]);
                code!(Newtype(#ty))
            }
        }
    }

    /// A view hides the newtypes that it looks through, so it is used only where it must be.
    fn describe_type(&self, field: &Field) -> TokenStream {
        let value = if field::is_opaque(self.holder.tags_of(field)) {
            self.as_trait(field, "Value")
        } else {
            self.as_plain_value(field)
        };
        code!(#value::describe(builder))
    }

    /// `field` is the field that the tags stand on.
    fn tags(&self, tags: &[Tag], field: Option<&Name>) -> TokenStream {
        list(tags.iter().filter_map(|tag| {
            let (rule, id) = (self.describe_rule(tag, field)?, self.rule_id(tag));
            Some(code!(__d::Tag { rule: __d::Rule::#rule, id: __d::Unrecorded(#id) }))
        }))
    }

    fn describe_rule(&self, tag: &Tag, field: Option<&Name>) -> Option<TokenStream> {
        let name = (!tag.is_refused()).then(|| pascal(&tag.name))?;
        let inner = match &tag.kind {
            Kind::Reach(Reach::Subfield(name)) => Some(name),
            Kind::Reach(_) => None,
            _ => field,
        };
        let tags = self.tags(&tag.tags, inner);
        Some(match &tag.kind {
            Kind::Refused => return None,
            Kind::Rule(spec, argument) => rule(spec, argument),
            Kind::EnumExclude | Kind::CustomUnique | Kind::Opaque | Kind::Sensitive => code!(#name),
            Kind::ListType(list_type) | Kind::Unique(list_type) => {
                let list_type = pascal(&format!("{list_type:?}"));
                code!(#name(__d::ListType::#list_type))
            }
            Kind::ListMapKey(key) => {
                let key = key.text();
                code!(#name(#key.into()))
            }
            Kind::Reach(Reach::Subfield(field)) => {
                let field = field.text();
                code!(#name { field: #field.into(), tags: #tags })
            }
            Kind::Reach(Reach::Item(keys)) => {
                let mut keys: Vec<_> =
                    keys.iter().map(|(name, value)| (name.text(), literal(value))).collect();
                keys.sort_by(|a, b| a.0.cmp(&b.0));
                let key = list(keys.iter().map(|(name, value)| code!((#name.into(), #value))));
                code!(#name { key: #key, tags: #tags })
            }
            Kind::Reach(Reach::Entry(key)) => {
                let key = literal(key);
                code!(#name { key: #key, tags: #tags })
            }
            Kind::Wrapper(Wrapper::IfEnabled(option) | Wrapper::IfDisabled(option)) => {
                code!(#name { option: (#option).into(), tags: #tags })
            }
            Kind::Wrapper(Wrapper::IfSubresource(path) | Wrapper::IfNotSubresource(path)) => {
                code!(#name { path: (#path).into(), tags: #tags })
            }
            Kind::Wrapper(Wrapper::Alpha { since } | Wrapper::Beta { since }) => {
                let since = option(since.as_ref().map(|since| code!(#since.into())));
                code!(#name { since: #since, tags: #tags })
            }
            Kind::Reach(_) | Kind::Wrapper(_) => code!(#name(#tags)),
            Kind::Relaxed(option) => {
                let (from, to) =
                    (self.tags(&tag.tags[0].tags, field), self.tags(&tag.tags[1].tags, field));
                code!(#name { option: (#option).into(), from: #from, to: #to })
            }
            Kind::When(when) => {
                let when = condition(when);
                code!(#name { condition: #when, tags: #tags })
            }
            Kind::IfMode { modality, mode } => {
                let mode = literal(mode);
                code!(#name { modality: #modality.into(), mode: #mode, tags: #tags })
            }
            Kind::ModeDiscriminator { modality } => code!(#name { modality: #modality.into() }),
            Kind::UnionDiscriminator { union } => code!(#name { union: #union.into() }),
            Kind::Member { kind, union, .. } => {
                let (kind, name) =
                    (pascal(&format!("{kind:?}")), relation::member_name(tag, field));
                code!(Member { kind: __d::GroupKind::#kind, union: #union.into(), name: #name.into() })
            }
            Kind::Dependent { other, .. } | Kind::KeyOf(other) => {
                let other = path(other);
                code!(#name(#other))
            }
            #[cfg(feature = "cel")]
            Kind::Cel(crate::cel::Rule { source, message, .. }) => {
                let message = option(message.as_ref().map(|message| code!(#message.into())));
                code!(#name { rule: #source.into(), message: #message })
            }
            Kind::Custom { function, fields } => {
                let function = function.to_token_stream().to_string().replace(' ', "");
                let fields = list(fields.iter().map(|field| path(field)));
                code!(#name { function: #function.into(), fields: #fields })
            }
        })
    }
}

fn rule(spec: &Spec, argument: &Argument) -> TokenStream {
    let name = pascal(spec.name);
    let argument = match argument {
        Argument::Nothing if spec.takes == Takes::Update => {
            return code!(Update(__d::Transition::#name));
        }
        Argument::Nothing => return code!(#name),
        Argument::Constant(size) if spec.takes == Takes::Size => {
            let size = constant::size(size);
            return code!(Size(__d::Limit::#name, #size as _));
        }
        Argument::Constant(constant) => {
            let constant = literal(constant);
            code!(__d::Operand::Literal(#constant))
        }
        Argument::Field { path: field, or } => {
            let (field, or) = (path(field), option(or.as_ref().map(literal)));
            code!(__d::Operand::Field { path: #field, or: #or })
        }
        Argument::Format(text) => code!(#text.into()),
        Argument::Pattern { written, .. } => code!(#written.into()),
        Argument::Values(values) => list(values.iter().map(literal)),
    };
    code!(#name(#argument))
}

fn condition(when: &Condition) -> TokenStream {
    match when {
        Condition::Set(field) => {
            let field = path(field);
            code!(__d::Condition::Set(#field))
        }
        Condition::Is(field, values) => {
            let (field, values) = (path(field), list(values.iter().map(literal)));
            code!(__d::Condition::Is(#field, #values))
        }
        Condition::Not(inner) => {
            let inner = condition(inner);
            code!(__d::Condition::Not(__rt::Box::new(#inner)))
        }
    }
}

fn literal(constant: &Constant) -> TokenStream {
    if let Some(variant) = hoisted::variant_path(constant).and_then(|path| path.segments.last()) {
        let name = variant.ident.unraw().to_string();
        return code!(__d::Literal::String(#name.into()));
    }
    match &constant.value {
        Literal::Integer(number) => code!(__d::Literal::Integer(#number)),
        Literal::Float(number) => code!(__d::Literal::Float(#number)),
        Literal::String(text) => code!(__d::Literal::String(#text.into())),
        Literal::Other(expr) => code!(__d::Literal::of(&(#expr))),
    }
}

fn path(path: &[Name]) -> TokenStream {
    list(path.iter().map(Name::text).map(|name| code!(#name.into())))
}

fn list(items: impl Iterator<Item = TokenStream>) -> TokenStream {
    code!(::std::vec![#(#items),*])
}

fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or(code!(__rt::None), |value| code!(__rt::Some(#value)))
}

fn pascal(name: &str) -> syn::Ident {
    ident(&name.to_upper_camel_case(), Span::call_site())
}

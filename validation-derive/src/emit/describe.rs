//! The type's description. Tags keep their Rust names here; the runtime puts in the wire names.

use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use validation_language::tags::{Quorum, Takes, ValueTag};

use super::{Emitter, code, constant, ident, option, relation, view};
use crate::model::{
    Argument, Condition, Constant, Field, KeyPart, Kind, Literal, Name, PathStep, Reach, Reading,
    Representation, Style, Tag, Variant, Wrapper,
};

/// What a list of tags stands on.
#[derive(Clone)]
struct Target<'a> {
    field: Option<&'a Name>,
    /// The runtime's `At` for its type.
    at: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn describe(&self) -> TokenStream {
        let (name, own, lens) =
            (self.item.ident.unraw().to_string(), self.item.declared_type(), self.lens);
        let body = match &self.item.variants {
            Some(variants) => {
                let variants = list(
                    variants.iter().filter(|it| it.on_wire).map(|it| self.describe_variant(it)),
                );
                code!(Enum(#variants))
            }
            None => self.describe_body(),
        };
        let is_converted = self.item.is_converted || self.holds_converted();
        let complete = self
            .unlisted_handler()
            .map(|it| code!(<#it as __d::Complete<Self>>::complete(builder, &mut definition);));
        let (header, tags) = (self.header(code!(describe::Describe<#lens>)), self.own_tags());
        code! {
            #header {
                // So that only a program that asks for the description compiles it.
                #[inline]
                fn describe(builder: &mut __rt::describe::Builder) -> __rt::describe::Type {
                    use __rt::describe as __d;
                    builder.define::<#own>(#name, |builder| {
                        let (tags, body) = (#tags, __d::Body::#body);
                        let mut definition = builder.definition(body, tags);
                        definition.converted = #is_converted;
                        #complete
                        definition
                    })
                }
            }
        }
    }

    /// Whether it is a newtype whose field serde converts.
    fn holds_converted(&self) -> bool {
        self.holder.style == Style::Newtype && self.holder.fields[0].reading.is_converted
    }

    fn describe_variant(&self, variant: &Variant) -> TokenStream {
        let (Variant { wire_name, other, reading, .. }, inside) =
            (variant, self.in_variant(variant));
        let (tags, body, rust_name) =
            (inside.own_tags(), inside.describe_body(), variant.ident.unraw().to_string());
        let representation = match &variant.representation {
            Representation::External => code!(External),
            Representation::Internal { tag } => code!(Internal { tag: #tag.into() }),
            Representation::Adjacent { tag, content } => {
                code!(Adjacent { tag: #tag.into(), content: #content.into() })
            }
            Representation::Untagged => code!(Untagged),
        };
        let facts = facts(reading, &[(*other, "other"), (inside.holds_converted(), "converted")]);
        code!({
            let (tags, body) = (#tags, __d::Body::#body);
            let mut it = builder.variant(#wire_name, #rust_name, __d::Representation::#representation, body, tags);
            #facts
            it
        })
    }

    fn describe_body(&self) -> TokenStream {
        let fields = list(self.holder.fields.iter().map(|field| self.describe_field(field)));
        match self.holder.style {
            Style::Unit if self.variant.is_none() && self.item.may_omit_parts() => {
                code!(Struct(#fields))
            }
            Style::Unit => code!(Unit),
            Style::Tuple => code!(Tuple(#fields)),
            Style::Named => code!(Struct(#fields)),
            Style::Newtype => {
                let ty = self.describe_type(&self.holder.fields[0]);
                code!(Newtype(#ty))
            }
        }
    }

    fn describe_field(&self, field: &Field) -> TokenStream {
        let (name, rust_name, described) =
            (field.wire_name(), field.name.text(), self.describe_type(field));
        let (ty, view, reading) = (self.ty(field), self.view(field), &field.reading);
        let tags = self.tags(
            &field.tags,
            &Target { field: Some(&field.name), at: code!(__d::At::<#ty, #view>::NEW) },
        );
        let facts = facts(
            reading,
            &[(field.step == PathStep::Stay, "flatten"), (reading.default.is_some(), "defaulted")],
        );
        // A generic type has a default only under bounds that its impls lack.
        let knows_default = self.item.generics.params.is_empty() && self.item.stand_in.is_none();
        let default = reading.default.iter().filter(|_| knows_default);
        code!({
            let (tags, ty) = (#tags, #described);
            let mut it = builder.field(#name, #rust_name, ty, tags);
            #facts
            #(it.default_to::<#ty, #view>(|| #default);)*
            it
        })
    }

    fn describe_type(&self, field: &Field) -> TokenStream {
        let (ty, view) = (self.ty(field), view::unrefined(self.holder.tags_of(field)));
        code!(<#ty as __d::Describe<#view>>::describe(builder))
    }

    fn own_tags(&self) -> TokenStream {
        let (ty, view) = match self.holder.style {
            Style::Newtype => (self.ty(&self.holder.fields[0]), self.view(&self.holder.fields[0])),
            _ => (self.subject.to_token_stream(), self.lens.clone()),
        };
        self.tags(&self.holder.tags, &Target { field: None, at: code!(__d::At::<#ty, #view>::NEW) })
    }

    fn tags(&self, tags: &[Tag], target: &Target) -> TokenStream {
        list(tags.iter().filter_map(|tag| {
            let id = self.rule_id(tag);
            let of = |rule| code!(__d::Tag { rule: __d::Rule::#rule, id: __d::Unrecorded(#id) });
            let bare = of(self.describe_rule(tag, target)?);
            Some(tag.message.iter().fold(bare, |inner, text| {
                of(code!(Message { text: #text.into(), tags: ::std::vec![#inner] }))
            }))
        }))
    }

    fn describe_rule(&self, tag: &Tag, target: &Target) -> Option<TokenStream> {
        let (name, at) = ((!tag.is_refused()).then(|| pascal(&tag.name))?, &target.at);
        let inner = match &tag.kind {
            Kind::Reach(Reach::Subfield(field)) => {
                let (member, id) = (&field.0, field.id());
                Target { field: Some(field), at: code!(#at.field::<#id, _, _>(|it| &it.#member)) }
            }
            Kind::Reach(Reach::Matching(_)) => Target { field: None, at: at.clone() },
            Kind::Reach(_) => Target { field: None, at: code!(#at.item()) },
            _ => target.clone(),
        };
        let mut tags = self.tags(&tag.tags, &inner);
        // Anywhere else a stand-in is simply the type of the field.
        if let (Kind::Reach(Reach::Subfield(_)), Some(stand_in)) =
            (&tag.kind, tag.tags.iter().find_map(Tag::stand_in))
        {
            let (at, id) = (&inner.at, self.rule_id(tag));
            let with = code!(__d::Tag { rule: __d::Rule::With(#at.describe::<#stand_in>(builder)), id: __d::Unrecorded(#id) });
            tags = code!([#tags, ::std::vec![#with]].concat());
        }
        Some(match &tag.kind {
            Kind::Refused | Kind::With(_) => return None,
            Kind::Rule(tag, argument) => rule(*tag, argument),
            Kind::EnumExclude
            | Kind::CustomUnique
            | Kind::Opaque
            | Kind::Partial
            | Kind::ZeroIsNone
            | Kind::Sensitive => code!(#name),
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
            Kind::Reach(Reach::Total(addend)) => {
                let addend = path(addend);
                code!(#name { path: #addend, tags: #tags })
            }
            Kind::When(when) | Kind::Reach(Reach::Matching(when)) => {
                let when = condition(when);
                code!(#name { condition: #when, tags: #tags })
            }
            Kind::UniqueBy(parts) => {
                let parts = list(parts.iter().map(|KeyPart { path: field, caseless }| {
                    let field = path(field);
                    code!(__d::KeyPart { path: #field, caseless: #caseless })
                }));
                code!(#name(#parts))
            }
            Kind::Reach(_) | Kind::Wrapper(_) => code!(#name(#tags)),
            Kind::Relaxed(option) => {
                let (from, to) =
                    (self.tags(&tag.tags[0].tags, target), self.tags(&tag.tags[1].tags, target));
                code!(#name { option: (#option).into(), from: #from, to: #to })
            }
            Kind::IfMode { modality, mode } => {
                let mode = literal(mode);
                code!(#name { modality: #modality.into(), mode: #mode, tags: #tags })
            }
            Kind::ModeDiscriminator { modality } => code!(#name { modality: #modality.into() }),
            Kind::UnionDiscriminator { union } => code!(#name { union: #union.into() }),
            Kind::Member { quorum, union, .. } => {
                let kind = match quorum {
                    Quorum::ExactlyOne => code!(Union),
                    Quorum::AtMostOne => code!(ZeroOrOneOf),
                    Quorum::AtLeastOne => code!(AtLeastOneOf),
                };
                let name = relation::member_name(tag, target.field);
                code!(Member { kind: __d::GroupKind::#kind, union: #union.into(), name: #name.into() })
            }
            Kind::Dependent { other, .. } | Kind::KeyOf { holder: other, .. } => {
                let other = path(other);
                code!(#name(#other))
            }
            #[cfg(feature = "cel")]
            Kind::Cel(cel) => {
                let text = |text: Option<String>| option(text.map(|text| code!(#text.into())));
                let (rule, message, field_path) =
                    (&*cel.rule.source, text(cel.message.clone()), path(&cel.field_path));
                let expression =
                    text(cel.message_expression.as_ref().map(|it| it.source.to_string()));
                let (reason, optional_old_self) =
                    (text(cel.reason.as_ref().map(ToString::to_string)), cel.optional_old_self);
                code!(#name({
                    let mut cel = __d::Cel::default();
                    (cel.rule, cel.message, cel.message_expression) = (#rule.into(), #message, #expression);
                    (cel.field_path, cel.reason, cel.optional_old_self) = (#field_path, #reason, #optional_old_self);
                    cel
                }))
            }
            Kind::Custom { function, fields } => {
                let function = function.to_token_stream().to_string().replace(' ', "");
                let fields = list(fields.iter().map(|field| path(field)));
                code!(#name { function: #function.into(), fields: #fields })
            }
        })
    }
}

/// Sets what is true of `it`, a field or a variant.
fn facts(reading: &Reading, flags: &[(bool, &str)]) -> TokenStream {
    let flags = flags.iter().copied().chain([(reading.is_converted, "converted")]);
    let (flags, aliases) =
        (flags.filter(|it| it.0).map(|it| ident(it.1, Span::call_site())), &reading.aliases);
    code!(#(it.#flags = true;)* #(it.aliases.push(#aliases.into());)*)
}

fn rule(tag: ValueTag, argument: &Argument) -> TokenStream {
    let spec = tag.spec();
    let name = pascal(spec.name);
    let argument = match argument {
        Argument::Nothing if spec.takes == Takes::Update => {
            return code!(Update(__d::Transition::#name));
        }
        Argument::Nothing => return code!(#name),
        Argument::Constant(size) if matches!(spec.takes, Takes::Size(..)) => {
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
        Argument::Pattern(written) => code!(#written.into()),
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
        Condition::All(parts) | Condition::Any(parts) => {
            let name = if matches!(when, Condition::All(_)) { code!(All) } else { code!(Any) };
            let parts = list(parts.iter().map(condition));
            code!(__d::Condition::#name(#parts))
        }
        Condition::Contains(field, value) => {
            let (field, value) = (path(field), literal(value));
            code!(__d::Condition::Contains(#field, #value))
        }
        Condition::Some(field, inner) => {
            let (field, inner) = (path(field), condition(inner));
            code!(__d::Condition::Some(#field, __rt::Box::new(#inner)))
        }
    }
}

fn literal(constant: &Constant) -> TokenStream {
    if let Some((_, variant)) = constant::variant(constant) {
        let name = variant.unraw().to_string();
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

fn pascal(name: &str) -> syn::Ident {
    ident(&name.to_upper_camel_case(), Span::call_site())
}

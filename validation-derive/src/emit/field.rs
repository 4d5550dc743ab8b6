//! A field of the holder: its view, its label and its slot.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};

use super::{Emitter, bounds, code, code_at, ident, step};
use crate::hoist::plan::Refinement;
use crate::hoist::refinements;
use crate::model::{Field, Kind, Name, Reach, Tag, any};

impl Emitter<'_> {
    /// `<Type as Trait<View>>`.
    pub(super) fn as_trait(&self, field: &Field, name: &str) -> TokenStream {
        let (ty, view, name) = (&field.ty, self.view(field), ident(name, Span::call_site()));
        code!(<#ty as __rt::#name<#view>>)
    }

    /// `<Type as Value>`, for what the type says without the field's tags.
    pub(super) fn as_plain_value(&self, field: &Field) -> TokenStream {
        let ty = &field.ty;
        code!(<#ty as __rt::Value<__Plain>>)
    }

    pub(super) fn view(&self, field: &Field) -> TokenStream {
        shaped(self.holder.tags_of(field)).map_or(code!(__Plain), |view| code!(__Checked<#view>))
    }

    pub(super) fn label(&self, field: &Field) -> TokenStream {
        let position = self.item.fields().position(|(_, other)| std::ptr::eq(field, other));
        code!(__LABELS[#position])
    }

    /// The labels of all the type's fields. A `sensitive` anywhere among a field's tags hides the
    /// whole field: the rules of its type would otherwise show the part that was meant.
    pub(super) fn labels(&self) -> TokenStream {
        let labels = self.item.fields().map(|(tags, field)| {
            let (id, step, sensitive) =
                (field.name.id(), step(&field.step), any(tags, &Tag::is_sensitive));
            code!(__rt::Label { id: #id, step: #step, sensitive: #sensitive })
        });
        code!(const __LABELS: &[__rt::Label] = &[#(#labels),*];)
    }

    pub(super) fn visit(&self, field: &Field, a: &TokenStream, b: &TokenStream) -> TokenStream {
        let (view, label) = (self.view(field), self.label(field));
        code!(<_ as __rt::Value<#view>>::visit(visitor, #label, #a, #b))
    }

    /// The slot of a field of `parent`, which is a slot of the holder.
    pub(super) fn field_slot(&self, parent: &TokenStream, field: &Field) -> TokenStream {
        let (value, label, member) =
            (self.as_trait(field, "Value"), self.label(field), &field.name.0);
        let variant = self.variant.map(|variant| code!(::#variant));
        let of = |side: TokenStream| code!(match #parent.#side() { __rt::Some(Self #variant { #member: field, .. }) => __rt::Some(field), _ => __rt::None });
        let (new, old) = (of(code!(value)), of(code!(stored)));
        code!(#value::slot(&#parent, &#label, #new, #old))
    }

    /// Binds `name` to the slot at `path` under `parent`.
    pub(super) fn bind_path(
        &self,
        name: &TokenStream,
        parent: &TokenStream,
        on_holder: bool,
        path: &[Name],
    ) -> TokenStream {
        let first = match self.holder.field(&path[0]).filter(|_| on_holder) {
            Some(field) => self.field_slot(parent, field),
            None => subfield(parent, &path[0]),
        };
        let rest = path[1..].iter().map(|field| subfield(name, field));
        code!(let #name = #first; #(let #name = #rest;)*)
    }

    /// The type aliases that the fields' views are made of.
    ///
    /// `__Checked` passes a view through, once every field's type is known to have rules. If one
    /// has none, that is the only error: the compiler says nothing of what depends on a failed constant.
    pub(super) fn view_aliases(&self) -> TokenStream {
        let opaque = self.item.fields().filter(|(tags, _)| is_opaque(tags));
        let opaque = opaque.map(|(tags, field)| {
            opaque_views(tags, bounds::without_parameters(&field.ty, self.item))
        });
        let checks = self.item.fields().filter_map(|(tags, field)| {
            let (ty, view) =
                (bounds::concrete(&field.ty, self.item)?, spanning(view(tags), &field.ty));
            Some(code!(__rt::has_rules::<#ty, #view>();))
        });
        code! {
            #(#opaque)*
            type __Checked<V> = __rt::Checked<{ #(#checks)* true }, V>;
            type __Plain = __Checked<__rt::Plain>;
        }
    }
}

/// Makes an error about `tokens` underline `ty`.
fn spanning(tokens: TokenStream, ty: &syn::Type) -> TokenStream {
    let (mut tokens, spans) = (Vec::from_iter(tokens), Vec::from_iter(ty.to_token_stream()));
    tokens
        .first_mut()
        .zip(spans.first())
        .into_iter()
        .for_each(|(token, at)| token.set_span(at.span()));
    tokens
        .last_mut()
        .zip(spans.last())
        .into_iter()
        .for_each(|(token, at)| token.set_span(at.span()));
    tokens.into_iter().collect()
}

pub(super) fn subfield(parent: &TokenStream, name: &Name) -> TokenStream {
    let (member, id) = (&name.0, name.id());
    code_at!(name.span() => #parent.subfield(|parent| &parent.#member).named::<#id>())
}

pub(super) fn is_opaque(tags: &[Tag]) -> bool {
    any(tags, &|tag| tag.kind == Kind::Opaque)
}

fn opaque(tags: &[Tag]) -> Option<&Tag> {
    tags.iter().find(|tag| tag.kind == Kind::Opaque)
}

fn each_val(tags: &[Tag]) -> Option<&Tag> {
    tags.iter().find(|tag| tag.kind == Kind::Reach(Reach::EachVal))
}

/// How a value's own unconditional tags have it compared.
pub(super) fn view(tags: &[Tag]) -> TokenStream {
    shaped(tags).unwrap_or_else(|| code!(__rt::Plain))
}

pub(super) fn shaped(tags: &[Tag]) -> Option<TokenStream> {
    let base = opaque(tags).map(|tag| {
        let alias = format_ident!("__Opaque{}", tag.index);
        code!(#alias)
    });
    let items =
        each_val(tags).and_then(|tag| shaped(&tag.tags)).map(|view| code!(__rt::Items<#view>));
    refinements(tags, &[]).iter().map(refinement).chain(items).fold(base, |view, refinement| {
        let view = view.unwrap_or_else(|| code!(__rt::Plain));
        Some(code!(__rt::With<#view, #refinement>))
    })
}

/// `ty` is `None` if a constant cannot name it.
fn opaque_views(tags: &[Tag], ty: Option<TokenStream>) -> TokenStream {
    let own = opaque(tags).map(|tag| {
        let alias = format_ident!("__Opaque{}", tag.index);
        let Some(ty) = &ty else { return code!(type #alias = __rt::Opaque<__rt::Foreign>;) };
        let views = [code!(Plain), code!(ForeignItems), code!(OptionalForeign)];
        code!(type #alias = __rt::Best<#({ use __rt::Unfit as _; __rt::Fits::<#ty, __rt::#views>::YES }),*>;)
    });
    let items = each_val(tags).map(|tag| opaque_views(&tag.tags, ty.map(|ty| item_type(&ty, tag))));
    code!(#own #items)
}

/// The type that `each_val` reaches in `ty`.
pub(super) fn item_type(ty: &TokenStream, each_val: &Tag) -> TokenStream {
    code_at!(each_val.span => <<#ty as __rt::Peel>::Kind as __rt::Holds>::Item)
}

pub(super) fn refinement(refinement: &Refinement) -> TokenStream {
    let identity = match refinement {
        Refinement::Reading(reading) => {
            let reading = ident(reading, Span::call_site());
            return code!(__rt::Str<__rt::#reading>);
        }
        Refinement::Atomic => code!(__rt::Atomic),
        Refinement::Set { ordered } => code!(__rt::Whole<#ordered>),
        Refinement::Map { keys, ordered } => {
            let keys = key_list(keys);
            code!(__rt::Keyed<#keys, #ordered>)
        }
    };
    code!(__rt::Identified<#identity>)
}

pub(super) fn key_list(keys: &[&Name]) -> TokenStream {
    keys.iter().map(|key| key.id()).rfold(code!(()), |rest, id| code!(__rt::Key<#id, #rest>))
}

//! A field of the holder: its label and its slot.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};

use super::{Emitter, bounds, code, code_at, ident, step, view};
use crate::model::{Field, Name, Tag, any};

impl Emitter<'_> {
    /// `<Type as Trait<View>>`.
    pub(super) fn as_trait(&self, field: &Field, name: &str) -> TokenStream {
        let (ty, view, name) = (self.ty(field), self.view(field), ident(name, Span::call_site()));
        code!(<#ty as __rt::#name<#view>>)
    }

    /// A field's type. Through an alias, a type that has no rules gives one error and not one a use.
    pub(super) fn ty(&self, field: &Field) -> TokenStream {
        self.alias(field)
            .map_or_else(|| field.ty.to_token_stream(), |(name, _)| name.into_token_stream())
    }

    pub(super) fn alias(&self, field: &Field) -> Option<(syn::Ident, syn::Type)> {
        let is_worth_it = !field.is_primitive() && self.item.generics.params.is_empty();
        Some((
            format_ident!("__Field{}", field.position),
            bounds::concrete(&field.ty, self.item).filter(|_| is_worth_it)?,
        ))
    }

    pub(super) fn aliases(&self) -> TokenStream {
        let declare = |(tags, field)| {
            let ((name, ty), view) = (self.alias(field)?, view::of(tags));
            Some(code!(type #name = __rt::Checked<#ty, { __rt::has_rules::<#ty, #view>() }>;))
        };
        self.item.fields().filter_map(declare).collect()
    }

    pub(super) fn view(&self, field: &Field) -> TokenStream {
        view::of(self.holder.tags_of(field))
    }

    /// The labels of all the type's fields. A `sensitive` anywhere among a field's tags hides the
    /// whole field: the rules of its type would otherwise show the part that was meant.
    pub(super) fn labels(&self) -> TokenStream {
        let labels = Vec::from_iter(self.item.fields().map(|(tags, field)| {
            let (id, step, is_sensitive) =
                (field.name.id(), step(&field.step), any(tags, &Tag::is_sensitive));
            self.on_wire(code!(__rt::Label { id: #id, step: #step, is_sensitive: #is_sensitive }))
        }));
        let count = labels.len();
        code!(const __LABELS: &[__rt::Label; #count] = &[#(#labels),*];)
    }

    /// Binds each field's [`label`].
    pub(super) fn bind_labels(&self) -> TokenStream {
        let labels = self.item.fields().map(|(_, field)| label(field));
        code!(let [#(#labels),*] = __LABELS;)
    }

    /// The slot of a field of `parent`, which is a slot of the holder.
    pub(super) fn field_slot(&self, parent: &TokenStream, field: &Field) -> TokenStream {
        let (ty, view, label, member) =
            (self.ty(field), self.view(field), label(field), &field.name.0);
        let variant = self.variant.map(|variant| code!(::#variant));
        let of = |side: TokenStream| code!(match #parent.#side() { __rt::Some(Self #variant { #member: field, .. }) => __rt::Some(field), _ => __rt::None });
        let (new, old) = (of(code!(value)), of(code!(stored)));
        code!(#parent.field::<#ty, #view>(#label, #new, #old))
    }

    /// Binds `name` to the slot at `path` under `parent`.
    pub(super) fn bind_path(
        &self,
        name: &TokenStream,
        parent: &TokenStream,
        on_holder: bool,
        path: &[Name],
    ) -> TokenStream {
        let Some((first, rest)) = path.split_first() else { return code!(let #name = #parent;) };
        let first = match self.holder.field(first).filter(|_| on_holder) {
            Some(field) => self.field_slot(parent, field),
            None => subfield(parent, first),
        };
        let rest = rest.iter().map(|field| subfield(name, field));
        code!(let #name = #first; #(let #name = #rest;)*)
    }
}

pub(super) fn label(field: &Field) -> syn::Ident {
    ident(&format!("label{}", field.position), Span::call_site())
}

pub(super) fn subfield(parent: &TokenStream, name: &Name) -> TokenStream {
    let (member, id) = (&name.0, name.id());
    code_at!(name.span() => #parent.subfield(|parent| &parent.#member).named::<#id, _>())
}

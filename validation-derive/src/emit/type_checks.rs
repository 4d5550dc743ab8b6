//! Refusals that need the value of a constant. Item-level constants fail under `cargo check`.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;

use super::{Emitter, bounds, code, code_at, view};
use crate::check::empty_range;
use crate::model::{self, Field, Item, Kind, ListType, Literal, Reach, Tag, any};

impl Emitter<'_> {
    pub(super) fn type_checks(&self) -> TokenStream {
        let pairings = self.item.fields().filter_map(|(tags, field)| {
            let ty = bounds::concrete(&field.ty, self.item).filter(|_| !field.is_primitive())?;
            pairing(
                field,
                tags,
                &self.alias(field).map_or(ty, |(name, _)| syn::parse_quote!(#name)),
            )
        });
        let parsed = self.item.fields().filter_map(|(tags, field)| {
            Some(parsable(tags, &bounds::concrete(&field.ty, self.item)?.into_token_stream()))
        });
        let mut checks = code!(const _: () = { #(#pairings;)* #(#parsed)* };);
        for body in self.item.bodies() {
            checks.extend(ranges(&body.tags, self.item));
            checks.extend(body.fields.iter().map(|field| ranges(&field.tags, self.item)));
        }
        checks
    }

    /// The checks that name a type parameter. They go inside a function, and wait until it is built.
    pub(super) fn generic_checks(&self) -> TokenStream {
        let generic = self
            .item
            .fields()
            .filter(|(_, field)| bounds::concrete(&field.ty, self.item).is_none());
        let checks = generic
            .filter_map(|(tags, field)| pairing(field, tags, &field.ty))
            .map(|check| code!(const { #check };));
        #[cfg(feature = "cel")]
        let checks = checks.chain([self.cel_checks(true)]);
        checks.collect()
    }
}

fn parsable(tags: &[Tag], ty: &TokenStream) -> TokenStream {
    let check = |tag: &Tag| match tag.kind {
        Kind::Reach(Reach::EachVal) => parsable(&tag.tags, &view::item_type(ty, tag)),
        _ if tag.unit().is_none() || any(tags, &Tag::steers_descent) => code!(),
        _ => {
            code_at!(tag.span => __rt::expect_parsable(<#ty as __rt::Peel>::TRAITS.has(__rt::Traits::JUDGES_TEXT));)
        }
    };
    tags.iter().map(check).collect()
}

fn pairing(field: &Field, tags: &[Tag], ty: &syn::Type) -> Option<TokenStream> {
    let is_settled = |tag: &Tag| {
        matches!(tag.kind, Kind::Opaque | Kind::Refused | Kind::ListType(ListType::Atomic))
    };
    // The view does not show an identity that holds only at times.
    let may_identify = |tag: &Tag| {
        !matches!(tag.kind, Kind::Reach(_)) && any(&tag.tags, &|it| it.list_type().is_some())
    };
    let view = view::of(tags);
    (!any(tags, &is_settled) && !any(tags, &may_identify))
        .then(|| code_at!(field.ty.span() => __rt::expect_paired(<#ty as __rt::Value<#view>>::STRANDS_TRANSITIONS)))
}

/// Compares the limits that `check` could not, because one is a constant.
fn ranges(tags: &[Tag], item: &Item) -> TokenStream {
    let own = model::ranges(tags).filter_map(|(limits @ [(tag, least), (_, most)], may_meet)| {
        match (&least.value, &most.value) {
            // Two bounds of unknown type may be durations, which `as` cannot convert.
            (Literal::Other(_), Literal::Other(_)) => _ = tag.value_tag()?.counted()?,
            (Literal::Other(_), _) | (_, Literal::Other(_)) => {}
            _ => return None,
        }
        let (least, most, message) = (number(&least.value, item)?, number(&most.value, item)?, empty_range(limits));
        Some(code_at!(tag.span => const _: () = ::core::assert!(#least < #most || (#may_meet && #least == #most), "{}", #message);))
    });
    tags.iter().map(|tag| ranges(&tag.tags, item)).chain(own).collect()
}

/// A number that an item-level constant can name, which `Self::MAX` and a parameter are not.
fn number(literal: &Literal, item: &Item) -> Option<TokenStream> {
    match literal {
        Literal::Integer(number) => Some(code!((#number as __rt::f64))),
        Literal::Float(number) => Some(code!((#number))),
        Literal::Other(syn::Expr::Path(syn::ExprPath { path, qself: None, .. })) => {
            let is_free = path.segments[0].ident != "Self"
                && bounds::concrete(&syn::parse_quote!(#path), item).is_some();
            is_free.then(|| code!((#path as __rt::f64)))
        }
        _ => None,
    }
}

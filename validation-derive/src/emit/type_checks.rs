//! Refusals that need the value of a constant. Item-level constants fail under `cargo check`.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;

use super::{Emitter, bounds, code, code_at, field};
use crate::check::RANGES;
use crate::model::{Field, Item, Kind, Literal, Reach, Tag, any};

impl Emitter<'_> {
    pub(super) fn type_checks(&self) -> TokenStream {
        let mut checks = self.cel_checks(false);
        let pairings = self.item.fields().filter_map(|(tags, field)| {
            pairing(field, tags, &bounds::concrete(&field.ty, self.item)?)
        });
        let parsed = self.item.fields().filter_map(|(tags, field)| {
            Some(parsable(tags, &bounds::concrete(&field.ty, self.item)?.into_token_stream()))
        });
        checks.extend(code!(const _: () = { #(#pairings;)* #(#parsed)* };));
        for body in self.item.bodies() {
            checks.extend(ranges(&body.tags, self.item));
            checks.extend(body.fields.iter().map(|field| ranges(&field.tags, self.item)));
        }
        checks
    }

    /// The same check for a field of a generic type, which has to wait until that type is built.
    pub(super) fn generic_type_check(&self, field: &Field) -> Option<TokenStream> {
        if self.item.generics.params.is_empty() || bounds::concrete(&field.ty, self.item).is_some()
        {
            return None;
        }
        pairing(field, self.holder.tags_of(field), &field.ty).map(|check| code!(const { #check };))
    }
}

fn parsable(tags: &[Tag], ty: &TokenStream) -> TokenStream {
    let check = |tag: &Tag| match tag.kind {
        Kind::Reach(Reach::EachVal) => parsable(&tag.tags, &field::item_type(ty, tag)),
        _ if tag.reading().is_none() || field::is_opaque(tags) => code!(),
        _ => {
            code_at!(tag.span => __rt::expect_parsable(<#ty as __rt::Peel<__Plain>>::JUDGES_TEXT);)
        }
    };
    tags.iter().map(check).collect()
}

fn pairing(field: &Field, tags: &[Tag], ty: &syn::Type) -> Option<TokenStream> {
    let settled =
        field::is_opaque(tags) || any(tags, &|tag| tag.list_type().is_some() || tag.is_refused());

    (!settled).then(|| code_at!(field.ty.span() => __rt::expect_paired(<#ty as __rt::Value<__Plain>>::UNPAIRED_TRANSITIONS)))
}

/// Compares the limits that `check` could not: constants, quantities, durations and times.
fn ranges(tags: &[Tag], item: &Item) -> TokenStream {
    let all = |name: &'static str| {
        tags.iter().filter(move |tag| tag.is(name)).filter_map(|tag| Some((tag, tag.constant()?)))
    };
    let mut checks: TokenStream = tags.iter().map(|tag| ranges(&tag.tags, item)).collect();
    for &(lower, upper, may_meet) in RANGES {
        for ((tag, least), (_, most)) in
            all(lower).flat_map(|low| all(upper).map(move |high| (low, high)))
        {
            let holds = match (&least.value, &most.value) {
                (Literal::String(least), Literal::String(most)) => {
                    code!(__rt::Readings::of(#least).leaves_room(&__rt::Readings::of(#most), #may_meet))
                }
                // Two bounds of unknown type may be durations, which `as` cannot convert.
                (Literal::Other(_), Literal::Other(_)) if !lower.starts_with("min_") => continue,
                (Literal::Other(_), _) | (_, Literal::Other(_)) => {
                    let Some((least, most)) =
                        number(&least.value, item).zip(number(&most.value, item))
                    else {
                        continue;
                    };
                    code!(#least < #most || (#may_meet && #least == #most))
                }
                _ => continue,
            };
            let message = format!(
                "no value passes both `{lower} = {least}` and `{upper} = {most}`: correct one of them"
            );
            checks.extend(
                code_at!(tag.span => const _: () = ::core::assert!(#holds, "{}", #message);),
            );
        }
    }
    checks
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

//! What a stand-in has beside the impls that any type gets.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::{Emitter, code, code_at, view};
use crate::model::{Body, Item, StandIn};

/// The lens under which the validated type has the item's rules.
pub(super) fn lens(item: &Item) -> TokenStream {
    match &item.stand_in {
        Some(StandIn { family: Some(family), .. }) => family.to_token_stream(),
        Some(_) => item.declared_type().into_token_stream(),
        None => code!(__rt::Plain),
    }
}

impl Emitter<'_> {
    /// Whether it stands in for a struct, some of whose fields it may not list.
    fn omits_fields(&self) -> bool {
        self.item.may_omit_parts() && self.item.variants.is_none() && !self.item.is_newtype()
    }

    /// The runtime's `Unlisted` that suits the validated type.
    pub(super) fn unlisted_handler(&self) -> Option<TokenStream> {
        let subject = self.subject;
        match self.item.generics.params.is_empty() && self.omits_fields() {
            true => Some(code!(__rt::BestUnlisted<
                { use __rt::Lacks as _; __rt::Has::<#subject>::RULES },
                { use __rt::Lacks as _; __rt::Has::<#subject>::CLONE },
            >)),
            false => (self.item.may_omit_parts() && !self.item.is_newtype())
                .then(|| code!(__rt::Compared)),
        }
    }

    /// What continues `zip` and `check` with the parts that are not listed.
    pub(super) fn unlisted_parts(&self) -> (TokenStream, TokenStream) {
        let (Some(handler), own) = (self.unlisted_handler(), self.item.declared_type()) else {
            return Default::default();
        };
        let handler = code_at!(syn::spanned::Spanned::span(self.subject) => <#handler as __rt::Unlisted<Self>>);
        (
            code!(&& #handler::zip::<#own>(a, b, visitor)),
            code!(#handler::check::<#own, __Mode>(parent, new, old);),
        )
    }

    /// The label with the name that the validated type itself has for the field, if it has one.
    pub(super) fn on_wire(&self, label: TokenStream) -> TokenStream {
        match (
            self.unlisted_handler().filter(|_| self.item.generics.params.is_empty()),
            self.subject,
        ) {
            (Some(handler), subject) => {
                code!(__rt::on_wire(#label, <#handler as __rt::Unlisted<#subject>>::LABELS))
            }
            _ => label,
        }
    }

    pub(super) fn stand_in(&self) -> TokenStream {
        let Some(stand_in) = &self.item.stand_in else { return code!() };
        let (own, (parameters, _, bounds)) =
            (self.item.declared_type(), self.item.generics.split_for_impl());
        let lens = stand_in
            .family
            .is_none()
            .then(|| code!(impl #parameters __rt::Lens for #own #bounds {}));
        let listed = self.unlisted_handler().map(|_| self.listed());
        let ident = &self.item.ident;
        let rebuilt = |path: TokenStream, body: &Body| {
            let members = Vec::from_iter(body.fields.iter().map(|field| &field.name.0));
            let values = Vec::from_iter(body.fields.iter().map(super::field::label));
            (!body.skips_fields).then(|| code!(if let #path { #(#members: #values),* } = it { it = #path { #(#members: #values),* } }))
        };
        let rebuilds: TokenStream = match &self.item.variants {
            Some(variants) => variants
                .iter()
                .filter_map(|it| {
                    rebuilt(
                        {
                            let name = &it.ident;
                            code!(#ident::#name)
                        },
                        &it.body,
                    )
                })
                .collect(),
            None => rebuilt(code!(#ident), &self.item.body).unwrap_or_default(),
        };
        code! {
            #lens
            #listed

            // No program makes a stand-in or reads its fields, and the compiler would say so.
            #[allow(dead_code)]
            fn __use #parameters(mut it: #own) #bounds {
                #rebuilds
            }
        }
    }

    fn listed(&self) -> TokenStream {
        let (own, subject, (parameters, _, bounds)) =
            (self.item.declared_type(), self.subject, self.generics.split_for_impl());
        let fields = &self.holder.fields;
        let (ids, members) = (
            Vec::from_iter(fields.iter().map(|it| it.name.id())),
            Vec::from_iter(fields.iter().map(|it| &it.name.0)),
        );
        let (types, views) =
            (fields.iter().map(|it| &it.ty), fields.iter().map(|it| view::unrefined(&it.tags)));
        let set =
            ids.iter().fold(code!(__rt::Ids::None), |rest, id| code!(__rt::Ids::Plus(#id, &#rest)));
        code! {
            impl #parameters __rt::Selection for #own #bounds {
                const IDS: __rt::Ids = #set;

                #[inline]
                fn has(id: __rt::u64) -> __rt::bool {
                    false #(|| id == #ids)*
                }
            }

            impl #parameters __rt::Listed<#subject> for #own #bounds {
                #[inline]
                fn are_identical(a: &#subject, b: &#subject) -> __rt::bool {
                    true #(&& __rt::is_identical::<#types, #views>(&a.#members, &b.#members))*
                }

                #[inline]
                fn swap(a: &mut #subject, b: &mut #subject) {
                    #(::core::mem::swap(&mut a.#members, &mut b.#members);)*
                }
            }
        }
    }
}

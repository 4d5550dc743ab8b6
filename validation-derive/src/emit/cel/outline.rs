//! What a struct or an enum tells the rules that read it.

use proc_macro2::TokenStream;

use crate::emit::{Emitter, bounds, code};
use crate::model::{PathStep, Representation, Style, Variant};

/// A member's id, the names that lead to it, and its part.
type Member = (u64, Vec<String>, TokenStream);

impl Emitter<'_> {
    pub(in crate::emit) fn cel_outline(&self) -> TokenStream {
        if self.item.is_newtype() {
            return code!();
        }
        let mut members = match &self.item.variants {
            Some(variants) => variants.iter().flat_map(|it| self.variant_members(it)).collect(),
            None => self.members(None),
        };
        members.extend(
            self.unlisted_handler()
                .map(|it| (0, Vec::new(), code!(<#it as __rt::cel::Beside<Self>>::part()))),
        );
        let names = members
            .iter()
            .map(|(id, route, _)| code!(__rt::cel::Member { id: #id, route: &[#(#route),*] }));
        let is_name = |it: &Variant| {
            it.body.style == Style::Unit && matches!(it.representation, Representation::External)
        };
        let outline = match &self.item.variants {
            Some(variants) if variants.iter().all(is_name) => {
                code!(Single(__rt::cel::Class::String))
            }
            _ => code!(Record(&[#(#names),*])),
        };
        let (lens, parts) = (self.lens, parts(&members));
        let header = self.header(code!(cel::Outlined<#lens>));
        code! {
            #header {
                const OUTLINE: __rt::cel::Outline = __rt::cel::Outline::#outline;
                #[inline]
                fn parts() -> impl __rt::cel::Parts { #parts }
            }
        }
    }

    fn members(&self, under: Option<String>) -> Vec<Member> {
        let members = self.holder.fields.iter().map(|field| {
            let route = under.iter().cloned().chain(name(&field.step)).collect();
            let (ty, view) = (self.ty(field), self.view(field));
            let part = match bounds::concrete(&field.ty, self.item) {
                Some(_) => code!(__rt::cel::part::<#ty, #view>()),
                None => code!(__rt::cel::Part::<__rt::cel::Dynamic>::NEW),
            };
            (field.name.id(), route, part)
        });
        members.collect()
    }

    fn variant_members(&self, variant: &Variant) -> Vec<Member> {
        let text = |name| (0, vec![name], code!(__rt::cel::text_part()));
        let content = name(&variant.content_step());
        let members = self.in_variant(variant).members(content.clone());
        let empty = content.filter(|_| members.is_empty());
        name(&variant.name_step()).into_iter().chain(empty).map(text).chain(members).collect()
    }
}

fn name(step: &PathStep) -> Option<String> {
    match step {
        PathStep::Field(name) => Some(name.clone()),
        PathStep::Index(index) => Some(index.to_string()),
        PathStep::Stay => None,
    }
}

/// A balanced tree, since the compiler limits the depth of types and of constant calls.
fn parts(members: &[Member]) -> TokenStream {
    match members {
        [] => code!(__rt::cel::text_part()),
        [(.., part)] => part.clone(),
        _ => {
            let (left, right) = members.split_at(members.len() / 2);
            let (left, right) = (parts(left), parts(right));
            code!((#left, #right))
        }
    }
}

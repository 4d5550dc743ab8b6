//! What a struct or an enum tells the rules that read it.

use proc_macro2::TokenStream;

use crate::emit::{Emitter, code};
use crate::model::{PathStep, Representation, Style, Variant};

/// A member's id, the names that lead to it, and its part.
type Member = (u64, Vec<String>, TokenStream);

impl Emitter<'_> {
    /// The items of `Record` that are there for CEL.
    pub(in crate::emit) fn cel_outline(&self) -> TokenStream {
        let members = match &self.item.variants {
            Some(variants) => variants.iter().flat_map(|it| self.variant_members(it)).collect(),
            None => self.members(None),
        };
        let layout = self.item.variants.as_ref().map(|variants| {
            let arms = variants.iter().map(layout);
            code!(fn layout(this: &Self) -> __rt::cel::Layout { match *this { #(#arms)* } })
        });
        let names = members
            .iter()
            .map(|(id, route, _)| code!(__rt::cel::Member { id: #id, route: &[#(#route),*] }));
        let parts = parts(&members);
        code! {
            const OUTLINE: __rt::cel::Outline = __rt::cel::Outline::Record(&[#(#names),*]);
            fn parts() -> impl __rt::cel::Parts { #parts }
            #layout
        }
    }

    fn members(&self, under: Option<String>) -> Vec<Member> {
        let members = self.holder.fields.iter().map(|field| {
            let route = under.iter().cloned().chain(name(&field.step)).collect();
            let value = self.as_trait(field, "Value");
            (field.name.id(), route, code!(#value::part()))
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

fn layout(variant: &Variant) -> TokenStream {
    let Variant { ident, wire_name, .. } = variant;
    let tag = name(&variant.name_step()).map_or(code!(None), |tag| code!(Some((#tag, #wire_name))));
    let content = name(&variant.content_step()).map_or(code!(None), |name| code!(Some(#name)));
    let body = match (variant.body.style, &variant.representation) {
        (Style::Unit, Representation::External) => code!(Name(#wire_name)),
        (Style::Unit, _) => code!(Null),
        (Style::Newtype, _) => code!(Newtype),
        (Style::Tuple | Style::Named, _) => code!(Fields),
    };
    code!(Self::#ident { .. } => __rt::cel::Layout { tag: __rt::#tag, content: __rt::#content, body: __rt::cel::Body::#body },)
}

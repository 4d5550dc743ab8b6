//! The code for `cel` tags: each rule's [`program`], and the [`outline`] that every type offers them.

mod outline;
mod program;

use proc_macro2::TokenStream;

use super::{Emitter, bounds, code, code_at, field};
use crate::cel::Rule;
use crate::cel::reads::{Hop, Reads};
use crate::cel::tree::unescape;
use crate::model::{Body, Field, Kind, PathStep, Reach, Style, Tag};

impl Emitter<'_> {
    pub(super) fn cel(&self, slot: &TokenStream, tag: &Tag, rule: &Rule) -> TokenStream {
        let program = program::program(rule);
        let method =
            if self.variant.is_some() && self.on_holder { "cel_in_variant" } else { "cel" };
        let method = super::ident(method, tag.span);
        code_at!(tag.span => #slot.#method({ static PROGRAM: __rt::cel::Program = #program; &PROGRAM }))
    }

    /// Has the compiler check the fields that rules name. With `generic`, the checks that name a
    /// type parameter, which go inside a function and wait until it is built.
    pub(super) fn cel_checks(&self, generic: bool) -> TokenStream {
        let variants = self.item.variants.iter().flatten().map(|it| (&it.body, it.content_step()));
        let bodies = [(&self.item.body, PathStep::Stay)].into_iter().chain(variants);
        let mut checks = TokenStream::new();
        for Root { ty, view, tags, content } in bodies.flat_map(|(body, step)| roots(body, &step)) {
            let concrete = bounds::concrete(&ty, self.item);
            if concrete.is_none() == generic {
                let ty = concrete.unwrap_or(ty);
                let found =
                    calls(&code!(&<#ty as __rt::Value<#view>>::part), tags, &[], content.as_ref());
                checks.extend(found.iter().map(|call| match generic {
                    true => code!(const { #call };),
                    false => code!(const _: () = #call;),
                }));
            }
        }
        checks
    }
}

/// A list of tags that is written directly in an attribute.
struct Root<'a> {
    ty: syn::Type,
    view: TokenStream,
    tags: &'a [Tag],
    /// On a variant, the field of the enum that holds what `self` stands for.
    content: Option<TokenStream>,
}

fn roots<'a>(body: &'a Body, content: &PathStep) -> Vec<Root<'a>> {
    let content = match content {
        PathStep::Field(name) => Some(code!(Name(#name))),
        _ => None,
    };
    let own =
        Root { ty: syn::parse_quote!(Self), view: code!(__rt::Plain), tags: &body.tags, content };
    let of_field = |field: &'a Field| {
        let tags = body.tags_of(field);
        Root { ty: field.ty.clone(), view: field::view(tags), tags, content: None }
    };
    let own = (body.style != Style::Newtype).then_some(own);
    own.into_iter().chain(body.fields.iter().map(of_field)).collect()
}

/// A check for each path that the rules in `tags` read, `outer` hops away from `root`.
fn calls(
    root: &TokenStream,
    tags: &[Tag],
    outer: &[TokenStream],
    content: Option<&TokenStream>,
) -> Vec<TokenStream> {
    let under = |tag: &Tag| {
        match &tag.kind {
        Kind::Cel(rule) => Vec::from_iter(Reads::of(&rule.expr).ends().iter().map(|(path, used)| {
// In a macro over a map, an item is a key, which is never opaque.
let used = *used && path.last() != Some(&Hop::Item);
            let hops = outer.iter().chain(content).cloned().chain(path.iter().map(hop)).chain(used.then(|| code!(Use)));
            let written = spelled(path);
            code_at!(tag.span => __rt::cel::check(#root, &[#(__rt::cel::Hop::#hops),*], #written))
        })),
        Kind::Reach(Reach::Subfield(name)) => {
            let id = name.id();
            calls(root, &tag.tags, &[outer, &[code!(Member(#id))]].concat(), None)
        }
        Kind::Reach(Reach::EachVal | Reach::Item(_) | Reach::Entry(_)) => {
            calls(root, &tag.tags, &[outer, &[code!(Item)]].concat(), None)
        }
        Kind::Reach(Reach::EachKey | Reach::IfInt | Reach::IfString) => {
            calls(&code!(&__rt::cel::text_part), &tag.tags, &[], None)
        }
        _ => calls(root, &tag.tags, outer, content),
    }
    };
    tags.iter().flat_map(under).collect()
}

fn hop(hop: &Hop) -> TokenStream {
    match hop {
        Hop::Name(written) => {
            let name = unescape(written);
            code!(Name(#name))
        }
        Hop::Item => code!(Item),
    }
}

fn spelled(path: &[Hop]) -> String {
    path.iter().fold("self".to_owned(), |text, hop| match hop {
        Hop::Name(name) => format!("{text}.{name}"),
        Hop::Item => format!("{text}[*]"),
    })
}

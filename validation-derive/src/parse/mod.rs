//! Stage 1: from syntax to the model.

mod arguments;
#[cfg(feature = "cel")]
mod cel;
mod kinds;
mod settle;
mod shape;
mod spelling;
mod tags;

use darling::FromMeta;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

use crate::errors::Errors;
use crate::model::{Item, StandIn};
use shape::Shape;
use tags::Parser;

pub fn item(input: &syn::DeriveInput, errors: &Errors) -> Item {
    let parser = Parser::new(errors);
    let (options, tags): (Vec<_>, Vec<_>) =
        parser.arguments(&input.attrs).into_iter().partition(is_option);
    let options: Options = errors.keep(arguments::options(&options)).unwrap_or_default();
    let Shape { mut body, mut variants, is_converted } =
        shape::read(input, parser.list(&tags), &parser);
    settle::body(&mut body);
    variants.iter_mut().flatten().for_each(|variant| settle::body(&mut variant.body));
    if let (None, Some(family)) = (&options.remote, &options.family) {
        errors.add(family.span(), "only a stand-in has a `family`: add `remote = other::Type`");
    }
    Item {
        ident: input.ident.clone(),
        generics: input.generics.clone(),
        runtime: options.runtime.unwrap_or_else(|| syn::parse_quote!(::validation_runtime)),
        stand_in: options.remote.map(|remote| StandIn { remote, family: options.family }),
        is_converted,
        bounds: options.bound.map(Vec::from_iter),
        body,
        variants,
    }
}

const OPTIONS: &[&str] = &["crate", "bound", "remote", "family"];

/// What `#[k8s(...)]` on a type can hold beside tags.
#[derive(Default, FromMeta)]
struct Options {
    #[darling(rename = "crate")]
    runtime: Option<syn::Path>,
    remote: Option<syn::Path>,
    family: Option<syn::Path>,
    bound: Option<Punctuated<syn::WherePredicate, syn::Token![,]>>,
}

fn is_option(argument: &syn::Expr) -> bool {
    arguments::Call::read(argument).is_some_and(|call| OPTIONS.contains(&call.name.as_str()))
}

//! Stage 1: from syntax to the model.

mod arguments;
mod kinds;
pub mod pattern;
mod shape;
mod spelling;
mod tags;

use darling::FromMeta;
use syn::punctuated::Punctuated;

use crate::errors::Errors;
use crate::model::Item;
use tags::Parser;

pub fn item(input: &syn::DeriveInput, errors: &Errors) -> Item {
    let parser = Parser::new(errors);
    let (options, tags): (Vec<_>, Vec<_>) =
        parser.arguments(&input.attrs).into_iter().partition(is_option);
    let options: Options = errors.keep(arguments::options(&options)).unwrap_or_default();
    let (body, variants) = shape::read(input, parser.list(&tags), &parser);
    Item {
        ident: input.ident.clone(),
        generics: input.generics.clone(),
        runtime: options.runtime.unwrap_or_else(|| syn::parse_quote!(::validation_runtime)),
        remote: options.remote,
        bounds: options.bound.map(Vec::from_iter),
        body,
        variants,
    }
}

/// What `#[k8s(...)]` on a type can hold beside tags.
#[derive(Default, FromMeta)]
struct Options {
    #[darling(rename = "crate")]
    runtime: Option<syn::Path>,
    remote: Option<syn::Path>,
    bound: Option<Punctuated<syn::WherePredicate, syn::Token![,]>>,
}

fn is_option(argument: &syn::Expr) -> bool {
    arguments::Call::read(argument)
        .is_some_and(|call| ["crate", "bound", "remote"].iter().any(|name| call.name == *name))
}

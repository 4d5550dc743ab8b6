//! The four stages in order.

use proc_macro2::TokenStream;

use crate::errors::Errors;
use crate::{check, emit, hoist, parse};

pub fn expand(input: &syn::DeriveInput) -> TokenStream {
    let errors = Errors::default();
    let mut item = parse::item(input, &errors);
    check::item(&mut item, &errors);
    let plan = hoist::item(&item);
    let mut tokens = errors.into_tokens();
    tokens.extend(emit::item(&item, &plan));
    tokens
}

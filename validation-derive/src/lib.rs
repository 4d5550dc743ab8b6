//! The derive macro of [`validation-runtime`](https://docs.rs/validation-runtime). Depend on that
//! crate, which re-exports it.
//!
//! It has four stages:
//!
//! 1. `parse` reads the type and its tags into the `model`.
//! 2. `check` refuses the tags that cannot work.
//! 3. `hoist` makes a plan, moving cross-field rules up to the struct that holds them.
//! 4. `emit` writes the plan as calls into the runtime.
//!
//! A refused tag is dropped and the rest goes on, so one compile reports every mistake and the
//! type's parents still find its impls.

mod check;
mod emit;
mod errors;
mod expand;
mod hoist;
mod model;
mod parse;

/// Implements `Validate` from `#[k8s(...)]` tags.
#[proc_macro_derive(Validate, attributes(k8s, serde))]
pub fn derive_validate(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand::expand(&syn::parse_macro_input!(input)).into()
}

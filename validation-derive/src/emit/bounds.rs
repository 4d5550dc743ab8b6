//! The bounds that a generic type's impls need.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};

use super::{code, constant, field};
use crate::model::{Argument, Body, Constant, Field, Item, Kind, Reach, Tag};
use crate::rules::Takes;

/// Bounds the parameters that validated fields use. Bounding the fields' types instead would
/// not work for a recursive type.
pub fn generics(item: &Item) -> syn::Generics {
    let mut generics = item.generics.clone();
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.extend(item.bounds.iter().cloned());
    for body in item.bodies() {
        for field in &body.fields {
            let opaque = field::is_opaque(body.tags_of(field));
            let bound = if opaque { code!(::core::cmp::PartialEq) } else { code!(__rt::Value) };
            let mut uses = Uses { item, found: Vec::new() };
            uses.visit_type(&field.ty);
            predicates.extend(
                uses.found
                    .iter()
                    .map(|ty| -> syn::WherePredicate { syn::parse_quote!(#ty: #bound) }),
            );
            if !uses.found.is_empty() {
                let is_bare = matches!(&field.ty, syn::Type::Path(ty) if is_parameter(ty, item));
                let needs = needs(body.tags_of(field), &peeled(body, field), is_bare, body);
                predicates.extend(
                    needs.iter().map(|need| -> syn::WherePredicate { syn::parse_quote!(#need) }),
                );
            }
        }
    }
    generics
}

/// `<Type as Peel<View>>`.
fn peeled(body: &Body, field: &Field) -> TokenStream {
    let (ty, view) = (&field.ty, field::view(body.tags_of(field)));
    code!(<#ty as __rt::Peel<#view>>)
}

/// The bounds of the rules on a generic value, repeated so that they hold inside the impl.
///
/// Unless the value `is_bare`, a parameter and nothing else, only rules on single values are
/// covered. The others hold anyway, and naming a recursive type here would be a cycle.
fn needs(tags: &[Tag], value: &TokenStream, is_bare: bool, body: &Body) -> Vec<TokenStream> {
    let (kind, domain) = (code!(#value::Kind), code!(<#value::Kind as __rt::Kind>::Domain));
    let compared = |check: TokenStream, constants: &[Constant]| {
        let operands = constants.iter().filter_map(constant::operand_type);
        let fits = operands
            .map(|operand| code!(#operand: __rt::Operand<<#domain as __rt::#check>::Checked>));
        fits.chain([code!(#domain: __rt::#check)]).collect::<Vec<_>>()
    };
    let of_tag = |tag: &Tag| match &tag.kind {
        Kind::Rule(spec, argument) => {
            let check = match spec.name {
                "neq" => code!(Single),
                "multiple_of" => code!(Divisible),
                _ => code!(Ordered),
            };
            match (spec.name, argument) {
                ("min_length" | "max_length" | "max_bytes", _)
                | (_, Argument::Format(_) | Argument::Pattern { .. }) => {
                    Vec::from_iter(tag.reading().is_none().then(|| code!(#kind: __rt::TextKind)))
                }
                ("required", _) if is_bare => {
                    vec![code!(#value::Presence: __rt::Requirable<false>)]
                }
                ("monotonic", _) => compared(check, &[]),
                (_, Argument::Values(values)) => compared(code!(Enumerable), values),
                (_, Argument::Constant(bound)) if spec.takes == Takes::Operand => {
                    compared(check, std::slice::from_ref(bound))
                }
                (_, Argument::Field { path, .. }) => {
                    let other = body
                        .field(&path[0])
                        .filter(|_| path.len() == 1)
                        .map(|other| peeled(body, other));
                    let comparable = other.map(|other| {
                        code!(<#domain as __rt::#check>::Checked: __rt::ComparesWith<<#other::Kind as __rt::Kind>::Domain>)
                    });
                    compared(check, &[]).into_iter().chain(comparable).collect()
                }
                _ => Vec::new(),
            }
        }
        Kind::Reach(Reach::EachVal) => {
            let collection = code!(<#kind as __rt::Collection>);
            needs(
                &tag.tags,
                &code!(<#collection::Item as __rt::Peel<#collection::View>>),
                false,
                body,
            )
        }
        Kind::Reach(_) => Vec::new(),
        _ => needs(&tag.tags, value, is_bare, body),
    };
    tags.iter().flat_map(of_tag).collect()
}

/// Whether `ty` is a type parameter or one of its associated types.
fn is_parameter(ty: &syn::TypePath, item: &Item) -> bool {
    match (&ty.qself, ty.path.segments.first()) {
        (Some(qself), _) => {
            matches!(&*qself.ty, syn::Type::Path(inner) if is_parameter(inner, item))
        }
        (None, Some(first)) => {
            item.generics.type_params().any(|parameter| parameter.ident == first.ident)
        }
        (None, None) => false,
    }
}

struct Uses<'a> {
    item: &'a Item,
    found: Vec<&'a syn::TypePath>,
}

impl<'a> Visit<'a> for Uses<'a> {
    fn visit_type_path(&mut self, ty: &'a syn::TypePath) {
        if is_parameter(ty, self.item) {
            self.found.push(ty);
        } else if ty.path.segments.last().is_none_or(|last| last.ident != "PhantomData") {
            visit::visit_type_path(self, ty);
        }
    }
}

/// `ty` as an item-level constant can name it, with stand-ins for its parameters.
pub fn without_parameters(ty: &syn::Type, item: &Item) -> Option<TokenStream> {
    let (mut ty, mut erase) = (ty.clone(), Erase { item, nameable: true, erased: false });
    erase.visit_type_mut(&mut ty);
    erase.nameable.then(|| ty.into_token_stream())
}

/// `ty` as an item-level constant can name it, unless it depends on a type parameter.
pub fn concrete(ty: &syn::Type, item: &Item) -> Option<syn::Type> {
    let (mut ty, mut erase) = (ty.clone(), Erase { item, nameable: true, erased: false });
    erase.visit_type_mut(&mut ty);
    (erase.nameable && !erase.erased).then_some(ty)
}

struct Erase<'a> {
    item: &'a Item,
    nameable: bool,
    /// Whether a type parameter was replaced.
    erased: bool,
}

impl VisitMut for Erase<'_> {
    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        let syn::Type::Path(path) = ty else { return visit_mut::visit_type_mut(self, ty) };
        if path.path.is_ident("Self") {
            let (ident, (_, arguments, _)) =
                (&self.item.ident, self.item.generics.split_for_impl());
            *ty = syn::parse_quote!(#ident #arguments);
        } else if is_parameter(path, self.item) {
            *ty = syn::parse_quote!(__rt::Parameter);
            self.erased = true;
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        if self.item.generics.lifetimes().any(|parameter| parameter.lifetime == *lifetime) {
            *lifetime = syn::parse_quote!('static);
        }
    }

    fn visit_ident_mut(&mut self, ident: &mut syn::Ident) {
        self.nameable &=
            self.item.generics.const_params().all(|parameter| parameter.ident != *ident);
    }
}

//! The bounds that a generic type's impls need.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use validation_language::tags::{Counted, Relation, Takes, ValueTag};

use super::{code, constant, view};
use crate::hoist::excludes_zero;
use crate::model::{Argument, Body, Constant, Field, Item, Kind, Reach, Tag, beside};

/// Bounds the parameters that validated fields use, unless `bound` says what to do instead.
/// Bounding the fields' types would not work for a recursive type.
pub fn generics(item: &Item) -> syn::Generics {
    let mut bounds: Vec<TokenStream> =
        item.bounds.iter().flatten().map(ToTokens::to_token_stream).collect();
    for body in item.bodies() {
        for field in &body.fields {
            let (tags, mut uses) = (body.tags_of(field), Uses { item, found: Vec::new() });
            uses.visit_type(&field.ty);
            let bound = match view::stand_in(tags) {
                _ if view::is_opaque(tags) => code!(::core::cmp::PartialEq),
                Some(_) => code!(::core::cmp::PartialEq + __rt::Validate),
                None => code!(__rt::Validate),
            };
            bounds.extend(
                uses.found.iter().filter(|_| item.bounds.is_none()).map(|ty| code!(#ty: #bound)),
            );
            // Naming a type that holds this one would be a cycle.
            if !uses.found.is_empty() && !mentions_itself(&field.ty, item) {
                bounds.extend(needs(tags, &peeled(body, field), Some(&field.ty), item, body));
            }
        }
    }
    if item.may_omit_parts() && !item.is_newtype() && !item.generics.params.is_empty() {
        let subject = item.validated_type();
        bounds.push(code!(#subject: ::core::cmp::PartialEq));
    }
    let mut generics = item.generics.clone();
    let predicates =
        bounds.iter().map(|bound| -> syn::WherePredicate { syn::parse_quote!(#bound) });
    generics.make_where_clause().predicates.extend(predicates);
    generics
}

/// Whether a field's type names the type itself.
pub fn is_recursive(item: &Item) -> bool {
    item.fields().any(|(_, field)| mentions_itself(&field.ty, item))
}

fn mentions_itself(ty: &syn::Type, item: &Item) -> bool {
    struct Search<'a>(&'a syn::Ident, bool);

    impl Visit<'_> for Search<'_> {
        fn visit_ident(&mut self, ident: &syn::Ident) {
            self.1 |= ident == self.0 || ident == "Self";
        }
    }

    let mut search = Search(&item.ident, false);
    search.visit_type(ty);
    search.1
}

/// `<Type as Peel<View>>`.
fn peeled(body: &Body, field: &Field) -> TokenStream {
    let (ty, view) = (&field.ty, view::of(body.tags_of(field)));
    code!(<#ty as __rt::Peel<#view>>)
}

/// The bounds of the rules on a generic value, repeated so that they hold inside the impl.
/// `ty` is the value's type, where that can be read off the field's.
fn needs(
    tags: &[Tag],
    value: &TokenStream,
    ty: Option<&syn::Type>,
    item: &Item,
    body: &Body,
) -> Vec<TokenStream> {
    let (kind, domain) = (code!(#value::Kind), code!(<#value::Kind as __rt::Kind>::Domain));
    let compared = |check: TokenStream, constants: &[Constant]| {
        let fits = constants
            .iter()
            .filter_map(constant::operand_type)
            .map(|operand| code!(#operand: __rt::Operand<#domain>));
        fits.chain([code!(#domain: __rt::#check<Checked = #domain>)]).collect::<Vec<_>>()
    };
    let of_rule = |tag: &Tag, rule: ValueTag, argument: &Argument| {
        let check = match rule.relation() {
            Some(Relation::Differs) => code!(Single),
            Some(Relation::MultipleOf) => code!(Divisible),
            _ => code!(Ordered),
        };
        match (rule.spec().takes, argument) {
            _ if tag.unit().is_some() => vec![code!(#kind: __rt::StrKind + __rt::Compare)],
            (
                Takes::Size(_, Counted::Characters | Counted::Bytes)
                | Takes::Format
                | Takes::Pattern,
                _,
            ) => {
                vec![code!(#kind: __rt::TextKind)]
            }
            _ if rule == ValueTag::Required
                && ty.is_some_and(|ty| stands_for_parameter(ty, item)) =>
            {
                let excludes_zero = beside(tags).into_iter().any(excludes_zero);
                vec![code!(#value::Presence: __rt::Requirable<#excludes_zero>)]
            }
            _ if rule == ValueTag::Monotonic => compared(check, &[]),
            (_, Argument::Values(values)) => compared(code!(Enumerable), values),
            (Takes::Operand(_), Argument::Constant(bound)) => {
                compared(check, std::slice::from_ref(bound))
            }
            (_, Argument::Field { path, .. }) => {
                let other = body
                    .field(&path[0])
                    .filter(|_| path.len() == 1)
                    .map(|other| peeled(body, other));
                let other = other.map(|other| code!(<#other::Kind as __rt::Kind>::Domain));
                let comparable = other.map(|other| {
                    [code!(#domain: __rt::ComparesWith<#other>), code!(#other: __rt::Exact)]
                });
                compared(check, &[]).into_iter().chain(comparable.into_iter().flatten()).collect()
            }
            _ => Vec::new(),
        }
    };
    let of_tag = |tag: &Tag| match &tag.kind {
        Kind::Rule(rule, argument) => of_rule(tag, *rule, argument),
        Kind::Reach(Reach::EachVal) => {
            let items = code!(<<#kind as __rt::Collection>::Item as __rt::Peel<<#kind as __rt::Collection>::View>>);
            needs(&tag.tags, &items, ty.and_then(last_argument), item, body)
        }
        Kind::Reach(Reach::EachKey) => needs(
            &tag.tags,
            &code!(<<#kind as __rt::MapKind>::Key as __rt::Peel>),
            None,
            item,
            body,
        ),
        Kind::Reach(_) => Vec::new(),
        _ => needs(&tag.tags, value, ty, item, body),
    };
    tags.iter().flat_map(of_tag).collect()
}

/// Whether `ty` is a parameter, alone or behind pointers.
fn stands_for_parameter(ty: &syn::Type, item: &Item) -> bool {
    let is_pointer = |path: &syn::Path| {
        path.segments
            .last()
            .is_some_and(|it| ["Box", "Rc", "Arc"].iter().any(|name| it.ident == name))
    };
    match ty {
        syn::Type::Group(syn::TypeGroup { elem, .. })
        | syn::Type::Reference(syn::TypeReference { elem, .. }) => stands_for_parameter(elem, item),
        syn::Type::Path(path) if is_pointer(&path.path) => {
            last_argument(ty).is_some_and(|inner| stands_for_parameter(inner, item))
        }
        syn::Type::Path(path) => is_parameter(path, item),
        _ => false,
    }
}

/// `T` in `Vec<T>` or `BTreeMap<K, T>`.
fn last_argument(ty: &syn::Type) -> Option<&syn::Type> {
    let syn::Type::Path(path) = ty else { return None };
    let syn::PathArguments::AngleBracketed(arguments) = &path.path.segments.last()?.arguments
    else {
        return None;
    };
    let syn::GenericArgument::Type(last) = arguments.args.last()? else { return None };
    Some(last)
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
            *ty = self.item.validated_type();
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

//! Views: the types by which a field's own tags say how its value is compared and descended into.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use validation_language::parse::Unit;

use super::{bounds, code, code_at};
use crate::hoist::plan::Refinement;
use crate::hoist::refinements;
use crate::model::{Item, Kind, Name, Reach, Tag, any, beside};

pub fn is_opaque(tags: &[Tag]) -> bool {
    any(tags, &|tag| tag.kind == Kind::Opaque)
}

fn find(tags: &[Tag], kind: Kind) -> Option<&Tag> {
    tags.iter().find(|tag| tag.kind == kind)
}

fn each_val(tags: &[Tag]) -> Option<&Tag> {
    find(tags, Kind::Reach(Reach::EachVal))
}

/// The stand-in whose rules a value has. Collections pass it on to their items.
pub fn stand_in(tags: &[Tag]) -> Option<&syn::Type> {
    tags.iter().find_map(Tag::stand_in).or_else(|| stand_in(&each_val(tags)?.tags))
}

pub fn lens(tags: &[Tag]) -> TokenStream {
    stand_in(tags).map_or(code!(__rt::Plain), ToTokens::to_token_stream)
}

pub fn of(tags: &[Tag]) -> TokenStream {
    shaped(tags, &lens(tags), &refined).unwrap_or_else(|| lens(tags))
}

pub fn is_plain(tags: &[Tag]) -> bool {
    stand_in(tags).is_none() && shaped(tags, &code!(), &refined).is_none()
}

/// The view of a value as it is written. Any other would hide the newtypes on the way from a
/// description, and a change of spelling from a comparison.
pub fn unrefined(tags: &[Tag]) -> TokenStream {
    shaped(tags, &lens(tags), &|_| Vec::new()).unwrap_or_else(|| lens(tags))
}

fn refined(tags: &[Tag]) -> Vec<TokenStream> {
    let is_alone =
        tags.iter().any(Tag::is_least_count) && !beside(tags).into_iter().any(Tag::skips_unset);
    let marks = [
        is_alone.then(|| code!(__rt::EmptyCounts)),
        find(tags, Kind::Partial).map(|_| code!(__rt::Partial)),
        find(tags, Kind::ZeroIsNone).map(|_| code!(__rt::ZeroIsNone)),
    ];
    refinements(tags, &[]).iter().map(refinement).chain(marks.into_iter().flatten()).collect()
}

/// `None` if the tags leave the `lens` as it is.
fn shaped(
    tags: &[Tag],
    lens: &TokenStream,
    refined: &dyn Fn(&[Tag]) -> Vec<TokenStream>,
) -> Option<TokenStream> {
    let base = find(tags, Kind::Opaque).map(|tag| alias(tag).into_token_stream());
    let items = each_val(tags).and_then(|tag| shaped(&tag.tags, lens, refined));
    let refinements = refined(tags).into_iter().chain(items.map(|view| code!(__rt::Items<#view>)));
    refinements.fold(base, |view, refinement| {
        let view = view.as_ref().unwrap_or(lens);
        Some(code!(__rt::With<#view, #refinement>))
    })
}

fn alias(opaque: &Tag) -> syn::Ident {
    format_ident!("__Opaque{}", opaque.index)
}

/// Declares the view of each `opaque` tag.
pub fn aliases(item: &Item) -> TokenStream {
    let opaque = item.fields().filter(|(tags, _)| is_opaque(tags));
    opaque.map(|(tags, field)| declare(tags, bounds::without_parameters(&field.ty, item))).collect()
}

/// `ty` is `None` if a constant cannot name it.
fn declare(tags: &[Tag], ty: Option<TokenStream>) -> TokenStream {
    let own = find(tags, Kind::Opaque).map(alias).map(|alias| {
        let Some(ty) = &ty else { return code!(type #alias = __rt::Opaque<__rt::Foreign>;) };
        let views = [code!(Plain), code!(ForeignItems), code!(OptionalForeign)];
        code!(type #alias = __rt::BestOpaque<#({ use __rt::Unfit as _; __rt::Fits::<#ty, __rt::#views>::YES }),*>;)
    });
    let items = each_val(tags).map(|tag| declare(&tag.tags, ty.map(|ty| item_type(&ty, tag))));
    code!(#own #items)
}

/// The type that `each_val` reaches in `ty`.
pub fn item_type(ty: &TokenStream, each_val: &Tag) -> TokenStream {
    code_at!(each_val.span => <<#ty as __rt::Peel>::Kind as __rt::Holds>::Item)
}

pub fn refinement(refinement: &Refinement) -> TokenStream {
    let identified = |identity| code!(__rt::Identified<__rt::#identity>);
    match refinement {
        Refinement::Reading(Unit::Quantity) => code!(__rt::Str<__rt::AsQuantity>),
        Refinement::Reading(Unit::Duration) => code!(__rt::Str<__rt::AsDuration>),
        Refinement::Reading(Unit::Date) => code!(__rt::Str<__rt::AsDate>),
        Refinement::Reading(Unit::Time) => code!(__rt::Str<__rt::AsTime>),
        Refinement::Reading(Unit::Bytes) => code!(__rt::Str<__rt::AsBytes>),
        Refinement::Atomic => identified(code!(Atomic)),
        Refinement::Set { ordered } => identified(code!(Whole<#ordered>)),
        Refinement::Map { keys, ordered } => {
            let keys = key_list(keys);
            identified(code!(Keyed<#keys, #ordered>))
        }
    }
}

pub fn key_list(keys: &[&Name]) -> TokenStream {
    keys.iter().map(|key| key.id()).rfold(code!(()), |rest, id| code!(__rt::Key<#id, #rest>))
}

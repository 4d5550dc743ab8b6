//! Fields and variants, with the names that serde gives them.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use serde_derive_internals::{Ctxt, Derive, ast, attr};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;

use super::tags::{Parser, merge};
use crate::model::{Body, Field, Name, PathStep, Reading, Representation, Style, Tag, Variant};

/// serde's keys that shape a path or a description. It refuses keys that it does not know, so
/// all others are left out.
const SERDE_KEYS: &[&str] = &[
    "rename",
    "rename_all",
    "rename_all_fields",
    "tag",
    "content",
    "untagged",
    "other",
    "flatten",
    "transparent",
    "default",
    "alias",
    "from",
    "try_from",
    "with",
    "deserialize_with",
    "skip",
    "skip_serializing",
    "skip_deserializing",
];

#[derive(Default)]
pub struct Shape {
    pub body: Body,
    pub variants: Option<Vec<Variant>>,
    pub is_converted: bool,
}

pub fn read(input: &syn::DeriveInput, tags: Vec<Tag>, parser: &Parser) -> Shape {
    if let syn::Data::Union(union) = &input.data {
        parser
            .errors
            .add(union.union_token.span, "`Validate` works on structs and enums, not on unions");
        return Shape::default();
    }
    let mut input = input.clone();
    KeepSerdeKeys.visit_derive_input_mut(&mut input);
    let context = Ctxt::new();
    let private = syn::Ident::new("__private", Span::call_site());
    let container = ast::Container::from_ast(&context, &input, Derive::Deserialize, &private);
    // serde's own derive reports mistakes in its attributes.
    _ = context.check();
    let Some(ast::Container { attrs, data, .. }) = container else {
        return Shape::default();
    };
    let (mut body, mut variants) = match &data {
        ast::Data::Struct(style, fields) => {
            (body(*style, fields, tags, Some(&attrs), parser), None)
        }
        ast::Data::Enum(variants) => {
            let variants: Vec<_> = variants.iter().map(|it| variant(it, &attrs, parser)).collect();
            (Body { tags, ..Body::default() }, Some(variants))
        }
    };
    let in_variants = variants.iter_mut().flatten().flat_map(|variant| &mut variant.body.fields);
    body.fields
        .iter_mut()
        .chain(in_variants)
        .enumerate()
        .for_each(|(position, field)| field.position = position);
    Shape { body, variants, is_converted: attrs.type_from().or(attrs.type_try_from()).is_some() }
}

/// serde counts a name among its own aliases.
fn aliases(all: impl IntoIterator<Item: ToString>, own: &impl ToString) -> Vec<String> {
    all.into_iter().map(|name| name.to_string()).filter(|name| *name != own.to_string()).collect()
}

fn variant(variant: &ast::Variant, container: &attr::Container, parser: &Parser) -> Variant {
    let tags = parser.list(&parser.arguments(&variant.original.attrs));
    let representation = match container.tag() {
        _ if variant.attrs.untagged() => Representation::Untagged,
        attr::TagType::None => Representation::Untagged,
        attr::TagType::External => Representation::External,
        attr::TagType::Internal { tag } => Representation::Internal { tag: tag.clone() },
        attr::TagType::Adjacent { tag, content } => {
            Representation::Adjacent { tag: tag.clone(), content: content.clone() }
        }
    };
    let on_wire = !(variant.attrs.skip_deserializing() && variant.attrs.skip_serializing());
    let fields = if on_wire { variant.fields.as_slice() } else { &[] };
    Variant {
        ident: variant.ident.clone(),
        wire_name: variant.attrs.name().deserialize_name().to_string(),
        representation,
        other: variant.attrs.other(),
        on_wire,
        reading: Reading {
            aliases: aliases(variant.attrs.aliases(), variant.attrs.name().deserialize_name()),
            is_converted: variant.attrs.deserialize_with().is_some(),
            default: None,
        },
        body: body(variant.style, fields, tags, None, parser),
    }
}

fn body(
    style: ast::Style,
    all: &[ast::Field],
    tags: Vec<Tag>,
    container: Option<&attr::Container>,
    parser: &Parser,
) -> Body {
    let transparent = container.is_some_and(attr::Container::transparent);

    let mut fields = Vec::new();
    for field in all {
        let arguments = parser.arguments(&field.original.attrs);
        let skipped = (field.attrs.skip_deserializing() && field.attrs.skip_serializing())
            || (transparent && !field.attrs.transparent());
        if skipped {
            if let Some(tag) = arguments.iter().find(|tag| quote!(#tag).to_string() != "opaque") {
                parser.errors.add(
                    tag.span(),
                    "serde skips this field, so it is never validated: remove the tag",
                );
            }
            continue;
        }
        let step = match style {
            ast::Style::Tuple if !transparent => PathStep::Index(fields.len()),
            ast::Style::Struct if !transparent && !field.attrs.flatten() => {
                PathStep::Field(field.attrs.name().deserialize_name().to_string())
            }
            _ => PathStep::Stay,
        };
        let (name, ty) = (Name(field.member.clone()), field.ty.clone());
        let reading = Reading {
            aliases: aliases(field.attrs.aliases(), field.attrs.name().deserialize_name()),
            is_converted: field.attrs.deserialize_with().is_some()
                || field.attrs.skip_deserializing(),
            default: default(field, container),
        };
        fields.push(Field { name, position: 0, ty, step, reading, tags: parser.list(&arguments) });
    }
    let skips_fields = fields.len() < all.len();
    match (style, fields.as_mut_slice()) {
        (style, [only]) if transparent || matches!(style, ast::Style::Newtype) => {
            let tags = merge(tags.into_iter().chain(only.tags.drain(..)));
            Body { style: Style::Newtype, tags, fields, skips_fields }
        }
        (ast::Style::Struct, _) => Body { style: Style::Named, tags, fields, skips_fields },
        (ast::Style::Tuple, _) => Body { style: Style::Tuple, tags, fields, skips_fields },
        (ast::Style::Unit | ast::Style::Newtype, _) => {
            Body { style: Style::Unit, tags, fields, skips_fields }
        }
    }
}

fn default(field: &ast::Field, container: Option<&attr::Container>) -> Option<TokenStream> {
    let (ty, member) = (field.ty, &field.member);
    let of = |ty: TokenStream, default: &attr::Default| match default {
        attr::Default::None => None,
        attr::Default::Default => Some(quote!(<#ty as ::core::default::Default>::default())),
        attr::Default::Path(function) => Some(quote!(#function())),
    };
    let inherited = || of(quote!(Self), container?.default()).map(|whole| quote!(#whole.#member));
    of(quote!(#ty), field.attrs.default()).or_else(inherited)
}

struct KeepSerdeKeys;

impl VisitMut for KeepSerdeKeys {
    fn visit_attribute_mut(&mut self, attribute: &mut syn::Attribute) {
        if attribute.path().is_ident("serde") {
            let keys = attribute
                .parse_args_with(Punctuated::<syn::Meta, syn::Token![,]>::parse_terminated);
            let known = |key: &syn::Meta| SERDE_KEYS.iter().any(|name| key.path().is_ident(name));
            let keys = keys.into_iter().flatten().filter(known);
            attribute.meta = syn::parse_quote!(serde(#(#keys),*));
        }
    }
}

//! A type and its tags, as they were written.

mod tag;

use syn::ext::IdentExt;
use validation_language::name_id;

pub use tag::*;

pub struct Item {
    pub ident: syn::Ident,
    pub generics: syn::Generics,
    /// The path of the runtime crate.
    pub runtime: syn::Path,
    pub stand_in: Option<StandIn>,
    /// Whether serde makes it from another type.
    pub is_converted: bool,
    /// What `bound = "…"` puts in place of the bounds on its parameters.
    pub bounds: Option<Vec<syn::WherePredicate>>,
    /// The type itself. An enum's has only tags.
    pub body: Body,
    /// `None` for a struct.
    pub variants: Option<Vec<Variant>>,
}

/// What makes an item hold the rules of another crate's type.
pub struct StandIn {
    pub remote: syn::Path,
    /// The name that `with` knows it by, if several stand-ins share one.
    pub family: Option<syn::Path>,
}

/// How serde reads a field or a variant, beside its name.
#[cfg_attr(not(feature = "describe"), expect(dead_code))]
pub struct Reading {
    pub aliases: Vec<String>,
    /// Whether the value may not be what was sent.
    pub is_converted: bool,
    /// What is filled in when it is missing.
    pub default: Option<proc_macro2::TokenStream>,
}

/// A struct or a variant: what `field(…)` is relative to.
#[derive(Default)]
pub struct Body {
    pub style: Style,
    /// Its own tags. A newtype's include those of its field.
    pub tags: Vec<Tag>,
    /// Without those that serde skips.
    pub fields: Vec<Field>,
    pub skips_fields: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Style {
    #[default]
    Unit,
    Newtype,
    Tuple,
    Named,
}

pub struct Field {
    pub name: Name,
    /// Its number among the fields of the whole type.
    pub position: usize,
    pub ty: syn::Type,
    pub step: PathStep,
    #[cfg_attr(not(feature = "describe"), expect(dead_code))]
    pub reading: Reading,
    pub tags: Vec<Tag>,
}

/// What a field or variant adds to a path.
#[derive(Clone, PartialEq)]
pub enum PathStep {
    Stay,
    Field(String),
    Index(usize),
}

pub struct Variant {
    pub ident: syn::Ident,
    pub wire_name: String,
    pub representation: Representation,
    /// `#[serde(other)]`.
    pub other: bool,
    /// Whether serde can read or write it.
    pub on_wire: bool,
    #[cfg_attr(not(feature = "describe"), expect(dead_code))]
    pub reading: Reading,
    pub body: Body,
}

pub enum Representation {
    External,
    Internal { tag: String },
    Adjacent { tag: String, content: String },
    Untagged,
}

/// A field's Rust name, or its position.
#[derive(Clone, Debug)]
pub struct Name(pub syn::Member);

impl Name {
    /// Without `r#`.
    pub fn text(&self) -> String {
        match &self.0 {
            syn::Member::Named(ident) => ident.unraw().to_string(),
            syn::Member::Unnamed(index) => index.index.to_string(),
        }
    }

    pub fn span(&self) -> proc_macro2::Span {
        syn::spanned::Spanned::span(&self.0)
    }

    pub fn id(&self) -> u64 {
        name_id(&self.text())
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Item {
    /// The type as it is declared.
    pub fn declared_type(&self) -> syn::Type {
        let (ident, (_, arguments, _)) = (&self.ident, self.generics.split_for_impl());
        syn::parse_quote!(#ident #arguments)
    }

    /// The type that gets the rules.
    pub fn validated_type(&self) -> syn::Type {
        let Some(StandIn { remote, .. }) = &self.stand_in else { return self.declared_type() };
        let takes_own = remote.segments.iter().all(|segment| segment.arguments.is_none());
        let arguments = takes_own.then(|| self.generics.split_for_impl().1);
        syn::parse_quote!(#remote #arguments)
    }

    /// Whether it is a stand-in that may leave out fields or variants. The runtime's own do not.
    pub fn may_omit_parts(&self) -> bool {
        let is_own = |family: &syn::Path| family.is_ident("Plain");
        self.stand_in.as_ref().is_some_and(|it| !it.family.as_ref().is_some_and(is_own))
    }

    pub fn is_newtype(&self) -> bool {
        self.body.style == Style::Newtype
    }

    /// The fields of the struct or of every variant, each after the tags that apply to it.
    pub fn fields(&self) -> impl Iterator<Item = (&[Tag], &Field)> {
        self.bodies().flat_map(|body| body.fields.iter().map(|field| (body.tags_of(field), field)))
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        [&self.body].into_iter().chain(self.variants.iter().flatten().map(|variant| &variant.body))
    }
}

impl Body {
    /// The fields that tags can name. A newtype's field is the value itself.
    pub fn named_fields(&self) -> &[Field] {
        if self.style == Style::Newtype { &[] } else { &self.fields }
    }

    pub fn field(&self, name: &Name) -> Option<&Field> {
        self.named_fields().iter().find(|field| field.name == *name)
    }

    /// The tags that apply to one of its fields.
    pub fn tags_of<'a>(&'a self, field: &'a Field) -> &'a [Tag] {
        if self.style == Style::Newtype { &self.tags } else { &field.tags }
    }

    /// Whether any tag on it or on its fields, at any depth, passes the test.
    pub fn has(&self, test: impl Fn(&Tag) -> bool) -> bool {
        any(&self.tags, &test) || self.fields.iter().any(|field| any(&field.tags, &test))
    }
}

impl Field {
    /// Whether its type is made of the prelude's alone, so that it is known to have no tags inside.
    pub fn is_primitive(&self) -> bool {
        fn is_primitive(ty: &syn::Type) -> bool {
            let syn::Type::Path(syn::TypePath { path, .. }) = ty else { return false };
            let (1, Some(last)) = (path.segments.len(), path.segments.last()) else { return false };
            let is_one_of = |names: &str| names.split(' ').any(|name| last.ident == name);
            match &last.arguments {
                syn::PathArguments::AngleBracketed(inner) => {
                    is_one_of("Option Vec")
                        && matches!(inner.args.first(), Some(syn::GenericArgument::Type(ty)) if is_primitive(ty))
                }
                _ => is_one_of("String bool i32 i64 u8 u16 u32 u64 f64"),
            }
        }
        is_primitive(&self.ty)
    }

    /// What messages call it.
    pub fn wire_name(&self) -> String {
        match &self.step {
            PathStep::Field(name) => name.clone(),
            PathStep::Index(index) => index.to_string(),
            PathStep::Stay => self.name.text(),
        }
    }
}

impl Variant {
    /// The step to what it holds.
    pub fn content_step(&self) -> PathStep {
        match &self.representation {
            _ if self.body.style == Style::Unit => PathStep::Stay,
            Representation::External => PathStep::Field(self.wire_name.clone()),
            Representation::Adjacent { content, .. } => PathStep::Field(content.clone()),
            Representation::Internal { .. } | Representation::Untagged => PathStep::Stay,
        }
    }

    /// The step to where its name is written.
    pub fn name_step(&self) -> PathStep {
        match &self.representation {
            Representation::Internal { tag } | Representation::Adjacent { tag, .. } => {
                PathStep::Field(tag.clone())
            }
            Representation::External | Representation::Untagged => PathStep::Stay,
        }
    }
}

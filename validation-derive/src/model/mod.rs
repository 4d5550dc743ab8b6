//! A type and its tags, as they were written.

mod tag;

use syn::ext::IdentExt;

pub use tag::*;

pub struct Item {
    pub ident: syn::Ident,
    pub generics: syn::Generics,
    /// The path of the runtime crate.
    pub runtime: syn::Path,
    /// The type of another crate that this one stands in for. The orphan rule leaves this to the runtime.
    pub remote: Option<syn::Path>,
    /// What `bound = "…"` puts in place of the bounds on its parameters.
    pub bounds: Option<Vec<syn::WherePredicate>>,
    /// The type itself. An enum's has only tags.
    pub body: Body,
    /// `None` for a struct.
    pub variants: Option<Vec<Variant>>,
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
    pub ty: syn::Type,
    pub step: PathStep,
    /// What serde fills in when it is missing.
    #[cfg_attr(not(feature = "describe"), expect(dead_code))]
    pub default: Option<proc_macro2::TokenStream>,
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

/// The FNV-1a hash by which the runtime knows a name. It must agree with the runtime's `name_id`.
pub fn name_id(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |id, byte| {
        (id ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

impl Item {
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

use proc_macro2::Span;

use super::Name;
use crate::rules::{self, Spec};

#[derive(Clone, Debug)]
pub struct Tag {
    /// As it was written, for messages.
    pub name: String,
    pub span: Span,
    /// Its number within the type.
    pub index: u32,
    pub kind: Kind,
    /// The tags inside it.
    pub tags: Vec<Tag>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Rule(&'static Spec, Argument),
    EnumExclude,
    ListType(ListType),
    Unique(ListType),
    ListMapKey(Name),
    CustomUnique,
    Reach(Reach),
    Wrapper(Wrapper),
    /// Holds one [`Wrapper::From`] and one [`Wrapper::To`].
    Relaxed(syn::Expr),
    When(Condition),
    IfMode {
        modality: String,
        mode: Constant,
    },
    ModeDiscriminator {
        modality: String,
    },
    Member {
        kind: GroupKind,
        union: String,
        name: Option<String>,
    },
    UnionDiscriminator {
        union: String,
    },
    Dependent {
        required: bool,
        other: FieldPath,
    },
    KeyOf(FieldPath),
    Custom {
        function: syn::Expr,
        fields: Vec<FieldPath>,
    },
    #[cfg(feature = "cel")]
    Cel(crate::cel::Rule),
    Opaque,
    Sensitive,
    /// A tag with a mistake that was reported. It stays, so that no companion is missed in turn.
    Refused,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Nothing,
    Constant(Constant),
    Field { path: FieldPath, or: Option<Constant> },
    Format(&'static str),
    Pattern { written: String, ascii: String },
    Values(Vec<Constant>),
}

/// A tag that applies its inner tags to another value.
#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    EachVal,
    EachKey,
    Subfield(Name),
    /// The keys are sorted by id.
    Item(Vec<(Name, Constant)>),
    Entry(Constant),
    IfInt,
    IfString,
}

/// A tag whose inner tags act as if written in its place.
#[derive(Clone, Debug, PartialEq)]
pub enum Wrapper {
    IfEnabled(syn::Expr),
    IfDisabled(syn::Expr),
    IfSubresource(syn::Expr),
    IfNotSubresource(syn::Expr),
    Alpha { since: Option<String> },
    Beta { since: Option<String> },
    Warn,
    Tightened,
    From,
    To,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Set(FieldPath),
    Is(FieldPath, Vec<Constant>),
    Not(Box<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListType {
    Atomic,
    Set,
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GroupKind {
    Union,
    ZeroOrOneOf,
    AtLeastOneOf,
}

/// `a.b.c`. It is never empty.
pub type FieldPath = Vec<Name>;

#[derive(Clone, Debug)]
pub struct Constant {
    pub value: Literal,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Integer(i128),
    Float(f64),
    String(String),
    /// A bool, a character, a constant or an enum variant.
    Other(syn::Expr),
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl std::fmt::Display for Constant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.value {
            Literal::Integer(number) => number.fmt(f),
            Literal::Float(number) => number.fmt(f),
            Literal::String(text) => write!(f, "{text:?}"),
            Literal::Other(expr) => quote::quote!(#expr).to_string().replace(' ', "").fmt(f),
        }
    }
}

impl Tag {
    /// Whether it is the rule of this name.
    pub fn is(&self, name: &str) -> bool {
        matches!(self.kind, Kind::Rule(spec, _) if spec.name == name)
    }

    pub fn is_wrapper(&self) -> bool {
        matches!(self.kind, Kind::Wrapper(_) | Kind::Relaxed(_))
    }

    pub fn is_conditional(&self) -> bool {
        matches!(self.kind, Kind::When(_) | Kind::IfMode { .. })
    }

    pub fn is_transition(&self) -> bool {
        match &self.kind {
            Kind::Rule(spec, _) => spec.transition,
            #[cfg(feature = "cel")]
            Kind::Cel(rule) => rule.is_transition,
            _ => false,
        }
    }

    pub fn is_cel(&self) -> bool {
        self.name == "cel"
    }

    pub fn is_refused(&self) -> bool {
        self.kind == Kind::Refused
    }

    pub fn is_sensitive(&self) -> bool {
        self.kind == Kind::Sensitive
    }

    pub fn constant(&self) -> Option<&Constant> {
        match &self.kind {
            Kind::Rule(_, Argument::Constant(constant)) => Some(constant),
            _ => None,
        }
    }

    /// The type that a `format` gives its string.
    pub fn reading(&self) -> Option<&'static str> {
        match self.kind {
            Kind::Rule(_, Argument::Format(format)) => rules::reading(format),
            _ => None,
        }
    }

    /// The identity that a `list_type` or `unique` gives its list.
    pub fn list_type(&self) -> Option<ListType> {
        match self.kind {
            Kind::ListType(list_type) | Kind::Unique(list_type) => Some(list_type),
            _ => None,
        }
    }

    pub fn list_map_key(&self) -> Option<&Name> {
        match &self.kind {
            Kind::ListMapKey(key) => Some(key),
            _ => None,
        }
    }
}

/// Whether any of these tags, at any depth, passes the test.
pub fn any(tags: &[Tag], test: &impl Fn(&Tag) -> bool) -> bool {
    tags.iter().any(|tag| test(tag) || any(&tag.tags, test))
}

/// The tags on the same value: these, and those inside their wrappers.
pub fn beside(tags: &[Tag]) -> Vec<&Tag> {
    tags.iter()
        .flat_map(|tag| if tag.is_wrapper() { beside(&tag.tags) } else { vec![tag] })
        .collect()
}

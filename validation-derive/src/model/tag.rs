use proc_macro2::Span;

use validation_language::formats::Format;
use validation_language::parse::Unit;
use validation_language::tags::{Quorum, Relation, Takes, ValueTag};

use super::Name;

#[derive(Clone, Debug)]
pub struct Tag {
    /// As it was written, for messages.
    pub name: String,
    pub span: Span,
    /// Its number within the type.
    pub index: u32,
    pub kind: Kind,
    /// The text of the innermost `message` around it. That wrapper leaves no other trace.
    pub message: Option<String>,
    /// The tags inside it.
    pub tags: Vec<Tag>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Rule(ValueTag, Argument),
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
        quorum: Quorum,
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
    /// `key_of`, or unless `wanted`, `not_key_of`.
    KeyOf {
        wanted: bool,
        holder: FieldPath,
    },
    UniqueBy(Vec<KeyPart>),
    Custom {
        function: syn::Expr,
        fields: Vec<FieldPath>,
    },
    #[cfg(feature = "cel")]
    Cel(Box<Cel>),
    Opaque,
    Partial,
    ZeroIsNone,
    With(Box<syn::Type>),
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
    Pattern(String),
    Values(Vec<Constant>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeyPart {
    /// Empty for the item itself.
    pub path: Vec<Name>,
    pub caseless: bool,
}

#[cfg(feature = "cel")]
#[derive(Clone, Debug, PartialEq)]
pub struct Cel {
    pub rule: validation_cel::Rule,
    pub message: Option<String>,
    pub message_expression: Option<validation_cel::Rule>,
    pub field_path: Vec<Name>,
    pub reason: Option<syn::Ident>,
    pub optional_old_self: bool,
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
    Matching(Condition),
    /// The path is empty for the items themselves.
    Total(Vec<Name>),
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
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Contains(FieldPath, Constant),
    Some(FieldPath, Box<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListType {
    Atomic,
    Set,
    Map,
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

impl Reach {
    /// Whether it finds one part of the value, which is either set or not.
    pub fn can_be_unset(&self) -> bool {
        matches!(self, Self::Subfield(_) | Self::Item(_) | Self::Entry(_) | Self::Matching(_))
    }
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
    pub fn value_tag(&self) -> Option<ValueTag> {
        if let Kind::Rule(tag, _) = self.kind { Some(tag) } else { None }
    }

    pub fn is(&self, tag: ValueTag) -> bool {
        self.value_tag() == Some(tag)
    }

    /// Whether it stops the tags beside it when the value is unset, and only then.
    pub fn skips_unset(&self) -> bool {
        self.is(ValueTag::Required) || self.is(ValueTag::Optional)
    }

    /// Whether it is `min_items` or `min_properties`.
    pub fn is_least_count(&self) -> bool {
        use validation_language::tags::Counted::{Items, Keys};
        let takes = self.value_tag().map(|tag| tag.spec().takes);
        matches!(takes, Some(Takes::Size(Relation::AtLeast, Items | Keys)))
    }

    /// Whether it has errors of its own, beside those of the tags inside it.
    pub fn can_fail(&self) -> bool {
        match &self.kind {
            Kind::Rule(tag, _) => *tag != ValueTag::Optional,
            Kind::ListType(list_type) => *list_type != ListType::Atomic,
            Kind::ListMapKey(_) | Kind::CustomUnique | Kind::Sensitive | Kind::ZeroIsNone => false,
            Kind::Reach(_) | Kind::Wrapper(_) | Kind::Relaxed(_) | Kind::When(_) => false,
            Kind::ModeDiscriminator { .. } => false,
            _ => !self.steers_descent(),
        }
    }

    /// Whether it says how the value's own type is validated.
    pub fn steers_descent(&self) -> bool {
        matches!(self.kind, Kind::Opaque | Kind::Partial | Kind::With(_))
    }

    pub fn is_wrapper(&self) -> bool {
        matches!(self.kind, Kind::Wrapper(_) | Kind::Relaxed(_))
    }

    pub fn is_conditional(&self) -> bool {
        matches!(self.kind, Kind::When(_) | Kind::IfMode { .. })
    }

    pub fn is_transition(&self) -> bool {
        match &self.kind {
            Kind::Rule(tag, _) => tag.spec().is_transition,
            #[cfg(feature = "cel")]
            Kind::Cel(cel) => cel.rule.is_transition,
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
    pub fn unit(&self) -> Option<Unit> {
        match self.kind {
            Kind::Rule(_, Argument::Format(format)) => Format::named(format)?.unit,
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

    pub fn stand_in(&self) -> Option<&syn::Type> {
        if let Kind::With(stand_in) = &self.kind { Some(stand_in) } else { None }
    }

    pub fn list_map_key(&self) -> Option<&Name> {
        match &self.kind {
            Kind::ListMapKey(key) => Some(key),
            _ => None,
        }
    }
}

/// The limits among `tags` that bound one measure from below and from above, each with its
/// constant, and whether a value may equal both.
pub fn ranges(tags: &[Tag]) -> impl Iterator<Item = ([(&Tag, &Constant); 2], bool)> {
    let limits = || tags.iter().filter_map(|tag| Some((tag, tag.constant()?)));
    let pairs = limits().flat_map(move |low| limits().map(move |high| [low, high]));
    pairs.filter_map(|pair| Some((pair, pair[0].0.value_tag()?.meets(pair[1].0.value_tag()?)?)))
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

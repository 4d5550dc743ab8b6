use serde::{Deserialize, Serialize};

use validation_language::tags::{Quorum, ValueTag};

use super::{Type, Unrecorded};
use crate::RuleId;

/// A tag as it was written, after repeats with one target were merged.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Tag {
    /// What it says.
    pub rule: Rule,
    /// What [`Error::rule`](crate::Error::rule) gives when it fails. A group answers to its
    /// first member, a field's unlisted modes to its first `if_mode`, and uniqueness to the
    /// `list_type` or `unique` tag that asks for it.
    #[serde(skip)]
    pub id: Unrecorded<RuleId>,
}

/// The meaning of a tag. Each variant stands for the tag of its name, unless it says otherwise.
///
/// A field path is relative to the struct that holds the tag, and names flattened fields too.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "the tag reference documents each one")]
#[non_exhaustive]
pub enum Rule {
    Required,
    Optional,
    Forbidden,
    Minimum(Operand),
    Maximum(Operand),
    ExclusiveMinimum(Operand),
    ExclusiveMaximum(Operand),
    MultipleOf(Operand),
    Neq(Operand),
    /// `min_length`, `max_items` and the other limits on a size.
    Size(Limit, u64),
    Format(String),
    Pattern(String),
    NotPattern(String),
    EnumValues(Vec<Literal>),
    EnumExclude,
    ListType(ListType),
    Unique(ListType),
    ListMapKey(String),
    CustomUnique,
    EachVal(Vec<Tag>),
    EachKey(Vec<Tag>),
    Subfield {
        field: String,
        tags: Vec<Tag>,
    },
    Item {
        key: Vec<(String, Literal)>,
        tags: Vec<Tag>,
    },
    Entry {
        key: Literal,
        tags: Vec<Tag>,
    },
    IfInt(Vec<Tag>),
    IfString(Vec<Tag>),
    Immutable,
    /// One argument of `update(…)`.
    Update(Transition),
    Monotonic,
    /// A member of any of the three kinds of group. `name` is what a discriminator calls it.
    Member {
        kind: GroupKind,
        union: String,
        name: String,
    },
    UnionDiscriminator {
        union: String,
    },
    ModeDiscriminator {
        modality: String,
    },
    IfMode {
        modality: String,
        mode: Literal,
        tags: Vec<Tag>,
    },
    When {
        condition: Condition,
        tags: Vec<Tag>,
    },
    DependentRequired(Vec<String>),
    DependentForbidden(Vec<String>),
    KeyOf(Vec<String>),
    NotKeyOf(Vec<String>),
    /// Its paths start at the item.
    UniqueBy(Vec<KeyPart>),
    /// Its path starts at the item.
    Total {
        path: Vec<String>,
        tags: Vec<Tag>,
    },
    /// The paths of its condition start at the item.
    Matching {
        condition: Condition,
        tags: Vec<Tag>,
    },
    Message {
        text: String,
        tags: Vec<Tag>,
    },
    /// A Rust function, or a built-in rule of a k8s-openapi type.
    Custom {
        function: String,
        fields: Vec<Vec<String>>,
    },
    Cel(Cel),
    IfEnabled {
        option: String,
        tags: Vec<Tag>,
    },
    IfDisabled {
        option: String,
        tags: Vec<Tag>,
    },
    IfSubresource {
        path: String,
        tags: Vec<Tag>,
    },
    IfNotSubresource {
        path: String,
        tags: Vec<Tag>,
    },
    Alpha {
        since: Option<String>,
        tags: Vec<Tag>,
    },
    Beta {
        since: Option<String>,
        tags: Vec<Tag>,
    },
    Warn(Vec<Tag>),
    Tightened(Vec<Tag>),
    Relaxed {
        option: String,
        from: Vec<Tag>,
        to: Vec<Tag>,
    },
    Opaque,
    Sensitive,
    Partial,
    /// `zero_is_none`
    ZeroIsNone,
    /// The stand-in's type, inside `subfield`. Elsewhere it is simply the type of the field.
    With(Type),
}

/// The arguments of `cel`.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(missing_docs, reason = "the tag reference documents each one")]
#[non_exhaustive]
pub struct Cel {
    pub rule: String,
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_expression: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub field_path: Vec<String>,
    /// As it is written, such as `Forbidden`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional_old_self: bool,
}

/// One argument of `unique_by`.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct KeyPart {
    /// The field, or nothing for the item itself.
    pub path: Vec<String>,
    /// Whether ASCII case is ignored.
    pub caseless: bool,
}

/// The argument of a tag that judges one value.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Nothing,
    Constant(Literal),
    Field {
        path: Vec<String>,
        or: Option<Literal>,
    },
    Size(u64),
    /// A pattern, or the name of a format.
    Text(String),
    Values(Vec<Literal>),
}

/// The one or two lists of tags in a rule, by shared or by mutable reference.
macro_rules! inner_tags {
    ($rule:expr) => {{
        let (first, second) = match $rule {
            Rule::Relaxed { from, to, .. } => (Some(from), Some(to)),
            Rule::EachVal(tags)
            | Rule::EachKey(tags)
            | Rule::Subfield { tags, .. }
            | Rule::Item { tags, .. }
            | Rule::Entry { tags, .. }
            | Rule::IfInt(tags)
            | Rule::IfString(tags)
            | Rule::IfMode { tags, .. }
            | Rule::When { tags, .. }
            | Rule::Total { tags, .. }
            | Rule::Matching { tags, .. }
            | Rule::Message { tags, .. }
            | Rule::IfEnabled { tags, .. }
            | Rule::IfDisabled { tags, .. }
            | Rule::IfSubresource { tags, .. }
            | Rule::IfNotSubresource { tags, .. }
            | Rule::Alpha { tags, .. }
            | Rule::Beta { tags, .. }
            | Rule::Warn(tags)
            | Rule::Tightened(tags) => (Some(tags), None),
            _ => (None, None),
        };
        first.into_iter().chain(second).flatten()
    }};
}

/// The rules whose arguments name no field and no variant.
macro_rules! nameless {
    () => {
        Rule::Required
            | Rule::Optional
            | Rule::Forbidden
            | Rule::Size(..)
            | Rule::Format(_)
            | Rule::Pattern(_)
            | Rule::NotPattern(_)
            | Rule::Immutable
            | Rule::Update(_)
            | Rule::Monotonic
    };
}

pub(super) use nameless;

mod variants {
    use super::{Limit::*, Rule::*, Transition::*};

    validation_language::expect_every_tag!();
}

/// The rules that are not in the table of those that judge one value.
macro_rules! others {
    () => {
        Rule::EnumExclude
            | Rule::ListType(_)
            | Rule::Unique(_)
            | Rule::ListMapKey(_)
            | Rule::CustomUnique
            | Rule::EachVal(_)
            | Rule::EachKey(_)
            | Rule::Subfield { .. }
            | Rule::Item { .. }
            | Rule::Entry { .. }
            | Rule::IfInt(_)
            | Rule::IfString(_)
            | Rule::Member { .. }
            | Rule::UnionDiscriminator { .. }
            | Rule::ModeDiscriminator { .. }
            | Rule::IfMode { .. }
            | Rule::When { .. }
            | Rule::DependentRequired(_)
            | Rule::DependentForbidden(_)
            | Rule::KeyOf(_)
            | Rule::NotKeyOf(_)
            | Rule::UniqueBy(_)
            | Rule::Total { .. }
            | Rule::Matching { .. }
            | Rule::Message { .. }
            | Rule::Custom { .. }
            | Rule::Cel(_)
            | Rule::IfEnabled { .. }
            | Rule::IfDisabled { .. }
            | Rule::IfSubresource { .. }
            | Rule::IfNotSubresource { .. }
            | Rule::Alpha { .. }
            | Rule::Beta { .. }
            | Rule::Warn(_)
            | Rule::Tightened(_)
            | Rule::Relaxed { .. }
            | Rule::Opaque
            | Rule::Sensitive
            | Rule::Partial
            | Rule::ZeroIsNone
            | Rule::With(_)
    };
}

impl Rule {
    /// The tags that stand directly inside this one.
    pub fn tags(&self) -> impl Iterator<Item = &Tag> {
        inner_tags!(self)
    }

    /// Its row in the table and its argument, if it judges one value.
    #[doc(hidden)]
    pub fn on_value(&self) -> Option<(ValueTag, Argument)> {
        let operand = |operand: &Operand| match operand.clone() {
            Operand::Literal(literal) => Argument::Constant(literal),
            Operand::Field { path, or } => Argument::Field { path, or },
        };
        Some(match self {
            Self::Required => (ValueTag::Required, Argument::Nothing),
            Self::Optional => (ValueTag::Optional, Argument::Nothing),
            Self::Forbidden => (ValueTag::Forbidden, Argument::Nothing),
            Self::Minimum(bound) => (ValueTag::Minimum, operand(bound)),
            Self::Maximum(bound) => (ValueTag::Maximum, operand(bound)),
            Self::ExclusiveMinimum(bound) => (ValueTag::ExclusiveMinimum, operand(bound)),
            Self::ExclusiveMaximum(bound) => (ValueTag::ExclusiveMaximum, operand(bound)),
            Self::MultipleOf(step) => (ValueTag::MultipleOf, operand(step)),
            Self::Neq(other) => (ValueTag::Neq, operand(other)),
            Self::Size(limit, size) => (ValueTag::named(limit.as_str())?, Argument::Size(*size)),
            Self::Format(name) => (ValueTag::Format, Argument::Text(name.clone())),
            Self::Pattern(text) => (ValueTag::Pattern, Argument::Text(text.clone())),
            Self::NotPattern(text) => (ValueTag::NotPattern, Argument::Text(text.clone())),
            Self::EnumValues(values) => (ValueTag::EnumValues, Argument::Values(values.clone())),
            Self::Immutable => (ValueTag::Immutable, Argument::Nothing),
            Self::Update(change) => (ValueTag::named(change.as_str())?, Argument::Nothing),
            Self::Monotonic => (ValueTag::Monotonic, Argument::Nothing),
            others!() => return None,
        })
    }

    #[doc(hidden)]
    pub fn tags_mut(&mut self) -> impl Iterator<Item = &mut Tag> {
        inner_tags!(self)
    }
}

/// A constant in a tag. An enum variant is the string of its name on the wire.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Literal {
    /// `true` or `false`.
    Bool(bool),
    /// An integer.
    Integer(i128),
    /// A floating-point number.
    Float(#[serde(with = "super::float")] f64),
    /// A string, which may spell a quantity, a duration or a time.
    String(String),
}

/// The value of a bound or of `neq`.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Operand {
    /// A constant.
    Literal(Literal),
    /// `field(a.b)`.
    Field {
        /// The field.
        path: Vec<String>,
        /// What stands in when the field is `None`.
        or: Option<Literal>,
    },
}

/// The condition of `when`.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Condition {
    /// The field is set.
    Set(Vec<String>),
    /// The field has one of these values.
    Is(Vec<String>, Vec<Literal>),
    /// The inner condition does not hold.
    Not(Box<Condition>),
    /// Each of these holds.
    All(Vec<Condition>),
    /// At least one of these holds.
    Any(Vec<Condition>),
    /// The list has this value as an item.
    Contains(Vec<String>, Literal),
    /// An item of the list meets the inner condition, whose paths start at the item.
    Some(Vec<String>, Box<Condition>),
}

impl GroupKind {
    #[doc(hidden)]
    pub const fn quorum(self) -> Quorum {
        match self {
            Self::Union => Quorum::ExactlyOne,
            Self::ZeroOrOneOf => Quorum::AtMostOne,
            Self::AtLeastOneOf => Quorum::AtLeastOne,
        }
    }
}

macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $spelling:literal),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $spelling, "`")] $variant),*
        }

        impl $name {
            /// How it is spelled in a tag.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling),*
                }
            }
        }
    )*};
}

keywords! {
    /// A limit on a size.
    Limit {
        MinLength = "min_length", MaxLength = "max_length", MaxBytes = "max_bytes",
        MinItems = "min_items", MaxItems = "max_items",
        MinProperties = "min_properties", MaxProperties = "max_properties"
    }
    /// The value of `list_type` or `unique`.
    ListType { Atomic = "atomic", Set = "set", Map = "map" }
    /// A change that `update` forbids.
    Transition {
        NoSet = "no_set", NoUnset = "no_unset", NoModify = "no_modify",
        NoAddItem = "no_add_item", NoRemoveItem = "no_remove_item"
    }
    /// How many members of a group may be set.
    GroupKind {
        Union = "union_member",
        ZeroOrOneOf = "zero_or_one_of_member",
        AtLeastOneOf = "at_least_one_of_member"
    }
}

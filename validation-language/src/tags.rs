//! The tags that judge one value.
//!
//! A row of the table is all that the derive needs: it builds the runtime's rule of the row's
//! name, and describes the tag as the `describe::Rule` of that name.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use crate::Reason::{self, *};
use Relation::*;

/// What the table says of a tag.
#[derive(Debug)]
pub struct Spec {
    /// As it is written.
    pub name: &'static str,
    /// Its argument.
    pub takes: Takes,
    /// It runs first, and can stop the tags beside it.
    pub is_gate: bool,
    /// It compares the value with the stored one.
    pub is_transition: bool,
    /// The reason of its errors.
    pub reason: Reason,
    /// Their origin. It is empty where the reason alone names the rule.
    pub origin: &'static str,
    /// Their detail, up to the argument.
    pub words: &'static str,
}

/// The argument of a tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    /// None.
    Nothing,
    /// None, as it is itself an argument of `update(…)`.
    Update,
    /// A constant or another field, to which the value must stand in this relation.
    Operand(Relation),
    /// A whole number, to which the count of these things must stand in this relation.
    Size(Relation, Counted),
    /// The name of a format.
    Format,
    /// A regular expression.
    Pattern,
    /// A list of constants.
    Values,
}

/// How a value must stand to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Relation {
    AtLeast,
    AtMost,
    Above,
    Below,
    Differs,
    MultipleOf,
}

/// What a size counts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Counted {
    Characters,
    Bytes,
    Items,
    Keys,
}

macro_rules! table {
    ($($tag:ident $name:literal $takes:expr, $reason:ident $origin:literal $words:literal $($role:ident)*;)*) => {
        /// A tag that judges one value.
        #[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
        pub enum ValueTag {
            $(#[doc = concat!("`", $name, "`")] $tag),*
        }

        /// Fails the build unless this module has an item with the name of each tag.
        #[macro_export]
        macro_rules! expect_every_tag {
            () => {
                #[allow(unused_imports)]
                use self::{$($tag as _),*};
            };
        }

        impl ValueTag {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$tag),*];

            /// Its row.
            #[inline]
            pub const fn spec(self) -> &'static Spec {
                use {Counted::*, Takes::{Nothing, Operand, Size, Update}};
                match self {
                    $(Self::$tag => const { &Spec::new($name, $takes, $reason, $origin, $words)$(.$role())* }),*
                }
            }
        }
    };
}

table! {
    Required "required" Nothing, Required "" "must be set" gate;
    Optional "optional" Nothing, Invalid "" "" gate;
    Forbidden "forbidden" Nothing, Forbidden "" "may not be set" gate;
    Minimum "minimum" Operand(AtLeast), Invalid "minimum" "must be at least";
    Maximum "maximum" Operand(AtMost), Invalid "maximum" "must be at most";
    ExclusiveMinimum "exclusive_minimum" Operand(Above), Invalid "exclusiveMinimum" "must be greater than";
    ExclusiveMaximum "exclusive_maximum" Operand(Below), Invalid "exclusiveMaximum" "must be less than";
    MultipleOf "multiple_of" Operand(MultipleOf), Invalid "multipleOf" "must be a multiple of";
    Neq "neq" Operand(Differs), Invalid "neq" "must differ from";
    MinLength "min_length" Size(AtLeast, Characters), TooShort "minLength" "must have at least";
    MaxLength "max_length" Size(AtMost, Characters), TooLong "maxLength" "must have at most";
    MaxBytes "max_bytes" Size(AtMost, Bytes), TooLong "maxBytes" "must have at most";
    MinItems "min_items" Size(AtLeast, Items), TooFew "minItems" "must have at least";
    MaxItems "max_items" Size(AtMost, Items), TooMany "maxItems" "must have at most" gate;
    MinProperties "min_properties" Size(AtLeast, Keys), TooFew "minProperties" "must have at least";
    MaxProperties "max_properties" Size(AtMost, Keys), TooMany "maxProperties" "must have at most" gate;
    Format "format" Takes::Format, Invalid "format" "";
    Pattern "pattern" Takes::Pattern, Invalid "pattern" "must match";
    NotPattern "not_pattern" Takes::Pattern, Invalid "notPattern" "must not match";
    EnumValues "enum_values" Takes::Values, NotSupported "" "supported values:";
    Immutable "immutable" Nothing, Invalid "immutable" "field is immutable" gate transition;
    Monotonic "monotonic" Nothing, Invalid "monotonic" "may not decrease" transition;
    NoSet "no_set" Update, Invalid "update" "can be set only on create" gate transition;
    NoUnset "no_unset" Update, Invalid "update" "cannot be cleared once set" gate transition;
    NoModify "no_modify" Update, Invalid "update" "cannot be changed once set" gate transition;
    NoAddItem "no_add_item" Update, Forbidden "update" "may not be added" gate transition;
    NoRemoveItem "no_remove_item" Update, Forbidden "update" "may not be removed" gate transition;
}

impl Spec {
    const fn new(
        name: &'static str,
        takes: Takes,
        reason: Reason,
        origin: &'static str,
        words: &'static str,
    ) -> Self {
        Self { name, takes, is_gate: false, is_transition: false, reason, origin, words }
    }

    const fn gate(self) -> Self {
        Self { is_gate: true, ..self }
    }

    const fn transition(self) -> Self {
        Self { is_transition: true, ..self }
    }
}

impl ValueTag {
    /// The tag that is written so.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tag| tag.spec().name == name)
    }

    /// How the value, or its size, must stand to the argument.
    #[inline]
    pub const fn relation(self) -> Option<Relation> {
        match self.spec().takes {
            Takes::Operand(relation) | Takes::Size(relation, _) => Some(relation),
            _ => None,
        }
    }

    /// What it counts, if it limits a size.
    #[inline]
    pub const fn counted(self) -> Option<Counted> {
        if let Takes::Size(_, counted) = self.spec().takes { Some(counted) } else { None }
    }

    /// What it demands, in words. A tag that takes no argument ignores `argument`.
    pub fn demand(self, argument: impl Display) -> impl Display {
        let Spec { words, takes, .. } = self.spec();
        fmt::from_fn(move |f| match takes {
            Takes::Update if matches!(self, Self::NoAddItem | Self::NoRemoveItem) => {
                write!(f, "items {words}")
            }
            Takes::Nothing | Takes::Update => f.write_str(words),
            Takes::Operand(_) | Takes::Values => {
                f.write_str(words).and(f.write_str(" ")).and(argument.fmt(f))
            }
            Takes::Size(_, counted) => {
                let count = argument.to_string();
                write!(
                    f,
                    "{words} {count} {}{}",
                    counted.noun(),
                    if count == "1" { "" } else { "s" }
                )
            }
            Takes::Format => argument.fmt(f),
            Takes::Pattern => write!(f, "{words} '{argument}'"),
        })
    }

    /// Whether this is a lower limit on what `upper` is an upper limit on. If so, whether a value
    /// may equal both.
    pub fn meets(self, upper: Self) -> Option<bool> {
        let measures_alike = self.counted() == upper.counted()
            || (self.counted(), upper.counted())
                == (Some(Counted::Characters), Some(Counted::Bytes));
        match (self.relation()?, upper.relation()?) {
            _ if !measures_alike => None,
            (AtLeast, AtMost) => Some(true),
            (AtLeast | Above, AtMost | Below) => Some(false),
            _ => None,
        }
    }
}

impl Relation {
    /// Whether a value that is ordered so against the other stands in this relation to it.
    /// `MultipleOf` takes more than an order to tell.
    #[inline]
    pub const fn holds(self, order: Ordering) -> Option<bool> {
        Some(match self {
            AtLeast => order.is_ge(),
            AtMost => order.is_le(),
            Above => order.is_gt(),
            Below => order.is_lt(),
            Differs => order.is_ne(),
            MultipleOf => return None,
        })
    }
}

impl Counted {
    /// One of them.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Characters => "character",
            Self::Bytes => "byte",
            Self::Items => "item",
            Self::Keys => "key",
        }
    }
}

/// How many members of a group may be set.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Quorum {
    /// `union_member`
    ExactlyOne,
    /// `zero_or_one_of_member`
    AtMostOne,
    /// `at_least_one_of_member`
    AtLeastOne,
}

impl Quorum {
    /// Whether this many may be set.
    #[inline]
    pub const fn allows(self, set: usize) -> bool {
        match self {
            Self::ExactlyOne => set == 1,
            Self::AtMostOne => set <= 1,
            Self::AtLeastOne => set >= 1,
        }
    }

    /// The origin of its errors.
    pub const fn origin(self) -> &'static str {
        match self {
            Self::ExactlyOne => "union",
            Self::AtMostOne => "zeroOrOneOf",
            Self::AtLeastOne => "atLeastOneOf",
        }
    }

    /// What it demands of these members, in words.
    pub fn demand(self, members: impl Display) -> impl Display {
        let words = match self {
            Self::ExactlyOne => "exactly",
            Self::AtMostOne => "at most",
            Self::AtLeastOne => "at least",
        };
        fmt::from_fn(move |f| write!(f, "must have {words} one of {members}"))
    }
}

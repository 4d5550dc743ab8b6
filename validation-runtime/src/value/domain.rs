//! Domains: which values can be compared with which. They exist only to refuse tags at compile time.

use std::marker::PhantomData;

use super::record::{Enum, UnitEnum};

pub struct Integer<T>(PhantomData<T>);
pub struct Float;
pub struct Boolean;
pub struct Character;
pub struct Text;
pub struct IntOrString;
pub struct Quantity;
pub struct Duration;
pub struct Time;
/// A value with a name but no literal form, such as a UUID.
#[cfg_attr(not(feature = "uuid"), allow(dead_code))]
pub struct Identifier<T>(PhantomData<T>);
/// The struct or enum `T`, with the rules of `L`.
pub struct Named<T, L>(PhantomData<(T, L)>);
/// A value that no constant can equal, such as a list.
pub struct Incomparable;

/// In these traits `Checked` is `Self`. Naming the domain through it means that a tag on the
/// wrong type gives this one error, and none about its operand.
#[diagnostic::on_unimplemented(
    message = "this tag needs a single value: a string, a number, a bool or an enum",
    label = "the tagged value is none of these",
    note = "for the items of a list or map, wrap the tag in `each_val(…)`"
)]
pub trait Single {
    type Checked;
}

#[diagnostic::on_unimplemented(
    message = "this tag needs a number, a quantity, a duration or a time",
    label = "the tagged value has no order",
    note = "for a string write `min_length` or `max_length`, or give it a `format` such as \"k8s-quantity\"",
    note = "for a list write `min_items` or `max_items`, or wrap the tag in `each_val(…)`"
)]
pub trait Ordered {
    type Checked;
}

#[diagnostic::on_unimplemented(
    message = "`multiple_of` needs a number, a quantity or a duration",
    label = "the tagged value is none of these"
)]
pub trait Divisible {
    type Checked;
}

#[diagnostic::on_unimplemented(
    message = "`enum_values` needs a string that is compared as text, an integer or an enum",
    label = "the tagged value is none of these",
    note = "a quantity, a duration or a time has many spellings: give it bounds instead"
)]
pub trait Enumerable {
    type Checked;
}

#[diagnostic::on_unimplemented(
    message = "these two values cannot be compared",
    label = "this is a `{Other}`, and the tagged value is a `{Self}`",
    note = "a string is compared as a quantity, a duration or a time only if it has that `format`"
)]
pub trait ComparesWith<Other> {}

#[diagnostic::on_unimplemented(
    message = "this tag compares two fields, which must each be a single value",
    label = "a list, a struct, or an enum whose variants hold data, is more than that",
    note = "write a `custom` rule on the struct instead"
)]
pub trait Exact {
    type Checked;
}

macro_rules! domains {
    ($($trait:ident: $($domain:ident $(<$($parameter:ident $(: $bound:path)?),*>)?),*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl$(<$($parameter $(: $bound)?),*>)? $trait for $domain$(<$($parameter),*>)? {
            type Checked = Self;
        }
    )*)*};
}

domains! {
    Exact: Integer<T>, Float, Quantity, Duration, Time, Boolean, Character, Text, IntOrString, Identifier<T>, Named<T: UnitEnum<L>, L>;
    Enumerable: Integer<T>, Character, Text, IntOrString, Named<T: Enum<L>, L>;
    Divisible: Integer<T>, Float, Quantity, Duration;
    Ordered: Integer<T>, Float, Quantity, Duration, Time;
    Single: Integer<T>, Float, Quantity, Duration, Time, Boolean, Character, Text, IntOrString, Identifier<T>, Named<T: Enum<L>, L>;
}

macro_rules! compares {
    ($([$($parameter:ident),*] $domain:ty: $other:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> ComparesWith<$other> for $domain {}
    )*};
}

compares! {
    [A, B] Integer<A>: Integer<B>;
    [A] Integer<A>: Float;
    [] Float: Float;
    [B] Float: Integer<B>;
    [] Quantity: Quantity;
    [B] Quantity: Integer<B>;
    [] Duration: Duration;
    [] Time: Time;
    [] Boolean: Boolean;
    [] Character: Character;
    [] Text: Text;
    [] IntOrString: IntOrString;
    [B] IntOrString: Integer<B>;
    [] IntOrString: Text;
    [T] Identifier<T>: Identifier<T>;
    [T, L] Named<T, L>: Named<T, L>;
}

//! What a value is compared with: a literal or a constant.
//!
//! A literal's type tells what it can stand for, so a wrong one fails `cargo check` at its tag.

use std::fmt::{self, Display};

use validation_language::parse::{self, Quantity};
use validation_language::wording::Quoted;

use crate::value::domain::{self, ComparesWith};
use crate::value::{Enum, Kind, Peel, Plain, Variant, shown};
use crate::walk::{Atom, Flow};

#[diagnostic::on_unimplemented(
    message = "this value is of another type than the one it is compared with",
    label = "it cannot stand for a `{D}`",
    note = "write a quantity, a duration or a time as a string, such as \"500m\", \"1h\" or \"2030-01-01T00:00:00Z\""
)]
pub trait Operand<D>: Display + Copy {
    /// `None` skips the rule.
    fn atom(&self) -> Option<Atom<'_>>;

    /// The operand as a message shows it. A variant has its name on the wire.
    fn spell(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Atom::Text(text)) = self.atom() { Quoted(text).fmt(f) } else { self.fmt(f) }
    }

    /// What the rule inherits from it: comparing with a secret says something about the secret.
    #[inline]
    fn facts(&self) -> Flow {
        Flow::GO
    }
}

/// An integer literal that needs `BITS` bits, negated if the literal is negative.
#[derive(Clone, Copy)]
pub struct Int<const BITS: i16>(pub i128);

#[diagnostic::on_unimplemented(
    message = "this number is out of range for `{Self}`",
    label = "write a number between `{Self}::MIN` and `{Self}::MAX`"
)]
pub trait InRange<const BITS: i16> {}

macro_rules! ranges {
    ($($integer:ty: $($bits:literal)*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl InRange<$bits> for $integer {}
    )*)*};
}

ranges! {
    u8: 7 8;
    u16: 7 8 15 16;
    u32: 7 8 15 16 31 32;
    u64: 7 8 15 16 31 32 63 64;
    usize: 7 8 15 16 31 32 63 64;
    u128: 7 8 15 16 31 32 63 64 127;
    i8: 7 -7;
    i16: 7 8 15 -7 -15;
    i32: 7 8 15 16 31 -7 -15 -31;
    i64: 7 8 15 16 31 32 63 -7 -15 -31 -63;
    isize: 7 8 15 16 31 32 63 -7 -15 -31 -63;
    i128: 7 8 15 16 31 32 63 64 127 -7 -15 -31 -63 -127;
}

/// A floating-point literal.
#[derive(Clone, Copy)]
pub struct Real(pub f64);

/// A string literal. `ID` names it as an enum variant, and the flags say what it parses as.
#[derive(Clone, Copy)]
pub struct Spelling<const ID: u64, const QUANTITY: bool, const DURATION: bool, const TIME: bool>(
    pub &'static Readings,
);

/// A string literal, parsed at compile time.
pub struct Readings {
    text: &'static str,
    quantity: Option<Quantity>,
    duration: Option<i128>,
    time: Option<i128>,
}

impl Readings {
    pub const fn of(text: &'static str) -> Self {
        let (quantity, duration) = (parse::quantity(text), parse::duration(text));
        Self { text, quantity, duration, time: parse::instant(text) }
    }
}

pub struct Parses<const YES: bool>;

#[diagnostic::on_unimplemented(
    message = "this string cannot be read as a `{D}`",
    label = "write a quantity as \"500m\" or \"1Gi\", a duration as \"1h30m\", and a time as \"2030-01-01T00:00:00Z\""
)]
pub trait ParsesAs<D> {}

#[diagnostic::do_not_recommend]
impl<D> ParsesAs<D> for Parses<true> {}

macro_rules! operands {
    ($([$($generics:tt)*] $operand:ty: $domain:ty $(where $checked:ty: $check:path)? = |$this:pat_param| $atom:expr;)*) => {$(
        impl<$($generics)*> Operand<$domain> for $operand $(where $checked: $check)? {
            #[inline]
            fn atom(&self) -> Option<Atom<'_>> {
                let $this = self;
                $atom
            }
        }
    )*};
}

operands! {
    [const B: i16, T] Int<B>: domain::Integer<T> where T: InRange<B> = |it| Some(Atom::Integer(it.0));
    [const B: i16] Int<B>: domain::Float = |it| Some(Atom::Float(it.0 as f64));
    [const B: i16] Int<B>: domain::Quantity = |it| Some(Atom::Integer(it.0));
    [const B: i16] Int<B>: domain::IntOrString where i32: InRange<B> = |it| Some(Atom::Integer(it.0));
    [] Real: domain::Float = |it| Some(Atom::Float(it.0));
    [const ID: u64, const Q: bool, const D: bool, const T: bool]
    Spelling<ID, Q, D, T>: domain::Text = |it| Some(Atom::Text(it.0.text));
    [const ID: u64, const Q: bool, const D: bool, const T: bool]
    Spelling<ID, Q, D, T>: domain::IntOrString = |it| Some(Atom::Text(it.0.text));
    [const ID: u64, const Q: bool, const D: bool, const T: bool, E: Enum<L>, L]
    Spelling<ID, Q, D, T>: domain::Named<E, L> where E: Variant<ID, E::Names, L> = |_| Some(Atom::Text(E::WIRE_NAME));
    [const ID: u64, const Q: bool, const D: bool, const T: bool]
    Spelling<ID, Q, D, T>: domain::Quantity where Parses<Q>: ParsesAs<domain::Quantity>
        = |it| it.0.quantity.map(Atom::Quantity);
    [const ID: u64, const Q: bool, const D: bool, const T: bool]
    Spelling<ID, Q, D, T>: domain::Duration where Parses<D>: ParsesAs<domain::Duration>
        = |it| it.0.duration.map(Atom::Duration);
    [const ID: u64, const Q: bool, const D: bool, const T: bool]
    Spelling<ID, Q, D, T>: domain::Time where Parses<T>: ParsesAs<domain::Time>
        = |it| it.0.time.map(Atom::Time);
    [T: Peel, D] Constant<'_, T>: D where D: ComparesWith<<T::Kind as Kind>::Domain>
        = |it| T::leaf(it.0).and_then(T::Kind::atom);
}

impl<const BITS: i16> Display for Int<BITS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl<const ID: u64, const Q: bool, const D: bool, const T: bool> Display for Spelling<ID, Q, D, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Quoted(self.0.text).fmt(f)
    }
}

/// Any other constant expression, an enum variant included.
pub struct Constant<'a, T>(pub &'a T);

impl<T> Copy for Constant<'_, T> {}

impl<T> Clone for Constant<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Peel> Display for Constant<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        shown::<T, Plain>(self.0).map_or(Ok(()), |value| value.fmt(f))
    }
}

/// Several operands of different types, as `(first, (second, ()))`.
pub trait Choices<D>: Copy {
    fn contain(&self, atom: Atom) -> bool;

    fn list(&self, f: &mut fmt::Formatter<'_>, lead: &str) -> fmt::Result;
}

impl<D> Choices<D> for () {
    #[inline]
    fn contain(&self, _: Atom) -> bool {
        false
    }

    fn list(&self, _: &mut fmt::Formatter<'_>, _: &str) -> fmt::Result {
        Ok(())
    }
}

impl<D, O: Operand<D>, Rest: Choices<D>> Choices<D> for (O, Rest) {
    #[inline]
    fn contain(&self, atom: Atom) -> bool {
        self.0.atom() == Some(atom) || self.1.contain(atom)
    }

    fn list(&self, f: &mut fmt::Formatter<'_>, lead: &str) -> fmt::Result {
        f.write_str(lead)?;
        self.0.spell(f)?;
        self.1.list(f, ", ")
    }
}

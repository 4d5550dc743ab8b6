//! Numbers, strings and the standard library's other single values.

use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::Shown;
use crate::kinds::foreign::{FilePath, Token, Unknown};
use crate::kinds::text::Str;
use crate::value::domain;
use crate::value::presence::{Always, BareBool, BareNumber, Emptiable};
use crate::walk::Atom;

/// Declares a type that is its own leaf: its kind, how it can be unset, and its description.
/// Unless that is `whole`, the type reads only some of the values that it stands for.
macro_rules! leaf {
    ([$($generics:tt)*] $type:ty: $kind:ty, $presence:ty, $described:ident $($whole:ident)?) => {
        impl<$($generics)*> $crate::value::Peel for $type {
            type Kind = $kind;
            type Presence = $presence;

            #[inline]
            fn leaf(this: &Self) -> Option<&Self> {
                Some(this)
            }
        }

        impl<$($generics)*> $crate::value::Value for $type {}

        #[cfg(feature = "describe")]
        impl<$($generics)*> $crate::describe::Describe for $type {
            fn describe(builder: &mut $crate::describe::Builder) -> $crate::describe::Type {
                builder.reads(if stringify!($($whole)?).is_empty() { stringify!($type) } else { "" });
                $crate::describe::Type::$described
            }
        }
    };
}

/// Declares a type that is one atom.
macro_rules! primitive {
    ([$($generics:tt)*] $type:ty: $domain:ty, $presence:ty, $described:ident $($whole:ident)?, |$this:ident| $atom:expr, $shown:expr) => {
        $crate::types::scalars::leaf!([$($generics)*] $type: $crate::kinds::scalar::Scalar<Self>, $presence, $described $($whole)?);

        impl<$($generics)*> $crate::kinds::scalar::Primitive for $type {
            type Domain = $domain;

            #[inline]
            fn atom(&self) -> $crate::walk::Atom<'static> {
                let $this = self;
                $atom
            }

            fn show(&self) -> $crate::error::Shown {
                let $this = self;
                $shown
            }
        }
    };
}

#[allow(unused_imports, reason = "only optional features have other such types")]
pub(super) use {leaf, primitive};

macro_rules! integers {
    ($atom:path, $wide:ty: $($type:ty)*) => {$(
        primitive!([] $type: domain::Integer<$type>, BareNumber, Integer, |n| $atom(*n as $wide), integer(*n));
        primitive!([] NonZero<$type>: domain::Integer<$type>, Always, Integer, |n| $atom(n.get() as $wide), integer(n.get()));
    )*};
}

integers!(Atom::Integer, i128: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);
integers!(Atom::unsigned, u128: u128);

fn integer<T: TryInto<i64> + std::fmt::Display + Copy>(number: T) -> Shown {
    number.try_into().map_or_else(|_| Shown::verbatim(number), Shown::Integer)
}

primitive!([] f64: domain::Float, BareNumber, Float whole, |n| Atom::Float(*n), Shown::verbatim(format_args!("{n:?}")));
primitive!([] f32: domain::Float, BareNumber, Float, |n| Atom::Single(*n), Shown::verbatim(format_args!("{n:?}")));
primitive!([] bool: domain::Boolean, BareBool, Bool whole, |flag| Atom::Bool(*flag), Shown::verbatim(flag));
primitive!([] char: domain::Character, Always, String, |c| Atom::Char(*c), Shown::Text(c.to_string()));
primitive!(
    [] Duration: domain::Duration, BareNumber, Duration,
    |span| Atom::Duration(span.as_nanos().cast_signed()), Shown::verbatim(format_args!("{span:?}"))
);

leaf!([] str: Str, Emptiable, String whole);
leaf!([] IpAddr: Token<Self>, Always, String);
leaf!([] Ipv4Addr: Token<Self>, Always, String);
leaf!([] Ipv6Addr: Token<Self>, Always, String);
leaf!([] SocketAddr: Token<Self>, Always, String);
leaf!([] SocketAddrV4: Token<Self>, Always, String);
leaf!([] SocketAddrV6: Token<Self>, Always, String);
leaf!([] Path: FilePath, Always, String whole);
crate::validate_as!(PathBuf => Path, |path| path);
leaf!([] (): Unknown<Self>, Always, Any whole);
leaf!([T: ?Sized] PhantomData<T>: Unknown<Self>, Always, Any whole);

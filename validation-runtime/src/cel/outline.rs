//! Checks the names and types of the fields that a rule reads, at compile time.
//!
//! Each kind lists its members as constants, and their kinds as the type that a function returns.
//! That type is opaque, so it may hold private types, and constant functions unfold it only as far
//! as a rule reaches, so it may be recursive.

use std::marker::PhantomData;

use validation_language::name_id;
use validation_language::parse::Unit;

use crate::kinds::foreign::{FilePath, Token, Unknown};
use crate::kinds::list::{List, Sequence};
use crate::kinds::map::{Map, Mapping};
use crate::kinds::record::Fields;
use crate::kinds::scalar::{Primitive, Scalar};
use crate::kinds::stand_in::{Cloned, Compared, Known};
use crate::kinds::text::{Reading, Str};
use crate::value::{Peel, Plain, domain};

/// What can be selected from a kind.
#[derive(Clone, Copy)]
pub enum Outline {
    /// Anything: only run time can tell.
    Dynamic,
    Single(Class),
    Opaque,
    /// The fields that a stand-in leaves out, if they cannot be copied.
    Unlisted,
    /// Its one part is the item.
    List,
    /// Its one part is the value.
    Map,
    /// There is a part for each member. An enum has those of all its variants.
    Record(&'static [Member]),
}

/// A type of CEL, without its parameters.
#[derive(Clone, Copy)]
pub enum Class {
    Bool,
    Int,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    List,
    Map,
}

/// A kind, or with `L` a record, that has an outline.
pub trait Outlined<L = ()> {
    const OUTLINE: Outline = Outline::Dynamic;

    fn parts() -> impl Parts {
        Part::<Str>::NEW
    }
}

macro_rules! singles {
    ($([$($generics:tt)*] $kind:ty = $class:expr;)*) => {$(
        impl<$($generics)*> Outlined for $kind {
            const OUTLINE: Outline = Outline::Single($class);
        }
    )*};
}

singles! {
    [T] domain::Integer<T> = Class::Int;
    [] domain::Float = Class::Double;
    [] domain::Boolean = Class::Bool;
    [] domain::Character = Class::String;
    [] domain::Duration = Class::Duration;
    [] domain::Time = Class::Timestamp;
    [T] domain::Identifier<T> = Class::String;
    [T] Token<T> = Class::String;
    [] FilePath = Class::String;
    [R: Reading] Str<R> = match R::UNIT {
        None | Some(Unit::Quantity) => Class::String,
        Some(Unit::Duration) => Class::Duration,
        Some(Unit::Date | Unit::Time) => Class::Timestamp,
        Some(Unit::Bytes) => Class::Bytes,
    };
}

/// The kind of what depends on a type parameter.
pub struct Dynamic;

impl Outlined for Dynamic {}

impl<T: Primitive<Domain: Outlined>> Outlined for Scalar<T> {
    const OUTLINE: Outline = T::Domain::OUTLINE;
}

impl<T: ?Sized> Outlined for Unknown<T> {
    const OUTLINE: Outline = Outline::Opaque;
}

impl<L: Sequence<Item: Peel<V, Kind: Outlined>> + ?Sized, I, V> Outlined for List<L, I, V> {
    const OUTLINE: Outline = Outline::List;

    fn parts() -> impl Parts {
        part::<L::Item, V>()
    }
}

impl<M: Mapping<Value: Peel<V, Kind: Outlined>>, V> Outlined for Map<M, V> {
    const OUTLINE: Outline = Outline::Map;

    fn parts() -> impl Parts {
        part::<M::Value, V>()
    }
}

impl<T: Outlined<L>, L> Outlined for Fields<T, L> {
    const OUTLINE: Outline = T::OUTLINE;

    fn parts() -> impl Parts {
        T::parts()
    }
}

pub struct Member {
    /// How tags know it.
    pub id: u64,
    /// The names that lead to it: none if it is flattened, two inside a variant.
    pub route: &'static [&'static str],
}

/// A step from a value to one inside it.
#[derive(Clone, Copy)]
pub enum Hop {
    /// By a tag, to a field.
    Member(u64),
    /// By the rule, to a field by its name on the wire, or to an entry.
    Name(&'static str),
    /// By a tag, to an item or to a map's value.
    Each,
    /// By the rule, to an item, or to a map's value or key.
    Item,
    End {
        /// The rule does more than test for the value.
        is_used: bool,
        /// What the rule's mistake is if the value has one of these classes.
        misfits: &'static [(Class, &'static str)],
    },
}

/// A balanced tree of kinds.
pub trait Parts {
    const LEN: usize;
    type Left: Parts;
    type Right: Parts;
    /// The first kind.
    type Kind: Outlined;
}

pub struct Part<K>(PhantomData<K>);

impl<K> Part<K> {
    pub const NEW: Self = Self(PhantomData);
}

impl<K> Default for Part<K> {
    fn default() -> Self {
        Self::NEW
    }
}

impl<K: Outlined> Parts for Part<K> {
    const LEN: usize = 1;
    type Left = Self;
    type Right = Self;
    type Kind = K;
}

impl<A: Parts, B: Parts> Parts for (A, B) {
    const LEN: usize = A::LEN + B::LEN;
    type Left = A;
    type Right = B;
    type Kind = A::Kind;
}

/// The part for a field of type `T`.
pub fn part<T: Peel<V> + ?Sized, V>() -> Part<T::Kind> {
    Part::NEW
}

/// What a rule can read of `T` beside the fields that its stand-in lists.
pub trait Beside<T> {
    fn part() -> impl Parts {
        Part::<Str>::NEW
    }
}

struct Unlisted;

impl Outlined for Unlisted {
    const OUTLINE: Outline = Outline::Unlisted;
}

const READS_UNLISTED: &str = "the rule reads the whole of a value that has a stand-in, which works \
    only for a struct that is `Clone` and not generic: name its fields, or write `immutable`";

impl<T> Beside<T> for Cloned {}

impl<T> Beside<T> for Compared {
    fn part() -> impl Parts {
        Part::<Unlisted>::NEW
    }
}

impl<T: Outlined<Plain>> Beside<T> for Known {
    fn part() -> impl Parts {
        Part::<Fields<T>>::NEW
    }
}

/// The part that stands for an enum's tag, or for a map's key.
pub fn text_part() -> impl Parts {
    Part::<Str>::NEW
}

/// Fails the build unless `hops` lead somewhere from the one part that `root` returns.
#[track_caller]
pub const fn check<P: Parts>(_root: &impl Fn() -> P, hops: &[Hop], written: &str) {
    let Err(miss) = follow::<P::Kind>(hops, true) else { return };
    let message = Message::EMPTY.then("the rule reads `").then(written);
    let message = match miss {
        Miss { misfit: Some(misfit), .. } => Message::EMPTY.then(misfit),
        Miss { name: None, .. } => {
            message.then("`, which is opaque: derive `Validate` for its type")
        }
        Miss { name: Some(name), likely, .. } => {
            let message = message.then("`, but there is no field `").then(name);
            match likely {
                Some((likely, _)) => message.then("`: did you mean `").escaped(likely).then("`?"),
                None => message.then("`"),
            }
        }
    };
    panic!("{}", message.as_str());
}

#[derive(Clone, Copy)]
struct Miss {
    /// `None` for an opaque value.
    name: Option<&'static str>,
    /// The mistake, if it is in the value's type.
    misfit: Option<&'static str>,
    /// The hops that were left.
    left: usize,
    /// The nearest name, and how far it is.
    likely: Option<(&'static str, usize)>,
}

impl Miss {
    const fn at(hops: &[Hop], candidate: Option<&'static str>) -> Self {
        let [Hop::Name(name), ..] = hops else {
            return Self { name: None, misfit: None, left: hops.len(), likely: None };
        };
        let likely = match candidate {
            Some(known) if distance(name, known) * 2 <= known.len() => {
                Some((known, distance(name, known)))
            }
            _ => None,
        };
        Self { name: Some(name), misfit: None, left: hops.len(), likely }
    }

    /// The one that got further, or else has the better suggestion.
    const fn or(self, other: Self) -> Self {
        let is_nearer = match (other.likely, self.likely) {
            (Some((_, other)), Some((_, own))) => other < own,
            (other, _) => other.is_some(),
        };
        if other.left < self.left || (other.left == self.left && is_nearer) { other } else { self }
    }
}

/// Unless `is_typed`, the value may be a map's key as well as a `K`.
const fn follow<K: Outlined>(hops: &[Hop], is_typed: bool) -> Result<(), Miss> {
    match (K::OUTLINE, hops) {
        (Outline::Opaque, [Hop::End { is_used: true, .. } | Hop::Item | Hop::Name(_), ..]) => {
            Err(Miss { left: hops.len(), ..Miss::at(&[], None) })
        }
        (Outline::Single(class), [Hop::End { misfits, .. }]) if is_typed => fit(class, misfits),
        (Outline::List, [Hop::End { misfits, .. }]) if is_typed => fit(Class::List, misfits),
        (Outline::Map, [Hop::End { misfits, .. }]) if is_typed => fit(Class::Map, misfits),
        (Outline::Map, [Hop::Item, rest @ ..]) => follow_part(&K::parts, 0, rest, false),
        (Outline::List, [Hop::Each | Hop::Item, rest @ ..])
        | (Outline::Map, [Hop::Each | Hop::Name(_), rest @ ..]) => {
            follow_part(&K::parts, 0, rest, is_typed)
        }
        (Outline::Single(_) | Outline::List | Outline::Unlisted, [Hop::Name(_), ..]) => {
            Err(Miss::at(hops, None))
        }
        (Outline::Unlisted, [Hop::End { is_used: true, .. }]) => {
            Err(Miss { misfit: Some(READS_UNLISTED), ..Miss::at(&[], None) })
        }
        // What a stand-in leaves out is its last member.
        (Outline::Record(members @ [.., last]), [Hop::End { is_used: true, .. }])
            if last.route.is_empty() && last.id == 0 && is_typed =>
        {
            follow_part(&K::parts, members.len() - 1, hops, is_typed)
        }
        (Outline::Record(members), [Hop::Name(_) | Hop::Member(_), ..]) => {
            let (mut index, mut best) = (0, Miss::at(hops, None));
            while index < members.len() {
                match follow_member::<K>(index, &members[index], hops, is_typed) {
                    Ok(()) => return Ok(()),
                    Err(miss) => best = best.or(miss),
                }
                index += 1;
            }
            // A tag that names no field has its own error.
            if matches!(hops[0], Hop::Member(_)) && best.left == hops.len() {
                Ok(())
            } else {
                Err(best)
            }
        }
        _ => Ok(()),
    }
}

const fn fit(class: Class, mut misfits: &'static [(Class, &'static str)]) -> Result<(), Miss> {
    while let [(other, misfit), rest @ ..] = misfits {
        if *other as u8 == class as u8 {
            return Err(Miss { misfit: Some(misfit), ..Miss::at(&[], None) });
        }
        misfits = rest;
    }
    Ok(())
}

const fn follow_member<K: Outlined>(
    index: usize,
    member: &Member,
    mut hops: &[Hop],
    is_typed: bool,
) -> Result<(), Miss> {
    if let [Hop::Member(id), rest @ ..] = hops {
        return if *id == member.id {
            follow_part(&K::parts, index, rest, is_typed)
        } else {
            Err(Miss::at(hops, None))
        };
    }
    let mut route = member.route;
    while let [step, further @ ..] = route {
        match hops {
            [Hop::Name(name), rest @ ..] if is_same(name, step) => (hops, route) = (rest, further),
            [Hop::Name(_), ..] => return Err(Miss::at(hops, Some(step))),
            _ => return Ok(()),
        }
    }
    follow_part(&K::parts, index, hops, is_typed)
}

const fn follow_part<P: Parts>(
    _: &impl Fn() -> P,
    index: usize,
    hops: &[Hop],
    is_typed: bool,
) -> Result<(), Miss> {
    follow_branch::<P>(index, hops, is_typed)
}

const fn follow_branch<P: Parts>(index: usize, hops: &[Hop], is_typed: bool) -> Result<(), Miss> {
    if P::LEN == 1 {
        follow::<P::Kind>(hops, is_typed)
    } else if index < P::Left::LEN {
        follow_branch::<P::Left>(index, hops, is_typed)
    } else {
        follow_branch::<P::Right>(index - P::Left::LEN, hops, is_typed)
    }
}

const fn is_same(a: &str, b: &str) -> bool {
    name_id(a) == name_id(b)
}

/// The edits between the starts of two names, whatever their case.
const fn distance(a: &str, b: &str) -> usize {
    const LONGEST: usize = 64;
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let (mut row, mut i) = ([0; LONGEST + 1], 0);
    while i <= a.len() {
        let (mut diagonal, mut j) = (row[0], 1);
        row[0] = i;
        while j <= least(b.len(), LONGEST) {
            let replaced =
                diagonal + (i == 0 || !a[i - 1].eq_ignore_ascii_case(&b[j - 1])) as usize;
            diagonal = row[j];
            row[j] = if i == 0 { j } else { least(replaced, least(row[j], row[j - 1]) + 1) };
            j += 1;
        }
        i += 1;
    }
    row[least(b.len(), LONGEST)]
}

const fn least(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

/// Text that a constant function can build. What does not fit is left out.
struct Message([u8; 512], usize);

impl Message {
    const EMPTY: Self = Self([0; _], 0);

    const fn then(self, text: &str) -> Self {
        self.push(text.as_bytes())
    }

    /// A field's name as a rule spells it.
    const fn escaped(mut self, name: &str) -> Self {
        let mut rest = name.as_bytes();
        while let [byte, tail @ ..] = rest {
            self = match byte {
                b'-' => self.then("__dash__"),
                b'.' => self.then("__dot__"),
                b'/' => self.then("__slash__"),
                _ => self.push(&[*byte]),
            };
            rest = tail;
        }
        self
    }

    const fn push(mut self, bytes: &[u8]) -> Self {
        if let Some((free, _)) = self.0.split_at_mut(self.1).1.split_at_mut_checked(bytes.len()) {
            free.copy_from_slice(bytes);
            self.1 += bytes.len();
        }
        self
    }

    const fn as_str(&self) -> &str {
        match str::from_utf8(self.0.split_at(self.1).0) {
            Ok(text) => text,
            Err(_) => "the rule reads a field that does not exist",
        }
    }
}

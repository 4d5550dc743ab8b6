//! Lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use crate::kinds::list::identity::{Atomic, Whole};
use crate::kinds::list::{List, Sequence};
use crate::kinds::map::{Map, Mapping};
use crate::value::presence::Emptiable;
use crate::value::{Lens, Peel, Value};
use crate::walk::{No, Yes};

/// Declares a collection of `T`, whose leaf is `$leaf`.
macro_rules! collection {
    ([$($generics:tt)*] $type:ty => $leaf:ty: $kind:ty $(, where $key:ty)?) => {
        impl<$($generics)*, L: Lens> Peel<L> for $type {
            type Kind = $kind;
            type Presence = Emptiable;

            #[inline(always)]
            fn leaf(this: &Self) -> Option<&$leaf> {
                Some(this)
            }
        }

        impl<$($generics)*, L: Lens> Value<L> for $type where T: Value<L>, $($key: Value)? {
            const NEAR_TRANSITIONS: bool = T::OWN_TRANSITIONS;
            const FAR_TRANSITIONS: bool = T::NEAR_TRANSITIONS;
        }

        #[cfg(feature = "describe")]
        impl<$($generics)*, L: Lens> crate::describe::Describe<L> for $type
        where
            T: crate::describe::Describe<L>,
            $($key: crate::describe::Describe)?
        {
            fn describe(builder: &mut crate::describe::Builder) -> crate::describe::Type {
                <$kind as crate::describe::Describe>::describe(builder)
            }
        }
    };
}

macro_rules! sequence {
    ([$($generics:tt)*] $type:ty, $empty:expr, set = $set:literal, hashed = $hashed:ty) => {
        impl<$($generics)*> Sequence for $type {
            type Item = T;
            type Hashed = $hashed;

            const SET: bool = $set;

            #[inline]
            fn items(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
                self.iter()
            }

            fn with_empty(f: impl FnOnce(&Self)) {
                f(&$empty);
            }
        }
    };
}

/// Most lists are slices, so they get the methods that take the least to compile.
impl<T> Sequence for [T] {
    type Item = T;
    type Hashed = No;

    #[inline]
    fn items(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.iter()
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each<'a>(&'a self, mut visit: impl FnMut(usize, &'a T)) {
        let (mut index, mut rest) = (0, self);
        while let [item, others @ ..] = rest {
            visit(index, item);
            (index, rest) = (index + 1, others);
        }
    }

    fn with_empty(f: impl FnOnce(&Self)) {
        f(&[]);
    }
}

macro_rules! list {
    ([$($generics:tt)*] $type:ty => $leaf:ty) => {
        collection!([$($generics)*] $type => $leaf: List<$leaf, Atomic, L>);
    };
}

macro_rules! set {
    ([$($generics:tt)*] $type:ty, hashed = $hashed:ty) => {
        sequence!([$($generics)*] $type, Self::default(), set = true, hashed = $hashed);
        collection!([$($generics)*] $type => Self: List<Self, Whole<false>, L>);
    };
}

macro_rules! map {
    ([$($generics:tt)*] $type:ty, hashed = $hashed:ty) => {
        impl<$($generics)*> Mapping for $type {
            type Key = K;
            type Value = T;
            type Hashed = $hashed;

            #[inline]
            fn entries(&self) -> impl ExactSizeIterator<Item = (&K, &T)> + Clone {
                self.iter()
            }

            #[inline]
            fn find(&self, key: &K) -> Option<&T> {
                self.get(key)
            }
        }

        collection!([$($generics)*] $type => Self: Map<Self, L>, where K);
    };
}

sequence!([T] VecDeque<T>, Self::new(), set = false, hashed = No);
sequence!([T] LinkedList<T>, Self::new(), set = false, hashed = No);
list!([T] [T] => [T]);
list!([T] Vec<T> => [T]);
list!([T, const N: usize] [T; N] => [T]);
list!([T] VecDeque<T> => Self);
list!([T] LinkedList<T> => Self);

set!([T] BTreeSet<T>, hashed = No);
set!([T: Ord] BinaryHeap<T>, hashed = No);
set!([T, S: Default] HashSet<T, S>, hashed = Yes);
map!([K: Ord, T] BTreeMap<K, T>, hashed = No);
map!([K: Eq + Hash, T, S: BuildHasher + Default] HashMap<K, T, S>, hashed = Yes);

#[cfg(feature = "indexmap")]
set!([T, S: Default] indexmap::IndexSet<T, S>, hashed = No);
#[cfg(feature = "indexmap")]
map!([K: Eq + Hash, T, S: BuildHasher + Default] indexmap::IndexMap<K, T, S>, hashed = No);

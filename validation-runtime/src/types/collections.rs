//! Lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use crate::engine::value::{Peel, Value};
use crate::kinds::list::identity::Whole;
use crate::kinds::list::{List, Sequence};
use crate::kinds::map::{Map, Mapping};
use crate::rules::presence::Emptiable;

/// Declares a collection of `T`, whose leaf is `$leaf`.
macro_rules! collection {
    ([$($generics:tt)*] $type:ty => $leaf:ty: $kind:ty, unpaired = $unpaired:expr $(, where $key:ty)?) => {
        impl<$($generics)*> Peel for $type {
            type Kind = $kind;
            type Presence = Emptiable;

            #[inline]
            fn leaf(this: &Self) -> Option<&$leaf> {
                Some(this)
            }
        }

        impl<$($generics)*> Value for $type where T: Value, $($key: Value)? {
            const TRANSITIONS: bool = T::OWN_TRANSITIONS;
            const UNPAIRED_TRANSITIONS: bool = $unpaired;
        }
    };
}

macro_rules! sequence {
    ([$($generics:tt)*] $type:ty, $empty:expr $(, $flag:ident)*) => {
        impl<$($generics)*> Sequence for $type {
            type Item = T;

            $(const $flag: bool = true;)*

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

macro_rules! list {
    ([$($generics:tt)*] $type:ty => $leaf:ty) => {
        collection!([$($generics)*] $type => $leaf: List<$leaf>, unpaired = T::TRANSITIONS);
    };
}

macro_rules! set {
    ([$($generics:tt)*] $type:ty $(, $flag:ident)?) => {
        sequence!([$($generics)*] $type, Self::default(), SET $(, $flag)?);
        collection!([$($generics)*] $type => Self: List<Self, Whole<false>>, unpaired = false);
    };
}

macro_rules! map {
    ([$($generics:tt)*] $type:ty $(, $flag:ident)?) => {
        impl<$($generics)*> Mapping for $type {
            type Key = K;
            type Value = T;

            $(const $flag: bool = true;)?

            #[inline]
            fn entries(&self) -> impl ExactSizeIterator<Item = (&K, &T)> + Clone {
                self.iter()
            }

            #[inline]
            fn find(&self, key: &K) -> Option<&T> {
                self.get(key)
            }
        }

        collection!([$($generics)*] $type => Self: Map<Self>, unpaired = T::UNPAIRED_TRANSITIONS, where K);
    };
}

sequence!([T][T], []);
sequence!([T] VecDeque<T>, Self::new());
sequence!([T] LinkedList<T>, Self::new());
list!([T] [T] => [T]);
list!([T] Vec<T> => [T]);
list!([T, const N: usize] [T; N] => [T]);
list!([T] VecDeque<T> => Self);
list!([T] LinkedList<T> => Self);

set!([T] BTreeSet<T>);
set!([T: Ord] BinaryHeap<T>);
set!([T, S: Default] HashSet<T, S>, HASHED);
map!([K: Ord, T] BTreeMap<K, T>);
map!([K: Eq + Hash, T, S: BuildHasher + Default] HashMap<K, T, S>, HASHED);

#[cfg(feature = "indexmap")]
set!([T, S: Default] indexmap::IndexSet<T, S>);
#[cfg(feature = "indexmap")]
map!([K: Eq + Hash, T, S: BuildHasher + Default] indexmap::IndexMap<K, T, S>);

//! The fields of another crate's struct that its stand-in does not list.
//!
//! The derive picks the best of three ways to treat them, by what that struct implements.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;

use super::foreign::is_equal;
use super::record::Selection;
use super::view::If;
use crate::value::{self, Ids, Label, Parent, Record, Value, Visitor};
use crate::walk::{Comparison, Likeness, Mode};

/// The fields that a stand-in for `T` lists.
pub trait Listed<T>: Selection {
    /// Whether they are written alike in both.
    fn are_identical(a: &T, b: &T) -> bool;

    /// Swaps them.
    fn swap(a: &mut T, b: &mut T);
}

/// Whether two values of a listed field are written alike.
pub fn is_identical<T: Value<V> + ?Sized, V>(a: &T, b: &T) -> bool {
    value::same::<T, V>(a, b, Comparison::new(Likeness::Exact, 0, &Cell::new(false)))
}

/// How the other fields of `T` are compared and checked.
#[diagnostic::on_unimplemented(
    message = "`{T}` needs `PartialEq`, to compare what its stand-in does not list",
    label = "this type lacks it"
)]
pub trait Unlisted<T> {
    /// The labels of all of `T`'s fields, if they are known.
    const LABELS: &'static [Label] = &[];

    /// Continues [`Record::zip`], which has visited the listed fields.
    fn zip<L: Listed<T>>(a: &T, b: &T, visitor: &mut impl Visitor) -> bool;

    #[inline]
    fn check<L: Listed<T>, M: Mode>(_: Parent<'_, M>, _new: &T, _old: &T) {}
}

/// `T` has rules of its own, so each field keeps its type's equality and rules.
pub struct Known;
/// `T` is `Clone` and `PartialEq`.
pub struct Cloned;
/// `T` is only `PartialEq`, so respelling a listed field counts as a change of the whole.
pub struct Compared;

pub type BestUnlisted<const RULES: bool, const CLONE: bool> =
    If<RULES, Known, If<CLONE, Cloned, Compared>>;

impl<T: Record> Unlisted<T> for Known {
    const LABELS: &'static [Label] = T::LABELS;

    #[inline]
    fn zip<L: Listed<T>>(a: &T, b: &T, visitor: &mut impl Visitor) -> bool {
        T::zip(a, b, &mut Except::<L, _>(visitor, PhantomData))
    }

    #[inline]
    fn check<L: Listed<T>, M: Mode>(parent: Parent<'_, M>, new: &T, old: &T) {
        if T::HAS_RULES {
            Self::zip::<L>(new, old, &mut Checker(parent));
        }
    }
}

impl<T: Clone + PartialEq + 'static> Unlisted<T> for Cloned {
    fn zip<L: Listed<T>>(a: &T, b: &T, visitor: &mut impl Visitor) -> bool {
        let are_equal = |a: &dyn Any, b: &dyn Any| {
            a.downcast_ref().zip(b.downcast_ref()).is_some_and(|(a, b)| rest_is_equal::<T, L>(a, b))
        };
        visitor.unlisted(|| rest_is_equal::<T, L>(a, b), || Some((Box::new(a.clone()), are_equal)))
    }
}

fn rest_is_equal<T: Clone + PartialEq, L: Listed<T>>(a: &T, b: &T) -> bool {
    is_equal(a, b)
        || (!L::are_identical(a, b) && {
            let mut copy = a.clone();
            L::swap(&mut copy, &mut b.clone());
            is_equal(&copy, b)
        })
}

impl<T: PartialEq> Unlisted<T> for Compared {
    fn zip<L: Listed<T>>(a: &T, b: &T, visitor: &mut impl Visitor) -> bool {
        visitor.unlisted(|| is_equal(a, b), || None)
    }
}

/// `Has::<T>::RULES` and `CLONE` say what `T` implements: where it does, the inherent constant
/// hides the one of [`Lacks`].
pub struct Has<T>(PhantomData<T>);

impl<T: Record> Has<T> {
    pub const RULES: bool = true;
}

impl<T: Clone> Has<T> {
    pub const CLONE: bool = true;
}

pub trait Lacks {
    const RULES: bool = false;
    const CLONE: bool = false;
}

impl<T> Lacks for Has<T> {}

/// A listed field's label, with the name on the wire that `known` has for it.
pub const fn on_wire(label: Label, known: &[Label]) -> Label {
    match Label::find(known, label.id) {
        Some(known) => Label { is_sensitive: label.is_sensitive || known.is_sensitive, ..*known },
        None => label,
    }
}

struct Except<'v, L, V>(&'v mut V, PhantomData<L>);

impl<L: Selection, W: Visitor> Visitor for Except<'_, L, W> {
    const FIELDS: Ids = Ids::Minus(&L::IDS, &W::FIELDS);

    #[inline(always)]
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &'static Label, a: &T, b: &T) -> bool {
        L::has(label.id) || self.0.field::<T, V>(label, a, b)
    }
}

struct Checker<'a, M>(Parent<'a, M>);

impl<M: Mode> Visitor for Checker<'_, M> {
    #[inline(always)]
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &'static Label, new: &T, old: &T) -> bool {
        T::untagged(self.0, label, new, old);
        true
    }
}

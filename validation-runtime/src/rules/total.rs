//! `total`: the sum over a list's items, as a value of its own.

use std::marker::PhantomData;

use validation_language::parse::Quantity;

use super::reach::ItemSite;
use crate::error::Shown;
use crate::kinds::list::{List, ListKind, Sequence};
use crate::kinds::map::{Map, Mapping};
use crate::kinds::scalar::{Primitive, Scalar};
use crate::kinds::text::{Reading, Str};
use crate::value::presence::Always;
use crate::value::{Kind, Of, Pair, Site, Slot, domain};
use crate::walk::{Atom, Step, Tell, Teller, Window};

#[diagnostic::on_unimplemented(
    message = "`total` adds up numbers, quantities, durations, or the sizes of lists or maps",
    label = "this is none of these"
)]
pub trait Adds {
    /// The domain of the sum, which no integer type limits.
    type Sum;
    const ZERO: Atom<'static>;
}

macro_rules! adds {
    ($([$($parameter:ident)?] $domain:ty => $sum:ty = $zero:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter)?> Adds for $domain {
            type Sum = $sum;
            const ZERO: Atom<'static> = $zero;
        }
    )*};
}

adds! {
    [T] domain::Integer<T> => domain::Integer<i128> = Atom::Integer(0);
    [] domain::Float => Self = Atom::Float(0.0);
    [] domain::Quantity => Self = Atom::Quantity(Quantity::from_integer(0));
    [] domain::Duration => Self = Atom::Duration(0);
}

#[diagnostic::on_unimplemented(
    message = "`total` adds up numbers, quantities, durations, or the sizes of lists or maps",
    label = "this is none of these"
)]
pub trait Summable: Kind {
    type Addends: Adds;

    #[inline]
    fn addend(leaf: &Self::Leaf) -> Option<Atom<'_>> {
        Self::atom(leaf)
    }
}

impl<T: Primitive<Domain: Adds>> Summable for Scalar<T> {
    type Addends = T::Domain;
}

impl<R: Reading<Domain: Adds>> Summable for Str<R> {
    type Addends = R::Domain;
}

impl<L: Sequence + ?Sized, I, V> Summable for List<L, I, V> {
    type Addends = domain::Integer<usize>;

    fn addend(list: &L) -> Option<Atom<'_>> {
        Some(Atom::unsigned(list.len() as u128))
    }
}

impl<M: Mapping, V> Summable for Map<M, V> {
    type Addends = domain::Integer<usize>;

    fn addend(map: &M) -> Option<Atom<'_>> {
        Some(Atom::unsigned(map.entries().len() as u128))
    }
}

/// A sum of values in the domain `D`.
pub struct Sum<D> {
    value: Atom<'static>,
    is_secret: bool,
    domain: PhantomData<D>,
}

impl<D: Adds> Primitive for Sum<D> {
    type Domain = D::Sum;

    #[inline]
    fn atom(&self) -> Atom<'static> {
        self.value
    }

    fn show(&self) -> Shown {
        Shown::verbatim(self.value)
    }
}

/// A list's slot, with the function that takes an item's share.
pub struct Total<'a, S: Site, F, D> {
    list: Slot<'a, S>,
    addend: F,
    new: Sum<D>,
    old: Sum<D>,
}

impl<'a, S: Site> Slot<'a, S> {
    /// This value's share in a total. `None` counts as 0.
    #[inline]
    pub fn addend(self, teller: Teller) -> Sum<<S::Kind as Summable>::Addends>
    where
        S::Kind: Summable,
    {
        if teller.listens() {
            teller.say(teller.name(&self.pair.scope));
        }
        let zero = <S::Kind as Summable>::Addends::ZERO;
        let value = self.value().and_then(S::Kind::addend).map_or(zero, |share| zero.plus(share));
        Sum { value, is_secret: self.pair.scope.is_sensitive(), domain: PhantomData }
    }

    #[inline]
    pub fn total<D: Adds, F: Fn(Slot<'_, ItemSite<S>>, Teller) -> Sum<D>>(
        self,
        addend: F,
    ) -> Total<'a, S, F, D>
    where
        S::Kind: ListKind,
    {
        let sum = |list: Option<&S::Leaf>| {
            let zero = Sum { value: D::ZERO, is_secret: false, domain: PhantomData };
            list.into_iter().flat_map(Sequence::items).fold(zero, |sum, item| {
                let share = addend(self.lone_item(Some(item)), Teller::SILENT);
                Sum { value: sum.value.plus(share.value), ..share }
            })
        };
        Total { list: self, new: sum(self.value()), old: sum(self.stored()), addend }
    }
}

impl<'a, S: Site<Kind: ListKind>, D: Adds, F: Fn(Slot<'_, ItemSite<S>>, Teller) -> Sum<D>>
    Total<'a, S, F, D>
{
    #[inline]
    pub fn slot(&'a self) -> Slot<'a, Of<Scalar<Sum<D>>, Always, S::Mode>> {
        let scope = self.list.pair.scope.beside::<S::Mode>(Step::Total(self));
        let old = self.list.counterpart().map(|_| Some(&self.old));
        let slot = Slot { pair: Pair { scope, new: Some(&self.new), old, window: Window::ALL } };
        if self.new.is_secret { slot.sensitive() } else { slot }
    }
}

impl<S: Site<Kind: ListKind>, D, F: Fn(Slot<'_, ItemSite<S>>, Teller) -> Sum<D>> Tell
    for Total<'_, S, F, D>
{
    fn tell(&self, teller: Teller) {
        (self.addend)(self.list.lone_item(None), teller);
    }
}

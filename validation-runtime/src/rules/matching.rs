//! `matching`: the items of a list that meet a condition, as a list of their own.

use super::condition::Truth;
use super::reach::{Item, ItemSite, ItemView};
use crate::kinds::list::{List, ListKind, Sequence};
use crate::value::presence::Emptiable;
use crate::value::{Of, Pair, Site, Slot};
use crate::walk::{Step, Tell, Teller, Window};

/// A list's slot with a condition on its items.
pub struct Filter<'a, S: Site, F> {
    list: Slot<'a, S>,
    test: F,
}

/// What a [`Filter`] leaves of the new list and of the stored one.
pub struct Filtered<'a, S: Site, F> {
    filter: &'a Filter<'a, S, F>,
    new: Selected<'a, S, F>,
    old: Selected<'a, S, F>,
}

pub struct Selected<'a, S: Site, F> {
    filter: &'a Filter<'a, S, F>,
    list: Option<&'a S::Leaf>,
    len: usize,
    takes_all: bool,
}

type Selection<'a, S, F> =
    List<Selected<'a, S, F>, <<S as Site>::Kind as ListKind>::Identity, ItemView<S>>;

impl<'a, S: Site> Slot<'a, S> {
    #[inline]
    pub fn matching<F: Fn(Slot<'_, ItemSite<S>>, Teller) -> Truth>(
        self,
        test: F,
    ) -> Filter<'a, S, F>
    where
        S::Kind: ListKind,
    {
        Filter { list: self, test }
    }
}

impl<'a, S: Site<Kind: ListKind>, F: Fn(Slot<'_, ItemSite<S>>, Teller) -> Truth> Filter<'a, S, F> {
    #[inline]
    pub fn select(&'a self) -> Filtered<'a, S, F> {
        let select = |list| {
            let selected = Selected { filter: self, list, len: 0, takes_all: false };
            Selected { len: selected.numbered().count(), ..selected }
        };
        Filtered { filter: self, new: select(self.list.value()), old: select(self.list.stored()) }
    }
}

impl<'a, S: Site<Kind: ListKind>, F: Fn(Slot<'_, ItemSite<S>>, Teller) -> Truth>
    Filtered<'a, S, F>
{
    #[inline]
    pub fn slot(&'a self) -> Slot<'a, Of<Selection<'a, S, F>, Emptiable, S::Mode>> {
        let list = &self.filter.list;
        let scope = list.pair.scope.beside::<S::Mode>(Step::Among(self.filter));
        let old = list.counterpart().map(|_| Some(&self.old));
        Slot { pair: Pair { scope, new: Some(&self.new), old, window: Window::ALL } }
    }
}

impl<S: Site<Kind: ListKind>, F: Fn(Slot<'_, ItemSite<S>>, Teller) -> Truth> Tell
    for Filter<'_, S, F>
{
    fn tell(&self, teller: Teller) {
        (self.test)(self.list.lone_item(None), teller);
    }
}

impl<S: Site<Kind: ListKind>, F: Fn(Slot<'_, ItemSite<S>>, Teller) -> Truth> Sequence
    for Selected<'_, S, F>
{
    type Item = Item<S>;
    type Hashed = <S::Leaf as Sequence>::Hashed;

    const SET: bool = <S::Leaf>::SET;

    #[inline]
    fn items(&self) -> impl ExactSizeIterator<Item = &Item<S>> + Clone {
        let mut items = self.numbered();
        (0..self.len).map(move |_| items.next().expect("they have been counted").1)
    }

    #[inline]
    fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn numbered(&self) -> impl Iterator<Item = (usize, &Item<S>)> + Clone {
        let all = self.list.into_iter().flat_map(Sequence::numbered);
        all.filter(|(_, item)| self.selects(item))
    }

    fn with_whole(&self, _: Window, f: impl FnOnce(&Self, Window)) {
        let len = self.list.map_or(0, Sequence::len);
        f(&Self { len, takes_all: true, ..*self }, Window::ALL);
    }

    #[inline]
    fn selects(&self, item: &Item<S>) -> bool {
        let Filter { list, test } = self.filter;
        self.takes_all || test(list.lone_item(Some(item)), Teller::SILENT).now
    }

    fn with_empty(_: impl FnOnce(&Self)) {}
}

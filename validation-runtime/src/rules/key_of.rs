//! `key_of` and `not_key_of`: a value that names, or does not, an item of a list or a key of a map.

use std::cell::OnceCell;
use std::hash::Hash;
use std::marker::PhantomData;

use hashbrown::HashTable;
use validation_language::wording::names_item;

use crate::Reason;
use crate::kinds::list::identity::{Keyed, Whole};
use crate::kinds::list::search::SHORT;
use crate::kinds::list::{List, Sequence};
use crate::kinds::map::{Map, Mapping};
use crate::kinds::record::Key;
use crate::value::domain::{ComparesWith, Exact};
use crate::value::{
    Compare, Domain, Ids, Kind, Label, Peel, Plain, Site, Slot, Value, Visitor, atom_of,
};
use crate::walk::{Atom, Finding, Hasher, finish, random_hasher};

#[diagnostic::on_unimplemented(
    message = "`key_of` needs a map, a set, or a list with exactly one `list_map_key`",
    label = "the field that it names is none of these"
)]
pub trait Directory: Kind {
    type Entry;
    /// [`Name`] of the domain of its names, or [`AnyName`] if that is not known.
    type Name;

    fn entries<'a>(leaf: &'a Self::Leaf) -> impl ExactSizeIterator<Item = &'a Self::Entry>
    where
        Self::Entry: 'a;

    fn with_name<R>(entry: &Self::Entry, f: impl FnMut(Atom) -> R) -> Option<R>;
}

#[diagnostic::do_not_recommend]
impl<M: Mapping<Key: Value>, V> Directory for Map<M, V> {
    type Entry = M::Key;
    type Name = Name<<<M::Key as Peel>::Kind as Kind>::Domain>;

    fn entries<'a>(leaf: &'a M) -> impl ExactSizeIterator<Item = &'a M::Key>
    where
        M::Key: 'a,
    {
        leaf.entries().map(|(key, _)| key)
    }

    fn with_name<R>(key: &M::Key, f: impl FnMut(Atom) -> R) -> Option<R> {
        atom_of::<_, Plain>(key).map(f)
    }
}

#[diagnostic::do_not_recommend]
impl<L: Sequence<Item: Value<V>> + ?Sized, const ORDERED: bool, V> Directory
    for List<L, Whole<ORDERED>, V>
{
    type Entry = L::Item;
    type Name = Name<<<L::Item as Peel<V>>::Kind as Kind>::Domain>;

    fn entries<'a>(leaf: &'a L) -> impl ExactSizeIterator<Item = &'a L::Item>
    where
        L::Item: 'a,
    {
        leaf.items()
    }

    fn with_name<R>(item: &L::Item, f: impl FnMut(Atom) -> R) -> Option<R> {
        atom_of::<_, V>(item).map(f)
    }
}

#[diagnostic::do_not_recommend]
impl<L, const ID: u64, const ORDERED: bool, V> Directory for List<L, Keyed<Key<ID>, ORDERED>, V>
where
    L: Sequence<Item: Value<V>> + ?Sized,
{
    type Entry = L::Item;
    type Name = AnyName;

    fn entries<'a>(leaf: &'a L) -> impl ExactSizeIterator<Item = &'a L::Item>
    where
        L::Item: 'a,
    {
        leaf.items()
    }

    fn with_name<R>(item: &L::Item, f: impl FnMut(Atom) -> R) -> Option<R> {
        let (item, mut read) = (L::Item::leaf(item)?, ReadField::<ID, _, _> { f, result: None });
        <L::Item as Peel<V>>::Kind::zip(item, item, &mut read);
        read.result
    }
}

pub struct Name<D>(PhantomData<D>);
pub struct AnyName;

#[diagnostic::on_unimplemented(
    message = "this value can never name an item of that list or map",
    label = "the names there are of another type"
)]
pub trait NamesAn<N> {}

impl<D> NamesAn<AnyName> for D {}
impl<D: ComparesWith<Other>, Other> NamesAn<Name<Other>> for D {}

struct ReadField<const ID: u64, F, R> {
    f: F,
    result: Option<R>,
}

impl<const ID: u64, F: FnMut(Atom) -> R, R> Visitor for ReadField<ID, F, R> {
    const FIELDS: Ids = Ids::Plus(ID, &Ids::None);

    #[inline]
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &Label, value: &T, _: &T) -> bool {
        if label.id == ID {
            self.result = atom_of::<T, V>(value).map(&mut self.f);
        }
        label.id != ID
    }
}

/// The names in a list or map. A long one is hashed once, however many values refer to it.
pub struct Names<'a, S: Site, Entry> {
    holder: Slot<'a, S>,
    table: OnceCell<(Hasher, HashTable<(u64, &'a Entry)>)>,
}

impl<S: Site, Entry> Names<'_, S, Entry> {
    /// Whether a name came or went. Nothing else of the items counts.
    pub fn input_changed(&self) -> bool
    where
        S::Kind: Directory<Entry = Entry>,
    {
        let stored = self.holder.as_stored().names();
        !self.are_among(&stored) || !stored.are_among(self)
    }

    fn are_among(&self, others: &Self) -> bool
    where
        S::Kind: Directory<Entry = Entry>,
    {
        let mut in_place = others.holder.value().into_iter().flat_map(S::Kind::entries);
        self.holder.value().into_iter().flat_map(S::Kind::entries).all(|entry| {
            let beside = in_place.next();
            let is_there = |name: Atom| {
                beside.and_then(|it| S::Kind::with_name(it, |it| it == name)) == Some(true)
                    || others.contain(name)
            };
            S::Kind::with_name(entry, is_there) != Some(false)
        })
    }

    fn contain(&self, name: Atom) -> bool
    where
        S::Kind: Directory<Entry = Entry>,
    {
        let Some(mut entries) = self.holder.value().map(S::Kind::entries) else { return false };
        let is_named = |entry| S::Kind::with_name(entry, |other| other == name) == Some(true);
        if entries.len() <= SHORT {
            return entries.any(is_named);
        }
        let hash = |hasher: &Hasher, name: Atom| finish(hasher, |state| name.hash(state));
        let (hasher, table) = self.table.get_or_init(|| {
            let (hasher, mut table) = (random_hasher(), HashTable::with_capacity(entries.len()));
            for entry in entries {
                S::Kind::with_name(entry, |name| {
                    let hash = hash(&hasher, name);
                    let same = |(_, other): &(u64, _)| {
                        S::Kind::with_name(*other, |other| other == name) == Some(true)
                    };
                    table.entry(hash, same, |(hash, _)| *hash).or_insert((hash, entry));
                });
            }
            (hasher, table)
        });
        table.find(hash(hasher, name), |(_, entry)| is_named(entry)).is_some()
    }
}

impl<'a, S: Site> Slot<'a, S> {
    #[inline]
    pub fn names<Entry>(self) -> Names<'a, S, Entry> {
        Names { holder: self, table: OnceCell::new() }
    }

    /// `key_of`, or unless `wanted`, `not_key_of`.
    #[inline]
    pub fn key_of<H: Site, Entry>(self, wanted: bool, names: &Names<H, Entry>)
    where
        H::Kind: Directory<Entry = Entry>,
        Domain<S>: Exact<Checked: NamesAn<<H::Kind as Directory>::Name>>,
    {
        if self.single().is_some_and(|name| names.contain(name) != wanted)
            && !(wanted && self.demands_nothing())
            && self.must_explain()
        {
            let (reason, origin) =
                if wanted { (Reason::NotFound, "keyOf") } else { (Reason::Invalid, "notKeyOf") };
            // A value that is among secrets is one.
            let value = self.shown().filter(|_| wanted || !names.holder.pair.scope.is_sensitive());
            let demand = names_item(wanted, names.holder);
            self.pair.scope.report(
                Finding { value, ..Finding::new(reason, origin) },
                format_args!("{demand}"),
            );
        }
    }
}

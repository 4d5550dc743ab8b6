//! Tags that reach into a value: `each_val`, `each_key`, `subfield`, `item`, `entry`, `if_int`
//! and `if_string`.

use super::operand::Operand;
use super::presence::Optional;
use crate::engine::record::{Field, Label};
use crate::engine::scope::{Scope, Step};
use crate::engine::slot::{Mode, Of, Pair, Site, Slot};
use crate::engine::value::{Leaf, Peel, SlotOf, Value, atom_of};
use crate::engine::view::Plain;
use crate::kinds::domain::Single;
use crate::kinds::list::identity::Keyed;
use crate::kinds::list::{List, ListKind};
use crate::kinds::map::MapKind;
use crate::kinds::{Collection, ItemSlot, Kind};

type Item<S> = <<S as Site>::Kind as Collection>::Item;
type ItemView<S> = <<S as Site>::Kind as Collection>::View;
type DomainOf<T, V> = <<T as Peel<V>>::Kind as Kind>::Domain;

type KeySlot<'a, S> = SlotOf<'a, <<S as Site>::Kind as MapKind>::Key, Plain, <S as Site>::Mode>;

/// A debug build forgets the closure's type, and so compiles each walk once and not once a tag.
macro_rules! shared {
    ($tags:ident, $slot:ty) => {
        cfg_select! {
            debug_assertions => { &mut $tags as &mut dyn FnMut($slot) }
            _ => { &mut $tags }
        }
    };
}

/// An item that may be absent, and then counts as unset.
type Found<'a, S> = Slot<'a, Of<<Item<S> as Peel<ItemView<S>>>::Kind, Optional, <S as Site>::Mode>>;

/// A value that is an integer or a string.
#[diagnostic::on_unimplemented(
    message = "`if_int` and `if_string` need an `IntOrString`",
    note = "on an enum of your own, put the tags on its variants"
)]
pub trait IntOrStr {
    fn int(&self) -> Option<&i32>;

    fn string(&self) -> Option<&String>;
}

#[diagnostic::on_unimplemented(
    message = "`item` must name exactly the keys of its list",
    label = "the list has other keys, or none",
    note = "give the list `list_type = \"map\"`, and name each `list_map_key` in `key(…)`"
)]
pub trait HasKeys<Keys> {}

#[diagnostic::do_not_recommend]
impl<L: ?Sized, Keys, const ORDERED: bool, V> HasKeys<Keys> for List<L, Keyed<Keys, ORDERED>, V> {}

/// [`Field`], asked of the field's type. If the compiler has already refused the field's name,
/// that type is unknown and this bound adds no second error.
#[diagnostic::on_unimplemented(
    message = "`{R}` has no such field that a tag can name",
    note = "name a field, not `#[serde(skip)]`, of a struct that derives `Validate`"
)]
pub trait FieldOf<const ID: u64, R: ?Sized> {
    type View;
    const LABEL: Label;
}

#[diagnostic::do_not_recommend]
impl<const ID: u64, T: ?Sized, R: Field<ID>> FieldOf<ID, R> for T {
    type View = R::View;
    const LABEL: Label = R::LABEL;
}

/// A field that was found by its Rust name, and has yet to learn its label and view.
pub struct Projected<'a, S: Site, T: ?Sized> {
    parent: &'a Slot<'a, S>,
    new: Option<&'a T>,
    old: Option<&'a T>,
}

impl<'a, S: Site, T: ?Sized> Projected<'a, S, T> {
    #[inline]
    pub fn named<const ID: u64>(self) -> SlotOf<'a, T, <T as FieldOf<ID, S::Leaf>>::View, S::Mode>
    where
        T: FieldOf<ID, S::Leaf>,
        T: Value<<T as FieldOf<ID, S::Leaf>>::View>,
    {
        T::slot(&self.parent.anchored(), const { &T::LABEL }, self.new, self.old)
    }
}

/// Whether the field `ID` of `item`, which is `key`, equals `constant`.
#[inline]
pub fn key_is<const ID: u64, R, T>(
    _item: &R,
    key: &T,
    constant: impl Operand<<DomainOf<T, <T as FieldOf<ID, R>>::View> as Single>::Checked>,
) -> bool
where
    R: ?Sized,
    T: FieldOf<ID, R> + Value<<T as FieldOf<ID, R>>::View> + ?Sized,
    DomainOf<T, <T as FieldOf<ID, R>>::View>: Single,
{
    atom_of::<T, <T as FieldOf<ID, R>>::View>(key) == constant.atom()
}

/// Refuses a `list_map_key` that equality would not see.
#[inline]
pub fn expect_key<const ID: u64, R: ?Sized, T: FieldOf<ID, R> + ?Sized>(_item: &R, _key: &T) {}

impl<'a, S: Site> Slot<'a, S> {
    #[inline]
    pub fn each_val(self, mut tags: impl FnMut(ItemSlot<'_, S::Kind, S::Mode>))
    where
        S::Kind: Collection,
    {
        #[inline]
        fn walk<K: Collection, U: Mode>(
            pair: Pair<K::Leaf>,
            mut tags: impl FnMut(ItemSlot<'_, K, U>),
        ) {
            K::each_item::<U>(pair, |item| item.changed().map_or((), &mut tags));
        }
        walk::<S::Kind, S::Mode>(self.pair, shared!(tags, ItemSlot<'_, S::Kind, S::Mode>));
    }

    #[inline]
    pub fn each_key(self, mut tags: impl FnMut(KeySlot<'_, S>))
    where
        S::Kind: MapKind,
    {
        S::Kind::each_key::<S::Mode>(self.pair, shared!(tags, KeySlot<'_, S>));
    }

    #[inline]
    pub fn subfield<T: ?Sized>(
        &'a self,
        get: impl Fn(&'a S::Leaf) -> &'a T,
    ) -> Projected<'a, S, T> {
        Projected { parent: self, new: self.value().map(&get), old: self.stored().map(&get) }
    }

    #[inline]
    pub fn item(&'a self, matches: impl Fn(&Leaf<Item<S>, ItemView<S>>) -> bool) -> Found<'a, S>
    where
        S::Kind: ListKind,
    {
        self.found(|list| {
            let mut items = S::Kind::items(list).enumerate();
            let found = items.find(|(_, item)| <Item<S>>::leaf(item).is_some_and(&matches));
            found.map(|(index, item)| (Step::Index(index), item))
        })
    }

    #[inline]
    pub fn entry(
        &'a self,
        key: impl Operand<<DomainOf<<S::Kind as MapKind>::Key, Plain> as Single>::Checked>,
    ) -> Found<'a, S>
    where
        S::Kind: MapKind,
        DomainOf<<S::Kind as MapKind>::Key, Plain>: Single,
    {
        self.found(|map| {
            let found = S::Kind::entries(map)
                .find(|(candidate, _)| atom_of::<_, Plain>(*candidate) == key.atom());
            found.map(|(key, value)| (Step::Key(key), value))
        })
    }

    #[inline]
    fn found(
        &'a self,
        find: impl Fn(&'a S::Leaf) -> Option<(Step<'a>, &'a Item<S>)>,
    ) -> Found<'a, S>
    where
        S::Kind: Collection,
    {
        let (step, new) = self.value().and_then(&find).unzip();
        let scope = self.pair.scope.child(step.unwrap_or(Step::Stay));
        let mut slot = Slot::of::<Item<S>, ItemView<S>>(scope, new, None);
        slot.pair.old = self.counterpart().map(|old| <Item<S>>::leaf(find(old?)?.1));
        slot
    }

    #[inline]
    pub fn if_int(self) -> Option<SlotOf<'a, Option<i32>, Plain, S::Mode>>
    where
        S::Leaf: IntOrStr,
    {
        alternative(self.pair.scope, self.value()?.int(), self.stored().and_then(IntOrStr::int))
    }

    #[inline]
    pub fn if_string(self) -> Option<SlotOf<'a, Option<String>, Plain, S::Mode>>
    where
        S::Leaf: IntOrStr,
    {
        alternative(
            self.pair.scope,
            self.value()?.string(),
            self.stored().and_then(IntOrStr::string),
        )
    }

    /// Lets the compiler look at the fields that `list_map_key` names.
    #[inline]
    pub fn expect_keys(self, _: impl Fn(&Leaf<Item<S>, ItemView<S>>))
    where
        S::Kind: ListKind,
    {
    }

    #[inline]
    pub fn expect_keyed_by<Keys>(&self) -> &Self
    where
        S::Kind: HasKeys<Keys>,
    {
        self
    }
}

#[inline]
fn alternative<'a, T: Value, S: Site<Leaf = Leaf<T>>>(
    scope: Scope<'a>,
    new: Option<&'a T>,
    old: Option<&'a T>,
) -> Option<Slot<'a, S>> {
    Slot::of::<T, Plain>(scope, Some(new?), old).changed()
}

//! Tags that reach into a value: `each_val`, `each_key`, `subfield`, `item`, `entry`, `if_int`
//! and `if_string`.

use super::operand::Operand;
use super::transition::PairsChangedItems;
use crate::kinds::list::identity::Keyed;
use crate::kinds::list::{List, ListKind, Sequence};
use crate::kinds::map::MapKind;
use crate::kinds::record::Fields;
use crate::value::domain::Single;
use crate::value::presence::Optional;
use crate::value::{
    self, Collection, Field, ItemKind, Kind, Label, Leaf, Of, Pair, Peel, Plain, Rule, Site,
    SiteOf, Slot, SlotOf, Value, atom_of,
};
use crate::walk::{Flow, Likeness, Mode, Scope, Step, when};

pub(super) type Item<S> = <<S as Site>::Kind as Collection>::Item;
pub(super) type ItemView<S> = <<S as Site>::Kind as Collection>::View;
pub(super) type ItemSite<S, M = <S as Site>::Mode> = SiteOf<Item<S>, ItemView<S>, M>;
type MapKey<S> = <<S as Site>::Kind as MapKind>::Key;
type KeySite<S> = SiteOf<MapKey<S>, Plain, <S as Site>::Mode>;
type DomainOf<T, V> = <<T as Peel<V>>::Kind as Kind>::Domain;

/// An item that may be absent, and then counts as unset.
type Found<'a, S> = Slot<'a, Of<ItemKind<<S as Site>::Kind>, Optional, <S as Site>::Mode>>;

/// What an `IntOrString` holds, if that is a `T`.
type Alternative<'a, T, M> = Slot<'a, Of<<T as Peel>::Kind, Optional, M>>;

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

/// [`Field`] of the struct whose kind is `K`, asked of the field's type. If the compiler has
/// already refused the field's name, that type is unknown and this bound adds no second error.
#[diagnostic::on_unimplemented(
    message = "this struct has no such field that a tag can name",
    note = "name a field, not `#[serde(skip)]`, of a struct that derives `Validate` or that its stand-in lists"
)]
pub trait FieldOf<const ID: u64, K, V> {
    const LABEL: &'static Label;
}

#[diagnostic::do_not_recommend]
impl<const ID: u64, T: ?Sized, R: Field<ID, L, V>, L, V> FieldOf<ID, Fields<R, L>, V> for T {
    const LABEL: &'static Label = Label::find(R::LABELS, ID).unwrap();
}

/// A field that was found by its Rust name, and has yet to learn its label and view.
pub struct Projected<'a, S: Site, T: ?Sized> {
    parent: &'a Slot<'a, S>,
    new: Option<&'a T>,
    old: Option<&'a T>,
}

impl<'a, S: Site, T: ?Sized> Projected<'a, S, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn named<const ID: u64, V>(self) -> SlotOf<'a, T, V, S::Mode>
    where
        T: FieldOf<ID, S::Kind, V> + Value<V>,
    {
        self.parent.field::<T, V>(T::LABEL, self.new, self.old)
    }

    /// Runs the rules that the view `V` gives the field's type.
    #[inline]
    pub fn check_with<const ID: u64, V, Own>(self)
    where
        T: FieldOf<ID, S::Kind, Own> + Value<V>,
    {
        if let Some(slot) = self.parent.field::<T, V>(T::LABEL, self.new, self.old).changed() {
            slot.descend::<T, V>();
        }
    }
}

/// What messages call the item or entry with these keys.
pub fn item_name(keys: &[&dyn std::fmt::Display]) -> String {
    validation_language::wording::joined(keys.iter(), "/").to_string()
}

/// An item of a list, whose fields `item` compares with its key.
pub struct Candidate<'a, K: Kind>(pub &'a K::Leaf);

impl<K: Kind> Candidate<'_, K> {
    /// Whether the field `ID`, which is `key`, equals `constant`.
    #[inline]
    pub fn has<const ID: u64, T, V>(
        &self,
        key: &T,
        constant: impl Operand<<DomainOf<T, V> as Single>::Checked>,
    ) -> bool
    where
        T: FieldOf<ID, K, V> + Value<V> + ?Sized,
        DomainOf<T, V>: Single,
    {
        atom_of::<T, V>(key) == constant.atom()
    }

    /// Refuses a `list_map_key` that equality would not see.
    pub fn expect_key<const ID: u64, T: FieldOf<ID, K, V> + ?Sized, V>(&self, _key: &T) {}
}

/// Declares the rule, and the method, that apply tags to each item or key.
macro_rules! each {
    ($rule:ident, $method:ident: $kind:ident::$walk:ident, $type:ty, $view:ty, $site:ty) => {
        /// It holds the gates and the other rules.
        #[derive(Clone, Copy)]
        pub struct $rule<G, R>(pub G, pub R);

        impl<S: Site<Kind: $kind>, G: Rule<$site>, R: Rule<$site>> Rule<S> for $rule<G, R> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn apply(self, slot: Slot<'_, S>) -> Flow {
                slot.$method(
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |mut item| {
                        if item.pair.pass(self.0.apply(item)) {
                            self.1.apply(item);
                        }
                    },
                );
                Flow::GO
            }
        }

        impl<S: Site> Slot<'_, S> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $method(self, mut tags: impl FnMut(Slot<'_, $site>))
            where
                S::Kind: $kind,
            {
                S::Kind::$walk::<S::Mode>(
                    self.pair,
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |scope, new, old| {
                        let item = <$type as Value<$view>>::slot::<S::Mode>(scope, Some(new), old);
                        if let Some(item) =
                            if S::Mode::UPDATE { item.changed() } else { Some(item) }
                        {
                            tags(item);
                        }
                    },
                );
            }
        }
    };
}

each!(EachVal, each_val: Collection::each_item, Item<S>, ItemView<S>, ItemSite<S>);
each!(EachKey, each_key: MapKind::each_key, MapKey<S>, Plain, KeySite<S>);

impl<'a, S: Site> Slot<'a, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn subfield<T: ?Sized>(
        &'a self,
        get: impl Fn(&'a S::Leaf) -> &'a T,
    ) -> Projected<'a, S, T> {
        Projected { parent: self, new: self.value().map(&get), old: self.stored().map(&get) }
    }

    /// The first item that `matches`. It pairs with the first stored one, unless copies changed places.
    #[inline]
    pub fn item(&'a self, matches: impl Fn(Candidate<ItemKind<S::Kind>>) -> bool) -> Found<'a, S>
    where
        S::Kind: ListKind,
    {
        let is_it =
            |item: &&Item<S>| <Item<S>>::leaf(item).is_some_and(|it| matches(Candidate(it)));
        let new = self.value().and_then(|list| list.numbered().find(|(_, item)| is_it(item)));
        let old = when!(<S::Mode as Mode>::Update, {
            let copies = |list: Option<&'a S::Leaf>| {
                list.into_iter().flat_map(Sequence::items).filter(is_it)
            };
            let equal = self.pair.scope.comparison(Likeness::Equal);
            let is_equal = |old: &&Item<S>| {
                new.is_some_and(|it| value::same::<_, ItemView<S>>(it.1, *old, equal))
            };
            let stored = copies(self.stored()).count();
            let may_have_moved = stored > 1 && stored == copies(self.value()).count();
            copies(self.stored())
                .filter(|_| may_have_moved)
                .find(is_equal)
                .or_else(|| copies(self.stored()).next())
        });
        self.found(new.map(|(index, item)| (Step::Index(index), item)), old.flatten())
    }

    #[inline]
    pub fn entry(
        &'a self,
        key: impl Operand<<DomainOf<MapKey<S>, Plain> as Single>::Checked>,
    ) -> Found<'a, S>
    where
        S::Kind: MapKind,
        DomainOf<MapKey<S>, Plain>: Single,
    {
        let find = |map| S::Kind::entries(map).find(|it| atom_of::<_, Plain>(it.0) == key.atom());
        let new = self.value().and_then(find).map(|(key, value)| (Step::Key(key), value));
        self.found(new, self.stored().and_then(find).map(|(_, value)| value))
    }

    #[inline]
    fn found(
        &'a self,
        new: Option<(Step<'a>, &'a Item<S>)>,
        old: Option<&'a Item<S>>,
    ) -> Found<'a, S>
    where
        S::Kind: Collection,
    {
        let (step, new) = new.unzip();
        let scope = self.pair.scope.child::<S::Mode>(step.unwrap_or(Step::Stay));
        let pair = <Item<S>>::slot::<S::Mode>(scope, new, None).pair;
        Slot { pair: Pair { old: self.counterpart().map(|_| <Item<S>>::leaf(old?)), ..pair } }
    }

    #[inline]
    pub fn if_int(self) -> Option<Alternative<'a, i32, S::Mode>>
    where
        S::Leaf: IntOrStr,
    {
        alternative(self.pair.scope, self.value()?.int(), self.stored().and_then(IntOrStr::int))
    }

    #[inline]
    pub fn if_string(self) -> Option<Alternative<'a, String, S::Mode>>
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
    pub fn expect_keys(self, _: impl Fn(Candidate<ItemKind<S::Kind>>))
    where
        S::Kind: ListKind,
    {
    }
}

#[inline]
fn alternative<'a, T: Value, S: Site<Leaf = Leaf<T>>>(
    scope: Scope<'a>,
    new: Option<&'a T>,
    old: Option<&'a T>,
) -> Option<Slot<'a, S>> {
    Slot { pair: T::slot::<S::Mode>(scope, Some(new?), old).pair }.changed()
}

/// Declares rules that run nothing, but have the compiler check the value's kind.
macro_rules! expectations {
    ($($name:ident $(<$parameter:ident>)?: $bound:path;)*) => {$(
        pub struct $name$(<$parameter>(pub std::marker::PhantomData<$parameter>))?;

        impl$(<$parameter>)? Copy for $name$(<$parameter>)? {}

        impl$(<$parameter>)? Clone for $name$(<$parameter>)? {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<S: Site<Kind: $bound> $(, $parameter)?> Rule<S> for $name$(<$parameter>)? {
            #[inline]
            fn apply(self, _: Slot<'_, S>) -> Flow {
                Flow::GO
            }
        }
    )*};
}

expectations! {
    ExpectList: ListKind;
    ExpectPairing: PairsChangedItems;
    ExpectKeys<Keys>: HasKeys<Keys>;
}

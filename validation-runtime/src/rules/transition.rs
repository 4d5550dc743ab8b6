//! Rules on how a value may change. They apply only where it has a counterpart.

use std::cmp::Ordering;
use std::fmt;

use super::presence::Unsettable;
use crate::Reason;
use crate::engine::flow::Flow;
use crate::engine::scope::Step;
use crate::engine::slot::{Domain, Finding, Site, Slot};
use crate::error::sentence;
use crate::kinds::domain::Ordered;
use crate::kinds::list::List;
use crate::kinds::list::identity::{Keyed, Whole};
use crate::kinds::map::Map;
use crate::kinds::{Collection, Kind};

#[diagnostic::on_unimplemented(
    message = "this tag needs a map, or a list whose items have an identity",
    label = "nothing tells an added item from a changed one",
    note = "add `list_type = \"set\"`, or `list_type = \"map\"` with a `list_map_key`"
)]
pub trait Identifies {}

#[diagnostic::do_not_recommend]
impl<L: ?Sized, const ORDERED: bool, V> Identifies for List<L, Whole<ORDERED>, V> {}
#[diagnostic::do_not_recommend]
impl<L: ?Sized, K, const ORDERED: bool, V> Identifies for List<L, Keyed<K, ORDERED>, V> {}
#[diagnostic::do_not_recommend]
impl<M, V> Identifies for Map<M, V> {}

#[diagnostic::on_unimplemented(
    message = "a transition rule on these items would never fire",
    label = "a changed item has no stored counterpart",
    note = "add `list_type = \"map\"` with a `list_map_key`, or put the rule on the list itself"
)]
pub trait PairsChangedItems {}

#[diagnostic::do_not_recommend]
impl<L: ?Sized, K, const ORDERED: bool, V> PairsChangedItems for List<L, Keyed<K, ORDERED>, V> {}
#[diagnostic::do_not_recommend]
impl<M, V> PairsChangedItems for Map<M, V> {}

/// Refuses a list whose item type has transition rules that would never fire.
#[track_caller]
pub const fn expect_paired(unpaired_transitions: bool) {
    assert!(
        !unpaired_transitions,
        "the items of this list have transition rules, which never fire without an identity: \
         add `list_type = \"map\"` with a `list_map_key`, or `list_type = \"atomic\"` to accept that"
    );
}

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub fn immutable(self) -> Flow {
        match self.counterpart() {
            Some(old) if !self.equals(old) => self.refuse_change("immutable", "field is immutable"),
            // It is unchanged, so nothing under it needs a second look.
            Some(Some(_)) => Flow::SKIP.when(!self.pair.rechecks()),
            _ => Flow::GO,
        }
    }

    #[inline]
    pub fn no_set(self) -> Flow
    where
        S::Presence: Unsettable,
    {
        self.forbid_update(!self.was_set() && self.is_set(), "can be set only on create")
    }

    #[inline]
    pub fn no_unset(self) -> Flow {
        self.forbid_update(self.was_set() && !self.is_set(), "cannot be cleared once set")
    }

    #[inline]
    pub fn no_modify(self) -> Flow {
        let modified = self.was_set() && self.is_set() && !self.equals(self.stored());
        self.forbid_update(modified, "cannot be changed once set")
    }

    #[inline]
    fn forbid_update(self, happened: bool, detail: &'static str) -> Flow {
        if happened && self.counterpart().is_some() {
            self.refuse_change("update", detail)
        } else {
            Flow::GO
        }
    }

    #[inline]
    fn refuse_change(self, origin: &'static str, detail: &'static str) -> Flow {
        self.cold(move |slot| {
            let finding = Finding {
                reason: Reason::Invalid,
                origin,
                value: slot.pair.new.and_then(S::Kind::show),
            };
            slot.report(slot.pair.scope, finding, || {
                sentence(format_args!("{detail}{}", slot.stored_value()))
            });
        });
        Flow::FAIL
    }

    /// Tells what to go back to.
    fn stored_value(&self) -> impl fmt::Display {
        let old = self.stored().filter(|_| self.was_set() && !self.pair.scope.is_sensitive());
        let old = old.and_then(S::Kind::show);
        fmt::from_fn(move |f| old.as_ref().map_or(Ok(()), |old| write!(f, " (it was {old})")))
    }

    #[inline]
    pub fn monotonic(self)
    where
        Domain<S>: Ordered,
    {
        if let Some((new, old)) = self.single().zip(self.stored().and_then(S::Kind::atom))
            && !old.is_nan()
            && new.compare(old).is_none_or(Ordering::is_lt)
        {
            let _ = self.refuse_change("monotonic", "may not decrease");
        }
    }

    #[inline]
    pub fn no_add_item(self) -> Flow
    where
        S::Kind: Collection,
    {
        let Some((new, old)) = self.pair.new.zip(self.counterpart()) else { return Flow::GO };
        self.refuse_missing(new, old, false)
    }

    #[inline]
    pub fn no_remove_item(self) -> Flow
    where
        S::Kind: Collection,
    {
        let Some(old) = self.stored() else { return Flow::GO };
        self.refuse_missing(old, self.pair.new, true)
    }

    fn refuse_missing(self, these: &S::Leaf, those: Option<&S::Leaf>, removed: bool) -> Flow
    where
        S::Kind: Collection,
    {
        let (scope, mut flow) = (self.pair.scope, Flow::GO);
        let verb = if removed { "removed" } else { "added" };
        S::Kind::missing_items(these, those, &scope, |item, name| {
            // A removed item has no position in the new list.
            let at = if removed && matches!(item.path.step, Step::Index(_)) { scope } else { item };
            let finding = Finding { reason: Reason::Forbidden, origin: "update", value: None };
            self.report(at, finding, || match name.filter(|_| !scope.is_sensitive()) {
                Some(name) => format!("the item {name} may not be {verb}").into(),
                None => format!("items may not be {verb}").into(),
            });
            flow = Flow::FAIL;
        });
        flow
    }

    #[inline]
    pub fn expect_identity(self) -> Self
    where
        S::Kind: Identifies,
    {
        self
    }

    #[inline]
    pub fn expect_pairing(self) -> Self
    where
        S::Kind: PairsChangedItems,
    {
        self
    }
}

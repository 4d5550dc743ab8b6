//! Rules on how a value may change. They apply only where it has a counterpart.

use std::cmp::Ordering;

use validation_language::tags::ValueTag;

use crate::error::Shown;
use crate::kinds::list::List;
use crate::kinds::list::identity::{Keyed, Whole};
use crate::kinds::map::Map;
use crate::value::domain::Ordered;
use crate::value::presence::Unsettable;
use crate::value::{Collection, Domain, ItemKind, Kind, Peel, Rule, Site, Slot};
use crate::walk::{Finding, Flow, Likeness, Mode, Scope, Step, when};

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

/// Refuses a field that holds transition rules which would never fire.
#[track_caller]
pub const fn expect_paired(strands_transitions: bool) {
    assert!(
        !strands_transitions,
        "the items of this list, or the keys of this map, have transition rules, which never fire \
         because a changed one is a new one: add `list_type = \"map\"` with a `list_map_key`, or \
         `list_type = \"atomic\"` to accept that"
    );
}

/// A rule on a value whose items must have an identity.
#[derive(Clone, Copy)]
pub struct ByIdentity<R>(pub R);

impl<S: Site<Kind: Identifies>, R: Rule<S>> Rule<S> for ByIdentity<R> {
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        self.0.apply(slot)
    }
}

/// Declares a rule that only an update with a counterpart runs.
macro_rules! transition {
    ($tag:ident $(where $checked:ty: $bound:ident)?, |$slot:ident, $old:pat_param| $judge:expr) => {
        #[derive(Clone, Copy)]
        pub struct $tag;

        impl<S: Site> Rule<S> for $tag $(where $checked: $bound)? {
            #[inline]
            fn apply(self, $slot: Slot<'_, S>) -> Flow {
                let judged = when!(<S::Mode as Mode>::Update, $slot.predecessor().map(|$old| $judge));
                judged.flatten().unwrap_or(Flow::GO)
            }
        }
    };
}

transition!(Immutable, |slot, old| match old {
    // Nothing under it needs a second look.
    Some(_) if slot.is(Likeness::Exact, old) => Flow::SKIP.when(!slot.pair.rechecks()),
    _ => slot.forbid(ValueTag::Immutable, !slot.is(Likeness::Repaired, old)),
});

transition!(NoSet where S::Presence: Unsettable, |slot, _| {
    slot.forbid(ValueTag::NoSet, !slot.was_set() && slot.is_set())
});

transition!(NoUnset, |slot, _| slot.forbid(ValueTag::NoUnset, slot.was_set() && !slot.is_set()));

transition!(NoModify, |slot, old| {
    let modified = slot.was_set() && slot.is_set() && !slot.is(Likeness::Repaired, old);
    slot.forbid(ValueTag::NoModify, modified)
});

transition!(Monotonic where Domain<S>: Ordered, |slot, old| {
    let decreased = slot.single().zip(old.and_then(S::Kind::atom)).is_some_and(|(new, old)| {
        !old.is_nan() && new.compare(old).is_none_or(Ordering::is_lt)
    });
    slot.forbid(ValueTag::Monotonic, decreased);
    Flow::GO
});

transition!(NoAddItem where S::Kind: Collection, |slot, old| {
    slot.forbid_missing(ValueTag::NoAddItem, slot.value(), old)
});

transition!(NoRemoveItem where S::Kind: Collection, |slot, old| {
    slot.forbid_missing(ValueTag::NoRemoveItem, old, slot.value())
});

impl<S: Site> Slot<'_, S> {
    #[inline]
    fn forbid(self, tag: ValueTag, happened: bool) -> Flow {
        if happened {
            let stored = self.stored().filter(|_| self.was_set()).and_then(S::Kind::show);
            refuse_change(self.pair.scope, tag, self.shown(), stored);
        }
        Flow::FAIL.when(happened)
    }

    /// Refuses each item of `these` that `those` lacks.
    fn forbid_missing(self, tag: ValueTag, these: Option<&S::Leaf>, those: Option<&S::Leaf>) -> Flow
    where
        S::Kind: Collection,
    {
        let (Some(these), scope, mut flow) = (these, self.pair.scope, Flow::GO) else {
            return Flow::GO;
        };
        S::Kind::missing_items(these, those, scope.base::<S::Mode>(), |at, item, name| {
            let is_list_item = matches!(at.trail.step, Step::Index(_));
            let is_removed = tag == ValueTag::NoRemoveItem && is_list_item;
            if !(is_removed
                && Peel::<<S::Kind as Collection>::View>::leaf(item)
                    .is_some_and(ItemKind::<S::Kind>::is_malformed))
            {
                // A removed item has no position in the new list.
                refuse_item(
                    if is_removed { scope } else { Scope { trail: at.trail, ..scope } },
                    tag,
                    name,
                );
                flow = Flow::FAIL;
            }
        });
        flow
    }
}

#[cold]
fn refuse_change(scope: Scope, tag: ValueTag, value: Option<Shown>, stored: Option<Shown>) {
    // It tells what to go back to.
    let before =
        stored.filter(|_| !scope.is_sensitive()).map(|stored| format!(" (it was {stored})"));
    let before = before.unwrap_or_default();
    let aside = format_args!("{before}");
    let finding = Finding { aside: Some(aside), ..Finding::of(tag, value) };
    scope.report_with(finding, || tag.spec().words.into());
}

#[cold]
fn refuse_item(scope: Scope, tag: ValueTag, name: Option<Shown>) {
    scope.report_with(Finding::of(tag, None), || match name.filter(|_| !scope.is_sensitive()) {
        Some(name) => format!("the item {name} {}", tag.spec().words).into(),
        None => tag.demand("").to_string().into(),
    });
}

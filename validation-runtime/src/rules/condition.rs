//! The conditions of `when`, `if_mode` and `matching`.

use std::fmt;

use validation_language::wording::{self, Quoted};

use super::operand::Operand;
use super::reach::{Item, ItemSite, ItemView};
use crate::kinds::foreign::Unknown;
use crate::kinds::list::{ListKind, Sequence};
use crate::kinds::record::Fields;
use crate::value::domain::Single;
use crate::value::presence::Unsettable;
use crate::value::{Domain, ItemKind, Kind, Record, Site, Slot, Value, atom_of};
use crate::walk::{Flow, Mode, Step, Tell, Teller};

/// Whether a condition holds now, and whether it held for the stored object.
#[derive(Clone, Copy)]
pub struct Truth {
    pub(crate) now: bool,
    pub(crate) before: bool,
}

impl Truth {
    #[inline]
    pub(crate) fn changed(self) -> bool {
        self.now != self.before
    }

    /// It, or unless `holds`, its opposite.
    #[inline]
    pub fn is(self, holds: bool) -> Self {
        Self { now: self.now == holds, before: self.before == holds }
    }

    #[inline]
    pub fn and(self, teller: Teller, other: impl FnOnce() -> Self) -> Self {
        teller.say(wording::AND);
        let other = other();
        Self { now: self.now && other.now, before: self.before && other.before }
    }

    #[inline]
    pub fn or(self, teller: Teller, other: impl FnOnce() -> Self) -> Self {
        teller.say(wording::OR);
        let other = other();
        Self { now: self.now || other.now, before: self.before || other.before }
    }
}

/// The function that generated code makes of a condition.
pub struct Condition<F>(F);

impl<F: Fn(Teller) -> Truth> Condition<F> {
    #[inline]
    pub fn new(test: F) -> Self {
        Self(test)
    }
}

impl<F: Fn(Teller) -> Truth> Tell for Condition<F> {
    fn tell(&self, teller: Teller) {
        self.0(teller);
    }
}

/// Each of these tests the subject of a condition and tells it, or unless `holds`, its opposite.
impl<'a, S: Site> Slot<'a, S> {
    #[inline]
    pub fn set(self, teller: Teller, holds: bool) -> Truth
    where
        S::Presence: Unsettable,
    {
        if teller.listens() {
            teller.say(wording::is_set(teller.name(&self.pair.scope), holds));
        }
        self.presence().is(holds)
    }

    /// Starts `is(…)`, and gives the teller for its values.
    #[inline]
    pub fn is_one_of<'t>(self, teller: Teller<'t>, holds: bool) -> Teller<'t> {
        if !teller.listens() {
            return teller;
        }
        let is_secret = self.pair.scope.is_sensitive();
        let values = if is_secret { wording::CERTAIN_VALUE } else { "" };
        teller.say(wording::is(teller.name(&self.pair.scope), holds, values));
        if is_secret { Teller::SILENT } else { teller }
    }

    #[inline]
    pub fn equals(
        self,
        teller: Teller,
        value: impl Operand<<Domain<S> as Single>::Checked>,
    ) -> Truth
    where
        Domain<S>: Single,
    {
        teller.say(fmt::from_fn(|f| value.spell(f)));
        self.satisfies(|leaf| S::Kind::atom(leaf).is_some_and(|atom| Some(atom) == value.atom()))
    }

    /// Whether it is the variant with this Rust name, which `matches` tests for.
    #[inline]
    pub fn is_variant(self, teller: Teller, name: &str, matches: impl Fn(&S::Leaf) -> bool) -> Truth
    where
        S::Kind: Variants,
    {
        if teller.listens() {
            teller.say(Quoted(S::Kind::wire_name(name)));
        }
        self.satisfies(matches)
    }

    #[inline]
    pub fn contains(
        self,
        teller: Teller,
        holds: bool,
        value: impl Operand<<<ItemKind<S::Kind> as Kind>::Domain as Single>::Checked>,
    ) -> Truth
    where
        S::Kind: ListKind,
        <ItemKind<S::Kind> as Kind>::Domain: Single,
    {
        if teller.listens() {
            let is_secret = self.pair.scope.is_sensitive();
            let spelled = fmt::from_fn(|f| {
                if is_secret { f.write_str(wording::CERTAIN_VALUE) } else { value.spell(f) }
            });
            teller.say(wording::contains(teller.name(&self.pair.scope), holds, spelled));
        }
        let is_it =
            |item| atom_of::<_, ItemView<S>>(item).is_some_and(|it| Some(it) == value.atom());
        self.satisfies(|list| list.items().any(is_it)).is(holds)
    }

    #[inline]
    pub fn some(
        self,
        teller: Teller,
        holds: bool,
        test: impl Fn(Slot<'_, ItemSite<S>>, Teller) -> Truth,
    ) -> Truth
    where
        S::Kind: ListKind,
    {
        if teller.listens() {
            teller.say(wording::some_item(teller.name(&self.pair.scope), holds));
            test(self.lone_item(None), teller.at(&self.pair.scope));
        }
        let meets = |item| test(self.lone_item(Some(item)), Teller::SILENT).now;
        self.satisfies(|list| list.items().any(meets)).is(holds)
    }

    /// An item with no counterpart and no position, to read fields from.
    #[inline]
    pub(super) fn lone_item<'i>(&self, item: Option<&'i Item<S>>) -> Slot<'i, ItemSite<S>>
    where
        S::Kind: ListKind,
        'a: 'i,
    {
        <Item<S>>::slot::<S::Mode>(self.pair.scope, item, None)
    }

    #[inline]
    pub(crate) fn presence(self) -> Truth {
        Truth { now: self.is_set(), before: self.was_set() }
    }

    #[inline]
    fn satisfies(self, test: impl Fn(&'a S::Leaf) -> bool) -> Truth {
        Truth { now: self.value().is_some_and(&test), before: self.stored().is_some_and(&test) }
    }

    /// The slot for tags that apply under `condition`.
    #[inline]
    pub fn when(&'a self, condition: &'a Condition<impl Fn(Teller) -> Truth>) -> Option<Self> {
        let Truth { now, before } = condition.0(Teller::SILENT);
        now.then(|| self.given(condition).with(Flow::FRESH.when(S::Mode::UPDATE && !before)))
    }

    /// The same slot, whose errors say `condition`.
    #[inline]
    pub(super) fn given(&'a self, condition: &'a dyn Tell) -> Self {
        let mut slot = *self;
        if S::Mode::EXPLAINS {
            slot.pair.scope = self.pair.scope.beside::<S::Mode>(Step::When(condition));
        }
        slot
    }
}

#[diagnostic::on_unimplemented(
    message = "a variant can be compared only with an enum",
    label = "the subject of this condition is not one"
)]
pub trait Variants {
    fn wire_name(rust_name: &str) -> &str {
        rust_name
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Variants for Unknown<T> {}

#[diagnostic::do_not_recommend]
impl<T: Record<L>, L> Variants for Fields<T, L> {
    fn wire_name(rust_name: &str) -> &str {
        T::VARIANTS.iter().find(|it| it.rust_name == rust_name).map_or(rust_name, |it| it.name)
    }
}

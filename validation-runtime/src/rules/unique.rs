//! Uniqueness under `list_type`, `unique` and `unique_by`.

use std::collections::HashMap;
use std::fmt::Write;
use std::hash::Hasher as _;
use std::ptr;

use super::reach::{Item, ItemSite, ItemView};
use super::text::TextKind;
use crate::Reason;
use crate::error::Shown;
use crate::kinds::list::search::{Criterion, FEW, Index, by, has_repeats};
use crate::kinds::list::{ListKind, Sequence};
use crate::value::{Compare, Kind, Rule, Site, Slot, Value};
use crate::walk::{Finding, Flow, Hasher, Likeness, Mode, Scope, Step, Teller, Update, when};

/// No two items share the list's identity.
#[derive(Clone, Copy)]
pub struct Unique;

impl<S: Site<Kind: ListKind>> Rule<S> for Unique {
    #[inline]
    fn apply(self, slot: Slot<'_, S>) -> Flow {
        let equal = slot.pair.scope.comparison(Likeness::Equal);
        slot.forbid_repeats("", by::<<S::Kind as ListKind>::Identity, ItemView<S>>(equal));
        Flow::GO
    }
}

impl<'a, S: Site> Slot<'a, S> {
    /// `fields` hands each field of an item to the reader, while that asks for more.
    #[inline]
    pub fn unique_by(self, fields: impl Fn(Slot<'_, ItemSite<S, Update>>, &mut Reader) -> bool)
    where
        S::Kind: ListKind,
    {
        self.forbid_repeats(
            "uniqueBy",
            ByFields::<S, _>(&self.pair.scope, &fields, std::marker::PhantomData),
        );
    }

    #[inline]
    fn forbid_repeats(self, origin: &'static str, criterion: impl Criterion<Item<S>>)
    where
        S::Kind: ListKind,
    {
        let Some(new) = self.pair.new.filter(|new| new.len() > 1) else { return };
        let near_the_edit =
            when!(<S::Mode as Mode>::Update, self.repeats_near_the_edit(new, criterion));
        if near_the_edit.flatten().unwrap_or_else(|| has_repeats(new.items(), criterion))
            && self.pair.scope.explains::<S::Mode>()
        {
            self.refuse_repeats(new, origin, criterion);
        }
    }

    /// Whether an item that moved or came has a copy, if few enough did to tell by looking at them.
    #[inline]
    fn repeats_near_the_edit(
        self,
        new: &S::Leaf,
        criterion: impl Criterion<Item<S>>,
    ) -> Option<bool>
    where
        S::Kind: ListKind,
    {
        let window = self.pair.window;
        let mut in_place = window.of(self.baseline()??.items());
        let mut moved = window
            .of(new.items())
            .filter(|item| !in_place.next().is_some_and(|old| criterion.same(item, old)));
        if window.len() > FEW {
            return moved.next().is_none().then_some(false);
        }
        let mut in_new = Index::new(new.items(), criterion);
        Some(moved.any(|item| in_new.has_copy(item)))
    }

    /// Reports each copy beyond the first, and beyond as many as the stored list had.
    #[cold]
    fn refuse_repeats(self, new: &S::Leaf, origin: &'static str, criterion: impl Criterion<Item<S>>)
    where
        S::Kind: ListKind,
    {
        let mut in_new = Index::new(new.items(), criterion);
        let mut in_old = self.baseline().flatten().map(|old| Index::new(old.items(), criterion));
        let mut seen = HashMap::new();
        S::Kind::in_order(new, &self.pair.scope, |position, item| {
            let first = ptr::from_ref(in_new.first(item).unwrap_or(item)).addr();
            let (first_position, copy) = seen.entry(first).or_insert((position, 0));
            *copy += 1;
            let mut stored =
                || in_old.as_mut().and_then(|old| old.copies(item)).map_or(0, |old| old.count);
            if *copy > 1 && *copy > stored() {
                let finding = Finding {
                    value: criterion.show(item),
                    ..Finding::new(Reason::Duplicate, origin)
                };
                let at = self.pair.scope.child::<S::Mode>(Step::Index(position));
                at.report(finding, format_args!("repeats item {first_position}"));
            }
        });
    }
}

/// What is wanted of the fields that `unique_by` names.
pub enum Reader<'a> {
    /// Whether the slot's two sides agree.
    Same,
    Hash(&'a mut Hasher),
    /// The start of `{"port":80,"protocol":"TCP"}`.
    Show(&'a mut String, Teller<'a>),
}

impl Reader<'_> {
    #[inline]
    pub fn field<S: Site>(&mut self, slot: Slot<'_, S>) -> bool {
        match self {
            Self::Same => return !slot.input_changed(),
            Self::Hash(state) => match slot.value().filter(|leaf| !S::Kind::is_empty(leaf)) {
                Some(leaf) => {
                    S::Equality::hash(leaf, state, slot.pair.scope.comparison(Likeness::Equal))
                }
                None => state.write_u8(0),
            },
            Self::Show(text, teller) => show(text, *teller, &slot.pair.scope, slot.shown()),
        }
        true
    }

    #[inline]
    pub fn caseless<S: Site<Kind: TextKind>>(&mut self, slot: Slot<'_, S>) -> bool {
        match (self, slot.text(), slot.as_stored().text()) {
            (Self::Same, Some(a), Some(b)) => a.eq_ignore_ascii_case(b),
            (Self::Hash(state), Some(text), _) => {
                text.bytes().for_each(|byte| state.write_u8(byte.to_ascii_lowercase()));
                true
            }
            (reader, ..) => reader.field(slot),
        }
    }
}

fn show(text: &mut String, teller: Teller, scope: &Scope, value: Option<Shown>) {
    let (Some(value), name) = (value.filter(|_| !scope.is_sensitive()), teller.name(scope)) else {
        return;
    };
    let lead = if text.is_empty() { '{' } else { ',' };
    _ = if name.is_root() {
        write!(text, "{value}")
    } else {
        write!(text, "{lead}\"{name}\":{value}")
    };
}

/// Items that agree in the fields that `F` reads.
struct ByFields<'a, S, F>(&'a Scope<'a>, &'a F, std::marker::PhantomData<S>);

impl<S, F> Copy for ByFields<'_, S, F> {}

impl<S, F> Clone for ByFields<'_, S, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Site<Kind: ListKind>, F: Fn(Slot<'_, ItemSite<S, Update>>, &mut Reader) -> bool>
    ByFields<'_, S, F>
{
    #[inline]
    fn read(self, a: &Item<S>, b: Option<&Item<S>>, mut reader: Reader) -> bool {
        self.1(<Item<S>>::slot::<Update>(*self.0, Some(a), b), &mut reader)
    }
}

impl<S: Site<Kind: ListKind>, F: Fn(Slot<'_, ItemSite<S, Update>>, &mut Reader) -> bool>
    Criterion<Item<S>> for ByFields<'_, S, F>
{
    #[inline]
    fn same(self, a: &Item<S>, b: &Item<S>) -> bool {
        self.read(a, Some(b), Reader::Same)
    }

    #[inline]
    fn hash(self, item: &Item<S>, state: &mut Hasher) {
        self.read(item, None, Reader::Hash(state));
    }

    fn show(self, item: &Item<S>) -> Option<Shown> {
        let mut text = String::new();
        self.read(item, None, Reader::Show(&mut text, Teller::SILENT.at(self.0)));
        let end = if text.starts_with('{') { "}" } else { "" };
        (!text.is_empty()).then(|| Shown::Verbatim(text + end))
    }
}

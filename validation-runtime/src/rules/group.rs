//! Rules on which fields or items are set: unions, dependencies and a field's modes.
//!
//! They run when that changes, whatever else happened to the values.

use std::fmt;

use super::condition::Truth;
use super::operand::Operand;
use super::presence::Unsettable;
use super::wrapper::Guard;
use crate::Reason;
use crate::engine::atom::Atom;
use crate::engine::scope::{Scope, Stage, Step};
use crate::engine::slot::{Domain, Finding, NO_ORIGIN, Site, Slot};
use crate::error::sentence;
use crate::kinds::Kind;
use crate::kinds::domain::Single;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    label: Step<'a>,
    set: Truth,
    /// `None` while a wrapper that only this member has is off.
    stage: Option<Stage>,
}

pub struct Selectable<'a> {
    member: Member<'a>,
    selected: bool,
    name: Option<Atom<'a>>,
}

impl Member<'_> {
    /// For a member that has no field name of its own to be called by.
    #[inline]
    pub fn called(self, name: &'static str) -> Self {
        Self { label: Step::Field(name), ..self }
    }
}

/// The strictest stage at which the members in force have a number set that is not `allowed`.
#[inline]
fn failing_stage(members: &[Member], allowed: impl Fn(usize) -> bool) -> Option<Stage> {
    let stages = || members.iter().filter_map(|member| member.stage);
    let fails = |stage| !allowed(in_force(members, stage).filter(|member| member.set.now).count());
    let (strictest, weakest) = (stages().min()?, stages().max()?);
    if fails(strictest) {
        Some(strictest)
    } else {
        (weakest != strictest && fails(weakest)).then_some(weakest)
    }
}

#[inline]
fn in_force<'a, 'b>(
    members: &'a [Member<'b>],
    stage: Stage,
) -> impl Iterator<Item = &'a Member<'b>> + Clone {
    members.iter().filter(move |member| member.stage.is_some_and(|own| own <= stage))
}

fn labels<'a, 'b: 'a>(members: impl Iterator<Item = &'a Member<'b>> + Clone) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        members.clone().enumerate().try_for_each(|(position, member)| {
            write!(f, "{}{}", if position == 0 { "" } else { ", " }, member.label)
        })
    })
}

impl<'a, S: Site> Slot<'a, S> {
    #[inline]
    pub fn member(self, guards: &[Guard]) -> Member<'a>
    where
        S::Presence: Unsettable,
    {
        self.mode(self.set(), guards)
    }

    /// One of the modes that a field lists.
    #[inline]
    pub fn mode(self, is_current: Truth, guards: &[Guard]) -> Member<'a> {
        Member {
            label: self.pair.scope.path.step,
            set: is_current,
            stage: self.under(guards).map(|slot| slot.pair.scope.stage),
        }
    }

    #[inline]
    pub fn union(self, members: &[Member]) {
        self.count(members, |set| set == 1, "union", "exactly one");
    }

    #[inline]
    pub fn zero_or_one_of(self, members: &[Member]) {
        self.count(members, |set| set <= 1, "zeroOrOneOf", "at most one");
    }

    #[inline]
    pub fn at_least_one_of(self, members: &[Member]) {
        self.count(members, |set| set >= 1, "atLeastOneOf", "at least one");
    }

    #[inline]
    fn count(
        self,
        members: &[Member],
        allowed: impl Fn(usize) -> bool,
        origin: &'static str,
        words: &str,
    ) {
        if let Some(stage) = failing_stage(members, allowed) {
            self.cold(move |slot| slot.refuse_count(members, stage, origin, words));
        }
    }

    fn refuse_count(self, members: &[Member], stage: Stage, origin: &'static str, words: &str) {
        let all = in_force(members, stage);
        let set = all.clone().filter(|member| member.set.now);
        let found = fmt::from_fn(|f| match set.clone().next() {
            Some(_) => write!(f, ", but has {}", labels(set.clone())),
            None => Ok(()),
        });
        let changed = all.clone().any(|member| member.set.changed());
        let detail = format_args!("must have {words} of {}{found}", labels(all));
        self.refuse_group(
            changed,
            self.pair.scope.at_stage(stage),
            Reason::Invalid,
            origin,
            detail,
        );
    }

    /// The member that this discriminator selects by having the value `name`.
    #[inline]
    pub fn selects<'m>(
        self,
        member: Member<'m>,
        name: &'m impl Operand<<Domain<S> as Single>::Checked>,
    ) -> Selectable<'m>
    where
        Domain<S>: Single,
    {
        Selectable { member, selected: self.single() == name.atom(), name: name.atom() }
    }

    #[inline]
    pub fn discriminated_union<D: Site>(self, discriminator: Slot<D>, members: &[Selectable]) {
        for Selectable { member, selected, name } in members {
            let Some(stage) = member.stage.filter(|_| member.set.now != *selected) else {
                continue;
            };
            let changed = discriminator.input_changed()
                || members.iter().any(|Selectable { member: other, .. }| {
                    other.stage.is_some_and(|other| other <= stage) && other.set.changed()
                });
            let name = if let Some(Atom::Text(name)) = name { name } else { "" };
            let verb = if *selected { "must be set when" } else { "may be set only when" };
            let detail = format_args!("{verb} {} is {name:?}", discriminator.pair.scope.path.step);
            let at = self.pair.scope.child(member.label).at_stage(stage);
            self.refuse_group(changed, at, Reason::Invalid, "union", detail);
        }
    }

    #[inline]
    pub fn dependent_required<A: Site<Presence: Unsettable>, B: Site<Presence: Unsettable>>(
        self,
        trigger: Slot<A>,
        dependent: Slot<B>,
    ) {
        if trigger.is_set() && !dependent.is_set() {
            self.refuse_dependent(
                trigger,
                dependent,
                Reason::Required,
                "dependentRequired",
                "must",
            );
        }
    }

    #[inline]
    pub fn dependent_forbidden<A: Site<Presence: Unsettable>, B: Site<Presence: Unsettable>>(
        self,
        trigger: Slot<A>,
        dependent: Slot<B>,
    ) {
        if trigger.is_set() && dependent.is_set() {
            self.refuse_dependent(
                trigger,
                dependent,
                Reason::Forbidden,
                "dependentForbidden",
                "may not",
            );
        }
    }

    #[cold]
    fn refuse_dependent<A: Site<Presence: Unsettable>, B: Site<Presence: Unsettable>>(
        self,
        trigger: Slot<A>,
        dependent: Slot<B>,
        reason: Reason,
        origin: &'static str,
        verb: &str,
    ) {
        let changed = trigger.set().changed() || dependent.set().changed();
        let detail = format_args!("{verb} be set when {} is set", trigger.pair.scope.path.step);
        self.refuse_group(changed, dependent.pair.scope, reason, origin, detail);
    }

    /// A group whose holder was `None` or an empty list was never judged, so it counts as changed.
    #[cold]
    fn refuse_group(
        self,
        changed: bool,
        at: Scope,
        reason: Reason,
        origin: &'static str,
        detail: fmt::Arguments,
    ) {
        let exists = self.value().is_some() || S::Kind::COLLECTION;
        let is_new =
            self.baseline().flatten().is_none_or(S::Kind::is_empty) && !self.is_unchanged();
        if exists && (changed || is_new) {
            self.report(at, Finding { reason, origin, value: None }, || sentence(detail));
        }
    }

    /// Forbids the value unless one of its `modes` is the current one.
    #[inline]
    pub fn forbid_outside(mut self, modes: &[Member], detail: &'static str) {
        if self.is_set()
            && let Some(stage) = failing_stage(modes, |current| current > 0)
        {
            self.pair.scope.stage = stage;
            self.cold(move |slot| slot.refuse_as(Reason::Forbidden, NO_ORIGIN, || detail.into()));
        }
    }
}

//! Rules on which fields or items are set: unions, dependencies and a field's modes.
//!
//! They run when that changes, whatever else happened to the values.

use std::fmt;

use validation_language::Stage;
use validation_language::tags::{Quorum, ValueTag};
use validation_language::wording::{self, ONLY, Quoted, WHEN, joined};

use super::condition::{Condition, Truth};
use super::operand::Operand;
use super::wrapper::Guard;
use crate::value::domain::Single;
use crate::value::presence::Unsettable;
use crate::value::{Domain, Kind, Site, Slot};
use crate::walk::{Atom, Finding, Flow, Scope, Step, Teller};
use crate::{FieldPath, Reason};

#[derive(Clone, Copy)]
pub struct Member<'a> {
    label: Step<'a>,
    /// The name of an item or entry, which has no step when it is absent.
    sought: Option<fn() -> String>,
    set: Truth,
    /// `None` while a wrapper that only this member has is off.
    stage: Option<Stage>,
}

/// A member, with the name that a discriminator selects it by.
pub struct Selectable<'a> {
    member: Member<'a>,
    is_selected: bool,
    name: Option<Atom<'a>>,
}

impl Member<'_> {
    /// For a member that has no field name of its own to be called by.
    #[inline]
    pub fn called(self, name: &'static str) -> Self {
        Self { label: Step::Field(name), ..self }
    }

    #[inline]
    pub fn sought(self, name: fn() -> String) -> Self {
        Self { sought: Some(name), ..self }
    }

    fn counts_at(&self, stage: Stage) -> bool {
        self.stage.is_some_and(|own| own <= stage)
    }
}

/// The strictest stage at which the members in force miss their `quorum`.
#[inline]
fn failing_stage(members: &[Member], quorum: Quorum, allows_none: bool) -> Option<Stage> {
    let allowed = |set| quorum.allows(set) || (set == 0 && allows_none);
    let stages = || members.iter().filter_map(|member| member.stage);
    let set = |stage| members.iter().filter(|it| it.counts_at(stage) && it.set.now).count();
    let (strictest, weakest) = (stages().min()?, stages().max()?);
    if !allowed(set(strictest)) {
        return Some(strictest);
    }
    (weakest != strictest && !allowed(set(weakest))).then_some(weakest)
}

/// What a message about the value at `scope` calls the part that `step` leads to.
fn label(scope: &Scope, step: Step) -> String {
    match step {
        Step::Among(condition) => wording::item_whose(scope.trail.words(condition)),
        _ => FieldPath::from_iter(step.segment()).to_string(),
    }
}

impl<'a, S: Site> Slot<'a, S> {
    #[inline]
    pub fn member(self, guards: &[Guard]) -> Member<'a>
    where
        S::Presence: Unsettable,
    {
        self.mode(self.presence(), guards)
    }

    /// One of the modes that a field lists.
    #[inline]
    pub fn mode(self, is_current: Truth, guards: &[Guard]) -> Member<'a> {
        let stage = self.under(guards).map(|slot| slot.pair.scope.stage);
        Member { label: self.pair.scope.trail.step, sought: None, set: is_current, stage }
    }

    #[inline]
    pub fn group(self, quorum: Quorum, members: &[Member]) {
        if let Some(stage) = failing_stage(members, quorum, self.demands_nothing())
            && self.must_explain_group(
                members.iter().any(|it| it.counts_at(stage) && it.set.changed()),
            )
        {
            refuse_count(Scope { stage, ..self.pair.scope }, quorum, members);
        }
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
        Selectable { member, is_selected: self.single() == name.atom(), name: name.atom() }
    }

    #[inline]
    pub fn discriminated_union<D: Site>(self, discriminator: Slot<D>, members: &[Selectable]) {
        for one @ Selectable { member, is_selected, .. } in members {
            let changed = |stage| {
                discriminator.input_changed()
                    || members
                        .iter()
                        .any(|it| it.member.counts_at(stage) && it.member.set.changed())
            };
            if let Some(stage) = member.stage.filter(|_| member.set.now != *is_selected)
                && !(self.demands_nothing() && (*is_selected || !discriminator.is_set()))
                && self.must_explain_group(changed(stage))
            {
                let at = self.pair.scope.child::<S::Mode>(member.label);
                refuse_selection(Scope { stage, ..at }, &discriminator.pair.scope, one);
            }
        }
    }

    /// `dependent_required`, or unless `required`, `dependent_forbidden`.
    #[inline]
    pub fn dependency<A: Site<Presence: Unsettable>, B: Site<Presence: Unsettable>>(
        self,
        required: bool,
        trigger: Slot<A>,
        dependent: Slot<B>,
    ) {
        if trigger.is_set()
            && dependent.is_set() != required
            && !self.demands_nothing()
            && self
                .must_explain_group(trigger.presence().changed() || dependent.presence().changed())
        {
            let at = Scope { trail: dependent.pair.scope.trail, ..self.pair.scope };
            refuse_dependent(at, required, trigger.pair.scope.trail.step);
        }
    }

    /// A group whose holder was `None` or an empty list was never judged, so it counts as changed.
    #[inline]
    fn must_explain_group(self, changed: bool) -> bool {
        let is_new =
            || self.baseline().flatten().is_none_or(S::Kind::is_empty) && !self.is_unchanged();
        (self.value().is_some() || S::Kind::COLLECTION)
            && (changed || is_new())
            && self.pair.scope.explains::<S::Mode>()
    }

    /// Forbids the value unless one of its `modes` is the current one, as `listed` tells.
    #[inline]
    pub fn forbid_outside<D: Site>(
        self,
        discriminator: Slot<D>,
        modes: &[Member],
        listed: &Condition<impl Fn(Teller) -> Truth>,
        holder: &Slot<impl Site>,
    ) {
        if self.is_set()
            && let Some(stage) = failing_stage(modes, Quorum::AtLeastOne, false)
            && (discriminator.is_set() || !self.demands_nothing())
            && self.must_explain()
        {
            let listed = holder.pair.scope.trail.words(listed);
            let scope = Scope { stage, ..self.pair.scope };
            scope.report(
                Finding::of(ValueTag::Forbidden, None),
                format_args!("{ONLY}{WHEN}{listed}"),
            );
        }
    }
}

#[cold]
fn refuse_count(scope: Scope, quorum: Quorum, members: &[Member]) {
    let in_force = members.iter().filter(|member| member.counts_at(scope.stage));
    let name =
        |member: &Member| member.sought.map_or_else(|| label(&scope, member.label), |name| name());
    let set = in_force.clone().filter(|member| member.set.now).map(name);
    let (has_any, found) = (set.clone().next().is_some(), joined(set, ", "));
    let aside = format_args!(", but has {found}");
    let finding = Finding {
        aside: has_any.then_some(aside),
        ..Finding::new(Reason::Invalid, quorum.origin())
    };
    let quorum = if scope.facts.has(Flow::PARTIAL) { Quorum::AtMostOne } else { quorum };
    scope.report(finding, format_args!("{}", quorum.demand(joined(in_force.map(name), ", "))));
}

#[cold]
fn refuse_selection(scope: Scope, discriminator: &Scope, member: &Selectable) {
    let demand = if member.is_selected { wording::presence(true) } else { ONLY };
    let name = fmt::from_fn(|f| match member.name {
        Some(Atom::Text(name)) if !discriminator.is_sensitive() => write!(f, "{}", Quoted(name)),
        _ => f.write_str(wording::CERTAIN_VALUE),
    });
    let condition = wording::is(label(&scope, discriminator.trail.step), true, name);
    let finding = Finding::new(Reason::Invalid, Quorum::ExactlyOne.origin());
    scope.report(finding, format_args!("{demand}{WHEN}{condition}"));
}

#[cold]
fn refuse_dependent(scope: Scope, required: bool, trigger: Step) {
    let finding = match required {
        true => Finding::new(Reason::Required, "dependentRequired"),
        false => Finding::new(Reason::Forbidden, "dependentForbidden"),
    };
    let condition = wording::is_set(label(&scope, trigger), true);
    scope.report(finding, format_args!("{}{WHEN}{condition}", wording::presence(required)));
}

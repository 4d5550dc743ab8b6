//! The value that a list of tags works on. Each rule is a method of [`Slot`], in `rules`.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use super::equality::{Window, same_leaf};
use super::flow::Flow;
use super::scope::{Scope, Stage, Step};
use super::value::Peel;
use crate::error::{Shown, sentence};
use crate::kinds::{Compare, Kind, Refine};
use crate::rules::presence::Presence;
use crate::{Error, Reason, RuleId};

/// Create or update. In a create, all that reads the stored value compiles to nothing.
pub trait Mode {
    const UPDATE: bool;
}

pub struct Create;

impl Mode for Create {
    const UPDATE: bool = false;
}

pub struct Update;

impl Mode for Update {
    const UPDATE: bool = true;
}

/// All that is known about a slot at compile time.
pub trait Site {
    type Leaf: ?Sized;
    /// What rules take the value for.
    type Kind: Compare<Leaf = Self::Leaf>;
    /// What decides whether it changed. A nested or conditional tag refines only `Kind`.
    type Equality: Compare<Leaf = Self::Leaf>;
    type Presence: Presence;
    type Mode: Mode;
}

pub struct Of<K, P, U, E = K>(PhantomData<(K, P, U, E)>);

impl<K: Compare, P: Presence, U: Mode, E: Compare<Leaf = K::Leaf>> Site for Of<K, P, U, E> {
    type Leaf = K::Leaf;
    type Kind = K;
    type Equality = E;
    type Presence = P;
    type Mode = U;
}

pub type Domain<S> = <<S as Site>::Kind as Kind>::Domain;

type Refined<S, R> = Of<
    <<S as Site>::Kind as Kind>::Refined<R>,
    <S as Site>::Presence,
    <S as Site>::Mode,
    <S as Site>::Equality,
>;

/// A leaf beside its stored counterpart.
pub struct Pair<'a, L: ?Sized> {
    pub(crate) scope: Scope<'a>,
    pub(crate) new: Option<&'a L>,
    /// `None` if there is no counterpart, `Some(None)` if the counterpart is `None`.
    pub(crate) old: Option<Option<&'a L>>,
    pub(crate) window: Window,
}

pub struct Slot<'a, S: Site> {
    pub(crate) pair: Pair<'a, S::Leaf>,
    pub(crate) rule: Option<&'static RuleId>,
}

impl<L: ?Sized> Copy for Pair<'_, L> {}

impl<L: ?Sized> Clone for Pair<'_, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Site> Copy for Slot<'_, S> {}

impl<S: Site> Clone for Slot<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, L: ?Sized> Pair<'a, L> {
    #[inline]
    pub(crate) fn with(self, facts: Flow) -> Self {
        let window = if facts.has(Flow::RECHECK) { Window::ALL } else { self.window };
        Self { scope: self.scope.with(facts), window, ..self }
    }

    /// Whether what did not change is judged all the same.
    #[inline]
    pub(crate) fn rechecks(&self) -> bool {
        self.scope.facts.has(Flow::RECHECK)
    }
}

impl<'a, S: Site> Slot<'a, S> {
    #[inline]
    pub fn new(pair: Pair<'a, S::Leaf>) -> Self {
        Self { pair, rule: None }
    }

    #[inline]
    pub(crate) fn of<T, V>(scope: Scope<'a>, new: Option<&'a T>, old: Option<&'a T>) -> Self
    where
        T: Peel<V, Kind: Kind<Leaf = S::Leaf>> + ?Sized,
    {
        let scope = scope.with(Flow::SENSITIVE.when(T::SENSITIVE));
        let new = if let Some(new) = new { T::leaf(new) } else { None };
        let old = if S::Mode::UPDATE
            && let Some(old) = old
        {
            Some(T::leaf(old))
        } else {
            None
        };
        Self { pair: Pair { scope, new, old, window: Window::ALL }, rule: None }
    }

    /// The slot, unless its value is `None`.
    #[inline]
    pub fn present(self) -> Option<Self> {
        self.pair.new.map(|_| self)
    }

    #[inline]
    pub fn value(&self) -> Option<&'a S::Leaf> {
        self.pair.new
    }

    /// The stored value, if it has a counterpart that is not `None`.
    #[inline]
    pub fn stored(&self) -> Option<&'a S::Leaf> {
        self.counterpart().flatten()
    }

    #[inline]
    pub(crate) fn counterpart(&self) -> Option<Option<&'a S::Leaf>> {
        if S::Mode::UPDATE { self.pair.old } else { None }
    }

    /// The counterpart that excuses what did not change.
    #[inline]
    pub(crate) fn baseline(&self) -> Option<Option<&'a S::Leaf>> {
        self.counterpart().filter(|_| !self.pair.rechecks())
    }

    #[inline]
    pub(crate) fn with(self, facts: Flow) -> Self {
        Self { pair: self.pair.with(facts), ..self }
    }

    /// The slot, unless it is known to be unchanged.
    ///
    /// Structs are not compared here, since their fields will be. A rule that fails on one asks
    /// [`is_unchanged`](Self::is_unchanged) before it reports.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn changed(mut self) -> Option<Self> {
        if !S::Mode::UPDATE {
            return Some(self);
        }
        let depth = self.pair.scope.depth();
        match (self.pair.new, self.baseline()) {
            (Some(new), Some(Some(old))) => {
                self.pair.window = S::Equality::changes(new, old, depth)?
            }
            (None, Some(None)) => return None,
            _ => {}
        }
        Some(self)
    }

    #[inline]
    pub(crate) fn is_unchanged(&self) -> bool {
        self.baseline().is_some_and(|old| self.equals(old))
    }

    #[inline]
    pub(crate) fn equals(&self, other: Option<&S::Leaf>) -> bool {
        same_leaf::<S::Equality>(self.pair.new, other, self.pair.scope.depth())
    }

    /// The slot for the tags behind the gates, unless `gates` stopped them.
    #[inline]
    pub fn after(self, gates: Flow) -> Option<Self> {
        let advisory = gates.has(Flow::ADVISORY_STOP | Flow::ADVISORY_FRESH)
            && self.pair.scope.stage != Stage::Enforced;
        let gates = if advisory { gates.for_advisory_tags() } else { gates };
        (!gates.has(Flow::STOP)).then(|| self.with(gates))
    }

    /// The same value, as a `format` or a list identity beside the coming tags describes it.
    #[inline]
    pub fn refine<R: Refine>(self) -> Slot<'a, Refined<S, R>>
    where
        <S::Kind as Kind>::Refined<R>: Compare,
    {
        Slot::new(self.pair)
    }

    /// An enum's slot for the tags of its variant. Another variant is no counterpart.
    #[inline]
    pub fn variant(&'a self, step: Step<'a>) -> Self {
        let same_variant = |old: &Option<&S::Leaf>| {
            old.and_then(S::Kind::atom) == self.pair.new.and_then(S::Kind::atom)
        };
        let scope = self.pair.scope.child(step);
        Self::new(Pair { scope, old: self.counterpart().filter(same_variant), ..self.pair })
    }

    /// The same slot, ready for the slots of its fields.
    #[inline]
    pub fn anchored(&'a self) -> Self {
        Self::new(Pair { scope: self.pair.scope.child(Step::Stay), ..self.pair })
    }

    /// Keeps this value, and all under it, out of errors.
    #[inline]
    pub fn sensitive(self) -> Self {
        self.with(Flow::SENSITIVE)
    }

    /// Names the tag that the next rule stands for.
    #[inline]
    pub fn rule(self, rule: &'static RuleId) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Leaves the fast path. Handing over a copy that is made here lets the slot itself stay in
    /// registers while nothing fails.
    #[inline]
    pub(crate) fn cold(self, failure: impl FnOnce(Self)) {
        #[cold]
        #[inline(never)]
        fn call(failure: impl FnOnce()) {
            failure();
        }
        let Self { pair, rule } = self;
        call(move || failure(Self { pair, rule }));
    }

    /// Reports a failed rule, unless the value is unchanged.
    pub(crate) fn refuse(self, reason: Reason, origin: &'static str, detail: fmt::Arguments) {
        self.refuse_as(reason, origin, || sentence(detail));
    }

    pub(crate) fn refuse_as(
        self,
        reason: Reason,
        origin: &'static str,
        detail: impl FnOnce() -> Cow<'static, str>,
    ) {
        if !self.is_unchanged() {
            let quoted = !matches!(reason, Reason::Required | Reason::Forbidden | Reason::TooLong);
            let value = self.pair.new.filter(|_| quoted).and_then(S::Kind::show);
            self.report(self.pair.scope, Finding { reason, origin, value }, detail);
        }
    }

    #[inline]
    pub(crate) fn report(
        &self,
        at: Scope,
        finding: Finding,
        detail: impl FnOnce() -> Cow<'static, str>,
    ) {
        at.run.report(at.stage, || {
            let mut error = Error::new(finding.reason, at.path(), detail());
            error.value = finding.value.filter(|_| !at.is_sensitive());
            error.rule = self.rule;
            if finding.origin.is_empty() { error } else { error.with_origin(finding.origin) }
        });
    }
}

/// An error, but for its path and detail.
pub(crate) struct Finding {
    pub reason: Reason,
    /// [`NO_ORIGIN`] where the reason alone names the rule.
    pub origin: &'static str,
    pub value: Option<Shown>,
}

pub(crate) const NO_ORIGIN: &str = "";

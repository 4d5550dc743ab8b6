//! The value that a list of tags works on.

use std::marker::PhantomData;

use validation_language::Stage;

use super::peel::same_leaf;
use super::presence::Presence;
use super::{Compare, Kind, Leaf, Refine, Rule, Value};
use crate::RuleId;
use crate::error::Shown;
use crate::walk::{Atom, Flow, Likeness, Mode, Scope, Step, Window, Wording, when};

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

pub struct Of<K, P, M, E = K>(PhantomData<(K, P, M, E)>);

impl<K: Compare, P: Presence, M: Mode, E: Compare<Leaf = K::Leaf>> Site for Of<K, P, M, E> {
    type Leaf = K::Leaf;
    type Kind = K;
    type Equality = E;
    type Presence = P;
    type Mode = M;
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
    pub pair: Pair<'a, S::Leaf>,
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

impl<L: ?Sized> Pair<'_, L> {
    /// Applies what `gates` decided, and says whether the tags behind them run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pass(&mut self, gates: Flow) -> bool {
        let is_advisory = !matches!(self.scope.stage, Stage::Enforced);
        let gates = if is_advisory { gates.for_advisory_tags() } else { gates };
        self.scope.facts = self.scope.facts.and(gates);
        if gates.has(Flow::RECHECK) {
            self.window = Window::ALL;
        }
        !gates.has(Flow::STOP)
    }

    /// Whether what did not change is judged all the same.
    #[inline]
    pub(crate) fn rechecks(&self) -> bool {
        self.scope.facts.has(Flow::RECHECK)
    }
}

impl<'a, S: Site> Slot<'a, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, rule: impl Rule<S>) -> Flow {
        rule.apply(self)
    }

    /// The slot for the tags behind the gates, unless `gates` stopped them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn after(mut self, gates: Flow) -> Option<Self> {
        if self.pair.pass(gates) { Some(self) } else { None }
    }

    /// Runs the rules of its type, `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn descend<T: Value<V, Kind: Kind<Leaf = S::Leaf>> + ?Sized, V>(self) {
        T::descend::<S::Mode, S::Kind>(self.pair);
    }

    /// Ends a newtype's tags: runs those of `T`, which it holds, and passes on what the gates decided.
    #[inline]
    pub fn unwrap<T: Value<V> + ?Sized, V>(self) -> Flow
    where
        S: Site<Leaf = Leaf<T, V>>,
    {
        self.pair.scope.facts | T::check_wrappers::<S::Mode>(self.pair)
    }

    /// The slot, unless its value is `None`.
    #[inline]
    pub fn present(self) -> Option<Self> {
        if self.pair.new.is_some() { Some(self) } else { None }
    }

    #[inline(always)]
    pub fn value(&self) -> Option<&'a S::Leaf> {
        self.pair.new
    }

    /// The value, unless it is `None` or a string that does not parse, which its format reports.
    #[inline]
    pub(crate) fn single(&self) -> Option<Atom<'a>> {
        S::Kind::atom(self.pair.new?)
    }

    pub(crate) fn shown(&self) -> Option<Shown> {
        S::Kind::show(self.pair.new?)
    }

    /// The stored value, if it has a counterpart that is not `None`.
    #[inline]
    pub fn stored(&self) -> Option<&'a S::Leaf> {
        self.counterpart()?
    }

    #[inline]
    pub(crate) fn counterpart(&self) -> Option<Option<&'a S::Leaf>> {
        if S::Mode::UPDATE { self.pair.old } else { None }
    }

    /// The counterpart that excuses what did not change.
    #[inline]
    pub(crate) fn baseline(&self) -> Option<Option<&'a S::Leaf>> {
        if self.pair.rechecks() { None } else { self.counterpart() }
    }

    /// The counterpart for a transition rule. A malformed one is none, so that it can be repaired.
    #[inline]
    pub(crate) fn predecessor(&self) -> Option<Option<&'a S::Leaf>> {
        self.counterpart().filter(|old| !old.is_some_and(S::Kind::is_malformed))
    }

    #[inline]
    pub(crate) fn with(mut self, facts: Flow) -> Self {
        self.pair.pass(facts);
        self
    }

    /// The slot, unless nothing tells its value from the stored one.
    ///
    /// Structs are not compared here, since their fields will be. A rule that fails asks
    /// [`must_explain`](Self::must_explain) before it reports.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn changed(mut self) -> Option<Self> {
        let window = when!(
            <S::Mode as Mode>::Update,
            match (self.pair.new, self.baseline()) {
                (Some(new), Some(Some(old))) => {
                    S::Equality::changes(new, old, self.pair.scope.comparison(Likeness::Exact))
                }
                (None, Some(None)) => None,
                _ => Some(self.pair.window),
            }
        );
        if let Some(window) = window {
            self.pair.window = window?;
        }
        Some(self)
    }

    #[inline]
    pub(crate) fn is_unchanged(&self) -> bool {
        S::Mode::UPDATE && self.baseline().is_some_and(|old| self.is(Likeness::Equal, old))
    }

    /// Whether the value is that much like a stored one.
    #[inline]
    pub(crate) fn is(&self, likeness: Likeness, old: Option<&S::Leaf>) -> bool {
        let (scope, new) = (&self.pair.scope, self.pair.new);
        let (empty_counts, comparison) =
            (scope.facts.has(Flow::EMPTY_COUNTS), scope.comparison(likeness));
        when!(
            <S::Mode as Mode>::Update,
            same_leaf::<S::Equality>(new, old, empty_counts, comparison)
        ) == Some(true)
    }

    /// Notes that a rule failed, and says whether to write its error. An unchanged value has none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn must_explain(self) -> bool {
        #[cold]
        #[inline(never)]
        fn changed<S: Site>(slot: Slot<'_, S>) -> bool {
            !slot.is_unchanged()
        }
        self.pair.scope.explains::<S::Mode>()
            && !matches!(when!(<S::Mode as Mode>::Update, changed(self)), Some(false))
    }

    /// The same value, as a `format` or a list identity beside the coming tags describes it.
    #[inline]
    pub fn refine<R: Refine>(self) -> Slot<'a, Refined<S, R>>
    where
        <S::Kind as Kind>::Refined<R>: Compare,
    {
        Slot { pair: self.pair }
    }

    /// An enum's slot for the tags of its variant. Another variant is no counterpart.
    #[inline]
    pub fn variant(&'a self, step: Step<'a>) -> Self {
        let same_variant = |old: &Option<&S::Leaf>| old.and_then(S::Kind::atom) == self.single();
        let scope = self.pair.scope.child::<S::Mode>(step);
        Self { pair: Pair { scope, old: self.counterpart().filter(same_variant), ..self.pair } }
    }

    /// Keeps this value, and all under it, out of errors.
    #[inline]
    pub fn sensitive(self) -> Self {
        self.with(Flow::SENSITIVE)
    }

    /// Names the tag that the next rule stands for.
    #[inline(always)]
    pub fn named(mut self, rule: &'static RuleId) -> Self {
        self.pair.scope.rule = Some(rule);
        self
    }

    #[inline(always)]
    pub fn worded(mut self, wording: &'static Wording) -> Self {
        self.pair.scope.wording = Some(wording);
        self
    }
}

//! Wrappers, which decide whether the tags inside them run and how strictly they count.

use validation_language::Stage;

use crate::value::{Pair, Site, Slot};
use crate::walk::{Flow, Mode, Run, Scope, Step, Window, when};

/// Whether the stored value excuses the new one from the stricter tags.
#[derive(Clone, Copy)]
pub struct Allowance(pub bool);

#[derive(Clone, Copy)]
pub enum Guard<'a> {
    IfEnabled(&'a str),
    IfDisabled(&'a str),
    IfSubresource(&'a str),
    IfNotSubresource(&'a str),
    Alpha,
    Beta,
    Warn,
    Tightened(Allowance),
    /// One side of `relaxed`: its option, and whether these are the looser tags.
    Relaxed(&'a str, Allowance, bool),
    /// A wrapper whose outcome a probe takes for granted.
    Assumed(bool),
}

impl Guard<'_> {
    /// `None` if the tags do not run at all.
    #[inline]
    fn stage(self, scope: &Scope) -> Option<Stage> {
        let operation = scope.run().operation;
        let holds = |Allowance(earned)| earned && !scope.facts.has(Flow::NO_ALLOWANCE);
        let only_if = |holds: bool| holds.then_some(Stage::Enforced);
        match self {
            Self::IfEnabled(option) => only_if(operation.is_enabled(option)),
            Self::IfDisabled(option) => only_if(!operation.is_enabled(option)),
            Self::IfSubresource(path) => only_if(operation.is_subresource(path)),
            Self::IfNotSubresource(path) => only_if(!operation.is_subresource(path)),
            Self::Relaxed(option, allowance, loose) => {
                only_if((holds(allowance) || operation.is_enabled(option)) == loose)
            }
            Self::Assumed(on) => only_if(on),
            _ if operation.enforce_all => Some(Stage::Enforced),
            Self::Alpha => Some(Stage::Shadowed),
            Self::Beta if operation.shadow_beta => Some(Stage::Shadowed),
            Self::Warn => Some(Stage::Warned),
            Self::Tightened(allowance) if holds(allowance) => Some(Stage::Warned),
            Self::Beta | Self::Tightened(_) if operation.lift_new_rules => Some(Stage::Lifted),
            Self::Beta | Self::Tightened(_) => Some(Stage::Enforced),
        }
    }
}

impl<S: Site> Slot<'_, S> {
    /// The slot for the tags inside these wrappers, if they run.
    #[inline]
    pub fn under(mut self, guards: &[Guard]) -> Option<Self> {
        let scope = &mut self.pair.scope;
        for guard in guards {
            scope.stage = scope.stage.max(guard.stage(scope)?);
        }
        self.after(self.pair.scope.facts)
    }

    /// Whether a list identity inside these wrappers holds for the tags outside them.
    #[inline]
    pub fn enforces(self, guards: &[Guard]) -> bool {
        guards
            .iter()
            .all(|guard| guard.stage(&self.pair.scope).is_some_and(|stage| stage <= Stage::Lifted))
    }

    /// What gates inside a wrapper mean outside it. One that is not enforced must leave the
    /// enforced tags as they would be without it.
    #[inline]
    pub fn staged(self, gates: Flow) -> Flow {
        match self.pair.scope.stage {
            Stage::Enforced => gates,
            Stage::Lifted => gates.only_advisory(Flow::FAIL),
            Stage::Warned | Stage::Shadowed | Stage::Dormant => gates.only_advisory(gates),
        }
    }

    #[inline]
    pub fn tightened(self, tags: impl FnOnce(Slot<'_, S>)) -> Allowance {
        self.allowance(|| self.stored_fails(tags))
    }

    #[inline]
    pub fn relaxed(
        self,
        from: impl FnOnce(Slot<'_, S>),
        to: impl FnOnce(Slot<'_, S>),
    ) -> Allowance {
        self.allowance(|| self.stored_fails(from) && !self.stored_fails(to))
    }

    /// An unchanged value needs none, which spares it the tags' work.
    #[inline]
    fn allowance(&self, is_earned: impl FnOnce() -> bool) -> Allowance {
        let earned = when!(<S::Mode as Mode>::Update, {
            self.counterpart().is_some() && !self.is_unchanged() && is_earned()
        });
        Allowance(earned == Some(true))
    }

    fn stored_fails(self, tags: impl FnOnce(Slot<'_, S>)) -> bool {
        let (run, own) = (Run::silent(self.pair.scope.run().operation), self.pair.scope);
        let start = Scope { level: own.level, ..Scope::start(&run) };
        let scope = start
            .child::<S::Mode>(Step::Stay)
            .with(Flow::PARTIAL.when(own.facts.has(Flow::PARTIAL)));
        tags(Slot { pair: Pair { scope, ..self.as_stored().pair } });
        run.has_errors.get()
    }

    /// The stored value, as if it were being created.
    #[inline]
    pub fn as_stored(self) -> Self {
        Self { pair: Pair { new: self.stored(), old: None, window: Window::ALL, ..self.pair } }
    }
}

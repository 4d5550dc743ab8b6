//! Writes a check as one CEL expression, for a CRD or a policy alike.

mod equal;
mod predicates;
mod scalar;
mod scope;
mod user;
mod value;

pub(super) use scope::Scope;
pub(super) use user::UserRule;
pub(super) use value::Value;

use super::Obstacle;
use super::cel::{Dialect, Expr, FALSE, TRUE, all, any, constant, word};
use super::check::{Allowance, Check, Guard, Input, Test};
use super::place::Place;
use super::shape::Kind;

/// An input that is larger than this, such as a container, is compared as it is written.
const MAX_LEAVES: usize = 16;

/// How an expression tells that the inputs of a failing check did not change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ratchet {
    /// As the runtime does.
    Semantic,
    /// By how they are written, which takes less.
    Verbatim,
    /// It does not: that is left to the API server.
    Off,
}

/// A check against the stored object, if there is one.
#[derive(Clone, Copy)]
pub(super) struct Renderer<'r, 'a> {
    pub old: Option<&'r Scope<'a>>,
    pub ratchet: Ratchet,
}

impl<'a> Renderer<'_, 'a> {
    pub const CREATE: Self = Self { old: None, ratchet: Ratchet::Off };

    /// Whether `new` passes the check.
    pub fn check(self, check: &Check, new: &Scope<'a>) -> Expr {
        new.for_all(&check.subject, &|new| {
            let guards = all(check.guards.iter().map(|guard| self.guard(guard, new)));
            let passes = match check.test.is_transition() {
                true => self.transition(check, new),
                false => predicates::holds(&check.test, new, None) | self.excused(check, new),
            };
            !is_judged(check, new) | !guards | passes
        })
    }

    fn transition(self, check: &Check, new: &Scope<'a>) -> Expr {
        let Some(old) = self.old else { return TRUE };
        let mut lists = check.subject.0.iter().rev().skip(1);
        if lists.any(|(_, shape)| matches!(&shape.kind, Kind::List(list) if list.lenient && !list.keys.is_empty())) {
            return Obstacle::SharedKeys.into();
        }
        let paired = |holds: &dyn Fn(&Scope<'a>) -> Expr| {
            old.for_counterpart(new, &check.subject, None, &|old| {
                is_judged(check, old) & holds(old)
            })
        };
        // Only a user's rule can refuse what did not change.
        let excused =
            if matches!(check.test, Test::Cel(_)) { self.excused(check, new) } else { FALSE };
        !paired(&|_| TRUE) | paired(&|old| predicates::holds(&check.test, new, Some(old))) | excused
    }

    fn excused(self, check: &Check, new: &Scope<'a>) -> Expr {
        let Some(old) = self.old.filter(|_| self.ratchet != Ratchet::Off) else { return FALSE };
        let same = |a: &Value<'a>, b: &Value<'a>| match self.ratchet {
            Ratchet::Semantic if a.shape.leaves() <= MAX_LEAVES => a.equals(b),
            _ => a.is_verbatim(b),
        };
        // An item with no key pairs only with an equal one, so nothing inside it has changed.
        let holds_inputs = |item: &Place| check.places().iter().all(|place| place.is_within(item));
        if let Some(item) = check.subject.keyless_item().filter(holds_inputs) {
            return old.for_counterpart(new, &item, Some(&same), &|_| TRUE);
        }
        old.for_counterpart(new, &check.subject, Some(&same), &|old| {
            let unchanged = |input: &Input| match input {
                Input::Value(place) => same(&new.get(place), &old.get(place)),
                Input::IsThere(place) => {
                    new.get(place).is_there().equals(old.get(place).is_there())
                }
                Input::IsSet(place) => new.get(place).is_set().equals(old.get(place).is_set()),
                Input::Is(place, values) => {
                    new.get(place).is_among(values).equals(old.get(place).is_among(values))
                }
                Input::Filled(place) => old.get(place).is_set() | !new.get(place).is_set(),
            };
            let unchanged = match check.test {
                Test::Unique { .. } => predicates::no_new_repeats(new.value(), old.value()),
                _ => all(check.inputs.iter().map(unchanged)),
            };
            let guards = check.guards.iter().filter(|guard| !guard.is_about_request());
            is_judged(check, old)
                & all(guards.map(|guard| Self::CREATE.guard(guard, old)))
                & unchanged
        })
    }

    fn guard(self, guard: &Guard, scope: &Scope<'a>) -> Expr {
        match guard {
            Guard::Set(place) => scope.get(place).is_set(),
            Guard::Is(place, values) => scope.get(place).is_among(values),
            Guard::Subresource(_) if scope.value().dialect == Dialect::Crd => {
                Obstacle::Subresource.into()
            }
            Guard::Subresource(name) => {
                word("request.?subResource.orValue('')").equals(constant(name.as_str()))
            }
            Guard::Allowed(allowance) => self.allowed(allowance, scope),
            Guard::Not(inner) => !self.guard(inner, scope),
            Guard::Any(guards) => any(guards.iter().map(|guard| self.guard(guard, scope))),
            Guard::Same(pair) => self.guard(&pair[0], scope).equals(self.guard(&pair[1], scope)),
        }
    }

    fn allowed(self, allowance: &Allowance, new: &Scope<'a>) -> Expr {
        let Some(old) = self.old else { return FALSE };
        old.for_counterpart(new, &allowance.place, None, &|old| {
            let passes =
                |checks: &[Check]| all(checks.iter().map(|check| Self::CREATE.check(check, old)));
            !passes(&allowance.fails) & passes(&allowance.passes)
        })
    }
}

/// Whether the subject is there for the test to look at.
fn is_judged(check: &Check, scope: &Scope) -> Expr {
    if check.test.sees_none() { scope.value().reached.clone() } else { scope.value().is_some() }
}

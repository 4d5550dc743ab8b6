//! Writes a constraint as one CEL expression, for a CRD or a policy alike.

mod equal;
mod lists;
mod predicates;
mod scalar;
mod scope;
mod selection;
mod user;
mod value;

pub(super) use scope::Scope;
pub(super) use value::Value;

use super::Obstacle;
use super::cel::{Expr, FALSE, Macro, Op, TRUE, all, any, constant, word};
use super::pieces::pieces;
use crate::model::{Allowance, Constraint, Guard, Input, Kind, Place, Shape, Test};

/// An input that is larger than this, such as a container, is compared as it is written.
const MAX_LEAVES: usize = 16;

/// How an expression tells that the inputs of a failing constraint did not change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ratchet {
    /// As the runtime does.
    Semantic,
    /// By how they are written, which takes less.
    Verbatim,
    /// It does not: that is left to the API server.
    Off,
}

/// A constraint against the stored object, if there is one.
#[derive(Clone, Copy)]
pub(super) struct Renderer<'r, 'a> {
    pub old: Option<&'r Scope<'a>>,
    pub ratchet: Ratchet,
}

impl<'a> Renderer<'_, 'a> {
    pub const CREATE: Self = Self { old: None, ratchet: Ratchet::Off };

    /// Whether `new` meets the constraint.
    pub fn check(self, constraint: &Constraint, new: &Scope<'a>) -> Expr {
        if constraint.is_approximate {
            return Obstacle::Unsupported.into();
        }
        new.for_all(&constraint.subject, &|new| {
            let guards = all(constraint.guards().map(|guard| self.guard(&guard, new)));
            let passes = match constraint.test.is_transition() {
                true => self.transition(constraint, new),
                false => {
                    predicates::holds(&constraint.test, new, None) | self.excused(constraint, new)
                }
            };
            !is_judged(constraint, new) | !guards | passes
        })
    }

    /// A message that says more than the constraint's own, for an object that fails it.
    pub fn message(self, constraint: &Constraint, new: &Scope<'a>) -> Option<Expr> {
        let Constraint { subject, test, is_worded, message, .. } = constraint;
        let value = |scope: &Scope<'a>| predicates::assumed(test, &scope.get(subject));
        match test {
            _ if *is_worded || subject.is_sensitive() => None,
            Test::Cel(_) if subject.shape().holds_secret() => None,
            Test::Cel(user) => Some(user::convert(
                user.message_expression.as_ref()?,
                user.optional_old_self,
                &value(new),
                self.old.map(value).as_ref(),
            )),
            Test::Unique(identity) => lists::naming_repeat(message, &value(new), identity),
            _ => None,
        }
    }

    fn transition(self, constraint: &Constraint, new: &Scope<'a>) -> Expr {
        let on_create = match &constraint.test {
            Test::Cel(user) if user.optional_old_self => {
                predicates::holds(&constraint.test, new, None)
            }
            _ => TRUE,
        };
        let Some(old) = self.old else { return on_create };
        if constraint.subject.lists().any(|(list, _)| list.lenient && !list.keys.is_empty()) {
            return Obstacle::SharedKeys.into();
        }
        let is_users = matches!(constraint.test, Test::Cel(_));
        let paired = |holds: &dyn Fn(&Scope<'a>) -> Expr| {
            old.for_counterpart(new, &constraint.subject, None, &|old| {
                let read =
                    constraint.inputs.iter().filter(|it| is_users && matches!(it, Input::Value(_)));
                is_judged(constraint, old)
                    & !any(read.map(|it| old.get(it.place()).is_malformed()))
                    & holds(old)
            })
        };
        // Only a user's rule can refuse what did not change.
        let excused = if is_users { self.excused(constraint, new) } else { FALSE };
        (!paired(&|_| TRUE) & on_create)
            | paired(&|old| predicates::holds(&constraint.test, new, Some(old)))
            | excused
    }

    fn excused(self, constraint: &Constraint, new: &Scope<'a>) -> Expr {
        let Some(old) = self.old.filter(|_| self.ratchet != Ratchet::Off) else { return FALSE };
        let same = |a: &Value<'a>, b: &Value<'a>| match self.ratchet {
            // A string that does not parse equals only itself.
            _ if constraint.source.name == "format" && a.shape.unit().is_some() => a.is_verbatim(b),
            Ratchet::Semantic if leaves(&a.shape) <= MAX_LEAVES => a.equals(b),
            _ => a.is_verbatim(b),
        };
        // An item with no key pairs only with an equal one, so nothing inside it has changed.
        let holds_inputs =
            |item: &Place| constraint.places().iter().all(|place| place.is_within(item));
        if let Some(item) = constraint.subject.keyless_item().filter(holds_inputs) {
            return old.for_counterpart(new, &item, Some(&same), &|_| TRUE);
        }
        old.for_counterpart(new, &constraint.subject, Some(&same), &|old| {
            let unchanged = |same| {
                all(constraint
                    .inputs
                    .iter()
                    .map(|input| self.is_unchanged(input, constraint, [new, old], same)))
            };
            let unchanged = match &constraint.test {
                Test::Unique(identity) => {
                    lists::has_no_new_repeats(new.value(), old.value(), identity)
                }
                // The rule may tell two spellings apart, so a new one is excused only if the stored one failed.
                Test::Cel(_) => match (unchanged(&Value::is_verbatim), unchanged(&same)) {
                    (verbatim, equal) if verbatim == equal => equal,
                    (verbatim, equal) => {
                        verbatim | (equal & !predicates::holds(&constraint.test, old, Some(old)))
                    }
                },
                _ => unchanged(&same),
            };
            let guards = constraint.guards().filter(|guard| !guard.is_about_request());
            is_judged(constraint, old)
                & all(guards.map(|guard| Self::CREATE.guard(&guard, old)))
                & unchanged
        })
    }

    fn is_unchanged(
        self,
        input: &Input,
        constraint: &Constraint,
        scopes: [&Scope<'a>; 2],
        same: scope::Same<'_, 'a>,
    ) -> Expr {
        let ([new, old], is_exact) =
            (scopes.map(|scope| scope.get(input.place())), self.ratchet == Ratchet::Semantic);
        match input {
            Input::Parts(_, reads) if is_exact && !reads.of_items().whole => {
                new.reads_alike(&old, reads) | same(&new, &old)
            }
            Input::Value(_) | Input::Parts(..) => same(&new, &old),
            Input::Names(_) if is_exact => {
                let [new, old] = [new.or_empty(), old.or_empty()];
                lists::is_subset(&new, &old, false) & lists::is_subset(&old, &new, false)
            }
            // It takes less to see that the stored value failed too.
            Input::Names(_) => !predicates::holds(&constraint.test, scopes[1], None),
            Input::IsThere(_) => new.is_there().equals(old.is_there()),
            Input::IsSet(_) => new.is_set().equals(old.is_set()),
            Input::Is(_, values) => new.is_among(values).equals(old.is_among(values)),
            Input::Filled(_) => old.is_set() | !new.is_set(),
        }
    }

    fn guard(self, guard: &Guard, scope: &Scope<'a>) -> Expr {
        match guard {
            Guard::Set(place) => scope.get(place).is_set(),
            Guard::Is(place, values) => scope.get(place).is_among(values),
            Guard::Contains(place, value) => scope
                .get(place)
                .or_empty()
                .each(Macro::Exists, |it| it.is_among(std::slice::from_ref(value))),
            Guard::Some(place, condition) => {
                scope.get(place).or_empty().each(Macro::Exists, |item| item.meets(condition))
            }
            Guard::Subresource(_) if scope.value().dialect.is_crd => Obstacle::Subresource.into(),
            Guard::Subresource(name) => {
                let written = Op::MaybeSelect(validation_cel::Member::unescaped("subResource"))
                    .of([word("request")]);
                written.call("orValue", [constant("")]).equals(constant(name.as_str()))
            }
            Guard::Allowed(allowance) => self.allowed(allowance, scope),
            Guard::Not(inner) => !self.guard(inner, scope),
            Guard::All(guards) => all(guards.iter().map(|guard| self.guard(guard, scope))),
            Guard::Any(guards) => any(guards.iter().map(|guard| self.guard(guard, scope))),
        }
    }

    fn allowed(self, allowance: &Allowance, new: &Scope<'a>) -> Expr {
        let Some(old) = self.old else { return FALSE };
        old.for_counterpart(new, &allowance.place, None, &|old| {
            let passes = |constraints: &[Constraint]| {
                let dialect = old.value().dialect.untyped();
                let pieces = constraints.iter().flat_map(|it| pieces(it.clone(), dialect));
                all(pieces.map(|piece| Self::CREATE.check(&piece, old)))
            };
            !passes(&allowance.fails) & passes(&allowance.passes)
        })
    }
}

/// Whether the subject is there for the test to look at.
fn is_judged(constraint: &Constraint, scope: &Scope) -> Expr {
    if constraint.test.sees_none() {
        scope.value().reached.clone()
    } else {
        scope.value().is_some()
    }
}

/// How many comparisons it takes to spell out equality, roughly.
fn leaves(shape: &Shape) -> usize {
    match (&shape.kind, shape.element()) {
        _ if shape.hidden.is_some() => MAX_LEAVES + 1,
        (_, Some(element)) => 2 + leaves(element),
        (Kind::Struct(members), _) => members.iter().map(|member| leaves(&member.shape)).sum(),
        _ => {
            1 + shape.variants().iter().map(|variant| leaves(&variant.content.shape)).sum::<usize>()
        }
    }
}

//! Finds what type variables stand for, as the API server's checker does.

use std::cell::Cell;

use crate::types::Type;

/// The most parts of types that one question may visit. A short rule can build a huge type.
const MAX_VISITS: usize = 500;

#[derive(Default)]
pub(super) struct Inference {
    bindings: Vec<Option<Type>>,
    /// The bindings that the current attempt replaced.
    replaced: Vec<(usize, Option<Type>)>,
    visits: Cell<usize>,
    gave_up: Cell<bool>,
}

impl Inference {
    pub fn fresh(&mut self) -> Type {
        self.bindings.push(None);
        Type::Variable(self.bindings.len() - 1)
    }

    /// Whether a type was too large, so that answers mean nothing.
    pub fn gave_up(&self) -> bool {
        self.gave_up.get()
    }

    /// Whether each type can be the one beside it. Unless all can, nothing is learnt.
    pub fn unify<'a>(&mut self, pairs: impl IntoIterator<Item = (&'a Type, &'a Type)>) -> bool {
        self.visits.set(0);
        self.replaced.clear();
        let fits = pairs.into_iter().all(|(given, wanted)| self.assign(given, wanted));
        while !fits && let Some((variable, binding)) = self.replaced.pop() {
            self.bindings[variable] = binding;
        }
        fits
    }

    /// The type with all that is known filled in.
    pub fn resolve(&self, of: &Type) -> Type {
        self.visits.set(0);
        self.fill(of, &mut Type::Variable)
    }

    /// The same, with `dyn` for what was never learnt.
    pub fn conclude(&self, of: &Type) -> Type {
        self.visits.set(0);
        self.fill(of, &mut |_| Type::Dyn)
    }

    fn may_visit(&self) -> bool {
        self.visits.set(self.visits.get() + 1);
        self.gave_up.set(self.gave_up() || self.visits.get() > MAX_VISITS);
        !self.gave_up()
    }

    fn fill(&self, of: &Type, unbound: &mut impl FnMut(usize) -> Type) -> Type {
        match *of {
            _ if !self.may_visit() => Type::Unknown,
            Type::Variable(variable) => match &self.bindings[variable] {
                Some(bound) => self.fill(bound, unbound),
                None => unbound(variable),
            },
            _ => of.map_parameters(|parameter| self.fill(parameter, unbound)),
        }
    }

    fn assign(&mut self, a: &Type, b: &Type) -> bool {
        match (a, b) {
            _ if !self.may_visit() => true,
            (Type::Variable(a), Type::Variable(b)) if a == b => true,
            (_, &Type::Variable(variable)) => {
                self.bind(variable, a)
                    || (self.bindings[variable].is_none()
                        && matches!(*a, Type::Variable(other) if self.bind(other, b)))
            }
            (&Type::Variable(variable), _) => self.bind(variable, b),
            // Its parts are unknown too, and must not be inferred from how they are used.
            (Type::Unknown, other) | (other, Type::Unknown) => {
                other.parameters().all(|parameter| self.assign(&Type::Unknown, parameter))
            }
            (Type::Dyn, _) | (_, Type::Dyn) | (Type::Type(_), Type::Type(_)) => true,
            (Type::Null, other) | (other, Type::Null) => is_nullable(other),
            _ => a.matches(b, |a, b| self.assign(a, b)),
        }
    }

    /// A variable that is bound already is widened, if the two types fit.
    fn bind(&mut self, variable: usize, to: &Type) -> bool {
        let bound = self.bindings[variable].clone();
        let widened = match &bound {
            Some(bound) if !self.assign(to, bound) => return false,
            Some(bound) => wider(to, bound),
            None => to.clone(),
        };
        let mut is_circular = false;
        self.bindings[variable] = None;
        self.fill(&widened, &mut |unbound| {
            is_circular |= unbound == variable;
            Type::Dyn
        });
        self.bindings[variable] = if is_circular { bound.clone() } else { Some(widened) };
        self.replaced.push((variable, bound));
        self.bindings[variable].is_some()
    }
}

fn is_nullable(of: &Type) -> bool {
    use Type::{Abstract, Duration, Null, Object, Optional, Timestamp};
    matches!(of, Null | Object(_) | Optional(_) | Abstract(_) | Duration | Timestamp)
}

/// Of two types that fit, the one that says less.
pub(super) fn wider(a: &Type, b: &Type) -> Type {
    fn is_as_wide(a: &Type, b: &Type) -> bool {
        a.is_open() || matches!((a, b), (Type::Type(_), Type::Type(_))) || a.matches(b, is_as_wide)
    }
    if is_as_wide(a, b) && *b != Type::Unknown { a.clone() } else { b.clone() }
}

/// Whether the two are the same, or may turn out to be.
pub(super) fn may_be_same(a: &Type, b: &Type) -> bool {
    matches!((a, b), (Type::Unknown, _) | (_, Type::Unknown)) || a.matches(b, may_be_same)
}

pub(super) fn has_unknown(of: &Type) -> bool {
    *of == Type::Unknown || of.parameters().any(has_unknown)
}

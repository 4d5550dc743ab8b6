//! Another field as an operand.

use std::fmt::{self, Display};

use super::operand::Operand;
use crate::value::domain::{ComparesWith, Exact};
use crate::value::{Domain, Kind, Site, Slot};
use crate::walk::{Atom, Flow, Likeness};

/// `field(a.b)`.
impl<S: Site, D: ComparesWith<Domain<S>>> Operand<D> for Slot<'_, S>
where
    Domain<S>: Exact,
{
    #[inline]
    fn atom(&self) -> Option<Atom<'_>> {
        self.pair.new.and_then(S::Kind::atom)
    }

    fn spell(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }

    #[inline]
    fn facts(&self) -> Flow {
        Flow::SENSITIVE.when(self.pair.scope.is_sensitive())
    }
}

/// The field's path, and its value unless that is a secret.
impl<S: Site> Display for Slot<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pair.scope.path().fmt(f)?;
        let value =
            self.pair.new.filter(|_| !self.pair.scope.is_sensitive()).and_then(S::Kind::show);
        value.map_or(Ok(()), |value| write!(f, " ({value})"))
    }
}

/// `field(a.b, or = default)`.
#[derive(Clone, Copy)]
pub struct Or<F, O>(F, O);

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub fn or<O: Operand<Domain<S>>>(self, default: O) -> Or<Self, O> {
        Or(self, default)
    }

    /// The slot for a rule that also reads another field.
    #[inline]
    pub fn recheck_if(self, input_changed: impl FnOnce() -> bool) -> Self {
        self.with(Flow::RECHECK.when(self.counterpart().is_some() && input_changed()))
    }

    /// Whether this input of a cross-field rule changed. Under a `None` parent it is `None`.
    #[inline]
    pub fn input_changed(&self) -> bool {
        !self.is(Likeness::Equal, self.stored())
    }
}

impl<S: Site, O: Operand<Domain<S>>> Or<Slot<'_, S>, O> {
    #[inline]
    fn of<'a>(&'a self, leaf: Option<&'a S::Leaf>) -> Option<Atom<'a>> {
        leaf.map_or_else(|| self.1.atom(), S::Kind::atom)
    }

    #[inline]
    pub fn input_changed(&self) -> bool {
        self.of(self.0.value()) != self.of(self.0.stored())
    }
}

impl<S: Site, O: Operand<Domain<S>>, D: ComparesWith<Domain<S>>> Operand<D> for Or<Slot<'_, S>, O>
where
    Domain<S>: Exact,
{
    #[inline]
    fn atom(&self) -> Option<Atom<'_>> {
        self.of(self.0.value())
    }

    fn spell(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }

    #[inline]
    fn facts(&self) -> Flow {
        Operand::<D>::facts(&self.0)
    }
}

impl<S: Site, O: Display> Display for Or<Slot<'_, S>, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        self.0.value().map_or_else(|| write!(f, " ({} by default)", self.1), |_| Ok(()))
    }
}

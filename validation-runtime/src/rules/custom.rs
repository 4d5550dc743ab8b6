//! `custom`: a rule written in Rust.

use std::cell::LazyCell;

use validation_language::parse::{self, Unit};

use crate::error::Shown;
use crate::value::{
    Compare, Inspector, Kind, Label, ListOrder, Record, Site, Slot, Traits, Value, Visitor,
};
use crate::walk::{Atom, Comparison, Flow, Likeness, Mode, Scope};
use crate::{Error, FieldPath, Operation};

/// What a `custom` function is given beside the value and the stored value.
///
/// ```
/// use validation_runtime::{Context, Error, Validate};
///
/// #[derive(Validate)]
/// struct Quorum {
///     #[k8s(custom = odd)]
///     voters: i32,
/// }
///
/// fn odd(voters: &i32, _stored: Option<&i32>, context: &Context) {
///     if voters % 2 == 0 {
///         context.report(Error::invalid(context.path(), "must be odd").with_value(voters));
///     }
/// }
///
/// let errors = Quorum { voters: 4 }.validate().unwrap_err();
/// assert_eq!(errors.to_string(), "voters: Invalid value: 4: must be odd");
/// ```
pub struct Context<'a> {
    scope: Scope<'a>,
    /// `None` in a walk that only asks whether there is anything to report.
    sees_secret: Option<&'a dyn Fn() -> bool>,
}

impl Context<'_> {
    /// The path of the value. It allocates, so call it only to report an error.
    pub fn path(&self) -> FieldPath {
        // The first walk has no paths, so a function that needs one is left to the second.
        if self.sees_secret.is_none() {
            self.scope.run().is_suspect.set(true);
        }
        self.scope.path()
    }

    /// The operation being validated.
    pub fn operation(&self) -> &Operation {
        self.scope.run().operation
    }

    /// Whether the value is under `partial`, so that the function should demand nothing of it.
    pub fn is_partial(&self) -> bool {
        self.scope.facts.has(Flow::PARTIAL)
    }

    /// Whether the value is, or holds, anything `sensitive`. If so, keep it out of details.
    pub fn is_sensitive(&self) -> bool {
        self.sees_secret.is_none_or(|sees_secret| sees_secret())
    }

    /// Adds an error, at any path. The wrappers around the tag decide whether it is enforced,
    /// and its value is dropped if the function can see anything `sensitive`.
    pub fn report(&self, mut error: Error) {
        error.value.take_if(|_| self.is_sensitive());
        self.scope.run().add(self.scope.stage, || {
            error.rule = self.scope.rule;
            error.detail =
                self.scope.detail(error.reason(), std::mem::take(&mut error.detail), None);
            if self.scope.facts.has(Flow::CONVERTED) {
                error.field = self.scope.sent_path();
            }
            error
        });
    }
}

/// The value of a Kubernetes quantity in units of 10⁻⁹, for a `custom` function to compute with.
/// It is `None` if the text is no quantity, or is beyond about 10²⁹.
///
/// ```
/// assert_eq!(validation_runtime::quantity_nanos("1500m"), Some(1_500_000_000));
/// ```
pub fn quantity_nanos(text: &str) -> Option<i128> {
    parse::quantity(text)?.nanos()
}

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub fn custom(self, rule: impl FnOnce(&S::Leaf, Option<&S::Leaf>, &Context)) {
        self.custom_if(|| !self.is_unchanged(), rule);
    }

    /// Whether the value or the stored one is, or holds, anything `sensitive`.
    pub(crate) fn sees_secret(&self) -> bool {
        let secrets = Secrets(self.pair.scope.comparison(Likeness::Exact));
        let holds_secret = |leaf| S::Kind::inspect(leaf, secrets);
        self.pair.scope.is_sensitive()
            || self.value().into_iter().chain(self.stored()).any(holds_secret)
    }

    /// A rule that names its inputs.
    #[inline]
    pub fn custom_if(
        self,
        changed: impl FnOnce() -> bool,
        rule: impl FnOnce(&S::Leaf, Option<&S::Leaf>, &Context),
    ) {
        let scope = self.pair.scope;
        if scope.facts.has(Flow::CLEARED) || (self.baseline().is_some() && !changed()) {
            return;
        }
        let find_secret: &dyn Fn() -> bool = &|| self.sees_secret();
        let secret = LazyCell::new(find_secret);
        let sees_secret: &dyn Fn() -> bool = &|| *secret;
        let context = Context { scope, sees_secret: S::Mode::EXPLAINS.then_some(sees_secret) };
        let call = |value: &S::Leaf| rule(value, self.stored(), &context);
        scope.run_costly::<S::Mode>(|| match self.value() {
            Some(value) => call(value),
            None => S::Kind::with_empty(call),
        });
    }
}

/// Says whether anything inside a value is `sensitive`.
#[derive(Clone, Copy)]
struct Secrets<'a>(Comparison<'a>);

impl Secrets<'_> {
    fn are_in<T: Value<V> + ?Sized, V>(self, value: &T) -> bool {
        let inside =
            |leaf| self.0.deeper().is_none_or(|inside| T::Kind::inspect(leaf, Self(inside)));
        T::TRAITS.has(Traits::SENSITIVE) || T::leaf(value).is_some_and(inside)
    }
}

impl Inspector for Secrets<'_> {
    type Output = bool;

    fn single(self, _: Option<Atom>, _: &dyn Fn() -> Option<Shown>) -> bool {
        false
    }

    fn text(self, _: &str, _: Option<Unit>) -> bool {
        false
    }

    fn bytes(self, _: &[u8]) -> bool {
        false
    }

    fn null(self) -> bool {
        false
    }

    fn list<'a, T: Value<V> + 'a, V>(
        self,
        mut items: impl Iterator<Item = &'a T>,
        _: ListOrder,
    ) -> bool {
        items.any(|item| self.are_in::<T, V>(item))
    }

    fn map<'a, K: 'a, T: Value<V> + 'a, V>(
        self,
        mut entries: impl Iterator<Item = (&'a K, &'a T)>,
    ) -> bool {
        entries.any(|(_, value)| self.are_in::<T, V>(value))
    }

    fn record<R: Record<L>, L>(mut self, record: &R) -> bool {
        !R::zip(record, record, &mut self)
    }
}

impl Visitor for Secrets<'_> {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &Label, value: &T, _: &T) -> bool {
        !label.is_sensitive && !self.are_in::<T, V>(value)
    }
}

//! `custom`: a rule written in Rust.

use std::cell::LazyCell;

use crate::engine::scope::Scope;
use crate::engine::slot::{Site, Slot};
use crate::kinds::{Compare, Kind};
use crate::{Error, FieldPath, Operation, RuleId};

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
    pub(crate) scope: Scope<'a>,
    rule: Option<&'static RuleId>,
    sees_secret: &'a dyn Fn() -> bool,
}

impl Context<'_> {
    /// The path of the value. It allocates, so call it only to report an error.
    pub fn path(&self) -> FieldPath {
        self.scope.path()
    }

    /// The operation being validated.
    pub fn operation(&self) -> &Operation {
        self.scope.run.operation
    }

    /// Adds an error, at any path. The wrappers around the tag decide whether it is enforced,
    /// and its value is dropped if the function
    /// can see anything `sensitive`.
    pub fn report(&self, mut error: Error) {
        error.value.take_if(|_| (self.sees_secret)());
        error.rule = self.rule;
        self.scope.run.report(self.scope.stage, || error);
    }
}

impl<S: Site> Slot<'_, S> {
    #[inline]
    pub fn custom(self, rule: impl FnOnce(&S::Leaf, Option<&S::Leaf>, &Context)) {
        self.custom_if(|| !self.is_unchanged(), rule);
    }

    /// A rule that names its inputs.
    #[inline]
    pub fn custom_if(
        self,
        changed: impl FnOnce() -> bool,
        rule: impl FnOnce(&S::Leaf, Option<&S::Leaf>, &Context),
    ) {
        if self.baseline().is_some() && !changed() {
            return;
        }
        let scope = self.pair.scope;
        let holds_secret = |leaf| S::Kind::holds_secret(leaf, scope.depth());
        let secret = LazyCell::new(|| {
            scope.is_sensitive() || self.value().into_iter().chain(self.stored()).any(holds_secret)
        });
        let context = Context { scope, rule: self.rule, sees_secret: &|| *secret };
        let call = |value: &S::Leaf| rule(value, self.stored(), &context);
        match self.value() {
            Some(value) => call(value),
            None => S::Kind::with_empty(call),
        }
    }
}

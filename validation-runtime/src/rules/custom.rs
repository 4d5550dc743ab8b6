//! `custom`: a rule written in Rust.

use crate::engine::scope::Scope;
use crate::engine::slot::{Site, Slot};
use crate::kinds::Kind;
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
    /// and under `sensitive` its value is dropped.
    pub fn report(&self, mut error: Error) {
        error.value.take_if(|_| self.scope.is_sensitive());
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
        let context = Context { scope: self.pair.scope, rule: self.rule };
        let call = |value: &S::Leaf| rule(value, self.stored(), &context);
        match self.value() {
            Some(value) => call(value),
            None => S::Kind::with_empty(call),
        }
    }
}

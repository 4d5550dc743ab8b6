//! The registry of an API's kinds, and the way a request takes through it.

mod builder;
#[cfg(feature = "builtin")]
mod builtin;
mod conversion;
pub(crate) mod crd;
pub(crate) mod decode;
mod kind;
mod migration;
pub(crate) mod panic_hook;
mod registration;
mod repair;
pub(crate) mod request;
pub(crate) mod secrets;
pub(crate) mod telemetry;

use std::any::Any;
use std::collections::BTreeSet;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::core::GroupVersionKind;
use validation_language::spelling::closest;
use validation_runtime::describe::Description;
use validation_runtime::{Error, FieldPath, Operation, Quoted, Report, Validate};

pub use builder::{SchemeBuilder, SetupError};
pub use kind::{Kind, Object};
pub use migration::HandWritten;
pub use registration::Registration;
use request::{Request, refusal};

/// An API's types by group, version and kind.
///
/// A request is validated in the version that the client used, so that errors name the client's
/// fields. Whatever stops a request from being judged is an `InternalError`, never a pass.
#[derive(Debug)]
pub struct Scheme {
    kinds: Vec<Kind>,
    crds: Vec<CustomResourceDefinition>,
    known_options: BTreeSet<String>,
    pub(crate) enabled_options: Vec<String>,
    lift_annotation: Option<String>,
}

impl Scheme {
    /// Starts a scheme with no kinds.
    pub fn builder() -> SchemeBuilder {
        SchemeBuilder::default()
    }

    /// Turns an option on for every request.
    ///
    /// # Errors
    /// If no tag names the feature gate.
    pub fn enable(mut self, option: impl Into<String>) -> Result<Self, SetupError> {
        let option = option.into();
        self.check_option(&option)?;
        self.enabled_options.push(option);
        Ok(self)
    }

    /// Names the annotation that, set to `"true"`, turns an object's `tightened` and `beta` errors
    /// into warnings. Whoever may write the object may set it.
    ///
    /// # Errors
    /// If no annotation can have this key.
    pub fn lift_annotation(mut self, key: impl Into<String>) -> Result<Self, SetupError> {
        #[derive(Validate)]
        struct Annotation {
            #[k8s(format = "k8s-label-key")]
            key: String,
        }
        let annotation = Annotation { key: key.into() };
        annotation.validate().map_err(SetupError::BadAnnotation)?;
        self.lift_annotation = Some(annotation.key);
        Ok(self)
    }

    /// The registered kinds, in the order of registration.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// The kind registered under this name.
    pub fn kind(&self, name: &GroupVersionKind) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.gvk() == name)
    }

    /// What kube-rs generates for each custom resource, with its versions merged. It has no rules
    /// and no conversion, so install what the `Exporter` makes of it.
    pub fn crds(&self) -> &[CustomResourceDefinition] {
        &self.crds
    }

    /// Every option that a tag names, sorted.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        self.known_options.iter().map(String::as_str)
    }

    /// An operation with the scheme's enabled options and these.
    ///
    /// # Errors
    /// If no tag names one of them.
    pub fn operation(
        &self,
        options: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Operation, SetupError> {
        self.complete(options.into_iter().fold(Operation::new(), Operation::enable))
    }

    /// Validates a create, or an update of `old`, that a client sent as the kind `name`.
    ///
    /// Each object is an [`Object`], a value of the kind's type, or a value of a type that the kind
    /// [converts from](Registration::convert_from).
    pub fn validate(
        &self,
        name: &GroupVersionKind,
        operation: &Operation,
        new: &dyn Any,
        old: Option<&dyn Any>,
    ) -> Report {
        self.request(name, operation).map_or_else(refusal, |request| request.typed(new, old))
    }

    /// Like [`validate`](Self::validate), from JSON. An object whose `apiVersion` names another
    /// version is converted.
    ///
    /// If `old` no longer deserialises, a change to `metadata` alone passes, and so does a repair.
    /// The report shows no `sensitive` value of either object, even where another field holds it.
    pub fn validate_json(
        &self,
        name: &GroupVersionKind,
        operation: &Operation,
        new: &str,
        old: Option<&str>,
    ) -> Report {
        self.request(name, operation).map_or_else(refusal, |request| {
            self.scrub(request.kind, request.json(new, old), old.into_iter().chain([new]))
        })
    }

    /// The description of each kind and of each subresource that has its own, with a name for it.
    pub(crate) fn descriptions(&self) -> impl Iterator<Item = (String, &Description)> {
        self.kinds.iter().flat_map(|kind| {
            let subresources =
                kind.subresources().map(move |(path, it)| (format!("{kind}/{path}"), it));
            let all = [(kind.to_string(), kind)].into_iter().chain(subresources);
            all.map(|(name, kind)| (name, kind.description()))
        })
    }

    pub(crate) fn request(
        &self,
        name: &GroupVersionKind,
        operation: &Operation,
    ) -> Result<Request<'_>, Error> {
        let kind = self.kind(name).ok_or_else(|| unknown_kind(&name.api_version(), &name.kind))?;
        Request::new(self, kind.subresource(operation).unwrap_or(kind), operation)
    }

    /// Checks an operation's options and adds the scheme's own.
    fn complete(&self, operation: Operation) -> Result<Operation, SetupError> {
        operation.options().try_for_each(|option| self.check_option(option))?;
        Ok(self.enabled_options.iter().fold(operation, Operation::enable))
    }

    fn check_option(&self, option: &str) -> Result<(), SetupError> {
        if self.known_options.contains(option) {
            return Ok(());
        }
        let nearest = closest(option, self.options()).or(self.options().next()).map(str::to_owned);
        Err(SetupError::UnknownOption { option: option.to_owned(), nearest })
    }
}

pub(crate) fn unknown_kind(api_version: &str, kind: &str) -> Error {
    internal(format!("no kind {} is registered in {}", Quoted(kind), Quoted(api_version)))
}

/// Why a whole object could not be judged.
pub(crate) fn internal(detail: impl ToString) -> Error {
    Error::internal(FieldPath::root(), detail.to_string())
}

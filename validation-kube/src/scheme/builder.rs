use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::core::crd::{MergeError, merge_crds};
use validation_runtime::{ErrorList, Quoted};

use super::request::is_well_formed;
use super::{Kind, Registration, Scheme};

/// Collects the kinds of a [`Scheme`].
#[derive(Debug, Default)]
#[must_use]
pub struct SchemeBuilder {
    kinds: Vec<Kind>,
}

/// A mistake in setting up a [`Scheme`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// Two types have one group, version and kind.
    #[error("{0} is registered twice")]
    RepeatedKind(String),
    /// A custom resource with several versions has no storage version, or several.
    #[error("{0} has several versions: call `.storage_version()` on exactly one")]
    StorageVersion(String),
    /// The versions of a custom resource disagree, for instance on its scope.
    #[error("the versions of {0} do not make one CRD: {1}")]
    Unmergeable(String, MergeError),
    /// A subresource's path is empty or has an empty segment.
    #[error("{} is not a subresource: write a path such as \"/scale\"", Quoted(.0))]
    BadSubresource(String),
    /// A rule could never fire, or a `cel` rule does not fit the types of its fields.
    #[error("{kind}: {flaw}")]
    BadRule {
        /// The kind that has the rule.
        kind: String,
        /// Where it stands, what is wrong, and the fix.
        flaw: String,
    },
    /// No tag names an option.
    #[error("no tag names the feature gate {}: {}", Quoted(.option), suggestion(.nearest.as_deref()))]
    UnknownOption {
        /// The option as it was given.
        option: String,
        /// The most similar option that a tag names.
        nearest: Option<String>,
    },
    /// The lifting annotation's key is malformed.
    #[error("the annotation is malformed: {0}")]
    BadAnnotation(ErrorList),
}

fn suggestion(nearest: Option<&str>) -> String {
    nearest.map_or("this API has none".into(), |name| format!("did you mean {}?", Quoted(name)))
}

impl SchemeBuilder {
    /// Adds one version of a kind.
    pub fn register<T>(mut self, registration: Registration<T>) -> Self {
        self.kinds.push(registration.kind);
        self
    }

    /// Finishes the scheme, with every option off.
    ///
    /// # Errors
    /// If the registrations contradict each other, or a rule cannot work.
    pub fn build(self) -> Result<Scheme, SetupError> {
        let mut kinds = self.kinds;
        share_secrets(&mut kinds);
        let mut crds = Vec::new();
        for (position, kind) in kinds.iter().enumerate() {
            let earlier = &kinds[..position];
            check(kind, earlier)?;
            if kind.crd.is_some() && !earlier.iter().any(|other| share_a_crd(kind, other)) {
                crds.push(merged_crd(kind, &kinds)?);
            }
        }
        let known_options = kinds
            .iter()
            .flat_map(|kind| kind.subresources.values().chain([kind]))
            .flat_map(|kind| kind.survey.options.clone())
            .collect();
        Ok(Scheme { kinds, crds, known_options, enabled_options: vec![], lift_annotation: None })
    }
}

/// A value that one version calls `sensitive` passes through the others when it is converted.
fn share_secrets(kinds: &mut [Kind]) {
    for position in 0..kinds.len() {
        let has_secrets = |it: &Kind| it.has_secrets && it.is_version_of(&kinds[position]);
        kinds[position].has_secrets = kinds.iter().any(has_secrets);
    }
}

fn check(kind: &Kind, earlier: &[Kind]) -> Result<(), SetupError> {
    if earlier.iter().any(|other| other.gvk() == kind.gvk()) {
        return Err(SetupError::RepeatedKind(kind.to_string()));
    }
    if let Some(flaw) =
        kind.subresources.values().chain([kind]).find_map(|it| it.survey.flaws.first())
    {
        return Err(SetupError::BadRule { kind: kind.to_string(), flaw: flaw.clone() });
    }
    match kind.subresources.keys().find(|path| !is_well_formed(path)) {
        Some(path) => Err(SetupError::BadSubresource(format!("/{path}"))),
        None => Ok(()),
    }
}

fn share_a_crd(kind: &Kind, other: &Kind) -> bool {
    other.crd.is_some() && kind.is_version_of(other)
}

fn merged_crd(kind: &Kind, kinds: &[Kind]) -> Result<CustomResourceDefinition, SetupError> {
    let name = || format!("{}.{}", kind.gvk.kind, kind.gvk.group);
    let versions: Vec<_> = kinds.iter().filter(|other| share_a_crd(kind, other)).collect();
    let mut stored = versions.iter().filter(|version| version.is_stored || versions.len() == 1);
    let (Some(stored), None) = (stored.next(), stored.next()) else {
        return Err(SetupError::StorageVersion(name()));
    };
    let crds = versions.iter().filter_map(|version| version.crd.clone()).collect();
    merge_crds(crds, &stored.gvk.version).map_err(|error| SetupError::Unmergeable(name(), error))
}

//! The rules of a type, written for the API server: in its CRD, or as admission policies.
//!
//! A rule is exported so that it gives the verdict that it gives in process, or it is returned
//! with the reason and the remedy.
//!
//! Tags are lowered once, to checks. One renderer writes a check as CEL, and the two back ends
//! choose where it goes.

mod cel;
mod check;
mod conversion;
mod crd;
mod formats;
mod lower;
mod obstacle;
mod place;
mod policy;
mod render;
mod report;
mod schema;
mod shape;
mod unfold;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceDefinition, CustomResourceDefinitionVersion,
};
use kube::CustomResourceExt;
use serde_json::Value as Json;
use validation_runtime::describe::Description;
use validation_runtime::{Operation, Validate};

pub use obstacle::Obstacle;
pub use policy::Policy;
pub use report::{Export, RuleSite, Unexported};

use crate::scheme::crd::generate_crd;
use crate::{Kind, Scheme};
use check::{Check, Source};
use place::Place;
use schema::Schema;
use shape::Shape;

/// A tag, and what kept it from being exported if anything did.
type Outcome = (Source, Option<Obstacle>);

/// A CRD with the rules of each of its versions.
#[derive(Clone, Debug)]
pub struct Exporter {
    crd: CustomResourceDefinition,
    versions: Vec<(String, Description)>,
    operation: Operation,
    /// Why there is no CRD to start from.
    failure: Option<String>,
    /// The pairs of versions that the scheme cannot convert between.
    missing_conversions: Vec<String>,
}

/// The CRD and the rules do not fit together.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// Rules were given for a version that the CRD does not have, or has no schema for.
    #[error("the CRD has no schema for the version {0:?}")]
    NoSchema(String),
    /// A served version was given no rules, so writes to it would get round them.
    #[error("the CRD serves the version {0:?}, which was given no rules")]
    NoRules(String),
    /// kube-rs could not generate the CRD.
    #[error("{0}")]
    NoCrd(String),
    /// The API server would refuse the schema of a field.
    #[error(
        "{crd} {version}: {path} is {cause}, which a CRD cannot describe: change its type, or \
         give it a schema with #[schemars(schema_with = \"...\")]"
    )]
    NotStructural {
        /// The kind that the CRD defines.
        crd: String,
        /// The version whose schema it is.
        version: String,
        /// The field.
        path: String,
        /// What kind of type it has.
        cause: &'static str,
    },
    /// The versions differ, and the CRD names no webhook to convert between them.
    #[error(
        "the versions of {0} differ, so the API server would drop fields: name a conversion \
         webhook with `Exporter::conversion`"
    )]
    NoConversionWebhook(String),
    /// The webhook could not convert between all the versions.
    #[error("{crd} has no conversion from {}: add it with `convert_from`", pairs.join(", or from "))]
    MissingConversions {
        /// The kind that the CRD defines.
        crd: String,
        /// Each missing conversion, as `v1 to v2`.
        pairs: Vec<String>,
    },
    /// The schema could not be read or written.
    #[error("the CRD's schema is malformed: {0}")]
    Schema(#[from] serde_json::Error),
}

/// One version, ready for a back end.
struct Lowered {
    index: usize,
    schema: Json,
    root: Place,
    checks: Vec<Check>,
}

impl Exporter {
    /// Starts from a CRD. Name the rules of each version with [`version`](Self::version).
    pub fn new(crd: CustomResourceDefinition) -> Self {
        let (versions, missing_conversions) = Default::default();
        Self { crd, versions, operation: Operation::new(), failure: None, missing_conversions }
    }

    fn failed(failure: String) -> Self {
        Self { failure: Some(failure), ..Self::new(CustomResourceDefinition::default()) }
    }

    /// Starts from the CRD that kube-rs generates for `K`, with the rules of `K`.
    pub fn of<K: CustomResourceExt + Validate>() -> Self {
        let rules = Description::of::<K>();
        generate_crd::<K>(&rules).map_or_else(Self::failed, |crd| {
            Self::new(crd).version(K::api_resource().version, rules)
        })
    }

    /// One for each custom resource of a scheme, with all of its versions.
    pub fn all(scheme: &Scheme, operation: &Operation) -> Vec<Self> {
        let exporter = |crd: &CustomResourceDefinition| {
            let is_version =
                |kind: &&Kind| kind.crd().is_some_and(|own| own.metadata.name == crd.metadata.name);
            let exporter = Self::new(crd.clone()).operation(operation.clone());
            let add = |exporter: Self, kind: &Kind| {
                Self { missing_conversions: scheme.missing_conversions(kind), ..exporter }
                    .version(&kind.gvk().version, kind.description().clone())
            };
            scheme.kinds().iter().filter(is_version).fold(exporter, add)
        };
        let failures = scheme.kinds().iter().filter_map(|kind| kind.crd_failure.clone());
        scheme.crds().iter().map(exporter).chain(failures.map(Self::failed)).collect()
    }

    /// Sets the rules of one version: the description of its root type.
    #[must_use]
    pub fn version(mut self, name: impl Into<String>, rules: Description) -> Self {
        let name = name.into();
        self.versions.retain(|(other, _)| *other != name);
        self.versions.push((name, rules));
        self
    }

    /// Fixes which options are on, and whether `beta` rules are enforced.
    #[must_use]
    pub fn operation(self, operation: Operation) -> Self {
        Self { operation, ..self }
    }

    /// The CRD with the rules added to what its schemas already say.
    pub fn crd(&self) -> Result<Export<CustomResourceDefinition>, ExportError> {
        self.check_conversion()?;
        let mut export = Export::new(self.crd.clone());
        for Lowered { index, mut schema, checks, .. } in self.lower()? {
            let version = &self.crd.spec.versions[index].name;
            if let Some((path, cause)) = crd::structure::flaw(&schema, "") {
                let (crd, version) = (self.crd.spec.names.kind.clone(), version.clone());
                return Err(ExportError::NotStructural { crd, version, path, cause });
            }
            export.record(version, crd::export(&mut schema, &checks));
            let validation = export.manifest.spec.versions[index].schema.get_or_insert_default();
            validation.open_api_v3_schema = Some(serde_json::from_value(schema)?);
        }
        Ok(export)
    }

    /// The same rules as admission policies, which work with or without the CRD's.
    pub fn policies(&self) -> Result<Export<Vec<Policy>>, ExportError> {
        let mut export = Export::new(Vec::new());
        for Lowered { index, schema, root, checks } in self.lower()? {
            let (crd, version) = (&self.crd.spec, &self.crd.spec.versions[index]);
            let made = policy::Target { crd, version, schema: Schema(&schema), root: &root }
                .export(&checks);
            export.manifest.extend(made.policies);
            export.record(&version.name, made.outcomes);
            export.record_bypassed(&version.name, made.bypassed);
        }
        Ok(export)
    }

    fn lower(&self) -> Result<Vec<Lowered>, ExportError> {
        if let Some(failure) = &self.failure {
            return Err(ExportError::NoCrd(failure.clone()));
        }
        let has_rules = |version: &&CustomResourceDefinitionVersion| {
            self.versions.iter().any(|(name, _)| *name == version.name)
        };
        if let Some(version) =
            self.crd.spec.versions.iter().find(|version| version.served && !has_rules(version))
        {
            return Err(ExportError::NoRules(version.name.clone()));
        }
        self.versions.iter().map(|(name, rules)| self.lower_version(name, rules)).collect()
    }

    fn lower_version(&self, name: &str, rules: &Description) -> Result<Lowered, ExportError> {
        let no_schema = || ExportError::NoSchema(name.to_owned());
        let mut versions = self.crd.spec.versions.iter().enumerate();
        let (index, version) =
            versions.find(|(_, version)| version.name == name).ok_or_else(no_schema)?;
        let schema = version
            .schema
            .as_ref()
            .and_then(|it| it.open_api_v3_schema.as_ref())
            .ok_or_else(no_schema)?;
        let served = version.subresources.clone().unwrap_or_default();
        let settings = lower::Settings {
            operation: &self.operation,
            has_status: served.status.is_some(),
            has_scale: served.scale.is_some(),
        };
        let root = Place::root(Shape::of(rules));
        let checks = lower::lower(&root, settings);
        Ok(Lowered { index, schema: serde_json::to_value(schema)?, root, checks })
    }
}

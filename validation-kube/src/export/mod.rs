//! The rules of a type, written for the API server: in its CRD, or as admission policies.
//!
//! A rule is exported so that it gives the verdict that it gives in process, or it is returned
//! with the reason and the remedy.
//!
//! One renderer writes a constraint of the model as CEL, and the two back ends choose where it goes.

mod cel;
mod conversion;
mod crd;
mod obstacle;
mod pieces;
mod policy;
mod render;
mod report;
mod site;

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

use crate::model::{Constraint, Node, Place, Schema, Settings, Survey};
use crate::scheme::crd::generate_crd;
use crate::{Kind, Scheme};
use cel::Dialect;

/// The first release in which a CRD's rules ratchet, and policies are stable.
const OLDEST_MINOR: u32 = 30;

/// A CRD with the rules of each of its versions.
#[derive(Clone, Debug)]
pub struct Exporter {
    crd: CustomResourceDefinition,
    versions: Vec<(String, Description)>,
    operation: Operation,
    minor: u32,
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
    /// A rule cannot work, or the API server would refuse it.
    #[error("{crd} {version}: {flaw}")]
    BadRule {
        /// The kind that the CRD defines.
        crd: String,
        /// The version that has the rule.
        version: String,
        /// Where it stands, what is wrong, and the fix.
        flaw: String,
    },
    /// The version of Kubernetes is older than 1.30.
    #[error("Kubernetes 1.{0} cannot ratchet rules: the exports need 1.{OLDEST_MINOR} or later")]
    OldKubernetes(u32),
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
    /// Parents first.
    places: Vec<Place>,
    constraints: Vec<Constraint>,
}

impl Exporter {
    /// Starts from a CRD. Name the rules of each version with [`version`](Self::version).
    pub fn new(crd: CustomResourceDefinition) -> Self {
        let (versions, missing_conversions) = Default::default();
        let minor = validation_runtime::__private::KUBERNETES_MINOR.parse().unwrap_or(OLDEST_MINOR);
        Self {
            crd,
            versions,
            operation: Operation::new(),
            minor,
            failure: None,
            missing_conversions,
        }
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

    /// Writes only CEL that Kubernetes `1.minor` takes. The default is the version that k8s-openapi's
    /// feature names.
    #[must_use]
    pub fn kubernetes_version(self, minor: u32) -> Self {
        Self { minor, ..self }
    }

    /// The CRD with the rules added to what its schemas already say.
    pub fn crd(&self) -> Result<Export<CustomResourceDefinition>, ExportError> {
        self.check_conversion()?;
        let (mut export, dialect) = (
            Export::new(crd::as_stored(self.crd.clone())),
            Dialect { is_crd: true, minor: self.minor },
        );
        for lowered in self.lower()? {
            let (crd, version) = (
                self.crd.spec.names.kind.clone(),
                self.crd.spec.versions[lowered.index].name.clone(),
            );
            if let Some((path, cause)) = crd::structure::flaw(&lowered.schema, "") {
                return Err(ExportError::NotStructural { crd, version, path, cause });
            }
            if let Some(flaw) = crd::structure::bad_rule(Schema(&lowered.schema), &[], dialect) {
                return Err(ExportError::BadRule { crd, version, flaw });
            }
            let mut schema = lowered.schema.clone();
            let mut outcomes =
                crd::export(&mut schema, &lowered.places, &lowered.constraints, dialect);
            // A remedy may name the policy only for a rule that the policy takes.
            for (source, outcome) in outcomes
                .iter_mut()
                .filter(|it| it.1.as_ref().is_err_and(|loss| loss.obstacle.suggests_policy()))
            {
                let own = Vec::from_iter(
                    lowered.constraints.iter().filter(|it| it.source == *source).cloned(),
                );
                if let Some((_, failure)) =
                    self.target(&lowered).export(&own).1.into_iter().find(|it| it.1.is_err())
                {
                    *outcome = failure;
                }
            }
            export.record(&version, outcomes);
            let validation =
                export.manifest.spec.versions[lowered.index].schema.get_or_insert_default();
            validation.open_api_v3_schema = Some(serde_json::from_value(schema)?);
        }
        Ok(export)
    }

    /// The same rules as admission policies, which work with or without the CRD's.
    pub fn policies(&self) -> Result<Export<Vec<Policy>>, ExportError> {
        let mut export = Export::new(Vec::new());
        for lowered in self.lower()? {
            let target = self.target(&lowered);
            let (policies, outcomes) = target.export(&lowered.constraints);
            export.manifest.extend(policies);
            export.record(&target.version.name, outcomes);
        }
        Ok(export)
    }

    fn target<'a>(
        &'a self,
        Lowered { index, schema, places, .. }: &'a Lowered,
    ) -> policy::Target<'a> {
        let (crd, dialect) = (&self.crd.spec, Dialect { is_crd: false, minor: self.minor });
        policy::Target {
            crd,
            version: &crd.versions[*index],
            schema: Schema(schema),
            root: &places[0],
            dialect,
        }
    }

    fn lower(&self) -> Result<Vec<Lowered>, ExportError> {
        if let Some(failure) = &self.failure {
            return Err(ExportError::NoCrd(failure.clone()));
        }
        if self.minor < OLDEST_MINOR {
            return Err(ExportError::OldKubernetes(self.minor));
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
        if let Some(flaw) = Survey::of(rules).flaws.into_iter().next() {
            return Err(ExportError::BadRule {
                crd: self.crd.spec.names.kind.clone(),
                version: name.to_owned(),
                flaw,
            });
        }
        let served = version.subresources.clone().unwrap_or_default();
        let subresources =
            served.status.map(|_| "status").into_iter().chain(served.scale.map(|_| "scale"));
        let settings = Settings {
            operation: self.operation.clone(),
            subresources: Some(subresources.collect()),
        };
        let (places, constraints): (_, Vec<_>) =
            Node::root(rules, settings).every_path().map(|it| (it.place, it.constraints)).unzip();
        Ok(Lowered {
            index,
            schema: serde_json::to_value(schema)?,
            places,
            constraints: constraints.concat(),
        })
    }
}

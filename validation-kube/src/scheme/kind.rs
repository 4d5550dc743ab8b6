use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::OnceLock;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::core::{ApiResource, GroupVersionKind, ObjectMeta};
use serde::Deserializer;
use validation_runtime::describe::Description;
use validation_runtime::{Error, Operation, Report};

use super::migration::HandWritten;
use super::secrets::Stop;
use super::{decode, internal};
#[cfg(feature = "webhook")]
use crate::admission::{async_check::Check, review::Review};
use crate::model::Survey;

/// One version of a kind, as a [`Scheme`](super::Scheme) holds it.
///
/// Start one with [`Kind::custom_resource`], [`Kind::resource`] or [`Kind::named`].
pub struct Kind {
    pub(super) gvk: GroupVersionKind,
    pub(super) resource: ApiResource,
    pub(super) is_namespaced: bool,
    /// Whether it has the API server's own rules, which include those of its metadata.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) is_builtin: bool,
    pub(super) description: Description,
    pub(crate) survey: Survey,
    /// Whether a message that we did not write could quote a `sensitive` value.
    pub(crate) has_secrets: bool,
    /// The ways to those values, worked out when an object is first refused.
    pub(super) stops: OnceLock<Vec<Stop>>,
    pub(super) crd: Option<CustomResourceDefinition>,
    /// Why a custom resource has no CRD.
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    pub(crate) crd_failure: Option<String>,
    pub(crate) is_stored: bool,
    /// By path, without the leading slash.
    pub(super) subresources: BTreeMap<String, Kind>,
    pub(super) rust_type: RustType,
    pub(super) conversions: HashMap<TypeId, Conversion>,
    pub(super) hand_written: Option<HandWrittenRules>,
    pub(super) takeover: bool,
    #[cfg(feature = "webhook")]
    pub(crate) async_checks: Vec<Check>,
    /// Reads a review whose objects are of this kind, in one pass.
    #[cfg(feature = "webhook")]
    pub(crate) read_review: fn(&str) -> Option<Review<Object>>,
}

/// What can be done with values of the registered type.
pub(super) struct RustType {
    pub id: TypeId,
    pub from_json: fn(&str) -> serde_json::Result<Object>,
    pub deserialize: fn(&mut dyn erased_serde::Deserializer) -> erased_serde::Result<Object>,
    pub validate: fn(&dyn Any, Option<&dyn Any>, &Operation) -> Report,
    pub metadata: fn(&dyn Any) -> Option<&ObjectMeta>,
    pub set_metadata: fn(&mut dyn Any, ObjectMeta),
    /// Only custom resources need to be `Serialize`.
    pub to_json: Option<ToJson>,
}

type ToJson = fn(&dyn Any) -> serde_json::Result<serde_json::Value>;
type Conversion = Box<dyn Fn(&dyn Any) -> Result<Object, String> + Send + Sync>;
type HandWrittenRules =
    Box<dyn Fn(&dyn Any, Option<&dyn Any>, &Operation, &mut HandWritten) + Send + Sync>;

/// A value of a registered type, for [`Scheme::validate`](super::Scheme::validate).
#[derive(Debug)]
pub struct Object(pub(super) Box<dyn Any + Send + Sync>);

impl Object {
    /// What `object` holds if it is an `Object`, and otherwise itself.
    pub(super) fn value_of(object: &dyn Any) -> &dyn Any {
        object.downcast_ref::<Self>().map_or(object, |object| &*object.0)
    }
}

impl Kind {
    /// Its group, version and kind.
    pub fn gvk(&self) -> &GroupVersionKind {
        &self.gvk
    }

    /// Its names, the plural among them.
    pub fn api_resource(&self) -> &ApiResource {
        &self.resource
    }

    /// Whether its objects live in a namespace.
    pub fn is_namespaced(&self) -> bool {
        self.is_namespaced
    }

    /// Its fields and rules.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// What kube-rs generates for this version alone, if it is a custom resource.
    pub fn crd(&self) -> Option<&CustomResourceDefinition> {
        self.crd.as_ref()
    }

    /// The schema of that CRD, or null.
    pub(crate) fn schema(&self) -> serde_json::Value {
        serde_json::json!(self.crd.iter().find_map(|crd| {
            crd.spec.versions.first()?.schema.as_ref()?.open_api_v3_schema.as_ref()
        }))
    }

    /// The subresources that map to another kind, by their path without the leading slash.
    pub fn subresources(&self) -> impl Iterator<Item = (&str, &Kind)> {
        self.subresources.iter().map(|(path, kind)| (path.as_str(), kind))
    }

    /// Whether a hand-written validator runs beside the tags.
    pub fn has_hand_written_rules(&self) -> bool {
        self.hand_written.is_some()
    }

    /// Reads one object of this kind.
    ///
    /// # Errors
    /// The first field that does not fit its type. The error never quotes a `sensitive` value.
    pub fn deserialize<'de>(&self, deserializer: impl Deserializer<'de>) -> Result<Object, Error> {
        let mut track = serde_path_to_error::Track::new();
        let tracked = serde_path_to_error::Deserializer::new(deserializer, &mut track);
        let object =
            (self.rust_type.deserialize)(&mut <dyn erased_serde::Deserializer>::erase(tracked));
        object.map_err(|error| decode::explain(&track.path(), &error.to_string(), self.has_secrets))
    }

    pub(super) fn parse(&self, json: &str) -> Result<Object, Error> {
        (self.rust_type.from_json)(json).map_err(|error| {
            let malformed = || Error::invalid("", format!("cannot be read: {error}"));
            if !error.is_data() {
                return malformed();
            }
            // Tracking the path is slow, so only a failure pays for it.
            let tracked = self.deserialize(&mut serde_json::Deserializer::from_str(json));
            tracked.err().unwrap_or_else(|| internal("the object reads differently each time"))
        })
    }

    /// The kind that this operation's subresource maps to.
    pub(crate) fn subresource(&self, operation: &Operation) -> Option<&Kind> {
        self.subresources.get(operation.subresource_path())
    }

    /// A message from the user's code, unless it could quote a `sensitive` value.
    pub(crate) fn unless_secret<'a>(&self, message: &'a str) -> &'a str {
        if self.has_secrets { "(withheld, as the kind has a sensitive field)" } else { message }
    }

    /// Whether the two have one group and one name.
    pub(crate) fn is_version_of(&self, other: &Kind) -> bool {
        (&self.gvk.group, &self.gvk.kind) == (&other.gvk.group, &other.gvk.kind)
    }
}

/// `example.com/v1 Database`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.resource.api_version, self.gvk.kind)
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kind({self})")
    }
}

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use validation_runtime::Validate;
use validation_runtime::describe::Description;

use super::{Diff, compare};
use crate::model::schema::each_node;
use crate::{Kind, Scheme};

/// The version of the file that this release writes. Each description in it has its own.
const FORMAT_VERSION: u32 = 2;

/// Set this variable to make [`Snapshot::assert_compatible`] record today's rules.
const RECORD: &str = "RECORD_RULES";

/// The rules of one release, and the feature gates that it turns on by default.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    format_version: u32,
    pub(super) enabled: BTreeSet<String>,
    /// By `apiVersion` and kind. A lone type has the empty name, so that it can be renamed.
    pub(super) types: BTreeMap<String, Description>,
    /// By the same names. Format 1 has none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) resources: BTreeMap<String, Resource>,
}

/// What a kind has besides its rules.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(super) struct Resource {
    pub scope: String,
    pub plural: String,
    /// What kube-rs generates, without its descriptions. Null unless it is a custom resource.
    pub schema: Json,
}

impl Resource {
    fn of(kind: &Kind) -> Self {
        let mut schema = kind.schema();
        each_node(&mut schema, &mut |node| {
            _ = node.as_object_mut().map(|it| it.remove("description"))
        });
        let scope = if kind.is_namespaced() { "Namespaced" } else { "Cluster" };
        Self { scope: scope.into(), plural: kind.api_resource().plural.clone(), schema }
    }
}

/// Why a stored snapshot did not open.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The file could not be read.
    #[error("cannot read {0:?}: {1}")]
    Read(PathBuf, io::Error),
    /// The text is not a snapshot.
    #[error("not a rule snapshot: {0}")]
    Malformed(#[from] serde_json::Error),
    /// A later release wrote it.
    #[error("the snapshot has format version {0}, not {FORMAT_VERSION}: upgrade validation-kube")]
    Version(u32),
}

impl Snapshot {
    /// Today's rules of one type, with every feature gate off.
    pub fn of<T: Validate>() -> Self {
        Self::new([(String::new(), Description::of::<T>())])
    }

    /// Today's rules of every registered kind, with the gates that the scheme turns on.
    pub fn of_scheme(scheme: &Scheme) -> Self {
        let types = scheme.descriptions().map(|(name, description)| (name, description.clone()));
        let resources =
            scheme.kinds().iter().map(|kind| (kind.to_string(), Resource::of(kind))).collect();
        scheme.enabled_options.iter().fold(Self { resources, ..Self::new(types) }, Self::enable)
    }

    fn new(types: impl IntoIterator<Item = (String, Description)>) -> Self {
        let types = types.into_iter().collect();
        Self {
            format_version: FORMAT_VERSION,
            enabled: BTreeSet::new(),
            types,
            resources: BTreeMap::new(),
        }
    }

    /// Records that this release turns a feature gate on by default.
    #[must_use]
    pub fn enable(mut self, gate: impl Into<String>) -> Self {
        self.enabled.insert(gate.into());
        self
    }

    /// Opens a stored snapshot.
    ///
    /// # Errors
    /// If the file cannot be read, is not a snapshot, or is in a later format.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SnapshotError> {
        let path = path.as_ref();
        let text = crate::text::read(path).map_err(|e| SnapshotError::Read(path.into(), e))?;
        Self::from_json(&text)
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If the text is not a snapshot, or is in a later format.
    pub fn from_json(text: &str) -> Result<Self, SnapshotError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a JSON object")]
        struct Header {
            format_version: u32,
        }
        match serde_json::from_str::<Header>(text)?.format_version {
            1..=FORMAT_VERSION => Ok(serde_json::from_str(text)?),
            other => Err(SnapshotError::Version(other)),
        }
    }

    /// The text to store. The same rules always give the same bytes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key of a snapshot is a string") + "\n"
    }

    /// Each change from the `released` rules to these.
    pub fn changes_since(&self, released: &Self) -> Diff {
        compare::snapshots(released, self)
    }

    /// Fails a test if these rules are not a safe step from the snapshot at `path`.
    ///
    /// With `RECORD_RULES=1` in the environment it writes these rules to `path` instead.
    ///
    /// # Panics
    /// On an unsafe change, with the whole diff, and if the file is missing or does not open.
    #[track_caller]
    pub fn assert_compatible(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let advice = format!("run this test with {RECORD}=1 to record today's rules in {path:?}");
        if env::var_os(RECORD).is_some_and(|value| value == "1") {
            let written = fs::write(path, self.to_json());
            return assert!(written.is_ok(), "cannot write {path:?}: {written:?}");
        }
        let diff = match Self::read(path) {
            Ok(released) => self.changes_since(&released),
            Err(error) => panic!("{error}\nIf there is no release yet, {advice}."),
        };
        assert!(diff.is_safe(), "{diff}\nTo accept the risk, {advice}.");
    }
}

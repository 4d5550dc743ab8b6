//! Converting an object as the API server holds it.

use serde_json::{Map, Value};
use validation_runtime::Error;

use super::{failure, partial};
use crate::scheme::telemetry::catch_panic;
use crate::scheme::{decode, internal, unknown_kind};
use crate::{Kind, Object, Scheme};

impl Scheme {
    /// Converts a custom resource to another `apiVersion`, through as many
    /// [functions](crate::Registration::convert_from) as it takes.
    ///
    /// Its metadata stays as it is, but for the annotations that the functions write. A required
    /// field that it lacks is missing from the result too.
    ///
    /// # Errors
    /// If the object cannot be read, or a function is missing, fails or panics. The error never
    /// quotes a `sensitive` value.
    pub fn convert_json(&self, json: &str, api_version: &str) -> Result<Value, Error> {
        let text_of = |field| {
            decode::peek::<String>(json, &[field]).ok_or_else(|| Error::required(field, ""))
        };
        let (written, kind) = (text_of("apiVersion")?, text_of("kind")?);
        if written == api_version {
            return read(json);
        }
        let (from, to) = (self.kind_in(&written, &kind)?, self.kind_in(api_version, &kind)?);
        let convert = |object| self.write_as(to, &object);
        let mut converted = catch_panic(to, || match from.parse(json) {
            Ok(object) => convert(object),
            Err(unreadable) => partial::convert(from, read(json)?, convert).ok_or(unreadable),
        })??;
        let fields = converted.as_object_mut().ok_or_else(|| failure(to, "it is not an object"))?;
        restore_metadata(fields, decode::peek(json, &["metadata"]).unwrap_or_default());
        fields.insert("apiVersion".into(), api_version.into());
        fields.insert("kind".into(), kind.into());
        Ok(converted)
    }

    /// The kind that an object's `apiVersion` and `kind` name.
    pub(in crate::scheme) fn kind_in(&self, api_version: &str, kind: &str) -> Result<&Kind, Error> {
        (self.kinds.iter().find(|it| it.resource.api_version == api_version && it.gvk.kind == kind))
            .ok_or_else(|| unknown_kind(api_version, kind))
    }

    fn write_as(&self, target: &Kind, object: &Object) -> Result<Value, Error> {
        let to_json = target.rust_type.to_json.ok_or_else(|| {
            internal(format_args!("cannot write {target}: register it with Kind::custom_resource"))
        })?;
        let converted = self.convert(object, target)?;
        to_json(&*converted.as_ref().unwrap_or(object).0)
            .map_err(|why| failure(target, &why.to_string()))
    }
}

fn read(json: &str) -> Result<Value, Error> {
    serde_json::from_str(json)
        .map_err(|error| Error::invalid("", format!("cannot be read: {error}")))
}

/// `ObjectMeta` would drop the fields of a newer Kubernetes than the program was built for.
fn restore_metadata(converted: &mut Map<String, Value>, mut original: Map<String, Value>) {
    match converted.get_mut("metadata").and_then(|it| it.get_mut("annotations")) {
        Some(annotations) => original.insert("annotations".into(), annotations.take()),
        None => original.remove("annotations"),
    };
    converted.insert("metadata".into(), original.into());
}

//! A CRD whose versions differ needs a webhook to convert between them. Without one the API server
//! only changes an object's `apiVersion`, and drops each field that the other version lacks.

use std::collections::BTreeSet;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceConversion;
use serde_json::{Map, Value as Json, json};

use super::{ExportError, Exporter};

impl Exporter {
    /// Whether the versions have different fields or types, so that [`crd`](Self::crd) needs a
    /// [`conversion`](Self::conversion). Descriptions and bounds do not count.
    pub fn needs_conversion(&self) -> bool {
        let schemas = self.crd.spec.versions.iter().map(|it| json!(it.schema));
        let outlines: Vec<_> = schemas.map(|it| outline(&it["openAPIV3Schema"])).collect();
        outlines.windows(2).any(|pair| pair[0] != pair[1])
    }

    /// Says how the API server converts between the versions, if there are several. The function
    /// `webhook::conversion` gives the value for this crate's webhook.
    #[must_use]
    pub fn conversion(mut self, conversion: CustomResourceConversion) -> Self {
        if self.crd.spec.versions.len() > 1 {
            self.crd.spec.conversion = Some(conversion);
        }
        self
    }

    pub(super) fn check_conversion(&self) -> Result<(), ExportError> {
        let crd = self.crd.spec.names.kind.clone();
        let has_webhook = self.crd.spec.conversion.iter().any(|it| it.strategy == "Webhook");
        if !has_webhook && !self.needs_conversion() {
            Ok(())
        } else if !self.missing_conversions.is_empty() {
            Err(ExportError::MissingConversions { crd, pairs: self.missing_conversions.clone() })
        } else if has_webhook {
            Ok(())
        } else {
            Err(ExportError::NoConversionWebhook(crd))
        }
    }
}

/// What decides whether a value is kept, and whether the version's Rust type can read it.
fn outline(schema: &Json) -> Json {
    let Json::Object(keywords) = schema else { return schema.clone() };
    let kept = keywords.iter().filter_map(|(keyword, value)| {
        let value = match (keyword.as_str(), value) {
            ("properties", Json::Object(fields)) => {
                fields.iter().map(|(name, field)| (name, outline(field))).collect()
            }
            ("enum" | "required", Json::Array(values)) => {
                json!(values.iter().map(Json::to_string).collect::<BTreeSet<_>>())
            }
            ("items" | "additionalProperties", _) => outline(value),
            ("type" | "format" | "nullable", _)
            | ("x-kubernetes-embedded-resource" | "x-kubernetes-int-or-string", _)
            | ("x-kubernetes-preserve-unknown-fields", _) => value.clone(),
            _ => return None,
        };
        Some((keyword.clone(), value))
    });
    kept.collect::<Map<_, _>>().into()
}

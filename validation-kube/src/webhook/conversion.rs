//! Answering the API server when it needs objects in another version.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use validation_runtime::{Error, Quoted};

use super::request::{check_size, explain};
use super::{BadReview, Webhook};
use crate::scheme::decode;

#[derive(Debug, Deserialize, Serialize)]
enum ApiVersion {
    #[serde(rename = "apiextensions.k8s.io/v1")]
    V1,
}

#[derive(Debug, Deserialize, Serialize)]
enum ReviewKind {
    ConversionReview,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct Review<'a> {
    api_version: ApiVersion,
    kind: ReviewKind,
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Request<'a> {
    uid: String,
    #[serde(rename = "desiredAPIVersion")]
    api_version: String,
    #[serde(borrow)]
    objects: Vec<&'a RawValue>,
}

/// The answer to a conversion. It serialises as the `ConversionReview` that the API server expects.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ConversionResponse {
    api_version: ApiVersion,
    kind: ReviewKind,
    response: Answer,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    uid: String,
    result: Outcome,
    converted_objects: Vec<Value>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "status", content = "message")]
enum Outcome {
    Success,
    Failure(String),
}

impl ConversionResponse {
    /// The converted objects, in the order of the request.
    ///
    /// # Errors
    /// What the API server is told of the first object that could not be converted.
    pub fn objects(&self) -> Result<&[Value], &str> {
        match &self.response.result {
            Outcome::Success => Ok(&self.response.converted_objects),
            Outcome::Failure(message) => Err(message),
        }
    }
}

/// It leaves out the objects, which may hold `sensitive` values.
impl std::fmt::Debug for ConversionResponse {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ConversionResponse({:?})", self.response.result)
    }
}

impl Webhook {
    /// Answers one `apiextensions.k8s.io/v1` `ConversionReview`, with
    /// [`Scheme::convert_json`](crate::Scheme::convert_json) on each of its objects.
    ///
    /// # Errors
    /// If `body` is not such a review. An object that cannot be converted gives a failed response.
    pub fn convert(&self, body: &[u8]) -> Result<ConversionResponse, BadReview> {
        check_size(body)?;
        let Review { api_version, kind, request } = serde_json::from_slice(body)
            .map_err(|error| BadReview::MalformedConversion(explain::<Review>(body, &error)))?;
        let converted = request.objects.iter().map(|object| {
            let converted = self.scheme.convert_json(object.get(), &request.api_version);
            converted.map_err(|error| name_the_object(object.get(), &error))
        });
        let (result, converted_objects, label) = match converted.collect() {
            Ok(objects) => (Outcome::Success, objects, "converted"),
            Err(message) => (Outcome::Failure(message), Vec::new(), "failed"),
        };
        metrics::counter!("conversion_reviews_total", "result" => label).increment(1);
        let response = Answer { uid: request.uid, result, converted_objects };
        Ok(ConversionResponse { api_version, kind, response })
    }
}

/// One object fails a whole list, so the client needs to know which.
fn name_the_object(json: &str, error: &Error) -> String {
    let part = |field| decode::peek::<String>(json, &["metadata", field]);
    let name: Vec<_> = ["namespace", "name"].into_iter().filter_map(part).collect();
    format!("{}: {error}", Quoted(&name.join("/")))
}

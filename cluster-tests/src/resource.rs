//! A type under test, with the CRD that it has before any rules are added.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResourceExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use validation_kube::export::Exporter;
use validation_kube::{GroupVersionKind, Kind, Scheme};
use validation_runtime::describe::Description;
use validation_runtime::{Operation, Report, Validate};

use crate::{Route, Style};

/// The newest version of Kubernetes that is tested, and the default of `scripts/apiserver.sh`.
pub const NEWEST: u32 = 34;

/// The minor version of the API server.
pub fn minor() -> u32 {
    let version = std::env::var("K8S_VERSION");
    version.map_or(NEWEST, |it| it.split('.').nth(1).unwrap().parse().unwrap())
}

/// Makes a resource of a type that is not one.
#[derive(Deserialize, Validate)]
pub struct Sample<T> {
    spec: T,
}

pub struct Resource {
    /// Makes its API groups its own.
    pub name: String,
    pub description: Description,
    pub options: Vec<String>,
    /// The entry of the CRD's `versions`.
    pub version: Value,
    /// A schema of the values to write, if its own does not tell enough.
    pub menu: Option<Value>,
    judge: fn(&Value, Option<&Value>, &Operation) -> serde_json::Result<Report>,
    scheme: fn(GroupVersionKind) -> Scheme,
}

impl Resource {
    /// A type with the schema that kube-rs generates for it.
    pub fn of<K: CustomResourceExt + Validate + DeserializeOwned + Send + Sync + 'static>(
        name: &str,
    ) -> Self {
        Self::new::<K>(name, json!(K::crd().spec.versions[0]))
    }

    /// A type that has no schema, as the `spec` of a resource.
    pub fn with_spec<T: Validate + DeserializeOwned + Send + Sync + 'static>(
        name: &str,
        style: Style,
    ) -> Self {
        let schema = style.schema(&Description::of::<Sample<T>>());
        let resource = Self::new::<Sample<T>>(name, json!({"schema": {"openAPIV3Schema": schema}}));
        if style.bounded { resource.bounded(16, 400) } else { resource }
    }

    fn new<K: Validate + DeserializeOwned + Send + Sync + 'static>(
        name: &str,
        mut version: Value,
    ) -> Self {
        (version["name"], version["served"], version["storage"]) =
            (json!("v1"), json!(true), json!(true));
        Self {
            name: name.to_owned(),
            description: Description::of::<K>(),
            options: Vec::new(),
            version,
            menu: None,
            judge: |new, old, operation| {
                let read = |object: &Value| {
                    K::deserialize(
                        json!({"metadata": {}, "spec": object["spec"], "status": object["status"]}),
                    )
                };
                Ok(read(new)?.validate_with(old.map(read).transpose()?.as_ref(), operation))
            },
            scheme: |name| Scheme::builder().register(Kind::named::<K>(name)).build().unwrap(),
        }
    }

    pub fn enable(self, options: &[&str]) -> Self {
        Self { options: options.iter().map(|&option| option.to_owned()).collect(), ..self }
    }

    /// Gives every list, map and string a maximum size in the schema.
    pub fn bounded(mut self, items: u32, length: u32) -> Self {
        each_object(&mut self.version["schema"], &|keywords| {
            let limit = match keywords.get("type").and_then(Value::as_str) {
                Some("array") => Some(("maxItems", items)),
                Some("string") => Some(("maxLength", length)),
                _ => keywords
                    .contains_key("additionalProperties")
                    .then_some(("maxProperties", items)),
            };
            keywords.extend(limit.map(|(keyword, size)| (keyword.to_owned(), json!(size))));
        });
        self
    }

    /// Takes these keywords out of the schema.
    pub fn without(mut self, keywords: &[&str]) -> Self {
        each_object(&mut self.version["schema"], &|node| {
            node.retain(|it, _| !keywords.contains(&&**it))
        });
        self
    }

    pub fn schema(&self) -> &Value {
        &self.version["schema"]["openAPIV3Schema"]
    }

    pub fn has_status(&self) -> bool {
        self.version["subresources"]["status"].is_object()
    }

    /// The in-process verdict, unless an object does not deserialise.
    pub fn judge(
        &self,
        new: &Value,
        old: Option<&Value>,
        subresource: &str,
    ) -> serde_json::Result<Report> {
        (self.judge)(new, old, &self.operation().subresource(subresource))
    }

    pub fn group(&self, route: Route) -> String {
        format!("{}.{route:?}.parity.example.com", self.name).to_lowercase()
    }

    pub fn plain_crd(&self, route: Route) -> CustomResourceDefinition {
        let group = self.group(route);
        let names = json!({"kind": "Sample", "plural": "samples"});
        let spec = json!({"group": group, "names": names, "scope": "Namespaced", "versions": [self.version]});
        serde_json::from_value(
            json!({"metadata": {"name": format!("samples.{group}")}, "spec": spec}),
        )
        .unwrap()
    }

    /// For the version of Kubernetes that `scripts/apiserver.sh` runs.
    pub fn exporter(&self, route: Route) -> Exporter {
        Exporter::new(self.plain_crd(route))
            .version("v1", self.description.clone())
            .operation(self.operation())
            .kubernetes_version(minor())
    }

    pub fn scheme(&self) -> Scheme {
        let scheme =
            (self.scheme)(GroupVersionKind::gvk(&self.group(Route::Webhook), "v1", "Sample"));
        self.options.iter().try_fold(scheme, Scheme::enable).unwrap()
    }

    fn operation(&self) -> Operation {
        self.options.iter().fold(Operation::new(), Operation::enable)
    }
}

pub(crate) fn each_object(value: &mut Value, change: &dyn Fn(&mut Map<String, Value>)) {
    match value {
        Value::Object(fields) => {
            fields.values_mut().for_each(|inner| each_object(inner, change));
            change(fields);
        }
        Value::Array(items) => items.iter_mut().for_each(|inner| each_object(inner, change)),
        _ => {}
    }
}

//! What a CRD's schema says about one value.

use serde_json::Value as Json;

use super::place::{Place, Step};

/// A node of an OpenAPI schema. A value that the schema does not describe has an empty one.
#[derive(Clone, Copy)]
pub(super) struct Schema<'a>(pub &'a Json);

impl<'a> Schema<'a> {
    pub const UNKNOWN: Self = Self(&Json::Null);

    pub fn get(self, keyword: &str) -> Option<&'a Json> {
        self.0.get(keyword).filter(|value| !value.is_null())
    }

    pub fn property(self, name: &str) -> Self {
        Self(&self.0["properties"][name])
    }

    pub fn items(self) -> Self {
        Self(&self.0["items"])
    }

    pub fn values(self) -> Self {
        Self(&self.0["additionalProperties"])
    }

    pub fn default(self) -> Option<&'a Json> {
        self.get("default")
    }

    pub fn type_name(self) -> &'a str {
        self.text("type")
    }

    pub fn format(self) -> &'a str {
        self.text("format")
    }

    pub fn list_type(self) -> &'a str {
        self.text("x-kubernetes-list-type")
    }

    pub fn required(self) -> impl Iterator<Item = &'a str> {
        self.texts("required")
    }

    pub fn list_map_keys(self) -> impl Iterator<Item = &'a str> {
        self.texts("x-kubernetes-list-map-keys")
    }

    pub fn may_be_null(self) -> bool {
        self.0["nullable"] == true || self.0.is_null()
    }

    /// Whether the API server sees to it that the field is there.
    pub fn guarantees(self, field: &str) -> bool {
        let schema = self.property(field);
        !schema.may_be_null()
            && (schema.default().is_some() || self.required().any(|name| name == field))
    }

    /// Whether the CRD's rules can see such a value.
    pub fn is_typed(self) -> bool {
        match self.type_name() {
            "" => self.0["x-kubernetes-int-or-string"] == true,
            "array" => self.items().is_typed(),
            "object" if self.values().0.is_object() => self.values().is_typed(),
            _ => true,
        }
    }

    fn text(self, keyword: &str) -> &'a str {
        self.0[keyword].as_str().unwrap_or_default()
    }

    fn texts(self, keyword: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.0[keyword].as_array().into_iter().flatten().filter_map(Json::as_str)
    }
}

/// The node of an object's schema that describes `place`.
pub(super) fn node_at<'a>(schema: &'a mut Json, place: &Place) -> Option<&'a mut Json> {
    let node =
        place.steps().filter(|step| !step.stays()).try_fold(schema, |node, step| match step {
            Step::Items(_) | Step::Item(_) => node.get_mut("items"),
            Step::Values | Step::Entry(_) => node.get_mut("additionalProperties"),
            _ => node.get_mut("properties")?.get_mut(step.field()?),
        });
    node.filter(|node| node.is_object())
}

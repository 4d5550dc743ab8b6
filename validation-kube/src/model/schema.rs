//! What a CRD's schema says about one value.

use std::rc::Rc;

use serde_json::Value as Json;
use validation_cel::{Object, Type};

use super::{Place, Step};

pub(crate) const RULES: &str = "x-kubernetes-validations";

/// A node of an OpenAPI schema. A value that the schema does not describe has an empty one.
#[derive(Clone, Copy)]
pub(crate) struct Schema<'a>(pub &'a Json);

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

    pub fn is_collection(self) -> bool {
        self.type_name() == "array" || self.values().0.is_object()
    }

    /// Whether it is a string, a list or a map that may have any size.
    pub fn is_unbounded(self) -> bool {
        let is_text = self.type_name() == "string"
            && !matches!(self.format(), "date" | "date-time" | "duration");
        (is_text || self.is_collection())
            && ["maxLength", "maxItems", "maxProperties", "enum"]
                .iter()
                .all(|it| self.get(it).is_none())
    }

    /// The node that describes `place`, if this one describes the object.
    pub fn at(self, place: &Place) -> Self {
        pointer(place).and_then(|pointer| self.0.pointer(&pointer)).map_or(Self::UNKNOWN, Self)
    }

    /// The nodes that describe its fields or elements, each with the step there.
    pub fn parts(self) -> impl Iterator<Item = (Step, Self)> {
        let fields = self.0["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, it)| (Step::Field(name.clone()), Self(it)));
        let elements = [(Step::Items(Vec::new()), self.items()), (Step::Values, self.values())];
        fields.chain(elements.into_iter().filter(|(_, it)| it.0.is_object()))
    }

    /// The way from here to one of the nodes inside.
    pub fn way_to(self, node: Self) -> Option<Vec<(Step, Self)>> {
        if self == node {
            return Some(Vec::new());
        }
        self.parts()
            .find_map(|(step, part)| Some([vec![(step, part)], part.way_to(node)?].concat()))
    }

    /// Its `x-kubernetes-validations`.
    pub fn rules(self) -> impl Iterator<Item = &'a Json> {
        self.0[RULES].as_array().into_iter().flatten()
    }

    /// What a CRD's rules take such a value for.
    pub fn cel_type(self) -> Type {
        match (self.type_name(), self.format()) {
            ("boolean", _) => Type::Bool,
            ("integer", _) => Type::Int,
            ("number", _) => Type::Double,
            ("string", "byte") => Type::Bytes,
            ("string", "duration") => Type::Duration,
            ("string", "date" | "date-time") => Type::Timestamp,
            ("string", _) => Type::String,
            ("array", _) => self.items().cel_type().list(),
            _ if self.get("x-kubernetes-embedded-resource").is_some() => Type::Unknown,
            ("object", _) if self.is_collection() => Type::String.map_to(self.values().cel_type()),
            ("object", _) => {
                let fields = self.0["properties"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|it| Schema(it.1).is_typed());
                let fields =
                    fields.map(|(name, field)| (name.clone(), Schema(field).cel_type())).collect();
                Type::Object(Rc::new(Fields { address: std::ptr::from_ref(self.0).addr(), fields }))
            }
            _ => Type::Dyn,
        }
    }

    fn text(self, keyword: &str) -> &'a str {
        self.0[keyword].as_str().unwrap_or_default()
    }

    fn texts(self, keyword: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.0[keyword].as_array().into_iter().flatten().filter_map(Json::as_str)
    }
}

/// Two nodes that look alike are still two.
impl PartialEq for Schema<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

/// Each object in a schema is a type of its own.
struct Fields {
    address: usize,
    fields: Vec<(String, Type)>,
}

impl Object for Fields {
    fn name(&self) -> String {
        format!("object{}", self.address)
    }

    fn field(&self, name: &str) -> Option<Type> {
        self.fields.iter().find(|it| it.0 == name).map(|it| it.1.clone())
    }

    fn field_names(&self) -> Vec<String> {
        self.fields.iter().map(|it| it.0.clone()).collect()
    }
}

/// The JSON pointer from an object's schema to the node that describes `place`.
pub(crate) fn pointer(place: &Place) -> Option<String> {
    let steps = place.steps().filter(|step| !step.stays()).map(|step| match step {
        Step::Items(_) | Step::Item(_) => Some("/items".to_owned()),
        Step::Values | Step::Entry(_) => Some("/additionalProperties".to_owned()),
        Step::Matching(_) => Some(String::new()),
        _ => step
            .field()
            .map(|name| format!("/properties/{}", name.replace('~', "~0").replace('/', "~1"))),
    });
    steps.collect()
}

pub(crate) fn node_at<'a>(schema: &'a mut Json, place: &Place) -> Option<&'a mut Json> {
    schema.pointer_mut(&pointer(place)?).filter(|node| node.is_object())
}

/// Calls `change` on a node and on all that describe its fields and elements.
pub(crate) fn each_node(node: &mut Json, change: &mut dyn FnMut(&mut Json)) {
    if node.is_object() {
        change(node);
    }
    for (keyword, inner) in node.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), inner) {
            ("properties", Json::Object(fields)) => {
                fields.values_mut().for_each(|it| each_node(it, change))
            }
            ("items" | "additionalProperties", inner) => each_node(inner, change),
            _ => {}
        }
    }
}

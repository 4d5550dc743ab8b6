//! A CRD's schema, prepared once for the many objects that it judges.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;
use validation_cel::Identity;

use super::keywords::Keyword;
use super::rules::Rule;
use crate::Kind;
use crate::check::conform::ENVELOPE;
use crate::model::{self, Place, Schema, Settings, Shape, Step};

/// What the API server asks of one value.
pub(crate) struct Outline {
    /// As a message names it. Empty for any type.
    pub(super) type_name: String,
    pub(super) format: String,
    is_nullable: bool,
    default: Option<Json>,
    keeps_unknown: bool,
    /// Whether it is a whole object, whose type and metadata the schema need not list.
    is_resource: bool,
    pub(super) fields: BTreeMap<String, Self>,
    /// The items of a list, or the values of a map.
    pub(super) elements: Option<Box<Self>>,
    pub(super) required: Vec<String>,
    /// The list type that the exported CRD has.
    pub(super) identity: Identity,
    /// Whether that comes from the schema, and not from a tag, which reports repeats itself.
    pub(super) is_unique: bool,
    pub(super) keywords: Vec<Keyword>,
    pub(super) rules: Vec<Rule>,
    /// Those of `allOf`, `anyOf`, `oneOf` and `not`.
    pub(super) branches: [Vec<Self>; 4],
}

impl Outline {
    /// `None` if the kind has no CRD.
    pub fn of(kind: &Kind) -> Option<Self> {
        let schema = Some(kind.schema()).filter(Json::is_object)?;
        let root = model::Node::root(kind.description(), Settings::default());
        Some(Self { is_resource: true, ..Self::new(Schema(&schema), &root.place) })
    }

    fn new(schema: Schema<'_>, place: &Place) -> Self {
        let flag = |keyword| schema.0[keyword] == true;
        let unknown = Place::root(Shape::new(model::Kind::Unknown).into());
        let (mut fields, mut elements) = (BTreeMap::new(), None);
        for (step, part) in schema.parts() {
            let new = |place: Option<Place>| Self::new(part, place.as_ref().unwrap_or(&unknown));
            match step {
                Step::Field(name) => {
                    let field = new(place.field(std::slice::from_ref(&name)));
                    fields.insert(name, field);
                }
                _ => elements = Some(Box::new(new(place.elements()))),
            }
        }
        if flag("additionalProperties") {
            elements = Some(Box::new(Self::new(Schema::UNKNOWN, &unknown)));
        }
        let is_resource = flag("x-kubernetes-embedded-resource");
        let type_fields = ENVELOPE[..2].iter().copied().filter(|_| is_resource);
        let constraints = schema.constraints(&unknown);
        let branches = ["allOf", "anyOf", "oneOf", "not"].map(|keyword| {
            let all = schema.0[keyword].as_array().into_iter().flatten();
            let all = all.chain(schema.get(keyword).filter(|it| it.is_object()));
            all.map(|branch| Self::new(Schema(branch), &unknown)).collect()
        });
        let mut outline = Self {
            type_name: match schema.type_name() {
                _ if flag("x-kubernetes-int-or-string") => "integer or string".into(),
                "array" => "list".into(),
                name => name.into(),
            },
            format: schema.format().replace('-', ""),
            is_nullable: schema.may_be_null(),
            default: None,
            keeps_unknown: flag("x-kubernetes-preserve-unknown-fields"),
            is_resource,
            fields,
            elements,
            required: schema.required().chain(type_fields).map(str::to_owned).collect(),
            identity: identity(schema, place),
            is_unique: matches!(schema.list_type(), "map" | "set"),
            keywords: constraints.iter().filter_map(Keyword::new).collect(),
            rules: Rule::all(schema, &constraints),
            branches,
        };
        let mut default = schema.default().cloned();
        default.iter_mut().for_each(|it| outline.fill(it));
        outline.default = default;
        outline
    }

    /// What describes the value under `key`, if anything. `None` for an unknown field.
    pub fn member(&self, key: &str) -> Option<Option<&Self>> {
        if self.is_resource && ENVELOPE.contains(&key) {
            return Some(None);
        }
        self.part(key).map(Some).or(self.keeps_unknown.then_some(None))
    }

    /// What describes the items of a list.
    pub fn item(&self) -> Option<&Self> {
        self.elements.as_deref()
    }

    pub(super) fn part(&self, key: &str) -> Option<&Self> {
        self.fields.get(key).or(self.item())
    }

    /// Drops the nulls that mean nothing, and fills in the defaults.
    pub fn fill(&self, value: &mut Json) {
        match value {
            Json::Object(fields) => {
                fields.retain(|key, value| {
                    self.part(key).is_none_or(|part| {
                        part.fill(value);
                        part.is_nullable || !value.is_null()
                    })
                });
                for (name, field) in &self.fields {
                    if let Some(default) = &field.default {
                        fields.entry(name).or_insert_with(|| default.clone());
                    }
                }
            }
            Json::Array(items) => {
                self.item().into_iter().for_each(|it| items.iter_mut().for_each(|x| it.fill(x)))
            }
            Json::Null if !self.is_nullable => *value = self.default.clone().unwrap_or_default(),
            _ => {}
        }
    }

    pub(super) fn has_type(&self, value: &Json) -> bool {
        match (&*self.type_name, value) {
            ("", _)
            | ("boolean", Json::Bool(_))
            | ("number", Json::Number(_))
            | ("string" | "integer or string", Json::String(_))
            | ("list", Json::Array(_))
            | ("object", Json::Object(_)) => true,
            ("integer" | "integer or string", Json::Number(number)) => number.is_i64(),
            _ => value.is_null() && self.is_nullable,
        }
    }

    /// What tells an item of this list from the others.
    pub(super) fn key<'j>(&self, item: &'j Json) -> Vec<&'j Json> {
        match &self.identity {
            Identity::Keys(keys) => keys.iter().map(|key| &item[&**key]).collect(),
            _ => vec![item],
        }
    }

    /// Finds an item's counterpart in the stored list. Only a list with keys has any.
    pub(super) fn pairing<'j>(
        &self,
        old: Option<&'j Json>,
    ) -> impl Fn(&'j Json) -> Option<&'j Json> {
        let old = old.filter(|_| matches!(self.identity, Identity::Keys(_)));
        let items = old.and_then(Json::as_array).into_iter().flatten();
        let stored: HashMap<_, _> = items.rev().map(|it| (self.key(it), it)).collect();
        move |item| if stored.is_empty() { None } else { stored.get(&self.key(item)).copied() }
    }

    /// Whether the API server takes it for unchanged. It does not compare what has no schema.
    pub(super) fn is_same(&self, new: &Json, old: &Json) -> bool {
        match (new, old, self.item()) {
            (Json::Object(new), Json::Object(old), _) => {
                new.len() == old.len()
                    && new.iter().all(|(key, new)| {
                        self.part(key)
                            .zip(old.get(key))
                            .is_some_and(|(it, old)| it.is_same(new, old))
                    })
            }
            (Json::Array(items), Json::Array(stored), Some(item))
                if matches!(self.identity, Identity::Keys(_)) =>
            {
                let counterpart = self.pairing(Some(old));
                items.len() == stored.len()
                    && items
                        .iter()
                        .all(|it| counterpart(it).is_some_and(|old| item.is_same(it, old)))
            }
            _ => new == old,
        }
    }
}

/// The schema's list type, or else the one that the export makes of the tags.
fn identity(schema: Schema<'_>, place: &Place) -> Identity {
    let keyed = |keys: Vec<String>| Identity::Keys(keys.into_iter().map(Into::into).collect());
    let tagged = place.shape().list().filter(|it| !it.ordered && !it.is_rust_set);
    let is_always_set = |key: &String| {
        let field = place.elements().and_then(|it| it.field(std::slice::from_ref(key)));
        schema.items().guarantees(key) || field.is_some_and(|it| it.shape().is_gated)
    };
    match (schema.list_type(), tagged) {
        ("map", _) => keyed(schema.list_map_keys().map(str::to_owned).collect()),
        ("set", _) => Identity::Set,
        ("", Some(list)) if list.keys.is_empty() && list.item.scalar().is_some() => Identity::Set,
        ("", Some(list)) if !list.keys.is_empty() && list.keys.iter().all(is_always_set) => {
            keyed(list.keys.clone())
        }
        _ => Identity::Ordered,
    }
}

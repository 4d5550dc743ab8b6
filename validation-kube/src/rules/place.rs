use std::mem;

use validation_runtime::describe::{
    Body, Description, Field, Representation, Rule, Tag, Type, Variant,
};

use super::{Declared, Presence, Shape, Step, spelling};
use crate::scheme::tags::hides;

/// One position in an object, with every tag that applies there.
///
/// It does not matter where a tag was written: on the field, on its type, on a newtype between
/// them, or on a parent through `subfield` or `each_val`.
pub(crate) struct Place<'a> {
    pub step: Step<'a>,
    /// As in an error, with `[*]` for any item or entry.
    pub path: String,
    /// How many steps lead here.
    pub depth: usize,
    pub shape: Shape<'a>,
    pub presence: Presence,
    pub rules: Vec<Declared<'a>>,
    /// Whether a `sensitive` tag, however nested, stands on this field or its type.
    pub sensitive: bool,
    description: &'a Description,
    /// The variants on the way here that the path does not show.
    variants: Vec<&'a str>,
    /// The named types that make up this place, outermost first.
    definitions: Vec<&'a str>,
    parts: Vec<Part<'a>>,
    /// The tags that are meant for children.
    aimed: Vec<(Step<'a>, Declared<'a>)>,
}

/// A child that has not been looked into yet.
struct Part<'a> {
    step: Step<'a>,
    holds: Holds<'a>,
    tags: &'a [Tag],
    presence: Presence,
}

#[derive(Clone, Copy)]
enum Holds<'a> {
    Type(&'a Type),
    Variant(&'a Variant),
}

impl<'a> Place<'a> {
    pub fn root(description: &'a Description) -> Self {
        let mut root = Self::empty(description, Step::Root, Presence::Mandatory);
        root.absorb_type(&description.root);
        root
    }

    pub fn children(&self) -> Vec<Self> {
        self.parts.iter().map(|part| self.child(part)).collect()
    }

    /// The path for people, with the variant that it is in if the path does not say so.
    pub fn label(&self) -> String {
        let path = if self.path.is_empty() { "(root)" } else { &self.path };
        match &self.variants[..] {
            [] => path.to_owned(),
            variants => format!("{path} ({})", spelling::name(&variants.join(", "))),
        }
    }

    /// Equal for two places whose children are the same. `None` if it cannot hold itself.
    pub fn contents(&self) -> Option<String> {
        let name = self.definitions.first().filter(|_| !self.parts.is_empty())?;
        Some(format!("{name} {:?}", self.aimed))
    }

    /// The names of its variants, if it is an enum that is a string on the wire.
    pub fn string_values(&self) -> Option<Vec<&'a str>> {
        let name = |part: &Part<'a>| match (part.step, part.holds) {
            (Step::Variant(name, Representation::External), Holds::Variant(variant)) => {
                (variant.body == Body::Unit).then_some(name)
            }
            _ => None,
        };
        self.parts.iter().map(name).collect::<Option<_>>().filter(|_| self.shape == Shape::Enum)
    }

    /// What it holds, in a word for people.
    #[cfg(feature = "cli")]
    pub fn type_name(&self) -> String {
        if self.string_values().is_some() { "string".into() } else { self.shape.to_string() }
    }

    /// Whether it is an enum with a variant for every unknown name.
    #[cfg(feature = "cli")]
    pub fn has_catch_all(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.holds, Holds::Variant(variant) if variant.other))
    }

    fn empty(description: &'a Description, step: Step<'a>, presence: Presence) -> Self {
        Self {
            step,
            path: String::new(),
            depth: 0,
            shape: Shape::Plain(&Type::Any),
            presence,
            rules: Vec::new(),
            sensitive: false,
            description,
            variants: Vec::new(),
            definitions: Vec::new(),
            parts: Vec::new(),
            aimed: Vec::new(),
        }
    }

    fn child(&self, part: &Part<'a>) -> Self {
        let mut child = Self::empty(self.description, part.step, part.presence);
        (child.path, child.variants) = (self.path.clone(), self.variants.clone());
        child.depth = self.depth + 1;
        child.extend_path(part.holds);
        child.absorb_tags(part.tags);
        self.aimed_at(part.step).into_iter().for_each(|declared| child.absorb(declared));
        match part.holds {
            Holds::Type(ty) => child.absorb_type(ty),
            Holds::Variant(variant) => child.absorb_body(&variant.body),
        }
        child
    }

    fn aimed_at(&self, step: Step<'a>) -> Vec<Declared<'a>> {
        self.aimed.iter().filter(|(at, _)| *at == step).map(|(_, tag)| tag.clone()).collect()
    }

    fn extend_path(&mut self, holds: Holds<'a>) {
        let field: &str = match (self.step, holds) {
            (_, Holds::Variant(variant)) => match (&variant.representation, &variant.body) {
                (Representation::External, body) if *body != Body::Unit => &variant.name,
                (Representation::Adjacent { content, .. }, body) if *body != Body::Unit => {
                    self.variants.push(&variant.name);
                    content
                }
                _ => return self.variants.push(&variant.name),
            },
            (Step::Field(name), _) => name,
            (Step::Keys, _) => return self.variants.push("keys"),
            (Step::Position(at), _) => return self.path.push_str(&format!("[{at}]")),
            _ => return self.path.push_str("[*]"),
        };
        if !self.path.is_empty() {
            self.path.push('.');
        }
        self.path.push_str(&spelling::name(field));
    }

    fn absorb_tags(&mut self, tags: &'a [Tag]) {
        self.sensitive |= tags.iter().any(hides);
        tags.iter().for_each(|tag| self.absorb(Declared::bare(tag)));
    }

    /// Takes a tag apart into the rules of this place and the tags for its children.
    fn absorb(&mut self, declared: Declared<'a>) {
        let target = match declared.rule() {
            Rule::Subfield { field, .. } => Some(Step::Field(field)),
            Rule::EachVal(_) => Some(Step::Values),
            Rule::EachKey(_) => Some(Step::Keys),
            _ => None,
        };
        if let Some(step) = target.filter(|_| !declared.is_about_one_item()) {
            return self.aimed.extend(declared.handed_down().map(|tag| (step, tag)));
        }
        let inside = declared.unwrapped();
        // `if_mode` is a rule too: it forbids the field in the modes that it does not list.
        if inside.is_empty() || matches!(declared.rule(), Rule::IfMode { .. }) {
            self.rules.push(declared);
        }
        inside.into_iter().for_each(|declared| self.absorb(declared));
    }

    fn absorb_type(&mut self, ty: &'a Type) {
        match ty {
            Type::Optional(inner) => {
                self.presence = Presence::Optional;
                self.absorb_type(inner);
            }
            Type::List(item) | Type::Set(item) => {
                self.shape = Shape::List;
                self.add_part(Step::Values, item);
            }
            Type::Map { key, value } => {
                self.shape = Shape::Map;
                self.add_part(Step::Keys, key);
                self.add_part(Step::Values, value);
            }
            Type::Tuple(items) => {
                self.shape = Shape::Tuple;
                (0..).zip(items).for_each(|(at, item)| self.add_part(Step::Position(at), item));
            }
            Type::Named(name) if self.definitions.contains(&name.as_str()) => {}
            Type::Named(name) => {
                let Some(definition) = self.description.definitions.get(name) else { return };
                self.definitions.push(name);
                self.absorb_tags(&definition.tags);
                self.absorb_body(&definition.body);
            }
            plain => self.shape = Shape::Plain(plain),
        }
    }

    fn absorb_body(&mut self, body: &'a Body) {
        match body {
            Body::Unit => self.shape = Shape::Unit,
            Body::Newtype(inner) => self.absorb_type(inner),
            Body::Tuple(fields) | Body::Struct(fields) => {
                fields.iter().for_each(|field| self.absorb_field(field));
                self.shape =
                    if matches!(body, Body::Tuple(_)) { Shape::Tuple } else { Shape::Object };
            }
            Body::Enum(variants) => {
                self.shape = Shape::Enum;
                self.parts.extend(variants.iter().enumerate().map(Part::variant));
            }
        }
    }

    fn absorb_field(&mut self, field: &'a Field) {
        let step = Step::Field(&field.name);
        let presence = if field.defaulted { Presence::Defaulted } else { Presence::Mandatory };
        if !field.flatten {
            let holds = Holds::Type(&field.ty);
            return self.parts.push(Part { step, holds, tags: &field.tags, presence });
        }
        self.absorb_tags(&field.tags);
        self.aimed_at(step).into_iter().for_each(|declared| self.absorb(declared));
        // An `Option` around a flattened struct makes its fields optional, not their parent.
        let (own, first) =
            (mem::replace(&mut self.presence, Presence::Mandatory), self.parts.len());
        self.shape = Shape::Object;
        self.absorb_type(&field.ty);
        if self.shape == Shape::Plain(&Type::Any) {
            self.add_part(Step::Values, &Type::Any);
        }
        let flattened = mem::replace(&mut self.presence, own);
        self.parts[first..]
            .iter_mut()
            .for_each(|part| part.presence = part.presence.max(flattened));
    }

    fn add_part(&mut self, step: Step<'a>, ty: &'a Type) {
        let (holds, presence) = (Holds::Type(ty), Presence::Mandatory);
        self.parts.push(Part { step, holds, tags: &[], presence });
    }
}

impl<'a> Part<'a> {
    fn variant((position, variant): (usize, &'a Variant)) -> Self {
        let step = match &variant.representation {
            Representation::Untagged => Step::Position(position),
            representation => Step::Variant(&variant.name, representation),
        };
        let (holds, presence) = (Holds::Variant(variant), Presence::Mandatory);
        Self { step, holds, tags: &variant.tags, presence }
    }
}

//! Random types, nested up to four levels below a `spec`.

use fastrand::Rng;

use crate::leaves::{CONVERTED, FLAG, FORMATTED, INTEGER, Leaf, RARE, TEXT, TIER};

const DEPTH: u8 = 4;
const DERIVE: &str = "#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq, Serialize)]";

#[derive(Clone)]
pub struct Type {
    pub rust: String,
    /// The keywords of a schema that says what to write.
    menu: String,
    pub shape: Shape,
    pub is_optional: bool,
    /// The tags that go wherever it is used.
    own: Vec<String>,
}

#[derive(Clone)]
pub enum Shape {
    Leaf(&'static Leaf),
    List(Box<Type>, Identity),
    Map(Box<Type>),
    Struct(Vec<Field>),
    /// No tag looks inside it.
    Closed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Identity {
    None,
    Whole,
    /// The first field of each item.
    Key,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub wire: String,
    pub ty: Type,
    pub tags: Vec<String>,
    pub is_flattened: bool,
    serde: String,
    is_required: bool,
}

/// Where a type stands.
#[derive(Clone, Copy)]
pub struct At {
    depth: u8,
    /// Whether its values have stored counterparts, as transition rules need.
    pub is_paired: bool,
}

pub struct Writer {
    pub rng: Rng,
    /// Whether every string, list and map gets a maximum size.
    is_bounded: bool,
    source: String,
    names: usize,
}

impl Type {
    fn new(rust: String, menu: String, shape: Shape) -> Self {
        Self { rust, menu, shape, is_optional: false, own: Vec::new() }
    }

    pub fn leaf(&self) -> Option<&'static Leaf> {
        if let Shape::Leaf(leaf) = self.shape { Some(leaf) } else { None }
    }

    pub fn is(&self, leaf: &Leaf) -> bool {
        self.leaf().is_some_and(|own| std::ptr::eq(own, leaf))
    }

    pub fn fields(&self) -> &[Field] {
        if let Shape::Struct(fields) = &self.shape { fields } else { &[] }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.shape, Shape::List(..) | Shape::Map(_))
    }

    pub fn can_be_unset(&self) -> bool {
        self.is_optional || self.is_collection() || self.rust == "String"
    }

    fn optional(self) -> Self {
        let (rust, menu) = (format!("Option<{}>", self.rust), self.menu + r#", "nullable": true"#);
        Self { rust, menu, is_optional: true, ..self }
    }
}

impl Writer {
    pub fn new(seed: u64, is_bounded: bool) -> Self {
        Self { rng: Rng::with_seed(seed), is_bounded, source: String::new(), names: 0 }
    }

    /// The items of a module with the resource `Sample`, and a schema of the values to write.
    pub fn resource(mut self) -> (String, String) {
        let root = r#"#[derive(CustomResource)]
#[kube(group = "example.com", version = "v1", kind = "Sample", namespaced, derive = "Validate")]"#;
        let at = At { depth: 0, is_paired: true };
        let fields = self.fields(at, Vec::new());
        let spec = self.structure(fields, at, root);
        (self.source, format!(r#"{{"properties": {{"spec": {{{}}}}}}}"#, spec.menu))
    }

    pub fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.rng.usize(..choices.len())]
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn any(&mut self, at: At) -> Type {
        let inside = At { depth: at.depth + 1, ..at };
        if at.depth >= DEPTH || self.rng.u8(..10) < [3, 6, 7, 7][usize::from(at.depth)] {
            return self.any_leaf(at);
        }
        match self.rng.u8(..12) {
            0..6 => self.list(inside),
            6..8 => self.map(inside),
            8 => self.choice(inside),
            _ => self.object(inside, Vec::new()),
        }
    }

    fn any_leaf(&mut self, at: At) -> Type {
        let leaf = match self.rng.u8(..16) {
            0..4 => &INTEGER,
            4..8 => &TEXT,
            8 => &FLAG,
            9 => &TIER,
            10..13 => self.pick(FORMATTED),
            _ => self.pick(RARE),
        };
        let ty = self.leaf(leaf);
        if self.one_in(8) { self.newtype(ty, at) } else { ty }
    }

    fn leaf(&mut self, leaf: &'static Leaf) -> Type {
        let own = [leaf.own, if self.is_bounded { leaf.bound } else { "" }];
        let (rust, menu) = (self.pick(leaf.types), format!(r#""examples": [{}]"#, leaf.values));
        Type {
            own: own.into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect(),
            ..Type::new(rust.to_string(), menu, Shape::Leaf(leaf))
        }
    }

    fn newtype(&mut self, inner: Type, at: At) -> Type {
        let (name, tags) =
            (self.name("N"), [inner.own.clone(), Vec::from_iter(self.rule(&inner, at))]);
        self.source += &format!(
            "{DERIVE} #[derive(Validate)]\n{}pub struct {name}({});\n",
            attribute(&tags.concat()),
            inner.rust
        );
        Type { rust: name, own: Vec::new(), ..inner }
    }

    fn element(&mut self, at: At) -> Type {
        match self.rng.u8(..8) {
            0..4 => self.object(at, Vec::new()),
            4 => self.any_leaf(at).optional(),
            _ => self.any(at),
        }
    }

    fn list(&mut self, at: At) -> Type {
        let (unpaired, mut container) = (At { is_paired: false, ..at }, "Vec");
        let identified = *self.pick(&["list_type", "list_type", "unique"]);
        let (item, identity, own) = match self.rng.u8(..12) {
            0..4 => (self.element(unpaired), Identity::None, String::new()),
            4..6 => (self.any_leaf(unpaired), Identity::Whole, format!(r#"{identified} = "set""#)),
            6 => {
                container = "BTreeSet";
                let leaf = *self.pick(&[&TEXT, &INTEGER]);
                (self.leaf(leaf), Identity::None, String::new())
            }
            _ => {
                let leaf = *self.pick(&[&TEXT, &TEXT, &INTEGER]);
                let key = self.leaf(leaf);
                let key = if self.one_in(6) { key.optional() } else { key };
                let key = self.field(key, unpaired);
                let own = format!(r#"{identified} = "map", list_map_key = {}"#, key.name);
                (self.object(at, vec![key]), Identity::Key, own)
            }
        };
        let (rust, menu) = (
            format!("{container}<{}>", item.rust),
            format!(r#""type": "array", "items": {{{}}}"#, item.menu),
        );
        let own = [vec![own], self.collection_tags("max_items", &item, at)].concat();
        let list = Type { own, ..Type::new(rust, menu, Shape::List(item.into(), identity)) };
        if self.one_in(10) { self.newtype(list, at) } else { list }
    }

    fn map(&mut self, at: At) -> Type {
        let value = self.element(at);
        let rust = format!("{}<String, {}>", self.pick(&["BTreeMap", "HashMap"]), value.rust);
        let menu = format!(
            r#""type": "object", "propertyNames": {{"examples": [{}]}}, "additionalProperties": {{{}}}"#,
            TEXT.values, value.menu
        );
        let own = self.collection_tags("max_properties", &value, at);
        Type { own, ..Type::new(rust, menu, Shape::Map(value.into())) }
    }

    fn collection_tags(&mut self, bound: &str, element: &Type, at: At) -> Vec<String> {
        let sizes: &[u8] = if at.depth == 1 { &[3, 16, 32, 64] } else { &[3, 4, 8, 16] };
        let bound = self.is_bounded.then(|| format!("{bound} = {}", self.pick(sizes)));
        let inner = joined(&element.own);
        bound.into_iter().chain((!inner.is_empty()).then(|| format!("each_val({inner})"))).collect()
    }

    /// An enum whose variants hold something.
    fn choice(&mut self, at: At) -> Type {
        let [name, first, second] = ["E", "V", "V"].map(|prefix| self.name(prefix));
        let (content, mut fields) = (self.any(at), self.fields(at, Vec::new()));
        let tags = [content.own.clone(), Vec::from_iter(self.rule(&content, at))].concat();
        let on_variant = self.relate(&mut fields, at);
        self.source += &format!(
            "{DERIVE} #[derive(Validate)]\npub enum {name} {{\n{}{first}({}),\n{}{second} {{\n{}}},\n}}\n",
            attribute(&tags),
            content.rust,
            attribute(&on_variant),
            body(&fields, true)
        );
        let menu = format!(
            r#""type": "object", "properties": {{"{first}": {{{}}}, "{second}": {{{}}}}},
            "oneOf": [{{"required": ["{first}"]}}, {{"required": ["{second}"]}}]"#,
            content.menu,
            menu(&fields)
        );
        Type::new(name, menu, Shape::Closed)
    }

    fn object(&mut self, at: At, key: Vec<Field>) -> Type {
        let is_remote = key.is_empty() && self.one_in(12);
        let mut fields = self.fields(at, key);
        if !is_remote {
            let mut ty = self.structure(fields, at, "");
            ty.own.extend(self.one_in(16).then(|| "partial".to_owned()));
            return ty;
        }
        let (name, tags) = (self.name("R"), self.relate(&mut fields, at));
        self.source += &format!(
            "{DERIVE}\npub struct {name} {{\n{}}}\n\
             #[derive(Validate)] #[k8s(remote = {name})]\n{}pub struct {name}Rules {{\n{}}}\n",
            body(&fields, false),
            attribute(&tags),
            body(&fields, true).replace(r#"#[schemars(with = "String")]"#, "")
        );
        let own = vec![format!("with = {name}Rules")];
        Type { own, ..Type::new(name, menu(&fields), Shape::Closed) }
    }

    fn structure(&mut self, mut fields: Vec<Field>, at: At, head: &str) -> Type {
        let (name, tags) = (self.name("S"), self.relate(&mut fields, at));
        self.source += &format!(
            "{DERIVE} #[derive(Validate)] {head}\n{}pub struct {name} {{\n{}}}\n",
            attribute(&tags),
            body(&fields, true)
        );
        Type::new(name, menu(&fields), Shape::Struct(fields))
    }

    fn fields(&mut self, at: At, mut fields: Vec<Field>) -> Vec<Field> {
        for _ in 0..if at.depth == 0 { 6 } else { self.rng.u8(2..5) } {
            let field = match self.rng.u8(..40) {
                0 => {
                    let leaf = self.pick(CONVERTED);
                    let ty = self.leaf(leaf);
                    self.field(ty, at)
                }
                1..3 if at.depth < DEPTH => self.flattened(At { depth: at.depth + 1, ..at }),
                _ => {
                    let ty = self.any(at);
                    let ty = if self.rng.bool() { ty.optional() } else { ty };
                    self.field(ty, at)
                }
            };
            fields.push(field);
        }
        fields
    }

    fn flattened(&mut self, at: At) -> Field {
        let fields = self.fields(at, Vec::new());
        let (ty, name) = (self.structure(fields, at, ""), self.name("f"));
        let (serde, tags) = ("#[serde(flatten)]".to_owned(), Vec::new());
        Field { wire: name.clone(), name, ty, tags, is_flattened: true, serde, is_required: false }
    }

    fn field(&mut self, ty: Type, at: At) -> Field {
        let name = self.name("f");
        let wire = if self.one_in(10) { name.replace('f', "f-") } else { name.clone() };
        let leaf = ty.leaf().filter(|leaf| leaf.types.contains(&ty.rust.as_str()));
        let (skip, default) = match leaf {
            _ if ty.is_optional => ("Option::is_none", None),
            _ if self.one_in(3) => ("", None),
            Some(leaf) if !leaf.default.is_empty() && self.rng.bool() => {
                self.source += &format!("fn {name}() -> {} {{ {} }}\n", ty.rust, leaf.default);
                ("is_default", Some(format!(r#"default = "{name}""#)))
            }
            Some(leaf) if !leaf.default.is_empty() => ("is_default", Some("default".into())),
            _ if ty.is_collection() && ty.rust.contains('<') => {
                ("is_default", Some("default".into()))
            }
            _ => ("", None),
        };
        let is_required = !ty.is_optional && default.is_none();
        let options = [
            (wire != name).then(|| format!(r#"rename = "{wire}""#)),
            (!is_required && self.rng.bool()).then(|| format!(r#"skip_serializing_if = "{skip}""#)),
            default,
        ];
        let options =
            String::from_iter(options.iter().flatten().map(|it| format!("#[serde({it})] ")));
        let serde = options + leaf.map_or("", |leaf| leaf.attribute);
        let tags = [ty.own.clone(), self.field_tags(&ty, at)].concat();
        Field { name, wire, ty, tags, is_flattened: false, serde, is_required }
    }
}

fn joined(tags: &[String]) -> String {
    Vec::from_iter(tags.iter().filter(|it| !it.is_empty()).cloned()).join(", ")
}

fn attribute(tags: &[String]) -> String {
    Some(joined(tags))
        .filter(|it| !it.is_empty())
        .map_or(String::new(), |it| format!("#[k8s({it})] "))
}

fn body(fields: &[Field], has_tags: bool) -> String {
    String::from_iter(fields.iter().map(|Field { name, ty, tags, serde, .. }| {
        let tags = if has_tags { attribute(tags) } else { String::new() };
        format!("    {serde}{tags}{name}: {},\n", ty.rust)
    }))
}

fn menu(fields: &[Field]) -> String {
    fn on_wire(fields: &[Field]) -> Vec<&Field> {
        fields
            .iter()
            .flat_map(|it| if it.is_flattened { on_wire(it.ty.fields()) } else { vec![it] })
            .collect()
    }
    let fields = on_wire(fields);
    let properties = fields.iter().map(|it| format!(r#""{}": {{{}}}"#, it.wire, it.ty.menu));
    let required = Vec::from_iter(fields.iter().filter(|it| it.is_required).map(|it| &it.wire));
    format!(
        r#""type": "object", "required": {required:?}, "properties": {{{}}}"#,
        Vec::from_iter(properties).join(", ")
    )
}

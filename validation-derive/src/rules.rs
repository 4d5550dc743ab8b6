//! The tags that judge one value, and the formats.
//!
//! A row of [`RULES`] is all that the derive needs for a new tag: it calls the runtime's `Slot`
//! method of the same name, and describes it as the `describe::Rule` of that name in PascalCase.

#[derive(Debug, PartialEq)]
pub struct Spec {
    pub name: &'static str,
    pub takes: Takes,
    /// It runs first, and can stop the tags beside it.
    pub gate: bool,
    /// It compares the value with the stored one.
    pub transition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Nothing,
    /// It is an argument of `update(…)`.
    Update,
    Operand,
    Size,
    Format,
    Pattern,
    Values,
}

const fn rule(name: &'static str, takes: Takes) -> Spec {
    Spec { name, takes, gate: false, transition: false }
}

impl Spec {
    const fn gate(self) -> Self {
        Self { gate: true, ..self }
    }

    const fn transition(self) -> Self {
        Self { transition: true, ..self }
    }
}

pub const RULES: &[Spec] = &[
    rule("required", Takes::Nothing).gate(),
    rule("optional", Takes::Nothing).gate(),
    rule("forbidden", Takes::Nothing).gate(),
    rule("minimum", Takes::Operand),
    rule("maximum", Takes::Operand),
    rule("exclusive_minimum", Takes::Operand),
    rule("exclusive_maximum", Takes::Operand),
    rule("multiple_of", Takes::Operand),
    rule("neq", Takes::Operand),
    rule("min_length", Takes::Size),
    rule("max_length", Takes::Size),
    rule("max_bytes", Takes::Size),
    rule("min_items", Takes::Size),
    rule("max_items", Takes::Size).gate(),
    rule("min_properties", Takes::Size),
    rule("max_properties", Takes::Size).gate(),
    rule("format", Takes::Format),
    rule("pattern", Takes::Pattern),
    rule("not_pattern", Takes::Pattern),
    rule("enum_values", Takes::Values),
    rule("immutable", Takes::Nothing).gate().transition(),
    rule("monotonic", Takes::Nothing).transition(),
    rule("no_set", Takes::Update).gate().transition(),
    rule("no_unset", Takes::Update).gate().transition(),
    rule("no_modify", Takes::Update).gate().transition(),
    rule("no_add_item", Takes::Update).gate().transition(),
    rule("no_remove_item", Takes::Update).gate().transition(),
];

/// Each is checked by the function of its name in the runtime's `formats`.
pub const FORMATS: &[&str] = &[
    "k8s-short-name",
    "k8s-long-name",
    "k8s-long-name-caseless",
    "k8s-label-value",
    "k8s-label-key",
    "k8s-prefixed-label-key",
    "k8s-path-segment-name",
    "k8s-uuid",
    "k8s-extended-resource-name",
    "k8s-resource-pool-name",
    "k8s-resource-fully-qualified-name",
    "k8s-env-var-name",
    "k8s-env-var-name-relaxed",
    "k8s-port-name",
    "k8s-percent",
    "k8s-ip",
    "k8s-cidr",
    "ipv4",
    "ipv6",
    "k8s-quantity",
    "duration",
    "date",
    "date-time",
    "byte",
];

/// The runtime's `Reading` for a format that also gives a string its type.
pub fn reading(format: &str) -> Option<&'static str> {
    match format {
        "k8s-quantity" => Some("AsQuantity"),
        "duration" => Some("AsDuration"),
        "date" => Some("AsDate"),
        "date-time" => Some("AsDateTime"),
        "byte" => Some("AsBytes"),
        _ => None,
    }
}

//! A parsed rule. The runtime's `cel::program` has the same shape, and says what each node means.

use cel::common::ast::LiteralValue;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(LiteralValue),
    Type(String),
    Pattern {
        written: String,
        ascii: String,
    },
    List(Vec<(Expr, bool)>),
    Map(Vec<(Expr, Expr, bool)>),
    This,
    Old,
    Local(usize),
    Select(Box<Expr>, String, Selection),
    Index(Box<Expr>, Box<Expr>, bool),
    /// `Not`, `Negate`, `And`, `Or` or `If`.
    Form(&'static str, Vec<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Call {
        name: String,
        is_method: bool,
        arguments: Vec<Expr>,
    },
    Loop(Box<Loop>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    Plain,
    Optional,
    Test,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub fold: Fold,
    pub range: Expr,
    pub binds_two: bool,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fold {
    All,
    Exists,
    ExistsOne,
    Collect,
}

const RESERVED: &[&str] = &[
    "true",
    "false",
    "null",
    "in",
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
];

const ESCAPES: &[(&str, &str)] =
    &[("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];

/// The name on the wire of the field that a rule calls `written`.
pub fn unescape(written: &str) -> String {
    let word = written.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = word.filter(|word| RESERVED.contains(word)) {
        return word.to_owned();
    }
    let found =
        ESCAPES.iter().filter_map(|(escape, plain)| Some((written.split_once(escape)?, plain)));
    match found.min_by_key(|((head, _), _)| head.len()) {
        Some(((head, tail), plain)) => format!("{head}{plain}{}", unescape(tail)),
        None => written.to_owned(),
    }
}

//! A rule as the derive compiles it.

use crate::rules::pattern::Pattern;

pub struct Program {
    pub expr: Expr,
    /// What it reads of `self` and of `oldSelf`, taken together.
    pub reads: Reads,
    pub is_transition: bool,
    pub message: &'static str,
}

type Child = &'static Expr;

pub enum Expr {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Text(&'static str),
    Bytes(&'static [u8]),
    Type(&'static str),
    /// A literal regular expression.
    Pattern(&'static Pattern),
    /// Each item says whether it is written `?item`.
    List(&'static [(Expr, bool)]),
    /// Each entry says whether it is written `?key: value`.
    Map(&'static [(Expr, Expr, bool)]),
    This,
    Old,
    /// A macro's variable, counted from the innermost.
    Local(usize),
    Select(Child, Name, Selection),
    /// With `true`, `a[?b]`.
    Index(Child, Child, bool),
    Not(Child),
    Negate(Child),
    And(Child, Child),
    Or(Child, Child),
    If(Child, Child, Child),
    Binary(Operator, Child, Child),
    /// A method's receiver is its first argument.
    Call {
        name: &'static str,
        is_method: bool,
        arguments: &'static [Expr],
    },
    Loop(&'static Loop),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    /// `a.b`
    Plain,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Test,
}

/// What follows a dot.
#[derive(Clone, Copy)]
pub struct Name {
    /// As the key of a map.
    pub written: &'static str,
    /// As the name of a field, with Kubernetes' escapes undone.
    pub field: &'static str,
}

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
}

/// A macro over a list or a map.
pub struct Loop {
    pub fold: Fold,
    pub range: Expr,
    /// Whether it binds an index or key, and then a value.
    pub binds_two: bool,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy)]
pub enum Fold {
    All,
    Exists,
    ExistsOne,
    Collect,
}

/// The parts of a value that a rule can see. Only they are converted, and only they are its inputs.
pub struct Reads {
    pub whole: bool,
    pub fields: &'static [(Name, Reads)],
    /// What it reads of any item or entry.
    pub items: Option<&'static Reads>,
}

impl Reads {
    pub const WHOLE: Self = Self { whole: true, fields: &[], items: None };

    /// Whether the rule only asks if the value is there.
    pub(super) fn is_presence(&self) -> bool {
        !self.whole && self.fields.is_empty() && self.items.is_none()
    }

    pub(super) fn of_items(&self) -> &Self {
        self.items.filter(|_| !self.whole && self.fields.is_empty()).unwrap_or(&Self::WHOLE)
    }

    /// What is read of a field or an entry, if anything.
    pub(super) fn of_member(&self, name: &str) -> Option<&Self> {
        if self.whole || self.items.is_some() {
            return Some(self.of_items());
        }
        let mut named = self.fields.iter().filter(|(it, _)| it.field == name || it.written == name);
        let (_, first) = named.next()?;
        Some(if named.next().is_some() { &Self::WHOLE } else { first })
    }
}

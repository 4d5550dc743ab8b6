//! A rule as a tree. The parser makes one, the exports build one, and all else reads one.

use std::sync::Arc;

/// An expression. Cloning one takes constant time.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A constant.
    Literal(Literal),
    /// A variable, or the name of a type.
    Name(Arc<str>, Position),
    /// An operation on the expressions that follow it.
    Apply(Op, Arc<[Expr]>, Position),
    /// What an export could not say, by a number of the export's own. No parsed rule has one.
    Gap(u8),
}

/// A constant that holds no others.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is CEL's type of that name")]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Arc<str>),
    Bytes(Arc<[u8]>),
}

/// The byte offset of a part in the rule's text. It does not count in comparisons.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position(pub u32);

impl PartialEq for Position {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// An operation. Each says what its operands are.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// `a.b`
    Select(Member),
    /// `a.?b`
    MaybeSelect(Member),
    /// `has(a.b)`
    Has(Member),
    /// `a[b]`
    Index,
    /// `a[?b]`
    MaybeIndex,
    /// `!a`
    Not,
    /// `-a`
    Negate,
    /// `a && b && …`
    And,
    /// `a || b || …`
    Or,
    /// `a ? b : c`
    If,
    /// `a + b`, and the like.
    Infix(Infix),
    /// `name(a, …)`. The name includes its namespace, as in `sets.contains`.
    Function(Arc<str>),
    /// `a.name(b, …)`
    Method(Arc<str>),
    /// `a.macro(variables…, b, …)`
    Loop(Macro, Arc<[Arc<str>]>),
    /// `[a, …]`
    List,
    /// `{a: b, …}`: keys and values alternate.
    Map,
    /// `?a` as an item of a list, or as the value of an entry that is written `?key: a`.
    IfPresent,
}

/// What follows a dot.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// As it is written, which is the key that it selects in a map.
    pub written: Arc<str>,
    /// The field that it selects in an object: the same, with Kubernetes' escapes undone.
    pub field: Arc<str>,
}

/// An operator that needs both of its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Infix {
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

/// A macro that binds variables.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is CEL's macro of that name")]
pub enum Macro {
    All,
    Exists,
    ExistsOne,
    Filter,
    Map,
    SortBy,
    TransformList,
    TransformMap,
    TransformMapEntry,
    OptMap,
    OptFlatMap,
}

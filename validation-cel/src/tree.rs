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

impl Expr {
    /// What it is an operation on. Anything else has no operands.
    pub fn operands(&self) -> &[Expr] {
        match self {
            Self::Apply(_, operands, _) => operands,
            _ => &[],
        }
    }

    /// Where it stands in the rule. A literal does not say.
    pub(crate) fn position(&self) -> Option<Position> {
        match self {
            Self::Name(_, position) | Self::Apply(_, _, position) => Some(*position),
            Self::Literal(_) | Self::Gap(_) => None,
        }
    }

    /// Its value, if it is a string literal.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Literal(Literal::String(text)) => Some(text),
            _ => None,
        }
    }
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

impl Infix {
    /// As it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::In => "in",
        }
    }
}

/// A macro that binds variables. Its operands are the range, a filter if it has one, and the body.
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

impl Macro {
    /// As it is written when it binds this many variables.
    pub fn name(self, variables: usize) -> &'static str {
        match self {
            Self::All => "all",
            Self::Exists => "exists",
            Self::ExistsOne if variables == 1 => "exists_one",
            Self::ExistsOne => "existsOne",
            Self::Filter => "filter",
            Self::Map => "map",
            Self::SortBy => "sortBy",
            Self::TransformList => "transformList",
            Self::TransformMap => "transformMap",
            Self::TransformMapEntry => "transformMapEntry",
            Self::OptMap => "optMap",
            Self::OptFlatMap => "optFlatMap",
        }
    }
}

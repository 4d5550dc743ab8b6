//! From a tree to text that parses to the same tree.

use std::fmt::{Display, Formatter, Result};

use super::precedence::{Level, sides};
use super::quoted;
use crate::tree::{Expr, Literal, Op};

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Uint(value) => write!(f, "{value}u"),
            Self::Double(value) if value.is_finite() => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "double('{value}')"),
            Self::String(text) => quoted::write(text.chars(), f),
            Self::Bytes(bytes) => {
                f.write_str("b")?;
                quoted::write(bytes.iter().copied().map(char::from), f)
            }
        }
    }
}

/// With the fewest parentheses, and in printable ASCII. A gap prints as `?`.
impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Literal(literal) => literal.fmt(f),
            Self::Name(name, _) => f.write_str(name),
            Self::Apply(op, operands, _) => operation(op, operands, f),
            Self::Gap(_) => f.write_str("?"),
        }
    }
}

fn operation(op: &Op, operands: &[Expr], f: &mut Formatter<'_>) -> Result {
    let operand = |index: usize, level| Operand(&operands[index], level);
    let receiver = || operand(0, Level::Member);
    let rest = || commas(&operands[1..]);
    match op {
        Op::Select(member) => write!(f, "{}.{}", receiver(), member.written),
        Op::MaybeSelect(member) => write!(f, "{}.?{}", receiver(), member.written),
        Op::Has(member) => write!(f, "has({}.{})", receiver(), member.written),
        Op::Index => write!(f, "{}[{}]", receiver(), rest()),
        Op::MaybeIndex => write!(f, "{}[?{}]", receiver(), rest()),
        Op::Not => write!(f, "!{}", receiver()),
        Op::Negate if takes_sign(&operands[0]) => write!(f, "-({})", operands[0]),
        Op::Negate => write!(f, "-{}", receiver()),
        Op::And | Op::Or if operands.is_empty() => write!(f, "{}", *op == Op::And),
        Op::And => joined(operands.iter().map(|it| Operand(it, Level::Relation)), " && ").fmt(f),
        Op::Or => joined(operands.iter().map(|it| Operand(it, Level::And)), " || ").fmt(f),
        Op::If => {
            write!(f, "{} ? {} : {}", operand(0, Level::Or), operand(1, Level::Or), operands[2])
        }
        Op::Infix(infix) => {
            let (left, right) = sides(*infix);
            write!(f, "{} {} {}", operand(0, left), infix.symbol(), operand(1, right))
        }
        Op::Function(name) => write!(f, "{name}({})", commas(operands)),
        Op::Method(name) => write!(f, "{}.{name}({})", receiver(), rest()),
        Op::Loop(kind, variables) => {
            let name = kind.name(variables.len());
            write!(f, "{}.{name}({}, {})", receiver(), commas(variables), rest())
        }
        Op::List => write!(f, "[{}]", commas(operands)),
        Op::Map => write!(f, "{{{}}}", joined(operands.chunks(2).map(Entry), ", ")),
        Op::IfPresent => write!(f, "?{}", operands[0]),
    }
}

/// An expression in a place that needs at least this level.
struct Operand<'a>(&'a Expr, Level);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if level(self.0) < self.1 { write!(f, "({})", self.0) } else { self.0.fmt(f) }
    }
}

/// A key and its value.
struct Entry<'a>(&'a [Expr]);

impl Display for Entry<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.0[1] {
            Expr::Apply(Op::IfPresent, value, _) => write!(f, "?{}: {}", self.0[0], value[0]),
            value => write!(f, "{}: {value}", self.0[0]),
        }
    }
}

fn level(expr: &Expr) -> Level {
    match expr {
        Expr::Apply(Op::If, ..) => Level::Choice,
        Expr::Apply(Op::Or, ..) => Level::Or,
        Expr::Apply(Op::And, ..) => Level::And,
        Expr::Apply(Op::Infix(infix), ..) => sides(*infix).0,
        Expr::Apply(Op::Not | Op::Negate, ..) => Level::Prefix,
        _ => Level::Member,
    }
}

/// Whether it starts with a number that would take a `-` before it for its own.
fn takes_sign(expr: &Expr) -> bool {
    use Op::{Index, Loop, MaybeIndex, MaybeSelect, Method, Select};
    match expr {
        Expr::Literal(Literal::Int(_) | Literal::Double(_)) => true,
        Expr::Apply(Select(_) | MaybeSelect(_) | Index | MaybeIndex | Method(_) | Loop(..), ..) => {
            takes_sign(&expr.operands()[0])
        }
        _ => false,
    }
}

fn commas(parts: &[impl Display]) -> impl Display {
    joined(parts.iter(), ", ")
}

fn joined(parts: impl Iterator<Item: Display> + Clone, separator: &str) -> impl Display {
    std::fmt::from_fn(move |f| {
        let separators = std::iter::once("").chain(std::iter::repeat(separator));
        separators.zip(parts.clone()).try_for_each(|(before, part)| write!(f, "{before}{part}"))
    })
}

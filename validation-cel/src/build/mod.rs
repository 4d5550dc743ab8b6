//! Writes rules as trees, so that no name or string can escape its quotes.
//!
//! Constructors work out what is constant. Besides keeping rules short, that answers questions
//! such as "does this default pass?": build the rule on the constant, and see if `true` is left.

mod fold;

use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::catalog;
use crate::tree::{Expr, Infix, Literal, Macro, Member, Op, Position};

/// `true`
pub const TRUE: Expr = Expr::Literal(Literal::Bool(true));
/// `false`
pub const FALSE: Expr = Expr::Literal(Literal::Bool(false));
/// `null`
pub const NULL: Expr = Expr::Literal(Literal::Null);

/// A variable, or the name of a type.
pub fn word(word: &str) -> Expr {
    Expr::Name(word.into(), Position::default())
}

/// The terms, joined by `&&`.
pub fn all(terms: impl IntoIterator<Item = Expr>) -> Expr {
    Op::And.of(terms)
}

/// The terms, joined by `||`.
pub fn any(terms: impl IntoIterator<Item = Expr>) -> Expr {
    Op::Or.of(terms)
}

/// How many of `conditions` hold.
pub fn count(conditions: impl Iterator<Item = Expr>) -> Expr {
    let ones = conditions.map(|condition| condition.choose(1.into(), 0.into()));
    ones.reduce(|sum, one| sum.infix(Infix::Add, one)).unwrap_or(0.into())
}

/// `name(arguments…)`
pub fn function(name: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Op::Function(name.into()).of(arguments)
}

impl Op {
    /// The operation, or something simpler that gives the same.
    pub fn of(self, operands: impl IntoIterator<Item = Expr>) -> Expr {
        fold::apply(self, operands.into_iter().collect())
    }

    /// The operation as it is.
    pub fn verbatim(self, operands: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Apply(self, operands.into_iter().collect(), Position::default())
    }
}

impl Member {
    /// A field by its name in JSON. It has yet to be spelled for where the rule runs.
    pub fn unescaped(field: &str) -> Self {
        Self { written: field.into(), field: field.into() }
    }
}

#[expect(missing_docs, reason = "each is CEL's operation of that name")]
impl Expr {
    pub fn select(self, field: &str) -> Self {
        Op::Select(Member::unescaped(field)).of([self])
    }

    pub fn has(self, field: &str) -> Self {
        Op::Has(Member::unescaped(field)).of([self])
    }

    pub fn index(self, key: Self) -> Self {
        Op::Index.of([self, key])
    }

    pub fn infix(self, operator: Infix, right: Self) -> Self {
        Op::Infix(operator).of([self, right])
    }

    pub fn equals(self, other: Self) -> Self {
        self.infix(Infix::Equal, other)
    }

    pub fn size(self) -> Self {
        self.through("size")
    }

    pub fn call(self, method: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Op::Method(method.into()).of([self].into_iter().chain(arguments))
    }

    pub fn matches(self, pattern: &str) -> Self {
        self.call("matches", [pattern.into()])
    }
}

impl Expr {
    /// `name(self)`
    pub fn through(self, name: &str) -> Self {
        function(name, [self])
    }

    /// `self ? then : otherwise`
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Op::If.of([self, then, otherwise])
    }

    /// A loop with one variable, which is written out if the range is a constant.
    pub fn each(self, kind: Macro, body: impl Fn(Self) -> Self) -> Self {
        fold::unroll(kind, &self, &body).unwrap_or_else(|| self.bind(kind, |[item]| body(item)))
    }

    /// A loop with `N` variables. They are numbered on from those inside, so none hides another.
    pub fn bind<const N: usize>(self, kind: Macro, body: impl FnOnce([Self; N]) -> Self) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let placeholders: [Self; N] =
            std::array::from_fn(|_| word(&format!("@{}", NEXT.fetch_add(1, Ordering::Relaxed))));
        let mut body = body(placeholders.clone());
        let taken = body.highest_variable();
        let variables: Arc<[Arc<str>]> =
            (1..=N).map(|number| format!("v{}", taken + number).into()).collect();
        for (placeholder, variable) in placeholders.iter().zip(variables.iter()) {
            body.replace(placeholder, &word(variable));
        }
        Op::Loop(kind, variables).of([self, body])
    }

    /// The first part of the expression, itself included, of which `pick` makes something.
    pub fn find<'a, T>(&'a self, pick: &impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        pick(self).or_else(|| self.operands().iter().find_map(|operand| operand.find(pick)))
    }

    /// Whether `part` is it, or inside it.
    pub fn contains(&self, part: &Self) -> bool {
        self == part || self.operands().iter().any(|operand| operand.contains(part))
    }

    /// Whether it names no variable.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Literal(_) => true,
            Self::Name(name, _) => catalog::type_named(name).is_some(),
            Self::Apply(_, operands, _) => operands.iter().all(Self::is_constant),
            Self::Gap(_) => false,
        }
    }

    /// Puts `by` wherever `part` is.
    pub fn replace(&mut self, part: &Self, by: &Self) {
        match self {
            whole if whole == part => *whole = by.clone(),
            Self::Apply(_, operands, _)
                if operands.iter().any(|operand| operand.contains(part)) =>
            {
                Arc::make_mut(operands).iter_mut().for_each(|operand| operand.replace(part, by));
            }
            _ => {}
        }
    }

    /// The highest number that [`bind`](Self::bind) has given to a variable in here.
    fn highest_variable(&self) -> usize {
        let own = match self {
            Self::Apply(Op::Loop(_, names), ..) => {
                names.last().and_then(|name| name.strip_prefix('v')?.parse().ok())
            }
            _ => None,
        };
        self.operands().iter().map(Self::highest_variable).chain(own).max().unwrap_or(0)
    }
}

macro_rules! literals {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Expr {
            fn from(value: $type) -> Self {
                Self::Literal(Literal::$variant(value.into()))
            }
        }
    )*};
}

literals!(bool => Bool, i64 => Int, f64 => Double, &str => String);

impl Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        Op::Not.of([self])
    }
}

impl BitAnd for Expr {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        all([self, other])
    }
}

impl BitOr for Expr {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        any([self, other])
    }
}

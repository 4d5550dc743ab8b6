//! CEL as a tree. Only [`print`] turns it into text, so no name or string can escape its quotes.
//!
//! Constructors work out what is constant. Besides keeping rules short, that answers questions
//! such as "does this default pass?": build the rule on the constant, and see if `true` is left.

pub(super) mod cost;
mod fold;
pub(super) mod print;
pub(super) mod steps;

use std::ops::{BitAnd, BitOr, Not};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value as Json;

pub(super) use fold::count;

use super::Obstacle;

/// Where an expression runs.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Dialect {
    /// Values are typed by the schema, names are escaped, and a null field is absent.
    Crd,
    /// Values are plain JSON.
    Policy,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Const(Json),
    /// A variable, or another word of the language. Never a user's data.
    Word(String),
    /// What cannot be said. If it is not folded away, the rule is not exported.
    Impossible(Obstacle),
    Apply(Op, Rc<[Expr]>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Op {
    /// A field, by its name in JSON.
    Select(String),
    Has(String),
    Index,
    Not,
    And,
    Or,
    If,
    Infix(&'static str),
    Function(String),
    /// The first argument is the receiver.
    Method(String),
    /// A macro with its variables, applied to a range and a body.
    Loop(&'static str, Vec<String>),
    List,
    /// Keys and values alternate.
    Map,
}

pub(super) const TRUE: Expr = Expr::Const(Json::Bool(true));
pub(super) const FALSE: Expr = Expr::Const(Json::Bool(false));

pub(super) fn constant(value: impl Into<Json>) -> Expr {
    Expr::Const(value.into())
}

pub(super) fn word(word: &str) -> Expr {
    Expr::Word(word.to_owned())
}

pub(super) fn all(terms: impl IntoIterator<Item = Expr>) -> Expr {
    Op::And.of(terms)
}

pub(super) fn any(terms: impl IntoIterator<Item = Expr>) -> Expr {
    Op::Or.of(terms)
}

impl Op {
    pub fn of(self, args: impl IntoIterator<Item = Expr>) -> Expr {
        fold::apply(self, args.into_iter().collect())
    }
}

impl Expr {
    pub fn select(self, field: &str) -> Self {
        Op::Select(field.to_owned()).of([self])
    }

    pub fn has(self, field: &str) -> Self {
        Op::Has(field.to_owned()).of([self])
    }

    pub fn index(self, key: Self) -> Self {
        Op::Index.of([self, key])
    }

    pub fn infix(self, operator: &'static str, right: Self) -> Self {
        Op::Infix(operator).of([self, right])
    }

    pub fn equals(self, other: Self) -> Self {
        self.infix("==", other)
    }

    /// `function(self)`.
    pub fn through(self, function: &str) -> Self {
        Op::Function(function.to_owned()).of([self])
    }

    pub fn call(self, method: &str, args: impl IntoIterator<Item = Self>) -> Self {
        Op::Method(method.to_owned()).of([self].into_iter().chain(args))
    }

    pub fn matches(self, pattern: &str) -> Self {
        self.call("matches", [constant(pattern)])
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Op::If.of([self, then, otherwise])
    }

    /// `self.name(variable, body)`, for `all`, `exists` and the like.
    pub fn each(self, name: &'static str, body: impl Fn(Self) -> Self) -> Self {
        fold::unroll(name, &self, &body).unwrap_or_else(|| self.bind(name, |[item]| body(item)))
    }

    /// A loop with `N` variables. They are numbered on from those inside, so none hides another.
    pub fn bind<const N: usize>(
        self,
        name: &'static str,
        body: impl FnOnce([Self; N]) -> Self,
    ) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let unnamed = |_| Self::Word(format!("@{}", NEXT.fetch_add(1, Ordering::Relaxed)));
        let placeholders: [Self; N] = std::array::from_fn(unnamed);
        let mut body = body(placeholders.clone());
        let taken = body.variables();
        let variables: Vec<_> = (1..=N).map(|number| format!("v{}", taken + number)).collect();
        for (placeholder, variable) in placeholders.iter().zip(&variables) {
            body.rename(placeholder, variable);
        }
        Op::Loop(name, variables).of([self, body])
    }

    /// The first part of the expression, itself included, of which `pick` makes something.
    pub fn find<'a, T>(&'a self, pick: &impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        pick(self).or_else(|| self.args().iter().find_map(|arg| arg.find(pick)))
    }

    pub fn known(&self) -> Option<&Json> {
        if let Self::Const(value) = self { Some(value) } else { None }
    }

    pub fn contains(&self, part: &Self) -> bool {
        self == part || self.args().iter().any(|arg| arg.contains(part))
    }

    fn args(&self) -> &[Self] {
        match self {
            Self::Apply(_, args) => args,
            _ => &[],
        }
    }

    /// The highest number that a loop in here gives to a variable.
    fn variables(&self) -> usize {
        let own = match self {
            Self::Apply(Op::Loop(_, names), _) => names.last().and_then(|v| v[1..].parse().ok()),
            _ => None,
        };
        self.args().iter().map(Self::variables).chain(own).max().unwrap_or(0)
    }

    fn rename(&mut self, placeholder: &Self, name: &str) {
        match self {
            Self::Apply(_, args) if args.iter().any(|arg| arg.contains(placeholder)) => {
                Rc::make_mut(args).iter_mut().for_each(|arg| arg.rename(placeholder, name));
            }
            leaf if leaf == placeholder => *leaf = word(name),
            _ => {}
        }
    }
}

impl From<Obstacle> for Expr {
    fn from(obstacle: Obstacle) -> Self {
        Self::Impossible(obstacle)
    }
}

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

//! From tokens to a tree.

use super::calls;
use super::names::{KEYWORDS, is_identifier};
use super::precedence::{INFIXES, Level, sides};
use super::tokens::{Kind, OUT_OF_RANGE, Token, tokens};
use crate::flaw::Flaw;
use crate::tree::{Expr, Literal, Member, Op, Position};

/// The API server's limit.
const MAX_CHARACTERS: usize = 100_000;
/// Bounds the stack of all that walks a tree, or a value that a rule has built.
const MAX_HEIGHT: usize = 250;
/// Bounds the parser's own stack.
const MAX_BRACKETS: usize = 100;

const TOO_DEEP: &str = "the rule is nested too deeply: split it into several";

type Parsed<T = Expr> = Result<T, Flaw>;

pub(crate) fn parse(source: &str) -> Parsed {
    if source.chars().count() > MAX_CHARACTERS {
        let message = format!("the rule has more than {MAX_CHARACTERS} characters: split it");
        return Err(Flaw::new(Position(0), message));
    }
    let mut parser = Parser { rest: &tokens(source)?, brackets: 0 };
    let expr = parser.expr()?;
    match parser.next().kind {
        Kind::End => Ok(expr),
        _ => Err(parser.expected("an operator")),
    }
}

struct Parser<'a> {
    /// Never empty, since the end is never taken.
    rest: &'a [Token<'a>],
    brackets: usize,
}

impl<'a> Parser<'a> {
    fn next(&self) -> &'a Token<'a> {
        &self.rest[0]
    }

    fn advance(&mut self) -> &'a Token<'a> {
        let token = self.next();
        self.rest = &self.rest[1..];
        token
    }

    fn take(&mut self, text: &str) -> Option<Position> {
        (self.next().text == text).then(|| self.advance().position)
    }

    fn expect(&mut self, text: &str) -> Parsed<Position> {
        self.take(text).ok_or_else(|| self.expected(&format!("`{text}`")))
    }

    fn expected(&self, wanted: &str) -> Flaw {
        let found = match self.next() {
            Token { kind: Kind::End, .. } => "the end of the rule".to_owned(),
            token => format!("`{}`", token.text),
        };
        Flaw::new(self.next().position, format!("expected {wanted}, found {found}"))
    }

    fn expr(&mut self) -> Parsed {
        self.brackets += 1;
        if self.brackets > MAX_BRACKETS {
            return Err(Flaw::new(self.next().position, TOO_DEEP));
        }
        let mut expr = self.or()?;
        if let Some(position) = self.take("?") {
            let then = self.or()?;
            self.expect(":")?;
            expr = apply(Op::If, vec![expr, then, self.expr()?], position)?;
        }
        self.brackets -= 1;
        Ok(expr)
    }

    fn or(&mut self) -> Parsed {
        self.chain("||", Op::Or, |it| it.chain("&&", Op::And, |it| it.infix(Level::Relation)))
    }

    fn chain(&mut self, symbol: &str, op: Op, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let (mut operands, position) = (vec![operand(self)?], self.next().position);
        while self.take(symbol).is_some() {
            operands.push(operand(self)?);
        }
        if operands.len() == 1 { Ok(operands.remove(0)) } else { apply(op, operands, position) }
    }

    fn infix(&mut self, loosest: Level) -> Parsed {
        let mut left = self.prefixed()?;
        while let Some(infix) = INFIXES.into_iter().find(|it| it.symbol() == self.next().text)
            && let (level, right) = sides(infix)
            && level >= loosest
        {
            let position = self.advance().position;
            left = apply(Op::Infix(infix), vec![left, self.infix(right)?], position)?;
        }
        Ok(left)
    }

    /// As in the API server, `!!` and `--` are dropped.
    fn prefixed(&mut self) -> Parsed {
        let first = self.next();
        let op = match first.text {
            "!" => Op::Not,
            "-" if !is_signable(&self.rest[1]) => Op::Negate,
            _ => return self.member(),
        };
        let count = std::iter::from_fn(|| self.take(first.text)).count();
        let operand = self.member()?;
        if count % 2 == 0 { Ok(operand) } else { apply(op, vec![operand], first.position) }
    }

    fn member(&mut self) -> Parsed {
        let mut expr = self.primary()?;
        loop {
            expr = if self.take(".").is_some() {
                self.after_dot(expr)
            } else if let Some(position) = self.take("[") {
                let op = if self.take("?").is_some() { Op::MaybeIndex } else { Op::Index };
                let index = self.expr()?;
                self.expect("]")?;
                apply(op, vec![expr, index], position)
            } else {
                return Ok(expr);
            }?;
        }
    }

    fn after_dot(&mut self, parent: Expr) -> Parsed {
        let is_optional = self.take("?").is_some();
        let Token { kind: Kind::Word, text: name, position } = *self.next() else {
            return Err(self.expected("the name of a field or a function"));
        };
        if KEYWORDS.contains(&name) {
            return Err(Flaw::new(position, format!("`{name}` is reserved: write `__{name}__`")));
        }
        self.advance();
        if is_optional {
            apply(Op::MaybeSelect(Member::written(name)), vec![parent], position)
        } else if self.take("(").is_some() {
            call(calls::method(parent, name, self.arguments()?), position)
        } else if let Some(name) = calls::type_name(&parent, name) {
            Ok(Expr::Name(name.into(), position))
        } else {
            apply(Op::Select(Member::written(name)), vec![parent], position)
        }
    }

    fn primary(&mut self) -> Parsed {
        if self.take("(").is_some() {
            let inner = self.expr()?;
            self.expect(")").map(|_| inner)
        } else if let Some(position) = self.take("[") {
            let items = self.elements("]", Self::item)?;
            apply(Op::List, items, position)
        } else if let Some(position) = self.take("{") {
            let entries = self.elements("}", Self::entry)?;
            apply(Op::Map, entries.into_flattened(), position)
        } else if let Some(literal) = self.literal()? {
            Ok(Expr::Literal(literal))
        } else {
            self.named()
        }
    }

    fn literal(&mut self) -> Parsed<Option<Literal>> {
        let sign = if self.next().text == "-" && is_signable(&self.rest[1]) { -1 } else { 1 };
        self.rest = &self.rest[usize::from(sign < 0)..];
        let token = self.next();
        let literal = match (&token.kind, token.text) {
            (Kind::Int(size), _) => i64::try_from(i128::from(sign) * i128::from(*size))
                .map(Literal::Int)
                .map_err(|_| Flaw::new(token.position, OUT_OF_RANGE))?,
            (Kind::Literal(Literal::Double(size)), _) => Literal::Double(f64::from(sign) * size),
            (Kind::Literal(literal), _) => literal.clone(),
            (_, "true" | "false") => Literal::Bool(token.text == "true"),
            (_, "null") => Literal::Null,
            _ => return Ok(None),
        };
        self.advance();
        Ok(Some(literal))
    }

    /// A variable or a function. A leading dot means the root namespace, which is the only one.
    fn named(&mut self) -> Parsed {
        self.take(".");
        let Token { kind: Kind::Word, text: name, position } = *self.next() else {
            return Err(self.expected("a value"));
        };
        if !is_identifier(name) {
            return Err(Flaw::new(position, format!("`{name}` is reserved: use another name")));
        }
        self.advance();
        match self.take("(") {
            Some(_) => call(calls::function(name, self.arguments()?), position),
            None => Ok(Expr::Name(name.into(), position)),
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut arguments = Vec::new();
        while self.take(")").is_none() {
            if !arguments.is_empty() && self.take(",").is_none() {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.expr()?);
        }
        Ok(arguments)
    }

    /// Unlike arguments, these may end with a comma.
    fn elements<T>(&mut self, close: &str, element: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        if self.take(",").is_none() {
            while self.next().text != close {
                elements.push(element(self)?);
                if self.take(",").is_none() {
                    break;
                }
            }
        }
        self.expect(close).map(|_| elements)
    }

    fn item(&mut self) -> Parsed {
        if_present(self.take("?"), self.expr()?)
    }

    fn entry(&mut self) -> Parsed<[Expr; 2]> {
        let (mark, key) = (self.take("?"), self.expr()?);
        self.expect(":")?;
        Ok([key, if_present(mark, self.expr()?)?])
    }
}

/// Whether a `-` before it is part of the literal.
fn is_signable(token: &Token) -> bool {
    matches!(token.kind, Kind::Int(_) | Kind::Literal(Literal::Double(_)))
}

fn if_present(mark: Option<Position>, value: Expr) -> Parsed {
    match mark {
        Some(position) => apply(Op::IfPresent, vec![value], position),
        None => Ok(value),
    }
}

fn call(call: Result<(Op, Vec<Expr>), String>, position: Position) -> Parsed {
    let (op, operands) = call.map_err(|message| Flaw::new(position, message))?;
    apply(op, operands, position)
}

fn apply(op: Op, operands: Vec<Expr>, position: Position) -> Parsed {
    let expr = Expr::Apply(op, operands.into(), position);
    if height(&expr) > MAX_HEIGHT { Err(Flaw::new(position, TOO_DEEP)) } else { Ok(expr) }
}

/// A macro's body stands on top of its range, because it can wrap the items further.
fn height(expr: &Expr) -> usize {
    let tallest = |operands: &[Expr]| operands.iter().map(height).max().unwrap_or(0);
    match expr {
        Expr::Apply(Op::Loop(..), operands, _) => height(&operands[0]) + tallest(&operands[1..]),
        _ => 1 + tallest(expr.operands()),
    }
}

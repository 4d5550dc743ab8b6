//! The calls that are sure to fail, for what their operands are written as.

use validation_language::{parse, pattern};

use crate::constant::template::{self, Piece};
use crate::constant::{convert, time};
use crate::tree::Literal::{self, Int};
use crate::tree::{Expr, Infix, Op};
use crate::types::Type;

pub(super) fn check(op: &Op, operands: &[Expr]) -> Result<(), String> {
    match (op, operands) {
        (Op::Function(name), [operand]) if let Some(literal) = constant(operand) => {
            check_conversion(name, &literal)
        }
        (Op::Index | Op::MaybeIndex, [_, index])
            if let Some(index @ (Literal::Null | Literal::Bytes(_))) = constant(index) =>
        {
            Err(format!("{index} is no index: use a string, a number or a bool"))
        }
        (Op::Function(name) | Op::Method(name), [_, pattern, ..])
            if matches!(&**name, "matches" | "find" | "findAll") =>
        {
            pattern.text().map_or(Ok(()), pattern::check)
        }
        (Op::Infix(Infix::Equal | Infix::NotEqual), [_, Expr::Apply(Op::Method(name), ..)])
            if matches!(&**name, "add" | "sub") =>
        {
            Err(format!(
                "the API server fails on a quantity from `{name}` on the right of `==` or `!=`: \
                write `a.compareTo(b.{name}(c)) == 0`"
            ))
        }
        _ => Ok(()),
    }
}

/// A literal, or a conversion of one. The API server works these out in advance.
fn constant(expr: &Expr) -> Option<Literal> {
    match (expr, expr.operands()) {
        (Expr::Literal(literal), _) => Some(literal.clone()),
        (Expr::Apply(Op::Function(name), ..), [operand]) if &**name == "dyn" => constant(operand),
        (Expr::Apply(Op::Function(name), ..), [operand]) => convert(name, &constant(operand)?),
        _ => None,
    }
}

fn check_conversion(name: &str, literal: &Literal) -> Result<(), String> {
    let (works, advice) = match (name, literal) {
        ("duration", Literal::String(text)) => {
            (parse::duration(text).is_some(), "write one such as '1h30m', of at most 292 years")
        }
        ("timestamp", Literal::String(text)) => {
            (time::timestamp(text).is_some(), "write one such as '2024-12-31T23:59:00Z'")
        }
        ("timestamp", Int(seconds)) => (
            time::TIMESTAMPS.contains(&(i128::from(*seconds) * time::SECOND)),
            "stay within the years 1 to 9999",
        ),
        ("bool" | "double" | "int" | "string" | "uint", _) => {
            (convert(name, literal).is_some(), "write a value that the type has")
        }
        _ => return Ok(()),
    };
    if works { Ok(()) } else { Err(format!("{literal} is no {name}: {advice}")) }
}

/// `'template'.format([arguments])`
pub(super) fn check_format(template: &str, arguments: &[Type]) -> Result<(), String> {
    let pieces = template::pieces(template).ok_or(
        "the string has a malformed clause: write `%s`, `%d`, `%f`, `%.2f`, `%e`, `%b`, `%o`, \
        `%x`, `%X` or `%%`",
    )?;
    let verbs = Vec::from_iter(pieces.iter().filter_map(|piece| match piece {
        Piece::Clause { verb, .. } => Some(*verb),
        Piece::Text(_) => None,
    }));
    if verbs.len() != arguments.len() {
        let (wanted, given) = (verbs.len(), arguments.len());
        return Err(format!("the string has {wanted} clause(s): give it as many, not {given}"));
    }
    for (verb, argument) in verbs.into_iter().zip(arguments) {
        let kinds = template::printed_by(verb);
        if !argument.is_open() && !kinds.contains(&argument.kind()) {
            return Err(format!("`%{verb}` cannot print {argument}: give it {}", kinds.join(", ")));
        }
    }
    Ok(())
}

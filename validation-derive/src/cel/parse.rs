//! From the `cel` crate's syntax tree to ours.

use cel::common::ast::{
    self, CallExpr, ComprehensionExpr, EntryExpr, IdedExpr, LiteralValue, operators as op,
};
use regex::Regex;

use super::functions;
use super::tree::{Expr, Fold, Loop, Selection};
use crate::errors::unknown;
use crate::parse::pattern;

type Result<T> = std::result::Result<T, String>;

const TYPES: &[&str] = &[
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "optional_type",
    "string",
    "type",
    "uint",
];

const FORMS: &[(&str, &str)] = &[
    (op::LOGICAL_NOT, "Not"),
    (op::NEGATE, "Negate"),
    (op::LOGICAL_AND, "And"),
    (op::LOGICAL_OR, "Or"),
    (op::CONDITIONAL, "If"),
];

const OPERATORS: &[(&str, &str)] = &[
    (op::ADD, "Add"),
    (op::SUBSTRACT, "Subtract"),
    (op::MULTIPLY, "Multiply"),
    (op::DIVIDE, "Divide"),
    (op::MODULO, "Remainder"),
    (op::EQUALS, "Equal"),
    (op::NOT_EQUALS, "NotEqual"),
    (op::LESS, "Less"),
    (op::LESS_EQUALS, "LessOrEqual"),
    (op::GREATER, "Greater"),
    (op::GREATER_EQUALS, "GreaterOrEqual"),
    (op::IN, "In"),
];

/// The rule, and whether it reads `oldSelf`.
pub fn rule(source: &str) -> Result<(Expr, bool)> {
    let parse = || cel::parser::Parser::new().enable_optional_syntax(true).parse(source);
    // The parser panics on some mistakes.
    let parsed = std::panic::catch_unwind(parse).map_err(|_| "this is not valid CEL")?;
    let parsed = parsed.map_err(|errors| {
        let first = errors.errors.iter().take(1);
        let place = |it: &cel::ParseError| format!(" at {}:{}: {}", it.pos.0, it.pos.1, it.msg);
        format!("this is not valid CEL{}", first.map(place).collect::<String>())
    })?;
    refuse_double_negation(source)?;
    let mut scope = Scope::default();
    Ok((scope.expr(&parsed)?, scope.reads_old))
}

/// The parser reads `!!a` as `!a`, and `--a` as `-a`.
fn refuse_double_negation(source: &str) -> Result<()> {
    let regex = |pattern| Regex::new(pattern).map_err(|error| error.to_string());
    let quoted =
        regex(r#"(?s)//[^\n]*|[rR](?:'[^']*'|"[^"]*")|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*""#)?;
    let code = quoted.replace_all(source, "_");
    if regex(r"!\s*!|(?:^|[^\w)\]\s])\s*-\s*-")?.is_match(&code) {
        return Err("`!!` and `--` do nothing: remove them".into());
    }
    Ok(())
}

#[derive(Default)]
struct Scope {
    /// The macros' variables, outermost first.
    locals: Vec<String>,
    reads_old: bool,
}

impl Scope {
    fn expr(&mut self, expr: &IdedExpr) -> Result<Expr> {
        match &expr.expr {
            ast::Expr::Literal(literal) => Ok(Expr::Literal(literal.clone())),
            ast::Expr::Ident(name) => self.variable(name),
            ast::Expr::Select(select) => {
                let selection = if select.test { Selection::Test } else { Selection::Plain };
                Ok(Expr::Select(self.boxed(&select.operand)?, select.field.clone(), selection))
            }
            ast::Expr::Call(call) if call.target.is_none() => self.operator(call),
            ast::Expr::Call(call) => self.method(call),
            ast::Expr::Comprehension(each) => self.comprehension(each),
            ast::Expr::List(list) => {
                let item =
                    |(index, it)| Ok((self.expr(it)?, list.optional_indices.contains(&index)));
                list.elements.iter().enumerate().map(item).collect::<Result<_>>().map(Expr::List)
            }
            ast::Expr::Map(map) => {
                let entries = map.entries.iter().map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(it) => {
                        Ok((self.expr(&it.key)?, self.expr(&it.value)?, it.optional))
                    }
                    EntryExpr::StructField(_) => Err("a rule cannot build a message".to_owned()),
                });
                entries.collect::<Result<_>>().map(Expr::Map)
            }
            ast::Expr::Struct(_) | ast::Expr::Unspecified => {
                Err("a rule cannot build a message".into())
            }
        }
    }

    fn boxed(&mut self, expr: &IdedExpr) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn variable(&mut self, name: &str) -> Result<Expr> {
        if let Some(index) = self.locals.iter().rev().position(|local| local == name) {
            return Ok(Expr::Local(index));
        }
        self.reads_old |= name == "oldSelf";
        match name {
            "self" => Ok(Expr::This),
            "oldSelf" => Ok(Expr::Old),
            _ if TYPES.contains(&name) => Ok(Expr::Type(name.to_owned())),
            _ => {
                let known =
                    ["self", "oldSelf"].into_iter().chain(self.locals.iter().map(String::as_str));
                Err(unknown("variable", name, &Vec::from_iter(known)))
            }
        }
    }

    /// An operator, or else a function.
    fn operator(&mut self, CallExpr { func_name: name, args, .. }: &CallExpr) -> Result<Expr> {
        let find =
            |table: &[(&str, &'static str)]| table.iter().find(|it| it.0 == name).map(|it| it.1);
        if let Some(form) = find(FORMS) {
            return Ok(Expr::Form(
                form,
                args.iter().map(|it| self.expr(it)).collect::<Result<_>>()?,
            ));
        }
        match (name.as_str(), find(OPERATORS), args.as_slice()) {
            (_, Some(operator), [a, b]) => {
                Ok(Expr::Binary(operator, self.boxed(a)?, self.boxed(b)?))
            }
            (op::INDEX | op::OPT_INDEX, _, [parent, index]) => {
                Ok(Expr::Index(self.boxed(parent)?, self.boxed(index)?, name == op::OPT_INDEX))
            }
            (op::OPT_SELECT, _, [parent, field]) if let Some(field) = text(field) => {
                Ok(Expr::Select(self.boxed(parent)?, field.to_owned(), Selection::Optional))
            }
            _ => self.call(name, None, args),
        }
    }

    fn method(&mut self, CallExpr { func_name: name, target, args }: &CallExpr) -> Result<Expr> {
        let target = target.as_deref();
        let is_namespace = |it: &&String| functions::is_namespace(it) && !self.locals.contains(it);
        if let Some(namespace) = target.and_then(ident).filter(is_namespace) {
            return self.call(&format!("{namespace}.{name}"), None, args);
        }
        // The parser does not expand the macros that have two variables.
        let (fold, filter) = match (name.as_str(), args.len()) {
            ("all", 3) => (Fold::All, None),
            ("exists", 3) => (Fold::Exists, None),
            ("exists_one" | "existsOne", 3) => (Fold::ExistsOne, None),
            ("transformList", 3) => (Fold::Collect, None),
            ("transformList", 4) => (Fold::Collect, Some(&args[2])),
            _ => return self.call(name, target, args),
        };
        let (Some(range), Some(key), Some(value)) = (target, ident(&args[0]), ident(&args[1]))
        else {
            return Err(format!("write `list.{name}(index, item, …)`"));
        };
        self.each(fold, range, &[key, value], filter, &args[args.len() - 1])
    }

    fn call(&mut self, name: &str, receiver: Option<&IdedExpr>, rest: &[IdedExpr]) -> Result<Expr> {
        functions::check(name, receiver.is_some(), rest.len())?;
        let searches = matches!(name, "matches" | "find" | "findAll");
        let arguments = receiver.into_iter().chain(rest).enumerate().map(|(index, argument)| {
            match text(argument).filter(|_| searches && index == 1) {
                Some(written) => Ok(Expr::Pattern {
                    written: written.into(),
                    ascii: pattern::to_ascii(written)?,
                }),
                None => self.expr(argument),
            }
        });
        let arguments = arguments.collect::<Result<_>>()?;
        Ok(Expr::Call { name: name.to_owned(), is_method: receiver.is_some(), arguments })
    }

    /// Recovers a macro from the step that the parser made of it, which adds to an accumulator.
    fn comprehension(&mut self, each: &ComprehensionExpr) -> Result<Expr> {
        let (filter, step) = match operands(&each.loop_step) {
            (op::CONDITIONAL, [filter, step, _]) => (Some(filter), step),
            _ => (None, &each.loop_step),
        };
        let (fold, filter, body) = match (operands(step), filter) {
            ((op::LOGICAL_AND, [_, body]), _) => (Fold::All, None, body),
            ((op::LOGICAL_OR, [_, body]), _) => (Fold::Exists, None, body),
            ((op::ADD, [_, added]), _) if let ast::Expr::List(list) = &added.expr => {
                (Fold::Collect, filter, &list.elements[0])
            }
            (_, Some(body)) => (Fold::ExistsOne, None, body),
            _ => return Err("this macro is not supported".into()),
        };
        self.each(fold, &each.iter_range, &[&each.iter_var], filter, body)
    }

    fn each(
        &mut self,
        fold: Fold,
        range: &IdedExpr,
        variables: &[&String],
        filter: Option<&IdedExpr>,
        body: &IdedExpr,
    ) -> Result<Expr> {
        let (range, outer) = (self.expr(range)?, self.locals.len());
        self.locals.extend(variables.iter().copied().cloned());
        let (filter, body) = (filter.map(|it| self.expr(it)).transpose()?, self.expr(body)?);
        self.locals.truncate(outer);
        Ok(Expr::Loop(Box::new(Loop {
            fold,
            range,
            binds_two: variables.len() == 2,
            filter,
            body,
        })))
    }
}

fn operands(expr: &IdedExpr) -> (&str, &[IdedExpr]) {
    match &expr.expr {
        ast::Expr::Call(call) => (&call.func_name, &call.args),
        _ => ("", &[]),
    }
}

fn ident(expr: &IdedExpr) -> Option<&String> {
    match &expr.expr {
        ast::Expr::Ident(name) => Some(name),
        _ => None,
    }
}

fn text(expr: &IdedExpr) -> Option<&str> {
    match &expr.expr {
        ast::Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}

//! The pieces that tags are made of. Every tag is a Rust expression, so syn does the reading.

use darling::FromMeta;
use darling::ast::NestedMeta;
use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Error, Expr, Lit, Result};

use crate::model::{Condition, Constant, FieldPath, Literal, Name};
use validation_language::spelling::unknown;

/// `name`, `name = value` or `name(arguments)`.
pub struct Call<'a> {
    pub name: String,
    pub span: Span,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    Word,
    Value(&'a Expr),
    List(Vec<Expr>),
}

impl<'a> Call<'a> {
    pub fn read(expr: &'a Expr) -> Option<Self> {
        let (head, form) = match bare(expr) {
            Expr::Assign(assign) => (&*assign.left, Form::Value(bare(&assign.right))),
            Expr::Call(call) => (&*call.func, Form::List(call.args.iter().cloned().collect())),
            word => (word, Form::Word),
        };
        let Expr::Path(path) = bare(head) else { return None };
        let ident = path.path.get_ident()?;
        Some(Self { name: ident.to_string(), span: ident.span(), form })
    }

    /// The arguments of `expr`, if it is a call of `name`.
    pub fn of(name: &str, expr: &Expr) -> Option<Vec<Expr>> {
        match Call::read(expr)? {
            Call { name: own, form: Form::List(arguments), .. } if own == name => Some(arguments),
            _ => None,
        }
    }

    /// An error that shows how the tag is written; `rest` follows its name.
    pub fn usage(&self, rest: &str) -> Error {
        Error::new(self.span, format!("write `{}{rest}`", self.name))
    }

    pub fn word(&self) -> Result<()> {
        match self.form {
            Form::Word => Ok(()),
            _ => {
                Err(Error::new(self.span, format!("`{0}` takes no value: write `{0}`", self.name)))
            }
        }
    }

    pub fn value(&self, example: &str) -> Result<&'a Expr> {
        match self.form {
            Form::Value(value) => Ok(value),
            _ => Err(self.usage(&format!(" = {example}"))),
        }
    }

    pub fn string(&self, example: &str) -> Result<syn::LitStr> {
        match self.value(example)? {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Ok(text.clone()),
            _ => Err(self.usage(&format!(" = {example}"))),
        }
    }

    /// At least `least` arguments in brackets.
    pub fn list(&self, least: usize, example: &str) -> Result<&[Expr]> {
        match &self.form {
            Form::List(arguments) if arguments.len() >= least => Ok(arguments),
            _ => Err(self.usage(&format!("({example})"))),
        }
    }

    /// Named arguments that may be left out, brackets and all.
    pub fn options<T: FromMeta>(&self, example: &str) -> Result<T> {
        options(if matches!(self.form, Form::Word) { &[] } else { self.list(0, example)? })
    }
}

pub fn options<T: FromMeta>(arguments: &[Expr]) -> Result<T> {
    let nested = arguments.iter().map(|argument| syn::parse2(bare(argument).to_token_stream()));
    Ok(T::from_list(&nested.collect::<Result<Vec<NestedMeta>>>()?)?)
}

/// Without the invisible brackets that `macro_rules!` puts around its fragments.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare(&group.expr),
        _ => expr,
    }
}

pub fn constant(expr: &Expr) -> Result<Constant> {
    let (sign, unsigned) = match bare(expr) {
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => ("-", bare(expr)),
        other => ("", other),
    };
    let span = unsigned.span();
    let out_of_range =
        || Error::new(span, "this number is too large: write one that fits `i128` or `f64`");
    let value = match unsigned {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) => Literal::Integer(
            format!("{sign}{}", int.base10_digits()).parse().map_err(|_| out_of_range())?,
        ),
        Expr::Lit(syn::ExprLit { lit: Lit::Float(float), .. }) => {
            let float = format!("{sign}{}", float.base10_digits()).parse().ok();
            Literal::Float(float.filter(|float: &f64| float.is_finite()).ok_or_else(out_of_range)?)
        }
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if sign.is_empty() => {
            Literal::String(text.value())
        }
        _ if Call::of("field", unsigned).is_some() => {
            return Err(Error::new(
                span,
                "`field(…)` works only in a bound, `neq` and `key_of`: write a constant",
            ));
        }
        _ => Literal::Other(bare(expr).clone()),
    };
    if let Expr::Lit(literal) = unsigned {
        refuse_unit(&literal.lit)?;
    }
    Ok(Constant { value, span })
}

/// `500m` and `1Gi` are numbers with a suffix to Rust, and would silently mean 500 and 1.
fn refuse_unit(literal: &Lit) -> Result<()> {
    let suffix = literal.suffix();
    let width = suffix.strip_prefix(['i', 'u', 'f']);
    if suffix.is_empty() || matches!(width, Some("8" | "16" | "32" | "64" | "128" | "size")) {
        return Ok(());
    }
    let written = literal.to_token_stream();
    Err(Error::new(literal.span(), format!("a value with a unit is a string: write \"{written}\"")))
}

pub fn name(expr: &Expr) -> Result<Name> {
    if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = bare(expr) {
        let rust = heck::ToSnakeCase::to_snake_case(&*text.value());
        return Err(Error::new(
            text.span(),
            format!("name a field by its Rust name, without quotes: `{rust}`"),
        ));
    }
    let member = syn::parse2(bare(expr).to_token_stream());
    member.map(Name).map_err(|_| Error::new(expr.span(), "write the Rust name of one field"))
}

pub fn field_path(expr: &Expr) -> Result<FieldPath> {
    match bare(expr) {
        Expr::Field(field) => {
            Ok([field_path(&field.base)?, vec![Name(field.member.clone())]].concat())
        }
        first => Ok(vec![name(first)?]),
    }
}

pub fn condition(expr: &Expr) -> Result<Condition> {
    const KNOWN: &[&str] = &["set", "is", "contains", "some", "not", "all", "any"];
    let usage = || {
        Error::new(
            expr.span(),
            "write a condition: `set(a.b)`, `is(a.b, value, …)`, `contains(list, value)`, \
             `some(list, condition)`, `not(condition)`, `all(condition, …)` or `any(condition, …)`",
        )
    };
    let call = Call::read(expr).ok_or_else(usage)?;
    let Form::List(arguments) = &call.form else { return Err(usage()) };
    let conditions = || arguments.iter().map(condition).collect::<Result<_>>();
    Ok(match (call.name.as_str(), arguments.as_slice()) {
        ("set", [path]) => Condition::Set(field_path(path)?),
        ("is", [path, values @ ..]) if !values.is_empty() => {
            Condition::Is(field_path(path)?, values.iter().map(constant).collect::<Result<_>>()?)
        }
        ("contains", [path, value]) => Condition::Contains(field_path(path)?, constant(value)?),
        ("some", [path, inner]) => Condition::Some(field_path(path)?, Box::new(condition(inner)?)),
        ("not", [inner]) => Condition::Not(Box::new(condition(inner)?)),
        ("all", [_, ..]) => Condition::All(conditions()?),
        ("any", [_, ..]) => Condition::Any(conditions()?),
        (name, _) if KNOWN.contains(&name) => return Err(usage()),
        (other, _) => return Err(Error::new(call.span, unknown("condition", other, KNOWN))),
    })
}

pub fn message(written: &syn::LitStr) -> Result<String> {
    let text = written.value();
    if text.trim().is_empty() || text.contains(['\n', '\r']) {
        let problem = "the API server takes a message of one line: write one, or leave it out";
        return Err(Error::new(written.span(), problem));
    }
    Ok(text)
}

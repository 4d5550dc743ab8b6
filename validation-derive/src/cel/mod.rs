//! Compiles the rule of a `cel` tag: [`parse`] makes a [`tree`] of it, refusing unknown variables
//! and [`functions`], and [`reads`] finds the fields that it reads.

mod functions;
mod parse;
pub mod reads;
pub mod tree;

use syn::{Error, LitStr, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub source: String,
    pub message: Option<String>,
    pub expr: tree::Expr,
    /// Whether it reads `oldSelf`.
    pub is_transition: bool,
}

#[derive(darling::FromMeta)]
pub struct Options {
    rule: LitStr,
    message: Option<LitStr>,
}

impl Rule {
    pub fn new(Options { rule, message }: Options) -> Result<Self> {
        let is_one_line = |text: &str| !text.trim().is_empty() && !text.contains(['\n', '\r']);
        if let Some(message) = message.as_ref().filter(|it| !is_one_line(&it.value())) {
            let problem = "the API server takes a message of one line: write one, or leave it out";
            return Err(Error::new(message.span(), problem));
        }
        let source = rule.value();
        let (expr, is_transition) =
            parse::rule(&source).map_err(|problem| Error::new(rule.span(), problem))?;
        Ok(Self { source, message: message.map(|it| it.value()), expr, is_transition })
    }

    /// The detail of its error.
    pub fn detail(&self) -> String {
        let one_line = || Vec::from_iter(self.source.trim().lines().map(str::trim)).join(" ");
        self.message.clone().unwrap_or_else(|| format!("failed rule: {}", one_line()))
    }
}

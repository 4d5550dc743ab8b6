//! The arguments of `cel`.

use darling::FromMeta;
use darling::util::Flag;
use syn::spanned::Spanned;
use syn::{Error, Expr, LitStr, Result};
use validation_cel::{Rule, Type};
use validation_language::spelling::unknown;

use super::arguments::{self, Call, field_path};
use crate::model::Cel;

const REASONS: &[&str] = &["Invalid", "Forbidden", "Required", "Duplicate"];

#[derive(FromMeta)]
struct Options {
    rule: LitStr,
    message: Option<LitStr>,
    message_expression: Option<LitStr>,
    #[darling(default, with = darling::util::parse_expr::preserve_str_literal, map = Some)]
    field_path: Option<Expr>,
    reason: Option<syn::Ident>,
    optional_old_self: Flag,
}

pub fn read(call: &Call) -> Result<Cel> {
    let example = "rule = \"self > 0\", message = \"…\"";
    let arguments = call.list(1, example)?;
    if !arguments.iter().filter_map(Call::read).any(|argument| argument.name == "rule") {
        return Err(call.usage(&format!("({example})")));
    }
    let options: Options = arguments::options(arguments)?;
    let optional_old_self = options.optional_old_self.is_present();
    let compile = |source: &LitStr, result| {
        let checked =
            |rule: Rule| rule.check(&Type::Unknown, optional_old_self, &result).map(|()| rule);
        Rule::new(&source.value()).and_then(checked).map_err(|flaw| Error::new(source.span(), flaw))
    };
    let rule = compile(&options.rule, Type::Bool)?;
    if optional_old_self && !rule.is_transition {
        let problem = "this rule does not read `oldSelf`: remove `optional_old_self`";
        return Err(Error::new(options.optional_old_self.span(), problem));
    }
    if let Some(reason) =
        options.reason.as_ref().filter(|it| !REASONS.iter().any(|name| *it == name))
    {
        return Err(Error::new(reason.span(), unknown("reason", &reason.to_string(), REASONS)));
    }
    let message_expression =
        options.message_expression.map(|it| Ok::<_, Error>((compile(&it, Type::String)?, it)));
    let message_expression = match message_expression.transpose()? {
        Some((message, written)) if message.is_transition && !rule.is_transition => {
            return Err(Error::new(
                Spanned::span(&written),
                "`oldSelf` is known here only if the rule reads it too",
            ));
        }
        compiled => compiled.map(|(message, _)| message),
    };
    Ok(Cel {
        rule,
        message: options.message.as_ref().map(arguments::message).transpose()?,
        message_expression,
        field_path: options.field_path.as_ref().map(field_path).transpose()?.unwrap_or_default(),
        reason: options.reason,
        optional_old_self,
    })
}

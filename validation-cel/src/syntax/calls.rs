//! Tells macros, and functions and types with a namespace, from what is written like them.

use super::names::is_identifier;
use crate::catalog::{self, MACROS};
use crate::tree::{Expr, Member, Op};

type Call = Result<(Op, Vec<Expr>), String>;

/// `name(arguments)`
pub(super) fn function(name: &str, arguments: Vec<Expr>) -> Call {
    match (name, arguments.as_slice()) {
        ("has", [Expr::Apply(Op::Select(member), parent, _)]) => {
            Ok((Op::Has(member.clone()), parent.to_vec()))
        }
        ("has", _) => Err("write `has(self.field)`, or for a key `'key' in self.map`".into()),
        _ => Ok((Op::Function(name.into()), arguments)),
    }
}

/// `receiver.name(arguments)`
pub(super) fn method(receiver: Expr, name: &str, mut arguments: Vec<Expr>) -> Call {
    let qualified = qualify(&receiver, name).filter(|it| catalog::has_function(it));
    if let Some(name) = qualified {
        return Ok((Op::Function(name.into()), arguments));
    }
    let op = take_macro(name, &mut arguments)?.unwrap_or_else(|| Op::Method(name.into()));
    arguments.insert(0, receiver);
    Ok((op, arguments))
}

/// The type that `parent.name` names, as `net.IP` does.
pub(super) fn type_name(parent: &Expr, name: &str) -> Option<String> {
    qualify(parent, name).filter(|name| catalog::type_named(name).is_some())
}

fn qualify(parent: &Expr, name: &str) -> Option<String> {
    match parent {
        Expr::Name(namespace, _) => Some(format!("{namespace}.{name}")),
        Expr::Apply(Op::Select(Member { written, .. }), outer, _) => {
            qualify(&outer[0], &format!("{written}.{name}"))
        }
        _ => None,
    }
}

/// If `name` is a macro's, takes its variables out of the arguments.
fn take_macro(name: &str, arguments: &mut Vec<Expr>) -> Result<Option<Op>, String> {
    let mut forms = MACROS.iter().filter(|it| it.is_called(name)).peekable();
    let Some(first) = forms.peek() else { return Ok(None) };
    let advice = format!("write `value.{name}({}, …)`", ["item", "key, item"][first.variables - 1]);
    let form = forms.find(|it| it.takes(arguments.len())).ok_or(&advice)?;
    let variables = arguments.drain(..form.variables).map(|variable| match variable {
        Expr::Name(name, _) if is_identifier(&name) && &*name != "__result__" => Ok(name),
        _ => Err(&advice),
    });
    match variables.collect::<Result<Vec<_>, _>>()? {
        both if both.len() == 2 && both[0] == both[1] => {
            Err("give the two variables different names".into())
        }
        variables => Ok(Some(Op::Loop(form.kind, variables.into()))),
    }
}

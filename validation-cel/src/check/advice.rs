//! What to say about a mistake, and how to mend it.

use validation_language::spelling;

use crate::catalog::MACROS;
use crate::overloads::{self, OVERLOADS, Overload};
use crate::tree::{Expr, Infix, Macro, Member, Op, Position};
use crate::types::{Object, Type};

const UNWRAP: &str = "take the value out of the optional with `.orValue(…)` or `.value()`";

pub(super) fn unknown_field(object: &dyn Object, member: &Member) -> String {
    let fields = Vec::from_iter(object.field_names().iter().filter_map(|it| Member::escaped(it)));
    let known = Vec::from_iter(fields.iter().map(|field| &*field.written));
    match fields.iter().find(|field| field.field == member.field) {
        Some(field) => format!("the field `{}` is written `{}`", field.field, field.written),
        None => spelling::unknown("field", &member.written, &known),
    }
}

pub(super) fn no_fields(parent: &Type, member: &Member) -> String {
    let name = &member.written;
    let advice = match parent {
        _ if overloads::of(&Op::Method(name.clone())).next().is_some() => {
            format!("call it, as in `.{name}(…)`")
        }
        Type::List(_) => format!("reach its items, as in `.all(item, item.{name} …)`"),
        _ => "use the value itself".to_owned(),
    };
    format!("{parent} has no field `{name}`: {advice}")
}

pub(super) fn unknown_function(name: &str) -> String {
    let has = |op| overloads::of(&op).next().is_some();
    let functions = OVERLOADS.iter().filter_map(|overload| match &overload.op {
        Op::Function(name) | Op::Method(name) => Some(&**name),
        _ => None,
    });
    let known = functions.chain(MACROS.iter().map(|it| it.name())).chain(["has"]);
    match spelling::closest(name, known) {
        _ if has(Op::Function(name.into())) => format!("`{name}` is no method: write `{name}(…)`"),
        Some("has") if name == "has" => "write `has(self.field)`".to_owned(),
        Some(same) if same == name => format!("`{name}` is a method: write `value.{name}(…)`"),
        Some(likely) => format!("unknown function `{name}`: did you mean `{likely}`?"),
        None => format!("unknown function `{name}`"),
    }
}

pub(super) fn no_overload(op: &Op, given: &[Type]) -> String {
    let is_optional = |it: &Type| matches!(it, Type::Optional(_));
    let advice = match (op, given) {
        (Op::If, [condition, ..]) if !condition.is_open() && *condition != Type::Bool => {
            format!("the condition must be a bool{}", to_get(&Type::Bool, condition))
        }
        (Op::If, _) => "give both branches one type".to_owned(),
        (
            Op::Index | Op::MaybeIndex | Op::Infix(Infix::In),
            [Type::Object(_), _] | [_, Type::Object(_)],
        ) => "an object is no map, so write `value.field` or `has(value.field)`".to_owned(),
        (Op::Infix(_), [_, Type::Null]) => "test for a field with `has(…)`".to_owned(),
        (Op::Infix(_) | Op::Not, _) if given.iter().any(is_optional) => UNWRAP.to_owned(),
        (Op::Infix(_), [Type::Abstract(name), _]) if matches!(&**name, "Quantity" | "Semver") => {
            "use its methods, such as `isLessThan` and `compareTo`".to_owned()
        }
        (Op::Infix(infix), [a, b])
            if *infix != Infix::In && is_single(a) && is_single(b) && a != b =>
        {
            format!("give both sides one type, with a literal of that type or `{a}(…)`")
        }
        _ => {
            let spelt = |it: &Overload| format!("`{}`", call(op, it.parameters.iter()));
            format!("it takes {}", Vec::from_iter(overloads::of(op).map(spelt)).join(", "))
        }
    };
    format!("there is no `{}`: {advice}", call(op, given.iter()))
}

fn is_single(of: &Type) -> bool {
    use Type::{Bool, Bytes, Double, Duration, Int, Timestamp, Uint};
    matches!(of, Bool | Int | Uint | Double | Type::String | Bytes | Duration | Timestamp)
}

/// The operation, with types for its operands.
fn call(op: &Op, types: impl Iterator<Item: ToString>) -> Expr {
    let name = |of: &dyn ToString| Expr::Name(of.to_string().into(), Position::default());
    Expr::Apply(op.clone(), types.map(|of| name(&of)).collect(), Position::default())
}

pub(super) fn wrong_range(kind: Macro, variables: usize, range: &Type) -> String {
    let wanted = match kind {
        Macro::OptMap | Macro::OptFlatMap => "an optional, such as `self.?field`",
        Macro::SortBy => "a list",
        _ => "a list or a map",
    };
    let advice = if matches!(range, Type::Optional(_)) { UNWRAP } else { "call it on one" };
    format!("`{}` needs {wanted}, not {range}: {advice}", kind.name(variables))
}

pub(super) fn wrong_result(found: &Type, wanted: &Type) -> String {
    format!("the rule must give {wanted}, not {found}{}", to_get(wanted, found))
}

/// How to get from one type to another, after a colon, if there is a usual way.
pub(super) fn to_get(wanted: &Type, found: &Type) -> String {
    match (wanted, found) {
        (_, Type::Optional(_)) => format!(": {UNWRAP}"),
        (Type::Bool, Type::Dyn) => ": add `== true`".to_owned(),
        (Type::Bool, _) => ": compare it with something".to_owned(),
        (Type::Optional(_), _) => ": wrap it in `optional.of(…)`".to_owned(),
        _ if is_single(wanted) => format!(": convert it with `{wanted}(…)`"),
        _ => String::new(),
    }
}

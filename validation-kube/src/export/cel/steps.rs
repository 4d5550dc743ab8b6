//! Whether a rule finishes on collections that are as large as their bounds allow.
//!
//! Whatever it estimated, the API server stops a rule after a million steps and refuses the write.

use serde_json::Value as Json;

use super::{Expr, Op};
use crate::export::Obstacle;
use crate::export::schema::Schema;

/// How often the innermost loop may run. One pass takes about ten steps.
const MAX_PASSES: f64 = 256.0 * 256.0;
/// How many comparisons inside a library function take as many steps as one pass.
const COMPARISONS_PER_PASS: f64 = 5.0;

type Variables<'v, 'a> = [(&'v str, Schema<'a>)];

/// Refuses a rule that declared bounds let run too long. `roots` are the names of a value of `schema`.
pub(in crate::export) fn limit(
    rule: &Expr,
    roots: [&str; 2],
    schema: Schema,
) -> Result<(), Obstacle> {
    let fits = passes(rule, &roots.map(|root| (root, schema))) <= MAX_PASSES;
    fits.then_some(()).ok_or(Obstacle::Steps)
}

fn passes(expr: &Expr, variables: &Variables) -> f64 {
    let size = |collection| declared_size(schema_of(collection, variables));
    let own = match (expr, expr.args()) {
        (Expr::Apply(Op::Loop(_, names), _), [range, body]) => {
            let element = element_of(schema_of(range, variables));
            let inner = names.last().map(|name| (name.as_str(), element));
            let variables: Vec<_> = variables.iter().copied().chain(inner).collect();
            size(range) * passes(body, &variables).max(1.0)
        }
        (Expr::Apply(Op::Function(name) | Op::Method(name), _), [.., a, b])
            if matches!(
                name.trim_start_matches("sets."),
                "equivalent" | "contains" | "intersects"
            ) =>
        {
            size(a) * size(b) / COMPARISONS_PER_PASS
        }
        (Expr::Apply(Op::Infix("in"), _), [_, list]) => searched(schema_of(list, variables)),
        (Expr::Apply(Op::Method(name), _), [list, _]) if name == "indexOf" => {
            searched(schema_of(list, variables))
        }
        _ => 0.0,
    };
    let outside_loop = if matches!(expr, Expr::Apply(Op::Loop(..), _)) { 1 } else { usize::MAX };
    expr.args().iter().take(outside_loop).map(|arg| passes(arg, variables)).fold(own, f64::max)
}

/// What it takes to find one item. A map needs no search.
fn searched(schema: Schema) -> f64 {
    if schema.type_name() == "array" { declared_size(schema) / COMPARISONS_PER_PASS } else { 0.0 }
}

/// A collection with no bound promises no size, and counts as one element.
fn declared_size(schema: Schema) -> f64 {
    schema.get("maxItems").or(schema.get("maxProperties")).and_then(Json::as_f64).unwrap_or(1.0)
}

fn element_of(schema: Schema) -> Schema {
    if schema.type_name() == "array" { schema.items() } else { schema.values() }
}

fn schema_of<'a>(expr: &Expr, variables: &Variables<'_, 'a>) -> Schema<'a> {
    let of = |expr| schema_of(expr, variables);
    match expr {
        Expr::Word(word) => variables
            .iter()
            .rfind(|(name, _)| name == word)
            .map_or(Schema::UNKNOWN, |found| found.1),
        Expr::Apply(Op::Select(field), args) => of(&args[0]).property(field),
        Expr::Apply(Op::Index, args) => element_of(of(&args[0])),
        Expr::Apply(Op::If, args) => of(&args[1]),
        Expr::Apply(Op::Loop("filter" | "map", _), args) => of(&args[0]),
        _ => Schema::UNKNOWN,
    }
}

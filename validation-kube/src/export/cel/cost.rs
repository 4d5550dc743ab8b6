//! An upper bound on the cost that the API server estimates for a CRD's rule.
//!
//! The figures were measured on the server. Those of rarer functions are rounded up.

use serde_json::Value as Json;

use super::{Expr, Op};
use crate::export::schema::Schema;

const MAX_REQUEST_BYTES: f64 = 3.0 * 1024.0 * 1024.0;
const UNKNOWN: f64 = u64::MAX as f64;

#[derive(Clone, Copy)]
struct Estimate<'a> {
    cost: f64,
    /// The most bytes, items or entries that the result can have.
    size: f64,
    schema: Schema<'a>,
    /// Whether the estimator has lost track of the schema's bounds, as it does in an optional.
    lost: bool,
}

/// The cost of one evaluation of `rule` on a value of `schema`.
pub(in crate::export) fn of_rule(rule: &Expr, schema: Schema) -> f64 {
    let this = Estimate::of(schema, false);
    estimate(rule, &[("self", this), ("oldSelf", this)]).cost
}

/// How many values of `schema` fit in one request.
pub(in crate::export) fn most_per_request(schema: Schema) -> f64 {
    (MAX_REQUEST_BYTES / (least_bytes(schema) + 1.0)).floor()
}

fn least_bytes(schema: Schema) -> f64 {
    match schema.type_name() {
        "object" => {
            let written = schema.required().map(|name| (name, schema.property(name)));
            let written =
                written.filter(|(_, field)| field.is_typed() && field.default().is_none());
            2.0 + written.map(|(name, f)| name.len() as f64 + 4.0 + least_bytes(f)).sum::<f64>()
        }
        "string" | "array" | "boolean" => 2.0,
        _ => 1.0,
    }
}

fn most_elements(schema: Schema) -> f64 {
    let longest =
        || schema.get("enum")?.as_array()?.iter().flat_map(Json::as_str).map(str::len).max();
    let bound = |keyword| schema.get(keyword).and_then(Json::as_f64);
    match schema.type_name() {
        "array" => bound("maxItems").unwrap_or_else(|| most_per_request(schema.items())),
        "object" if schema.values().is_typed() => bound("maxProperties")
            .unwrap_or_else(|| MAX_REQUEST_BYTES / (least_bytes(schema.values()) + 6.0)),
        "object" | "integer" | "number" | "boolean" => 0.0,
        _ if matches!(schema.format(), "date" | "date-time" | "duration") => 32.0,
        _ => (bound("maxLength").map(|characters| characters * 4.0))
            .or_else(|| longest().map(|bytes| bytes as f64))
            .unwrap_or(MAX_REQUEST_BYTES),
    }
}

impl<'a> Estimate<'a> {
    fn new(cost: f64, size: f64) -> Self {
        Self { cost, size, schema: Schema::UNKNOWN, lost: true }
    }

    fn of(schema: Schema<'a>, lost: bool) -> Self {
        let size = match schema.type_name() {
            "integer" | "number" | "boolean" if lost => 1.0,
            _ if lost => UNKNOWN,
            _ => most_elements(schema),
        };
        Self { cost: 0.0, size, schema, lost }
    }

    fn costing(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    fn is_map(self) -> bool {
        self.schema.type_name() == "object"
    }

    fn element(self) -> Self {
        Self::of(if self.is_map() { self.schema.values() } else { self.schema.items() }, self.lost)
    }

    /// The cost of reading all of it once.
    fn traversal(self) -> f64 {
        match self.schema.type_name() {
            "array" => self.size * (1.0 + scan(self.element().size)),
            _ => scan(self.size),
        }
    }
}

fn scan(size: f64) -> f64 {
    (size / 10.0).ceil()
}

type Variables<'v, 'a> = [(&'v str, Estimate<'a>)];

fn estimate<'a>(expr: &Expr, variables: &Variables<'_, 'a>) -> Estimate<'a> {
    match expr {
        Expr::Const(Json::String(text)) => Estimate::new(0.0, text.len() as f64),
        Expr::Const(Json::Array(items)) => Estimate::new(10.0, items.len() as f64),
        Expr::Const(Json::Object(entries)) => Estimate::new(30.0, entries.len() as f64),
        Expr::Const(_) | Expr::Impossible(_) => Estimate::new(0.0, 1.0),
        Expr::Word(word) => match variables.iter().rfind(|(name, _)| name == word) {
            Some((_, variable)) => variable.costing(1.0),
            None => Estimate::new(1.0, 1.0),
        },
        Expr::Apply(Op::Loop(name, names), args) => repeat(name, names, args, variables),
        Expr::Apply(op, args) => {
            let args: Vec<_> = args.iter().map(|arg| estimate(arg, variables)).collect();
            let own = operation(op, &args);
            own.costing(own.cost + args.iter().map(|arg| arg.cost).sum::<f64>())
        }
    }
}

fn repeat<'a>(
    name: &str,
    names: &[String],
    args: &[Expr],
    outer: &Variables<'_, 'a>,
) -> Estimate<'a> {
    let range = estimate(&args[0], outer);
    // The estimator takes a map's keys to be empty.
    let key = Estimate::new(0.0, if range.lost { UNKNOWN } else { 0.0 });
    let values = if names.len() == 2 || range.is_map() {
        [key, range.element()]
    } else {
        [range.element(); 2]
    };
    let inner: Vec<_> =
        outer.iter().copied().chain(names.iter().map(String::as_str).zip(values)).collect();
    let body = estimate(&args[1], &inner).cost;
    let (step, result) = match name {
        "all" | "exists_one" => (3.0, Estimate::new(2.0, 1.0)),
        "exists" => (4.0, Estimate::new(1.0, 1.0)),
        "filter" => (13.0, Estimate { cost: 11.0, lost: true, ..range }),
        _ => (13.0, Estimate::new(11.0, range.size)),
    };
    result.costing(range.cost + range.size * (body + step) + result.cost)
}

/// What an operation adds to the cost of its arguments.
fn operation<'a>(op: &Op, args: &[Estimate<'a>]) -> Estimate<'a> {
    let scalar = |cost| Estimate::new(cost, 1.0);
    match (op, args) {
        (Op::Select(field), [object]) => {
            Estimate::of(object.schema.property(field), object.lost).costing(1.0)
        }
        (Op::Index, [collection, _]) => collection.element().costing(1.0),
        (Op::Has(_) | Op::And | Op::Or, _) => scalar(0.0),
        (Op::If, [_, then, otherwise]) => {
            Estimate::new(-then.cost.min(otherwise.cost).min(1e9), then.size.max(otherwise.size))
        }
        (Op::Infix("==" | "!="), [a, b]) => scalar(scan(a.size.min(b.size))),
        (Op::Infix("<" | "<=" | ">" | ">="), [a, b]) => scalar(scan(a.size.min(b.size)).max(1.0)),
        (Op::Infix("in"), [_, list]) if !list.is_map() => scalar(list.size),
        (Op::Infix("+"), [a, b]) => Estimate::new(scan(a.size + b.size).max(1.0), a.size + b.size),
        (Op::Function(name) | Op::Method(name), [first, rest @ ..]) => call(name, *first, rest),
        (Op::List, _) => Estimate::new(10.0, args.len() as f64),
        (Op::Map, _) => Estimate::new(30.0, args.len() as f64),
        _ => scalar(1.0),
    }
}

fn call<'a>(name: &str, first: Estimate<'a>, rest: &[Estimate<'a>]) -> Estimate<'a> {
    let scalar = |cost| Estimate::new(cost, 1.0);
    let search = |pattern: &Estimate| scan(first.size + 1.0) * (pattern.size / 4.0).ceil();
    match (name, rest) {
        ("value" | "orValue", _) => Estimate::of(first.schema, true).costing(1.0),
        ("dyn", []) => first.costing(1.0),
        ("matches", [pattern]) => scalar(search(pattern)),
        ("find" | "findAll", [pattern, ..]) => Estimate::new(search(pattern), first.size),
        ("validate", [text]) => scalar(32.0 * scan(text.size) + 1.0),
        ("startsWith" | "endsWith", [part]) => scalar(scan(part.size)),
        ("contains", [part]) => scalar(scan(first.size) * scan(part.size)),
        ("contains" | "equivalent" | "intersects", [a, b]) => scalar(1.0 + 2.0 * a.size * b.size),
        ("string", []) if first.size <= 1.0 => Estimate::new(1.0, UNKNOWN),
        ("string" | "lowerAscii" | "upperAscii" | "trim" | "substring", _) => {
            Estimate::new(first.traversal(), first.size)
        }
        ("indexOf" | "lastIndexOf", _) => scalar(first.traversal()),
        (
            "getHost" | "getHostname" | "getScheme" | "getPort" | "getEscapedPath" | "getQuery",
            _,
        ) => Estimate::new(1.0, UNKNOWN),
        ("bytes", []) => Estimate::new(first.traversal(), 4.0 * first.size),
        ("split", _) => Estimate::new(2.0 * first.traversal(), first.size),
        ("replace" | "join" | "format" | "charAt" | "min" | "max" | "of", _) => {
            Estimate::new(2.0 * first.traversal() + 1.0, UNKNOWN)
        }
        (
            "size" | "type" | "int" | "uint" | "double" | "duration" | "timestamp" | "hasValue",
            _,
        ) => scalar(1.0),
        _ => scalar(first.traversal() + rest.iter().map(|arg| scan(arg.size)).sum::<f64>()),
    }
}

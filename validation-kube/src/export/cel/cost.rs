//! What a rule costs: as the API server estimates it when a CRD is written, and as it counts it
//! when the rule runs. Both are upper bounds.
//!
//! The figures were measured on the server. Those of rarer functions are rounded up.

use std::cell::RefCell;

use serde_json::Value as Json;
use validation_cel::Literal;

use super::{Expr, Infix, Macro, Op};
use crate::model::Schema;

/// How long a string without a bound is taken to be when a rule runs.
const USUAL_LENGTH: f64 = 253.0;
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

/// How large values are taken to be.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum Size {
    /// As the estimator of this minor version of Kubernetes has it.
    Estimated(u32),
    /// When a rule runs on collections that keep to their bounds, and to this many elements.
    AtMost(f64),
    /// When it runs on collections of this many elements, whatever their bounds.
    Exactly(f64),
}

struct Sizes<'a> {
    size: Size,
    open: RefCell<Vec<Schema<'a>>>,
}

/// The cost of one evaluation of `rule` on a value of `schema`, and the values in it whose size
/// comes from `size` and not from the schema.
pub(in crate::export) fn of<'a>(
    rule: &Expr,
    schema: Schema<'a>,
    size: Size,
) -> (f64, Vec<Schema<'a>>) {
    let sizes = Sizes { size, open: RefCell::default() };
    let this = sizes.value(schema, false);
    (
        sizes
            .estimate(rule, &["self", "oldSelf", "object", "oldObject"].map(|name| (name, this)))
            .cost,
        sizes.open.into_inner(),
    )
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

    fn costing(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    fn is_map(self) -> bool {
        self.schema.type_name() == "object"
    }
}

fn scan(size: f64) -> f64 {
    (size / 10.0).ceil()
}

type Variables<'v, 'a> = [(&'v str, Estimate<'a>)];

impl<'a> Sizes<'a> {
    fn value(&self, schema: Schema<'a>, lost: bool) -> Estimate<'a> {
        let most = most_elements(schema);
        let (size, is_open) = match (self.size, schema.type_name()) {
            (_, "integer" | "number" | "boolean") => (f64::from(lost), false),
            (Size::Estimated(_), _) if lost => (UNKNOWN, false),
            // The estimator used to ignore the `maxLength` of what may be an integer.
            (Size::Estimated(..34), "") => (MAX_REQUEST_BYTES, false),
            (Size::Estimated(_), _) => (most, schema.is_unbounded()),
            (Size::AtMost(cap), _) if schema.is_collection() => (most.min(cap), most > cap),
            (Size::Exactly(size), _) if schema.is_collection() => (size, true),
            (_, "object") => (1.0, false),
            _ => (
                schema.get("maxLength").and_then(Json::as_f64).unwrap_or(most.min(USUAL_LENGTH)),
                false,
            ),
        };
        if is_open && !self.open.borrow().contains(&schema) {
            self.open.borrow_mut().push(schema);
        }
        Estimate { cost: 0.0, size, schema, lost }
    }

    fn is_running(&self) -> bool {
        !matches!(self.size, Size::Estimated(_))
    }

    /// The size of a result that the estimator knows nothing of.
    fn unknown(&self) -> f64 {
        if self.is_running() { USUAL_LENGTH } else { UNKNOWN }
    }

    fn element(&self, of: Estimate<'a>) -> Estimate<'a> {
        self.value(if of.is_map() { of.schema.values() } else { of.schema.items() }, of.lost)
    }

    /// The cost of reading all of a value once.
    fn traversal(&self, of: Estimate<'a>) -> f64 {
        if of.schema.type_name() == "array" {
            of.size * (1.0 + scan(self.element(of).size))
        } else {
            scan(of.size)
        }
    }

    fn estimate(&self, expr: &Expr, variables: &Variables<'_, 'a>) -> Estimate<'a> {
        match expr {
            Expr::Literal(Literal::String(text)) => Estimate::new(0.0, text.len() as f64),
            Expr::Literal(Literal::Bytes(bytes)) => Estimate::new(0.0, bytes.len() as f64),
            Expr::Literal(_) | Expr::Gap(_) => Estimate::new(0.0, 1.0),
            Expr::Name(word, _) => match variables.iter().rfind(|(name, _)| *name == &**word) {
                Some((_, variable)) => variable.costing(1.0),
                // The estimator gives the name of a type the size of `self`.
                None if !self.is_running() => Estimate::new(1.0, variables[0].1.size),
                None => Estimate::new(1.0, 1.0),
            },
            Expr::Apply(Op::Loop(kind, names), operands, _) => {
                self.repeat(*kind, names, operands, variables)
            }
            Expr::Apply(op, operands, _) => {
                let operands =
                    Vec::from_iter(operands.iter().map(|it| self.estimate(it, variables)));
                let own = self.operation(op, &operands);
                own.costing(own.cost + operands.iter().map(|it| it.cost).sum::<f64>())
            }
        }
    }

    fn repeat(
        &self,
        kind: Macro,
        names: &[std::sync::Arc<str>],
        operands: &[Expr],
        outer: &Variables<'_, 'a>,
    ) -> Estimate<'a> {
        let range = self.estimate(&operands[0], outer);
        let is_optional = matches!(kind, Macro::OptMap | Macro::OptFlatMap);
        // The estimator takes a map's keys to be empty.
        let key =
            Estimate::new(0.0, if range.lost || self.is_running() { self.unknown() } else { 0.0 });
        let values = match names.len() {
            _ if is_optional => [self.value(range.schema, true); 2],
            1 if !range.is_map() => [self.element(range); 2],
            _ => [key, self.element(range)],
        };
        let inner =
            Vec::from_iter(outer.iter().copied().chain(names.iter().map(|it| &**it).zip(values)));
        let body: f64 = operands[1..].iter().map(|it| self.estimate(it, &inner).cost).sum();
        let (step, result) = match kind {
            Macro::OptMap | Macro::OptFlatMap => {
                return Estimate::new(2.0 * range.cost + body + 15.0, self.unknown());
            }
            Macro::All | Macro::ExistsOne => (3.0, Estimate::new(2.0, 1.0)),
            Macro::Exists => (4.0, Estimate::new(1.0, 1.0)),
            Macro::Filter => (13.0, Estimate { cost: 11.0, lost: true, ..range }),
            Macro::SortBy => {
                (13.0 + 2.0 * range.size, Estimate { cost: 40.0, lost: true, ..range })
            }
            _ => (13.0, Estimate::new(31.0, range.size)),
        };
        result.costing(range.cost + range.size * (body + step) + result.cost)
    }

    /// What an operation adds to the cost of its operands.
    fn operation(&self, op: &Op, operands: &[Estimate<'a>]) -> Estimate<'a> {
        use Infix::{Add, Equal, Greater, GreaterOrEqual, In, Less, LessOrEqual, NotEqual};
        let scalar = |cost| Estimate::new(cost, 1.0);
        match (op, operands) {
            (Op::Select(member) | Op::MaybeSelect(member), [object]) => self
                .value(
                    object.schema.property(&member.field),
                    object.lost || matches!(op, Op::MaybeSelect(_)),
                )
                .costing(1.0),
            (Op::Index, [collection, _]) => self.element(*collection).costing(1.0),
            (Op::MaybeIndex, [collection, _]) => {
                self.element(Estimate { lost: true, ..*collection }).costing(1.0)
            }
            (Op::Has(_), _) => scalar(f64::from(self.is_running())),
            (Op::And | Op::Or, _) => scalar(0.0),
            (Op::If, [_, then, otherwise]) => Estimate {
                cost: -then.cost.min(otherwise.cost).min(1e9),
                size: then.size.max(otherwise.size),
                lost: true,
                ..*then
            },
            (Op::Infix(Equal | NotEqual), [a, b]) => {
                scalar(scan(a.size.min(b.size)).max(f64::from(self.is_running())))
            }
            (Op::Infix(Less | LessOrEqual | Greater | GreaterOrEqual), [a, b]) => {
                scalar(scan(a.size.min(b.size)).max(1.0))
            }
            (Op::Infix(In), [_, list]) if !list.is_map() => scalar(list.size),
            (Op::Infix(Add), [a, b]) => Estimate {
                cost: scan(a.size + b.size).max(1.0),
                size: a.size + b.size,
                lost: true,
                ..*a
            },
            (Op::Function(name) | Op::Method(name), [first, rest @ ..]) => {
                self.call(name, *first, rest)
            }
            (Op::List, _) => Estimate::new(10.0, operands.len() as f64),
            (Op::Map, _) => Estimate::new(30.0, operands.len() as f64),
            _ => scalar(1.0),
        }
    }

    fn call(&self, name: &str, first: Estimate<'a>, rest: &[Estimate<'a>]) -> Estimate<'a> {
        let (scalar, traversal) = (|cost| Estimate::new(cost, 1.0), self.traversal(first));
        let search = |pattern: &Estimate| scan(first.size + 1.0) * (pattern.size / 4.0).ceil();
        match (name, rest) {
            ("value" | "orValue", _) => self.value(first.schema, true).costing(1.0),
            ("dyn", []) => first.costing(1.0),
            ("matches", [pattern]) => scalar(search(pattern)),
            ("find" | "findAll", [pattern, ..]) => Estimate::new(search(pattern), first.size),
            ("validate", [text]) => scalar(32.0 * scan(text.size) + 1.0),
            ("startsWith" | "endsWith", [part]) => scalar(scan(part.size)),
            ("contains", [part]) => scalar(scan(first.size) * scan(part.size)),
            ("sets.contains" | "sets.intersects", [other]) => scalar(1.0 + first.size * other.size),
            ("sets.equivalent", [other]) => scalar(1.0 + 2.0 * first.size * other.size),
            ("distinct" | "sort", []) => {
                Estimate { cost: 11.0 + 2.1 * first.size * first.size, lost: true, ..first }
            }
            ("sum", []) => scalar(first.size),
            ("string", []) if first.size <= 1.0 => Estimate::new(1.0, self.unknown()),
            ("string" | "lowerAscii" | "upperAscii" | "trim" | "substring", _) => {
                Estimate::new(traversal, first.size)
            }
            ("indexOf" | "lastIndexOf", _) => scalar(traversal),
            (
                "getHost" | "getHostname" | "getScheme" | "getPort" | "getEscapedPath" | "getQuery",
                _,
            ) => Estimate::new(1.0, self.unknown()),
            ("bytes", []) => Estimate::new(traversal, 4.0 * first.size),
            ("split", _) => Estimate::new(2.0 * traversal, first.size),
            ("replace" | "join" | "format" | "charAt" | "min" | "max" | "optional.of", _) => {
                Estimate::new(2.0 * traversal + 1.0, self.unknown())
            }
            ("type", _) => Estimate::new(1.0, self.unknown()),
            ("size" | "int" | "uint" | "double" | "duration" | "timestamp" | "hasValue", _) => {
                scalar(1.0)
            }
            _ => scalar(traversal + rest.iter().map(|it| scan(it.size)).sum::<f64>()),
        }
    }
}

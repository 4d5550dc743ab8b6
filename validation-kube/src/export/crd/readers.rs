//! Keeps out what a Rust type cannot read. One such object would stop a watcher of the whole kind.

use serde_json::{Value as Json, json};
use validation_language::formats::Format;
use validation_language::parse::Unit;
use validation_language::tags::ValueTag::{
    self, MaxItems, MaxLength, Maximum, Minimum, Neq, Pattern,
};
use validation_runtime::describe::{Argument, Literal};

use super::keywords::merge;
use crate::model::schema::{each_node, node_at};
use crate::model::{Constraint, Input, Opacity, Place, Scalar, Schema, Shape, Source, Step, Test};

/// `format: date-time` also takes any character before the fraction, and anything after the zone.
const TIME: &str = r"^[-\d]{10}[Tt][:\d]{8}(\.\d+)?([Zz]|[-+]([01]\d|2[0-3]):[0-5]\d)$";
/// jiff reads nine digits after a point or a comma, and its last whole day is 9999-12-29.
const JIFF_TIME: &str = concat!(
    r"^(\d*[0-8]\d*-..-..|9999-(0.-..|1[01]-..|12-[0-2].))",
    r"[Tt][:\d]{8}([.,]\d{1,9})?([Zz]|[-+]([01]\d|2[0-5]):[0-5]\d)$"
);
/// The bits that stand for nothing must be 0.
const BASE64: &str =
    "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]([AQgw]=|[A-Za-z0-9+/][AEIMQUYcgkosw048])=)?$";
const UUID: &str = "^([0-9A-Fa-f]{32}|[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12})$";
const SPARE_REPEATS: u64 = 16;
const PORT: &str = r"0*([1-5]?\d{1,4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5])";

/// What the type of the value at `place` demands, if `schema` describes the object.
pub(super) fn constraints(place: &Place, schema: Schema) -> Vec<Constraint> {
    let hidden = Vec::from_iter(place.0.iter().map(|(_, shape)| shape.hidden));
    let is_described = schema.at(place).0.is_object() || *place.step() == Step::Keys;
    let on = |place: &Place, test| {
        let name = place.shape().reader.as_deref().unwrap_or(place.shape().type_name());
        Constraint::new(&Source::of_type(place), test, format!("must be a valid {name}"))
    };
    match hidden.iter().position(Option::is_some).map(|depth| &hidden[depth..]) {
        _ if !is_described => Vec::new(),
        Some([Some(Opacity::Converted)]) => vec![on(place, Test::Readable)],
        Some(_) => Vec::new(),
        None if place.shape().scalar() == Some(Scalar::IntOrString) => {
            let limits = [(Minimum, i32::MIN), (Maximum, i32::MAX)];
            limits.map(|(tag, limit)| on(&place.if_int(), number(tag, limit.into()))).into()
        }
        None => tests(place.shape()).into_iter().map(|test| on(place, test)).collect(),
    }
}

fn number(tag: ValueTag, limit: i128) -> Test {
    Test::Value(tag, Argument::Constant(Literal::Integer(limit)))
}

fn tests(shape: &Shape) -> Vec<Test> {
    if let Some((least, most, takes_zero)) = shape.range() {
        // The API server takes no integer beyond 64 bits anyway.
        let limits = [(Minimum, least), (Maximum, most)].into_iter();
        let limits = limits.filter(|it| it.1.abs() < i64::MAX.into());
        let limits = limits.chain((!takes_zero).then_some((Neq, 0)));
        return limits.map(|(tag, limit)| number(tag, limit)).collect();
    }
    let pattern = |text: &str| Test::Value(Pattern, Argument::Text(text.into()));
    let within =
        |most, text: &str| vec![Test::Value(MaxLength, Argument::Size(most)), pattern(text)];
    let syntax = |name| Format::named(name).and_then(Format::syntax).unwrap_or_default();
    let [v4, v6] = ["ipv4", "ipv6"].map(|name| syntax(name).trim_matches(['^', '$']));
    let scoped = format!(r"\[{v6}(%0*[1-3]?\d{{1,9}})?\]");
    let socket = |host: &str| within(128, &format!("^({host}):{PORT}$"));
    match (shape.reader.as_deref(), shape.scalar()) {
        (Some("char"), _) => within(1, "(?s)."),
        (Some("IpAddr"), _) => within(45, syntax("k8s-ip")),
        (Some("Ipv4Addr"), _) => within(15, syntax("ipv4")),
        (Some("Ipv6Addr"), _) => within(45, syntax("ipv6")),
        (Some("SocketAddr"), _) => socket(&format!("{v4}|{scoped}")),
        (Some("SocketAddrV4"), _) => socket(v4),
        (Some("SocketAddrV6"), _) => socket(&scoped),
        (Some("uuid::Uuid"), _) => within(36, UUID),
        (Some("Timestamp"), _) => vec![pattern(JIFF_TIME)],
        (_, Some(Scalar::Typed(Unit::Time))) => vec![pattern(TIME)],
        (_, Some(Scalar::Typed(Unit::Bytes))) => vec![pattern(BASE64)],
        (_, Some(Scalar::Typed(Unit::Duration))) => {
            vec![Test::Value(ValueTag::Format, Argument::Text("duration".into()))]
        }
        (None, _) | (_, Some(Scalar::Float)) => Vec::new(),
        (Some(_), _) => vec![Test::Readable],
    }
}

/// Bounds the integers that only schemars knows, such as those that serde converts. It gives their
/// width as a `format`, which the API server ignores.
pub(super) fn bound_widths(schema: &mut Json) {
    each_node(schema, &mut |node| {
        let limits = match Schema(node).format() {
            "int32" => json!({"minimum": i32::MIN, "maximum": i32::MAX}),
            "uint32" => json!({"maximum": u32::MAX}),
            _ => return,
        };
        merge(node, &limits);
    });
}

/// A Rust set may be sent with repeats, so its `max_items` is a rule. That needs a bound for its
/// cost, as do the set's other rules.
pub(super) fn bound_sets(schema: &mut Json, constraints: &[Constraint]) {
    for constraint in constraints.iter().filter(|it| it.conditions.is_empty()) {
        if let Test::Value(MaxItems, Argument::Size(most)) = constraint.test
            && constraint.subject.shape().list().is_some_and(|it| it.is_rust_set)
            && !constraint.subject.has_secret_path()
            && !constraint.subject.steps().any(Step::picks)
            && let Some(node) = node_at(schema, &constraint.subject)
        {
            merge(node, &json!({"maxItems": most.min(u32::MAX.into()) * 2 + SPARE_REPEATS}));
        }
    }
}

/// Makes the times that `constraint` reads refuse `t` and `z`. The API server fails every rule that
/// reads such a time, so once stored it could never be changed.
pub(super) fn capitalize_times(schema: &mut Json, constraint: &Constraint) {
    let restrict = &mut |node: &mut Json| match node["pattern"].as_str() {
        _ if node["format"] != "date-time" => {}
        Some(ours @ (TIME | JIFF_TIME)) => {
            node["pattern"] = ours.replace("[Tt]", "T").replace("[Zz]", "Z").into()
        }
        Some(done) if done.contains(r"T[:\d]{8}") => {}
        _ => merge(node, &json!({"pattern": "^[^tz]*$"})),
    };
    for input in &constraint.inputs {
        if let Input::Value(place) | Input::Parts(place, _) = input
            && let Some(node) = node_at(schema, place)
        {
            each_node(node, restrict);
        }
    }
}

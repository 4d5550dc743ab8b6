//! Each rule must be refused by both, fail in both, or give both the same value.

use std::collections::BTreeMap;

use serde_json::json;
use validation_cel::{Rule, Type, Value};

use super::grammar::Generator;
use super::sample;
use super::server::{Server, number_after};
use crate::support::evaluate;

const BATCHES: usize = 5;
const RULES_PER_BATCH: usize = 400;

#[derive(Clone, Debug, PartialEq)]
enum Outcome {
    Refused,
    Failed,
    Gave(String),
}

/// A rule that is false unless `expr` fails, and a message that shows its value.
fn probe(expr: &str) -> (String, String) {
    (format!("[{expr}].size() == 0"), format!("'%s'.format([dyn([{expr}])])"))
}

fn ours(expr: &str, this: &Type, value: &Value) -> Outcome {
    let (rule, message) = probe(expr);
    let check = |source: &str| Rule::new(source)?.check(this, false, &Type::Dyn);
    if check(&rule).and(check(&message)).is_err() {
        return Outcome::Refused;
    }
    match (evaluate(&rule, value.clone()), evaluate(&message, value.clone())) {
        (Err(_), _) => Outcome::Failed,
        (_, Ok(Value::String(text))) => Outcome::Gave(text.to_string()),
        _ => Outcome::Gave("unprintable".into()),
    }
}

/// A rule that is over the server's estimate of cost has no outcome.
fn theirs(server: &Server, exprs: &[String]) -> BTreeMap<usize, Outcome> {
    let (mut outcomes, mut left) = (BTreeMap::new(), BTreeMap::from_iter(exprs.iter().enumerate()));
    let property = |(index, expr): (&usize, &&String)| {
        let (rule, message) = probe(expr);
        let rules = [json!({"rule": rule, "messageExpression": message, "message": "unprintable"})];
        let fields = if expr.contains("self") { sample::fields() } else { json!({}) };
        let schema =
            json!({"type": "object", "properties": fields, "x-kubernetes-validations": rules});
        (format!("rule{index}"), schema)
    };
    let kind = loop {
        let causes = match server.define(left.iter().map(property).collect()) {
            Ok(kind) => break kind,
            Err(causes) => causes,
        };
        let before = left.len();
        for (field, message) in &causes {
            let Some(index) = number_after("[rule", field) else { continue };
            left.remove(&index);
            if !message.starts_with("Forbidden") {
                outcomes.insert(index, Outcome::Refused);
            }
        }
        assert!(left.len() < before, "{causes:?}");
    };
    let object = left.keys().map(|index| (format!("rule{index}"), sample::json())).collect();
    for (field, message) in kind.judge(object) {
        let message =
            message.trim_start_matches("Invalid value: ").trim_start_matches("\"object\": ");
        let outcome = match message.starts_with('[') || message == "unprintable" {
            true => Outcome::Gave(message.to_owned()),
            false => Outcome::Failed,
        };
        outcomes.insert(number_after("rule", &field).unwrap(), outcome);
    }
    outcomes
}

#[test]
#[ignore = "needs an API server"]
fn rules_mean_what_they_mean_in_the_api_server() {
    let (server, mut generator) = (Server::connect(), Generator::new());
    let (this, value) = (sample::of_type(), sample::value());
    let (mut differences, mut values) = (String::new(), 0);
    for _ in 0..BATCHES {
        let exprs = Vec::from_iter((0..RULES_PER_BATCH).map(|_| generator.expand("rule", 0)));
        for (index, theirs) in theirs(&server, &exprs) {
            let (expr, ours) = (&exprs[index], ours(&exprs[index], &this, &value));
            values += usize::from(matches!(theirs, Outcome::Gave(_)));
            if ours != theirs {
                differences += &format!("\n{expr}\n    here {ours:?}, there {theirs:?}");
            }
        }
    }
    assert!(differences.is_empty(), "with PARITY_SEED={}:{differences}", generator.seed);
    assert!(values > BATCHES * RULES_PER_BATCH / 2, "only {values} rules gave a value");
}

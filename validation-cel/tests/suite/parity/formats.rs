//! A format's check, its parts and the API server must accept the same strings.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use validation_cel::{Program, Rule, Value};
use validation_language::formats::{FORMATS, Format, Part};
use validation_language::pattern;

use super::grammar::Generator;
use super::server::{Server, number_after};
use crate::support::run;

/// The cost of a rule is estimated from these two.
const STRINGS_PER_LIST: usize = 40;
const MAX_LENGTH: usize = 300;

/// The formats that have a grammar here, each with strings of which it accepts some.
fn samples(count: usize) -> impl Iterator<Item = (&'static Format, Vec<String>)> {
    let mut generator = Generator::new();
    FORMATS.iter().filter(|format| !format.parts.contains(&Part::InRange)).filter_map(
        move |format| {
            let section = if generator.has(format.name) { format.name } else { return None };
            let texts = Vec::from_iter((0..count).map(|_| generator.string(section)));
            let accepted = texts.iter().filter(|text| format.accepts(text)).count();
            assert!((count / 20..count).contains(&accepted), "{section} accepts {accepted}");
            Some((format, texts))
        },
    )
}

fn assert_same(format: &Format, texts: &[String], judge: &str, accepts: impl Fn(usize) -> bool) {
    let differs = |(index, text): &(usize, &String)| accepts(*index) != format.accepts(text);
    let differing = Vec::from_iter(texts.iter().enumerate().filter(differs).map(|it| it.1));
    assert!(differing.is_empty(), "{} and {judge} differ on {differing:?}", format.name);
}

fn test_of(part: &Part) -> Box<dyn Fn(&str) -> bool> {
    match *part {
        Part::Longest(most) => Box::new(move |text| text.chars().count() as u64 <= most),
        Part::Matches(source) | Part::Lacks(source) => {
            let (regex, wanted) =
                (pattern::compile(source).unwrap(), *part == Part::Matches(source));
            Box::new(move |text| regex.is_match(text) == wanted)
        }
        Part::Rule(source) => {
            let program = Program::new(Rule::new(source).unwrap());
            Box::new(move |text| matches!(run(&program, text.into(), None), Ok(Value::Bool(true))))
        }
        Part::InRange | Part::Keyword(_) | Part::Inexpressible => Box::new(|_| true),
    }
}

#[test]
fn the_parts_of_a_format_demand_what_its_check_does() {
    for (format, texts) in samples(3000) {
        let tests = Vec::from_iter(format.parts.iter().map(test_of));
        let is_loose = format.parts.contains(&Part::Inexpressible);
        assert_same(format, &texts, "its parts", |index| {
            tests.iter().all(|test| test(&texts[index]))
                && (!is_loose || format.accepts(&texts[index]))
        });
    }
}

fn schema_of(part: &Part) -> Json {
    let mut schema = match part {
        Part::Longest(most) => json!({"maxLength": most}),
        Part::Matches(source) => json!({"pattern": source}),
        Part::Lacks(source) => json!({"not": {"pattern": source}}),
        Part::Keyword(name) => json!({"format": name}),
        Part::Rule(rule) => {
            json!({"maxLength": MAX_LENGTH, "x-kubernetes-validations": [{"rule": rule}]})
        }
        Part::InRange | Part::Inexpressible => json!({}),
    };
    schema["type"] = json!("string");
    schema
}

/// The strings that any of the parts refuses. Each part is tried alone, since a keyword that fails
/// keeps rules from running.
fn refused(server: &Server, parts: &[Part], texts: &[String]) -> BTreeSet<usize> {
    let list =
        |part| json!({"type": "array", "maxItems": STRINGS_PER_LIST, "items": schema_of(part)});
    let properties =
        parts.iter().enumerate().map(|(index, part)| (format!("p{index}"), list(part)));
    let (kind, mut refused) = (server.define(properties.collect()).unwrap(), BTreeSet::new());
    for (chunk, texts) in texts.chunks(STRINGS_PER_LIST).enumerate() {
        for part in 0..parts.len() {
            let causes = kind.judge(json!({format!("p{part}"): texts}));
            let places = causes.iter().filter_map(|(field, message)| {
                number_after("[", field).or_else(|| number_after("[", message))
            });
            refused.extend(places.map(|index| chunk * STRINGS_PER_LIST + index));
        }
    }
    refused
}

fn accepts_schedule(server: &Server, schedule: &str) -> bool {
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]});
    let spec = json!({"schedule": schedule, "jobTemplate": {"spec": {"template": {"spec": pod}}}});
    let path = "/apis/batch/v1/namespaces/default/cronjobs?dryRun=All";
    server.post(path, &json!({"metadata": {"name": "a"}, "spec": spec})).unwrap().is_empty()
}

fn compare(server: &Server, format: &Format, texts: &[String]) {
    let keyword = format.parts.iter().find(|part| matches!(part, Part::Keyword(_)));
    let in_crd = keyword.map_or(format.parts, std::slice::from_ref);
    let servers_own = match format.name {
        "mac" => Some(&[Part::Keyword("mac")][..]),
        "semver" => Some(&[Part::Rule("isSemver(self)")][..]),
        "k8s-ip" => Some(&[Part::Rule("isIP(self)")][..]),
        _ => None,
    };
    for parts in servers_own.into_iter().chain([in_crd]) {
        let refused = refused(server, parts, texts);
        assert_same(format, texts, &format!("{:?}", parts[0]), |it| !refused.contains(&it));
    }
    if format.name == "k8s-cron" {
        assert_same(format, texts, "a CronJob", |it| accepts_schedule(server, &texts[it]));
    }
}

#[test]
#[ignore = "needs an API server"]
fn formats_accept_what_the_api_server_accepts() {
    let server = &Server::connect();
    // Side by side, since the server holds back the first objects of a kind for seconds.
    std::thread::scope(|threads| {
        for (format, texts) in samples(400) {
            threads.spawn(move || compare(server, format, &texts));
        }
    });
}

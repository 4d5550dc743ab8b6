//! Generates writes, and compares the API server's answers with the in-process verdict.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use validation_kube::export::{Export, Obstacle, RuleSite};
use validation_runtime::{Error, ErrorList, Reason, Report, Segment};

use crate::cluster::difference;
use crate::writes::Writes;
use crate::{Answer, Cluster, Resource, Route};

/// How many objects are stored for each that breaks the rules.
const STORED_PER_INVALID: usize = 4;
const WRITES_PER_STORED: usize = 16;

/// What a comparison came to. Each write went through each route.
#[derive(Debug, Default)]
pub struct Tally {
    /// Creates, and updates of valid objects.
    pub writes: usize,
    /// Those of them that are refused in process.
    pub invalid: usize,
    /// Those of these that the CRD took, by the tag and the reason that its export gave.
    pub missed: BTreeMap<(String, Obstacle), usize>,
    /// Further writes, which the type cannot read.
    pub unreadable: usize,
    /// Updates of objects that were stored before the rules.
    pub ratcheted: usize,
    /// Those of them that only the CRD refused.
    pub stricter: usize,
}

/// Compares `count` creates and updates of valid objects, and some updates of invalid ones.
/// The `seeds` show what values are like, and at least one is valid.
///
/// No route may refuse a valid write, or take an invalid one for a rule that it did not list.
pub async fn compare(resource: &Resource, seeds: &[Value], count: usize) -> Tally {
    let mut writes = Writes::new(resource, seeds);
    let crd = resource.exporter(Route::Crd).crd().unwrap();
    let policies = resource.exporter(Route::Policy).policies().unwrap();
    let webhook = Coverage { route: Route::Webhook, sites: Vec::new() };
    let coverage =
        [Coverage::of(Route::Crd, &crd), Coverage::of(Route::Policy, &policies), webhook];
    let cluster = Cluster::new(resource).await;
    let mut stored = Vec::new();
    while stored.len() < count.div_ceil(WRITES_PER_STORED).max(STORED_PER_INVALID) {
        let object = writes.object(stored.len() % STORED_PER_INVALID != 0);
        let (name, mut copies) = (format!("stored-{}", writes.generator.rng.u64(..)), Vec::new());
        for route in Route::ALL {
            copies.push(cluster.store(route, &name, &object).await);
        }
        match copies.iter().find(|copy| !copy.accepted) {
            Some(copy) => assert!(!writes.is_valid(&object), "{object}: {}", copy.body),
            None => stored.push((object, copies)),
        }
    }
    let is_refused_by_all = |object: &Value| {
        let report = resource.judge(&without_status(resource, object), None, "").unwrap();
        coverage.iter().all(|coverage| coverage.finds(report.errors()))
    };
    let invalid = std::iter::repeat_with(|| writes.object(false)).find(is_refused_by_all).unwrap();
    cluster.install_all(&crd.manifest, &policies.manifest, &invalid).await;

    let (mut tally, mut mismatches) = (Tally::default(), Vec::new());
    for (object, copies) in &stored {
        let mut labelled = object.clone();
        labelled["metadata"] = json!({"labels": {"a": "b"}});
        for (route, copy) in Route::ALL.into_iter().zip(copies) {
            let answer = cluster.try_update(route, &copy.body, &labelled, "").await;
            let said = &answer.body["message"];
            mismatches.extend(
                (!answer.accepted).then(|| format!("{route:?} {object}\n a label: {said}")),
            );
        }
    }
    while tally.writes < count {
        let (old, copies) = writes.generator.rng.choice(&stored).unwrap();
        let was_valid = writes.is_valid(old);
        let is_create = was_valid && writes.generator.rng.u8(..3) == 0;
        let on_status = !is_create && resource.has_status() && writes.generator.rng.u8(..5) == 0;
        let subresource = if on_status { "/status" } else { "" };
        let new = writes.edited(
            &if is_create { without_status(resource, old) } else { old.clone() },
            on_status,
        );
        let verdict = resource.judge(&new, Some(old).filter(|_| !is_create), subresource);
        if new == *old && !is_create {
            continue;
        }
        for (coverage, copy) in coverage.iter().zip(copies) {
            let answer = match is_create {
                true => cluster.try_create(coverage.route, &new).await,
                false => cluster.try_update(coverage.route, &copy.body, &new, subresource).await,
            };
            let is_crd = coverage.route == Route::Crd;
            let ours = match &verdict {
                Err(_) if !answer.accepted || coverage.route == Route::Policy => continue,
                Err(why) if is_crd && coverage.excuses_unreadable(why) => continue,
                Err(why) => why.to_string(),
                Ok(report) if coverage.agrees(report, &answer, was_valid) => {
                    if is_crd && was_valid && answer.accepted {
                        let miss = coverage.miss(report.errors());
                        miss.into_iter().for_each(|it| *tally.missed.entry(it).or_default() += 1);
                    }
                    continue;
                }
                Ok(_) if is_crd && !was_valid && !answer.accepted => {
                    tally.stricter += 1;
                    continue;
                }
                Ok(report) => format!("{} / {}", report.errors(), report.warnings()),
            };
            mismatches.push(format!(
                "{:?}, {}{}\n new {new}\n ours: {ours}\n server: {} {:?}",
                coverage.route,
                if is_create { "create " } else { "update " },
                difference(old, &new).unwrap_or_default(),
                answer.body["message"],
                answer.warnings
            ));
        }
        match verdict {
            Err(_) => tally.unreadable += 1,
            Ok(_) if !was_valid => tally.ratcheted += 1,
            Ok(report) => {
                tally.writes += 1;
                tally.invalid += usize::from(!report.errors().is_empty());
            }
        }
    }
    if !tally.missed.is_empty() || !mismatches.is_empty() {
        crd.summary().iter().for_each(|entry| println!("{} leaves out {entry}", resource.name));
    }
    mismatches.sort_by_key(String::len);
    let shortest = mismatches[..mismatches.len().min(3)].join("\n");
    assert!(
        mismatches.is_empty(),
        "{}: {} verdicts differ, such as\n{shortest}",
        resource.name,
        mismatches.len()
    );
    println!("{}: {tally:?}", resource.name);
    assert!((count / 20..count * 19 / 20).contains(&tally.invalid), "the writes are one-sided");
    tally
}

/// What a create keeps of an object.
fn without_status(resource: &Resource, object: &Value) -> Value {
    let mut object = object.clone();
    object.as_object_mut().unwrap().retain(|key, _| key != "status" || !resource.has_status());
    object
}

/// Which rules a route enforces.
struct Coverage {
    route: Route,
    /// Each rule, and why it is left out. The webhook has none, and enforces all.
    sites: Vec<(RuleSite, Option<Obstacle>)>,
}

impl Coverage {
    fn of<T>(route: Route, export: &Export<T>) -> Self {
        // The generated lists are too short to reach a limit on their size.
        let in_part = export.limited.iter().filter(|it| it.obstacle != Obstacle::Size);
        let left_out =
            export.unexported.iter().chain(in_part).map(|it| (it.rule.clone(), Some(it.obstacle)));
        let exported = export.exported.iter().map(|rule| (rule.clone(), None));
        Self { route, sites: left_out.chain(exported).collect() }
    }

    fn agrees(&self, report: &Report, answer: &Answer, was_valid: bool) -> bool {
        let errors = report.errors();
        if !answer.accepted {
            return !errors.is_empty();
        }
        // Once a stored object has a duplicate, the API server checks no list type.
        let is_lenient = |error: &Error| {
            self.route == Route::Crd && !was_valid && error.reason() == Reason::Duplicate
        };
        let has_our_warnings = self.route == Route::Crd
            || !errors.is_empty()
            || (answer.warnings.is_empty() && !self.finds(report.warnings()))
            || !(answer.warnings.is_empty() || report.warnings().is_empty());
        has_our_warnings && errors.iter().all(|it| self.left_out(it).is_some() || is_lenient(it))
    }

    fn finds(&self, errors: &ErrorList) -> bool {
        errors.iter().any(|error| self.left_out(error).is_none())
    }

    /// What to blame for taking a write with these errors. Rust code comes last.
    fn miss(&self, errors: &ErrorList) -> Option<(String, Obstacle)> {
        let reasons = errors.iter().filter_map(|error| self.left_out(error));
        reasons.min_by_key(|(_, why)| matches!(why, Obstacle::Rust | Obstacle::Converted))
    }

    /// The export must have listed what the type demands: a conversion, or the width of a secret.
    fn excuses_unreadable(&self, why: &serde_json::Error) -> bool {
        let tag = if why.to_string().contains("cannot convert") { "type" } else { "maximum" };
        self.sites.iter().any(|(site, why)| site.tag == tag && site.id.is_none() && why.is_some())
    }

    /// The error's tag and why it is left out, at the nearest of the places that have that tag.
    fn left_out(&self, error: &Error) -> Option<(String, Obstacle)> {
        let fields = error.field().segments().iter().filter_map(|segment| match segment {
            Segment::Field(name) => Some(&**name),
            _ => None,
        });
        let distance = |(site, _): &&(RuleSite, _)| {
            let names: Vec<_> =
                site.path.split('.').map(|part| part.split('[').next().unwrap()).collect();
            let shared = names.iter().zip(fields.clone()).take_while(|(a, b)| *a == b).count();
            (usize::MAX - shared, names.len())
        };
        let sites = self.sites.iter().filter(|it| it.0.id == error.rule() && it.0.tag != "type");
        sites.min_by_key(distance).and_then(|(site, why)| Some((site.tag.clone(), (*why)?)))
    }
}

//! Generates writes, and compares the API server's answers with the in-process verdict.

use serde_json::{Value, json};
use validation_kube::export::{Export, RuleSite};
use validation_runtime::{Error, ErrorList, Reason, Report, Segment};

use crate::generate::Generator;
use crate::{Answer, Cluster, Resource, Route};

/// How many objects are stored for each that breaks the rules.
const STORED_PER_INVALID: usize = 4;
const WRITES_PER_STORED: usize = 16;

/// What a comparison came to. Each write went through each route.
#[derive(Debug, Default)]
pub struct Tally {
    /// Creates, and updates of valid objects.
    pub writes: usize,
    pub refused: usize,
    /// Updates of objects that were stored before the rules.
    pub ratcheted: usize,
    /// Those of them that only the CRD refused.
    pub stricter: usize,
}

/// Compares `count` creates and updates of valid objects, and some updates of invalid ones.
/// The `seeds` show what values are like, and at least one is valid.
pub async fn compare(resource: &Resource, seeds: &[Value], count: usize) -> Tally {
    let mut writes = Writes {
        resource,
        generator: Generator::new(&resource.name, seeds, &json!(resource.description)),
        valid: Vec::new(),
    };
    writes.valid = seeds.iter().filter(|seed| writes.is_valid(seed)).cloned().collect();
    let coverage = Route::ALL.map(|route| Coverage::of(resource, route));
    let cluster = Cluster::new(resource).await;
    let mut stored = Vec::new();
    while stored.len() < count.div_ceil(WRITES_PER_STORED).max(STORED_PER_INVALID) {
        let object = writes.object(stored.len() % STORED_PER_INVALID != 0);
        let (name, mut copies) = (format!("stored-{}", writes.generator.rng.u64(..)), Vec::new());
        for route in Route::ALL {
            copies.push(cluster.store(route, &name, &object).await);
        }
        if copies.iter().all(|copy| copy.accepted) {
            stored.push((object, copies));
        }
    }
    let is_refused_by_all = |object: &Value| {
        let report = resource.judge(&without_status(resource, object), None, "").unwrap();
        coverage.iter().all(|coverage| coverage.finds(report.errors()))
    };
    let invalid = std::iter::repeat_with(|| writes.object(false)).find(is_refused_by_all).unwrap();
    cluster.enforce(&invalid).await;

    let (mut tally, mut mismatches) = (Tally::default(), Vec::new());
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
        let Some(report) = resource.judge(&new, Some(old).filter(|_| !is_create), subresource)
        else {
            continue;
        };
        for (coverage, copy) in coverage.iter().zip(copies) {
            let answer = match is_create {
                true => cluster.try_create(coverage.route, &new).await,
                false => cluster.try_update(coverage.route, &copy.body, &new, subresource).await,
            };
            if coverage.agrees(&report, &answer, was_valid) {
                continue;
            } else if coverage.route == Route::Crd && !was_valid && !answer.accepted {
                tally.stricter += 1;
            } else {
                let old = if is_create { &Value::Null } else { old };
                let said = (&answer.body["message"], &answer.warnings);
                mismatches.push(format!(
                    "{:?}\n old {old}\n new {new}\n ours: {} / {}\n server: {said:?}",
                    coverage.route,
                    report.errors(),
                    report.warnings()
                ));
            }
        }
        *if was_valid { &mut tally.writes } else { &mut tally.ratcheted } += 1;
        tally.refused += usize::from(was_valid && !report.errors().is_empty());
    }
    mismatches.sort_by_key(String::len);
    let shortest = mismatches[..mismatches.len().min(4)].join("\n");
    assert!(
        mismatches.is_empty(),
        "{}: {} verdicts differ, such as\n{shortest}",
        resource.name,
        mismatches.len()
    );
    println!("{}: {tally:?}", resource.name);
    assert!((count / 20..count * 19 / 20).contains(&tally.refused), "the writes are one-sided");
    tally
}

/// What a create keeps of an object.
fn without_status(resource: &Resource, object: &Value) -> Value {
    let mut object = object.clone();
    object.as_object_mut().unwrap().retain(|key, _| key != "status" || !resource.has_status());
    object
}

struct Writes<'a> {
    resource: &'a Resource,
    generator: Generator,
    valid: Vec<Value>,
}

impl Writes<'_> {
    fn is_valid(&self, object: &Value) -> bool {
        self.resource.judge(object, None, "").is_some_and(|report| report.errors().is_empty())
    }

    /// Wanders from a valid object to another, and then to an invalid one unless `valid`.
    fn object(&mut self, valid: bool) -> Value {
        let mut object = self.generator.rng.choice(&self.valid).expect("a valid seed").clone();
        for step in 0.. {
            let on_status = self.resource.has_status() && self.generator.rng.u8(..5) == 0;
            let edited = self.edited(&object, on_status);
            match self.resource.judge(&edited, None, "").map(|report| report.errors().is_empty()) {
                Some(is_valid) if step >= 40 && is_valid == valid => return edited,
                Some(true) => object = edited,
                _ => {}
            }
        }
        unreachable!()
    }

    fn edited(&mut self, object: &Value, on_status: bool) -> Value {
        let (mut object, part) = (object.clone(), if on_status { "status" } else { "spec" });
        for _ in 0..self.generator.rng.u8(1..4) {
            self.generator.edit(
                part,
                &mut object[part],
                &self.resource.schema()["properties"][part],
            );
        }
        object
    }
}

/// Which rules a route enforces.
struct Coverage {
    route: Route,
    /// Each rule, and whether it is exported. The webhook has none, and enforces all.
    sites: Vec<(RuleSite, bool)>,
}

impl Coverage {
    fn of(resource: &Resource, route: Route) -> Self {
        fn sites<T>(export: Export<T>) -> Vec<(RuleSite, bool)> {
            let left_out = export.unexported.into_iter().map(|it| (it.rule, false));
            left_out.chain(export.exported.into_iter().map(|rule| (rule, true))).collect()
        }
        let sites = match route {
            Route::Crd => sites(resource.exporter(route).crd().unwrap()),
            Route::Policy => sites(resource.exporter(route).policies().unwrap()),
            Route::Webhook => Vec::new(),
        };
        Self { route, sites }
    }

    fn agrees(&self, report: &Report, answer: &Answer, was_valid: bool) -> bool {
        let errors = report.errors();
        match (self.finds(errors), answer.accepted) {
            // Once a stored object has a duplicate, the API server checks no list type.
            (true, true) => {
                let mut missed = errors.iter().filter(|error| self.covers(error));
                self.route == Route::Crd
                    && !was_valid
                    && missed.all(|error| error.reason() == Reason::Duplicate)
            }
            (true, false) => true,
            // A gate that is not exported hides errors that the API server goes on to find.
            (false, false) => {
                errors.iter().any(|error| self.site(error).is_some_and(|(site, _)| is_gate(site)))
            }
            (false, true) => {
                self.route == Route::Crd
                    || !errors.is_empty()
                    || self.finds(report.warnings()) != answer.warnings.is_empty()
            }
        }
    }

    fn finds(&self, errors: &ErrorList) -> bool {
        errors.iter().any(|error| self.covers(error))
    }

    fn covers(&self, error: &Error) -> bool {
        self.site(error).is_none_or(|(_, exported)| *exported)
    }

    /// Of the places that have the error's tag, the one nearest to the error.
    fn site(&self, error: &Error) -> Option<&(RuleSite, bool)> {
        let fields = error.field().segments().iter().filter_map(|segment| match segment {
            Segment::Field(name) => Some(&**name),
            _ => None,
        });
        let distance = |(site, _): &&(RuleSite, bool)| {
            let names: Vec<_> =
                site.path.split('.').map(|part| part.split('[').next().unwrap()).collect();
            let shared = names.iter().zip(fields.clone()).take_while(|(a, b)| *a == b).count();
            (usize::MAX - shared, names.len())
        };
        self.sites.iter().filter(|(site, _)| site.id == error.rule()).min_by_key(distance)
    }
}

fn is_gate(site: &RuleSite) -> bool {
    ["required", "forbidden", "immutable", "max_items", "max_properties"].contains(&&*site.tag)
        || site.tag.starts_with("update")
}

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::time::{Duration, Instant};

use serde::Deserialize;
use validation_runtime::{Error, Operation, RuleId, Segment};

use crate::check::schema::{self, Outline};
use crate::model::{Node, Source};
use crate::scheme::secrets::Secrets;
use crate::text::note;
use crate::{Kind, Scheme};
use validation_language::wording::{count, joined};

/// How many objects are named for each rule.
const SAMPLES: usize = 3;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

/// Counts by kind and rule. It keeps no object.
pub(crate) struct Tally<'s> {
    pub(super) scheme: &'s Scheme,
    operation: Operation,
    /// How each tag is written.
    tags: HashMap<RuleId, String>,
    kinds: BTreeMap<String, KindTally>,
    /// Objects of other people's kinds.
    pub skipped: usize,
    last_progress: Instant,
}

#[derive(Default)]
struct KindTally {
    outline: OnceCell<Option<Outline>>,
    objects: usize,
    failing: usize,
    /// By path and rule.
    rules: BTreeMap<(String, String), RuleTally>,
}

#[derive(Default)]
struct RuleTally {
    objects: usize,
    samples: Vec<String>,
}

/// The fields that say which object this is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a Kubernetes object")]
struct Header {
    api_version: Option<String>,
    kind: Option<String>,
    #[serde(default)]
    metadata: Name,
}

#[derive(Default, Deserialize)]
struct Name {
    namespace: Option<String>,
    name: Option<String>,
}

impl<'s> Tally<'s> {
    pub fn new(scheme: &'s Scheme, operation: Operation) -> Self {
        let nodes = scheme.kinds().iter().flat_map(|kind| Node::all(kind.description()));
        let mut tags = HashMap::new();
        for Source { id, written, .. } in
            nodes.flat_map(|(node, _)| node.constraints).map(|it| it.source)
        {
            id.into_iter().for_each(|id| _ = tags.entry(id).or_insert(written.clone()));
        }
        let (operation, last_progress) = (operation.enforce_all(), Instant::now());
        Self { scheme, operation, tags, kinds: BTreeMap::new(), skipped: 0, last_progress }
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn is_clean(&self) -> bool {
        self.kinds.values().all(|kind| kind.failing == 0)
    }

    /// Makes a kind appear in the report even if it has no object. Returns its count so far.
    pub(super) fn objects(&mut self, kind: &Kind) -> usize {
        self.kinds.entry(kind.to_string()).or_default().objects
    }

    /// Judges one object. Its kind is read from it, unless it is `listed_as` one.
    pub(super) fn add(&mut self, json: &str, listed_as: Option<&Kind>) -> Result<(), String> {
        let header: Header =
            serde_json::from_str(json).map_err(|_| "an item is not a Kubernetes object")?;
        let Some(kind) =
            listed_as.map_or_else(|| kind_of(self.scheme, &header), |kind| Ok(Some(kind)))?
        else {
            self.skipped += 1;
            return Ok(());
        };
        let report = self.scheme.validate_json(kind.gvk(), &self.operation, json, None);
        let tally = self.kinds.entry(kind.to_string()).or_default();
        let outline = tally.outline.get_or_init(|| Outline::of(kind)).as_ref();
        let misfits = outline.map_or(Vec::new(), |it| by_schema(it, json, kind));
        let misfits = schema::beside(report.errors().iter(), misfits);
        tally.objects += 1;
        tally.failing += usize::from(!report.errors().is_empty() || !misfits.is_empty());
        let mut counted = BTreeSet::new();
        for error in report.errors().iter().chain(&misfits) {
            let rule = (any_item_path(error), rule_name(&self.tags, error));
            if counted.insert(rule.clone()) {
                let rule = tally.rules.entry(rule).or_default();
                rule.objects += 1;
                if rule.samples.len() < SAMPLES {
                    let secrets = self.scheme.secrets(kind, serde_json::from_str(json));
                    let error = error.clone().without(|it| secrets.are_in(it));
                    rule.samples.push(format!("{}: {error}", header.metadata.shown(&secrets)));
                }
            }
        }
        if listed_as.is_none() && self.last_progress.elapsed() > PROGRESS_INTERVAL {
            self.show_progress(kind, None);
        }
        Ok(())
    }

    pub(super) fn show_progress(&mut self, kind: &Kind, remaining: Option<i64>) {
        let remaining =
            remaining.map(|remaining| format!(", {remaining} to go")).unwrap_or_default();
        note(format_args!("{kind}: read {}{remaining}", count(self.objects(kind), "object")));
        self.last_progress = Instant::now();
    }
}

/// `None` for other people's kinds.
fn kind_of<'s>(scheme: &'s Scheme, header: &Header) -> Result<Option<&'s Kind>, String> {
    let (Some(api_version), Some(name)) = (&header.api_version, &header.kind) else {
        return Err("an object has no `apiVersion` or no `kind`".into());
    };
    let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
    let versions =
        || scheme.kinds().iter().filter(|it| it.gvk().kind == *name && it.gvk().group == group);
    match (versions().find(|it| it.api_resource().api_version == *api_version), versions().next()) {
        (None, Some(known)) => {
            Err(format!("{api_version:?} is not registered: get the objects as {known}"))
        }
        (kind, _) => Ok(kind),
    }
}

/// What schemars' keywords and `x_kube` rules refuse.
fn by_schema(outline: &Outline, json: &str, kind: &Kind) -> Vec<Error> {
    let Ok(mut object) = serde_json::from_str(json) else { return Vec::new() };
    outline.fill(&mut object);
    schema::check(outline, &object, None, kind.has_secrets)
}

/// The error's path with `[*]` for each index and key, so that all items count as one field.
fn any_item_path(error: &Error) -> String {
    let segments = error.field().segments().iter().map(|segment| match segment {
        Segment::Field(_) => segment.clone(),
        _ => Segment::Key("*".into()),
    });
    segments.collect::<validation_runtime::FieldPath>().to_string()
}

/// The tag that failed. A hand-written rule and a value that does not deserialise have none.
fn rule_name(tags: &HashMap<RuleId, String>, error: &Error) -> String {
    let tag = error.rule().and_then(|id| tags.get(&id)).map(String::as_str);
    tag.or(error.origin()).unwrap_or(error.reason().label()).to_owned()
}

impl Name {
    fn shown(&self, secrets: &Secrets) -> String {
        let parts = self
            .namespace
            .as_deref()
            .into_iter()
            .chain([self.name.as_deref().unwrap_or("(no name)")]);
        joined(parts.map(|it| secrets.mask(it).escape_debug()), "/").to_string()
    }
}

impl fmt::Display for Tally<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (kind, tally) in &self.kinds {
            writeln!(
                f,
                "{kind}: {} of {} would be refused",
                tally.failing,
                count(tally.objects, "object")
            )?;
            let mut rules: Vec<_> = tally.rules.iter().collect();
            rules.sort_by_key(|(_, rule)| std::cmp::Reverse(rule.objects));
            for ((path, name), rule) in rules {
                let colon = if path.is_empty() { "" } else { ": " };
                writeln!(f, "{:>7}  {path}{colon}{name}", rule.objects)?;
                rule.samples.iter().try_for_each(|sample| writeln!(f, "{:11}{sample}", ""))?;
            }
        }
        if self.kinds.is_empty() {
            writeln!(f, "no stored objects")?;
        }
        if self.skipped > 0 {
            writeln!(f, "{} of other kinds skipped", count(self.skipped, "object"))?;
        }
        Ok(())
    }
}

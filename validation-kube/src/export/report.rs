use std::collections::BTreeMap;
use std::fmt;

use validation_runtime::RuleId;

use super::cel::print::one_line;
use super::check::Source;
use super::{Obstacle, Outcome};

/// What to apply to a cluster, and which rules it holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export<T> {
    /// The CRD, or the policies.
    pub manifest: T,
    /// The rules that it enforces.
    pub exported: Vec<RuleSite>,
    /// The rules that it leaves out.
    pub unexported: Vec<Unexported>,
    /// The exported rules that a write to `/scale` gets round. A CRD has none.
    pub bypassed: Vec<Unexported>,
}

/// One tag at one place. A type that is used twice has each of its tags at two.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct RuleSite {
    /// The version of the resource.
    pub version: String,
    /// The tagged value, such as `spec.users[*].name`.
    pub path: String,
    /// The tag's name.
    pub tag: String,
    /// What [`Error::rule`](validation_runtime::Error::rule) gives when it fails in process.
    pub id: Option<RuleId>,
}

/// A rule that could not be exported faithfully. It displays with its reason and remedy.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Unexported {
    /// Which rule.
    pub rule: RuleSite,
    /// Why not, and what to do.
    pub obstacle: Obstacle,
}

impl<T> Export<T> {
    pub(super) fn new(manifest: T) -> Self {
        Self { manifest, exported: Vec::new(), unexported: Vec::new(), bypassed: Vec::new() }
    }

    /// What is left out, for people: a line for each of your own rules, and one for each field that
    /// holds rules built into k8s-openapi's types, which cannot be given tags.
    pub fn summary(&self) -> Vec<String> {
        let (built_in, own): (Vec<_>, Vec<_>) =
            self.unexported.iter().partition(|it| it.rule.is_built_in());
        let mut counts = BTreeMap::new();
        for Unexported { rule, .. } in built_in {
            *counts.entry((&rule.version, self.outermost_field(rule))).or_insert(0) += 1;
        }
        let fields = counts.into_iter().map(|((version, field), count)| {
            let version = one_line(version);
            format!("{version}: {count} of the rules built into Kubernetes' types in {field}: run the webhook")
        });
        own.iter().map(ToString::to_string).chain(fields).collect()
    }

    /// The outermost field around a built-in rule, below `spec` or `status`, with no other kind inside.
    fn outermost_field<'r>(&self, rule: &'r RuleSite) -> &'r str {
        let all = self.exported.iter().chain(self.unexported.iter().map(|it| &it.rule));
        let own = all.filter(|it| it.version == rule.version && !it.is_built_in());
        let holds_own = |field: &str| {
            own.clone()
                .filter_map(|it| it.path.strip_prefix(field))
                .any(|rest| rest.starts_with(['.', '[']))
        };
        let mut fields =
            rule.path.match_indices(['.', '[']).skip(1).map(|(end, _)| &rule.path[..end]);
        fields.find(|field| !holds_own(field)).unwrap_or(&rule.path)
    }

    pub(super) fn record(&mut self, version: &str, outcomes: Vec<Outcome>) {
        for (source, obstacle) in outcomes {
            let rule = RuleSite::new(version, &source);
            match obstacle {
                None => add(&mut self.exported, rule),
                Some(obstacle) => add(&mut self.unexported, Unexported { rule, obstacle }),
            }
        }
    }

    pub(super) fn record_bypassed(&mut self, version: &str, sources: Vec<Source>) {
        for source in sources {
            add(
                &mut self.bypassed,
                Unexported { rule: RuleSite::new(version, &source), obstacle: Obstacle::Scale },
            );
        }
    }
}

/// A tag comes once for each of its checks.
fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl RuleSite {
    fn new(version: &str, source: &Source) -> Self {
        Self {
            version: version.to_owned(),
            path: source.place.to_string(),
            tag: source.name.clone(),
            id: source.id,
        }
    }

    /// Only the syntax of a `Quantity` has no id.
    fn is_built_in(&self) -> bool {
        self.id.is_none_or(|id| id.owner.starts_with("validation_runtime::"))
    }
}

impl fmt::Display for Unexported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule: RuleSite { version, path, tag, .. }, obstacle } = self;
        let path = if path.is_empty() { "the object" } else { path };
        write!(
            f,
            "{}: `{tag}` on {path}: {}: {}",
            one_line(version),
            obstacle.reason(),
            obstacle.remedy()
        )
    }
}

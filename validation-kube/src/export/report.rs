use std::fmt;

use validation_language::wording::count;
use validation_runtime::RuleId;

use super::Obstacle;
use super::cel::printable;
use crate::model::{Source, Step};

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
    /// The exported rules that are checked only up to a size, or only where a value is written.
    pub limited: Vec<Unexported>,
    /// The list types that the API server is not told of, so that Server-Side Apply replaces such a
    /// list whole. A policy has none.
    pub unmerged: Vec<Unexported>,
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
    is_built_in: bool,
}

/// A rule that could not be exported faithfully. It displays with its reason and remedy.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Unexported {
    /// Which rule.
    pub rule: RuleSite,
    /// Why not, and what to do.
    pub obstacle: Obstacle,
    /// The values that lack a bound, or the size up to which it is checked. Otherwise empty.
    pub detail: String,
}

/// What an export falls short of for one tag.
#[derive(Clone, PartialEq)]
pub(super) struct Loss {
    pub obstacle: Obstacle,
    pub detail: String,
}

/// What became of a constraint: it is exported, perhaps with a loss, or it is left out.
pub(super) type Outcome = (Source, Result<Option<Loss>, Loss>);

impl From<Obstacle> for Loss {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle, detail: String::new() }
    }
}

impl<T> Export<T> {
    pub(super) fn new(manifest: T) -> Self {
        let (exported, unexported, bypassed, limited, unmerged) = Default::default();
        Self { manifest, exported, unexported, bypassed, limited, unmerged }
    }

    /// What is left out, for people: an entry for each reason, which lists your rules and gives the
    /// remedy, and one for each field that holds rules built into k8s-openapi's types.
    pub fn summary(&self) -> Vec<String> {
        self.summarize(&self.unexported)
    }

    /// The same for any of its lists.
    pub fn summarize(&self, losses: &[Unexported]) -> Vec<String> {
        let (built_in, own): (Vec<_>, Vec<_>) = losses.iter().partition(|it| it.rule.is_built_in);
        let of_reason = |group: Vec<&Unexported>| {
            let [first, _, ..] = group[..] else { return group[0].to_string() };
            let rules = grouped(&group, |it| {
                (it.rule.id, &it.rule.tag, it.rule.id.is_none().then_some(&it.rule.path))
            })
            .into_iter()
            .map(|sites| match sites.len() {
                1 => format!("\n    {}", sites[0].rule),
                all => format!("\n    {}, and in {}", sites[0].rule, count(all - 1, "more place")),
            });
            format!(
                "{}: {} rules, for each of which {}{}",
                printable(&first.rule.version),
                group.len(),
                first.advice(),
                String::from_iter(rules)
            )
        };
        let of_field = |group: Vec<&Unexported>| {
            let (version, field) =
                (printable(&group[0].rule.version), self.outermost_field(&group[0].rule));
            format!(
                "{version}: {} of the rules built into Kubernetes' types in {field}: run the webhook",
                group.len()
            )
        };
        let own = grouped(&own, |it| (&it.rule.version, it.obstacle, &it.detail))
            .into_iter()
            .map(of_reason);
        own.chain(
            grouped(&built_in, |it| (&it.rule.version, self.outermost_field(&it.rule)))
                .into_iter()
                .map(of_field),
        )
        .collect()
    }

    /// The outermost field around a built-in rule, below `spec` or `status`, with no other kind inside.
    fn outermost_field<'r>(&self, rule: &'r RuleSite) -> &'r str {
        let all = self.exported.iter().chain(self.unexported.iter().map(|it| &it.rule));
        let own = all.filter(|it| it.version == rule.version && !it.is_built_in && it.id.is_some());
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
        for (source, outcome) in outcomes {
            let tag = match source.place.step() {
                Step::Keys if source.id.is_some() => format!("each_key({})", source.name),
                Step::Matching(_) => format!("matching({})", source.name),
                Step::Total(_) => format!("total({})", source.name),
                _ => source.name.clone(),
            };
            let (path, is_built_in) = (source.place.to_string(), source.is_built_in());
            let rule =
                RuleSite { version: version.to_owned(), path, tag, id: source.id, is_built_in };
            // What a type demands without a tag is told only if it is left out.
            if outcome.is_ok() && (source.id.is_some() || is_built_in) {
                add(&mut self.exported, rule.clone());
            }
            let (list, Loss { obstacle, detail }) = match outcome {
                Ok(None) => continue,
                Ok(Some(loss)) if loss.obstacle == Obstacle::Scale => (&mut self.bypassed, loss),
                Ok(Some(loss)) if loss.obstacle == Obstacle::Merge => (&mut self.unmerged, loss),
                Ok(Some(loss)) => (&mut self.limited, loss),
                Err(loss) if loss.obstacle == Obstacle::Merge => (&mut self.unmerged, loss),
                Err(loss) => (&mut self.unexported, loss),
            };
            if list.iter().all(|it| it.rule != rule) {
                list.push(Unexported { rule, obstacle, detail });
            }
        }
    }
}

/// A tag comes once for each of its constraints.
fn add(list: &mut Vec<RuleSite>, rule: RuleSite) {
    if !list.contains(&rule) {
        list.push(rule);
    }
}

/// Those with one key together, in the order in which each key first comes.
fn grouped<'u, K: PartialEq>(
    all: &[&'u Unexported],
    key: impl Fn(&'u Unexported) -> K,
) -> Vec<Vec<&'u Unexported>> {
    let mut groups: Vec<(K, Vec<_>)> = Vec::new();
    for (item, key) in all.iter().map(|it| (*it, key(it))) {
        match groups.iter_mut().find(|group| group.0 == key) {
            Some((_, group)) => group.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

impl Unexported {
    fn advice(&self) -> String {
        let joint = match self.obstacle {
            _ if self.detail.is_empty() => "",
            Obstacle::Size => " than ",
            _ => " on ",
        };
        format!("{}{joint}{}: {}", self.obstacle.reason(), self.detail, self.obstacle.remedy())
    }
}

impl fmt::Display for RuleSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}` on {}",
            self.tag,
            if self.path.is_empty() { "the object" } else { &self.path }
        )
    }
}

impl fmt::Display for Unexported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}: {}", printable(&self.rule.version), self.rule, self.advice())
    }
}

//! Puts checks into ValidatingAdmissionPolicies: one that denies, one that warns, one for `/scale`.

use k8s_openapi::api::admissionregistration::v1::{
    MatchResources, NamedRuleWithOperations, ValidatingAdmissionPolicy,
    ValidatingAdmissionPolicyBinding, ValidatingAdmissionPolicyBindingSpec,
    ValidatingAdmissionPolicySpec, Validation,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceDefinitionSpec, CustomResourceDefinitionVersion,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::Value as Json;
use validation_runtime::describe::Limit;

use super::cel::print::one_line;
use super::cel::{Dialect, Expr, FALSE, TRUE, all, constant, steps, word};
use super::check::{Check, Source, Stage, Test};
use super::place::Place;
use super::render::{Ratchet, Renderer, Scope, Value};
use super::schema::{Schema, node_at};
use super::shape::Kind;
use super::{Obstacle, Outcome};

/// A policy and the binding that puts it into effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// The rules, and the resource that they are for.
    pub policy: ValidatingAdmissionPolicy,
    /// Applies them in every namespace, to deny or to warn.
    pub binding: ValidatingAdmissionPolicyBinding,
}

/// One version of a custom resource.
pub(super) struct Target<'a> {
    pub crd: &'a CustomResourceDefinitionSpec,
    pub version: &'a CustomResourceDefinitionVersion,
    pub schema: Schema<'a>,
    pub root: &'a Place,
}

pub(super) struct Policies {
    pub policies: Vec<Policy>,
    pub outcomes: Vec<Outcome>,
    /// The exported rules that a write to `/scale` gets round.
    pub bypassed: Vec<Source>,
}

impl Target<'_> {
    pub fn export(&self, checks: &[Check]) -> Policies {
        let object = |wire| Scope::new(self.root.clone(), self.value(self.root, wire));
        let bounds = with_bounds(self.schema, checks);
        let written: Vec<_> = checks
            .iter()
            .map(|check| (check, validation(check, &object, Schema(&bounds))))
            .collect();
        let failed: Vec<_> = written
            .iter()
            .filter_map(|(check, result)| Some((*check, *result.as_ref().err()?)))
            .collect();
        let obstacle = |check: &Check| {
            let same_rule =
                |other: &Check| other.source == check.source && other.stage == check.stage;
            failed.iter().find(|(other, _)| same_rule(other)).map(|(_, obstacle)| *obstacle)
        };
        let reported = checks.iter().filter(|check| check.stage != Stage::Lifted);
        let outcomes = reported.map(|check| (check.source.clone(), obstacle(check))).collect();
        let kept: Vec<_> =
            written.iter().filter(|(check, _)| obstacle(check).is_none()).cloned().collect();

        let scaled = self.on_scale(kept.iter().map(|(check, _)| *check));
        let bypassed = scaled
            .iter()
            .filter(|(check, result)| result.is_err() && check.stage == Stage::Enforced);
        let bypassed = bypassed.map(|(check, _)| check.source.clone()).collect();
        let status = self.version.subresources.as_ref().is_some_and(|all| all.status.is_some());
        let main: &[_] = if status { &["", "/status"] } else { &[""] };
        let policies = [("", main, &kept), ("scale.", &["/scale"], &scaled)].into_iter().flat_map(
            |(prefix, paths, written)| {
                [("", "Deny"), ("warn.", "Warn")].map(|(stage, action)| {
                    let acts = written.iter().filter(|(check, _)| {
                        (check.stage == Stage::Enforced) == (action == "Deny")
                    });
                    let validations =
                        acts.filter_map(|(_, result)| result.clone().ok().flatten()).collect();
                    self.policy(&format!("{stage}{prefix}"), paths, action, validations)
                })
            },
        );
        Policies { policies: policies.flatten().collect(), outcomes, bypassed }
    }

    fn value(&self, place: &Place, wire: Expr) -> Value<'_> {
        let schema =
            place.steps().filter_map(|step| step.field()).fold(self.schema, Schema::property);
        Value::new(Dialect::Policy, place.shape().clone(), schema, wire)
    }

    /// The checks that read the replicas, for a request that holds a `Scale`.
    fn on_scale<'c>(&self, checks: impl Iterator<Item = &'c Check>) -> Vec<(&'c Check, Written)> {
        let scale = self.version.subresources.as_ref().and_then(|all| all.scale.as_ref());
        let path = scale.map(|scale| {
            scale.spec_replicas_path.split('.').skip(1).map(str::to_owned).collect::<Vec<_>>()
        });
        let Some(replicas) = path.and_then(|path| self.root.field(&path)) else {
            return Vec::new();
        };
        let scale = |object: Expr| {
            let count = object.clone().select("spec").select("replicas");
            let is_written = object.clone().has("spec") & object.select("spec").has("replicas");
            Scope::new(
                replicas.clone(),
                self.value(&replicas, is_written.choose(count, constant(0))),
            )
        };
        checks
            .filter(|check| check.reads(&replicas))
            .map(|check| (check, validation(check, &scale, Schema::UNKNOWN)))
            .collect()
    }

    fn policy(
        &self,
        prefix: &str,
        paths: &[&str],
        action: &str,
        validations: Vec<Validation>,
    ) -> Option<Policy> {
        let (group, plural, version) =
            (&self.crd.group, &self.crd.names.plural, &self.version.name);
        let name = Some(format!("{prefix}{version}.{plural}.{group}"));
        let metadata = ObjectMeta { name: name.clone(), ..Default::default() };
        let resources = NamedRuleWithOperations {
            api_groups: Some(vec![group.clone()]),
            api_versions: Some(vec![version.clone()]),
            operations: Some(vec!["CREATE".to_owned(), "UPDATE".to_owned()]),
            resources: Some(paths.iter().map(|path| format!("{plural}{path}")).collect()),
            ..Default::default()
        };
        // Each version has its own rules, so a request must not be converted to match another's.
        let matching = MatchResources {
            match_policy: Some("Exact".to_owned()),
            resource_rules: Some(vec![resources]),
            ..Default::default()
        };
        let policy = ValidatingAdmissionPolicySpec {
            failure_policy: Some("Fail".to_owned()),
            match_constraints: Some(matching),
            validations: Some(Some(validations).filter(|all| !all.is_empty())?),
            ..Default::default()
        };
        let binding = ValidatingAdmissionPolicyBindingSpec {
            policy_name: name,
            validation_actions: Some(vec![action.to_owned()]),
            ..Default::default()
        };
        Some(Policy {
            policy: ValidatingAdmissionPolicy {
                metadata: metadata.clone(),
                spec: Some(policy),
                status: None,
            },
            binding: ValidatingAdmissionPolicyBinding { metadata, spec: Some(binding) },
        })
    }
}

/// The schema with the sizes that tags allow its collections.
fn with_bounds(schema: Schema, checks: &[Check]) -> Json {
    let mut schema = schema.0.clone();
    for check in checks.iter().filter(|check| check.stage == Stage::Enforced) {
        let (keyword, size) = match check.test {
            Test::Size(Limit::MaxItems, size) => ("maxItems", size),
            Test::Size(Limit::MaxProperties, size) => ("maxProperties", size),
            _ => continue,
        };
        if let Some(node) = node_at(&mut schema, &check.subject) {
            node[keyword] = node[keyword].as_u64().map_or(size, |other| other.min(size)).into();
        }
    }
    schema
}

/// Whether the lists that a check searches are as they were. A search is quadratic, and a long
/// list must not stop edits elsewhere by running out of steps.
fn untouched<'a>(check: &Check, new: &Scope<'a>, old: &Scope<'a>) -> Expr {
    let searches =
        check.test.is_transition() || matches!(check.test, Test::Unique { .. } | Test::KeyOf(_));
    let is_in_list = check.subject.0.iter().any(|(_, shape)| matches!(shape.kind, Kind::List(_)));
    if !searches || !is_in_list {
        return FALSE;
    }
    all([&check.subject].into_iter().chain(check.places()).map(|place| {
        let collection = place.0.iter().position(|(_, shape)| shape.is_collection());
        let place = place.prefix(collection.map_or(place.depth(), |index| index + 1));
        old.get(&place).reached & new.get(&place).is_verbatim(&old.get(&place))
    }))
}

/// `None` for a check that cannot fail.
type Written = Result<Option<Validation>, Obstacle>;

/// `scope` says what a check sees of `object` or `oldObject`, and `bounds` how large those can be.
fn validation<'a>(check: &Check, scope: &dyn Fn(Expr) -> Scope<'a>, bounds: Schema) -> Written {
    if check.stage == Stage::Shadowed {
        return Err(Obstacle::Shadowed);
    }
    let is_update = !word("oldObject").equals(constant(Json::Null));
    let (new, old) = (scope(word("object")), scope(word("oldObject")).given(is_update));
    let untouched = untouched(check, &new, &old);
    let render =
        |ratchet| untouched.clone() | Renderer { old: Some(&old), ratchet }.check(check, &new);
    let semantic = render(Ratchet::Semantic);
    if semantic == TRUE {
        return Ok(None);
    }
    let expression = semantic
        .print(Dialect::Policy)
        .or_else(|_| render(Ratchet::Verbatim).print(Dialect::Policy))?;
    // A valid write never gets as far as ratcheting.
    steps::limit(&render(Ratchet::Off), ["object", "oldObject"], bounds)?;
    let path = check.at.to_string();
    let message = format!(
        "{path}{}{}: {}",
        if path.is_empty() { "" } else { ": " },
        check.reason.label(),
        check.message
    );
    Ok(Some(Validation {
        expression,
        message: Some(one_line(message.trim())),
        ..Default::default()
    }))
}

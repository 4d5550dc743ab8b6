//! Puts constraints into ValidatingAdmissionPolicies: one that denies, one that warns, one for `/scale`.

use k8s_openapi::api::admissionregistration::v1::{
    MatchResources, NamedRuleWithOperations, ValidatingAdmissionPolicy,
    ValidatingAdmissionPolicyBinding, ValidatingAdmissionPolicyBindingSpec,
    ValidatingAdmissionPolicySpec, Validation,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceDefinitionSpec, CustomResourceDefinitionVersion,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use serde_json::{Value as Json, json};
use validation_language::Stage;
use validation_runtime::describe::Argument;

use super::Obstacle;
use super::cel::{Dialect, Expr, NULL, TRUE, constant, printable, word};
use super::pieces::pieces;
use super::render::{Ratchet, Scope, Value};
use super::report::{Loss, Outcome};
use super::site::{Site, share};
use crate::model::schema::node_at;
use crate::model::{Constraint, Place, Schema, Test};

/// `kubectl apply` copies a manifest into an annotation, which holds 256 KiB.
const MAX_BYTES: usize = 200_000;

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
    pub dialect: Dialect,
}

/// The validation, unless the constraint cannot fail, and how far it is checked.
type Written = Result<(Option<Validation>, Option<Loss>), Obstacle>;

impl Target<'_> {
    pub fn export(&self, constraints: &[Constraint]) -> (Vec<Policy>, Vec<Outcome>) {
        let constraints =
            Vec::from_iter(constraints.iter().flat_map(|it| pieces(it.clone(), self.dialect)));
        let bounded = with_bounds(self.schema, &constraints);
        let object = |wire| {
            Scope::new(
                self.root.clone(),
                Value::new(self.dialect, self.root.shape().clone(), Schema(&bounded), word(wire)),
            )
        };
        let site = Site { new: object("object"), old: object("oldObject").given(is_update()) };
        let steps = share(
            constraints.iter().filter(|it| !it.source.is_native()).map(|it| (site.steps(it), 1.0)),
        );
        let written =
            Vec::from_iter(constraints.iter().map(|it| (it, validation(it, &site, steps))));
        let failed = Vec::from_iter(
            written.iter().filter_map(|(it, result)| Some((it, *result.as_ref().err()?))),
        );
        let (mut kept, mut scaled, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
        for (constraint, result) in &written {
            let failure = failed
                .iter()
                .find(|(it, _)| it.source == constraint.source && it.stage == constraint.stage);
            let mut report = |outcome| {
                outcomes
                    .extend((!constraint.is_lifted()).then(|| (constraint.source.clone(), outcome)))
            };
            match failure.map_or(result.clone(), |(_, obstacle)| Err(*obstacle)) {
                Err(obstacle) => report(Err(obstacle.into())),
                Ok((validation, loss)) => {
                    kept.extend(validation.map(|it| (constraint.stage, it)));
                    report(Ok(loss));
                    match self.on_scale(constraint) {
                        Some(Ok((validation, _))) => {
                            scaled.extend(validation.map(|it| (constraint.stage, it)))
                        }
                        Some(Err(_)) if constraint.stage == Stage::Enforced => {
                            report(Ok(Some(Obstacle::Scale.into())))
                        }
                        _ => {}
                    }
                }
            }
        }
        let status = self.version.subresources.as_ref().is_some_and(|all| all.status.is_some());
        let main: &[_] = if status { &["", "/status"] } else { &[""] };
        (
            [self.policies("", main, &kept), self.policies("scale.", &["/scale"], &scaled)]
                .concat(),
            outcomes,
        )
    }

    /// For a request that holds a `Scale`. `None` if the constraint does not read the replicas.
    fn on_scale(&self, constraint: &Constraint) -> Option<Written> {
        let path = &self.version.subresources.as_ref()?.scale.as_ref()?.spec_replicas_path;
        let replicas = self
            .root
            .field(&Vec::from_iter(path.split('.').skip(1).map(str::to_owned)))
            .filter(|it| constraint.reads(it))?;
        let scale = |object, zero_may_be_none| {
            let (spec, shape) = (word(object).select("spec"), replicas.shape().clone());
            let (is_written, count) =
                (word(object).has("spec") & spec.clone().has("replicas"), spec.select("replicas"));
            let (present, wire) = if zero_may_be_none {
                (is_written, count)
            } else {
                (TRUE, is_written.choose(count, constant(0)))
            };
            Scope::new(
                replicas.clone(),
                Value {
                    present,
                    ..Value::new(self.dialect, shape, self.schema.at(&replicas), wire)
                },
            )
        };
        // A `Scale` shows 0 for a stored `None` too, which excuses nothing.
        let old = scale("oldObject", replicas.shape().optional && !constraint.test.is_transition());
        Some(validation(
            constraint,
            &Site { new: scale("object", false), old: old.given(is_update()) },
            f64::INFINITY,
        ))
    }

    fn policies(
        &self,
        prefix: &str,
        paths: &[&str],
        validations: &[(Stage, Validation)],
    ) -> Vec<Policy> {
        let mut policies = Vec::new();
        for (stage, action) in [("", "Deny"), ("warn.", "Warn")] {
            let (mut parts, mut bytes) = (Vec::new(), MAX_BYTES);
            for (_, validation) in
                validations.iter().filter(|it| (it.0 == Stage::Enforced) == (action == "Deny"))
            {
                // kubectl writes each of `&<>` as six characters.
                let text = json!(validation).to_string();
                let own = text.len() + 5 * text.matches(['&', '<', '>']).count();
                if bytes + own > MAX_BYTES {
                    parts.push(Vec::new());
                    bytes = 0;
                }
                bytes += own;
                parts.iter_mut().last().into_iter().for_each(|part| part.push(validation.clone()));
            }
            policies.extend((1..).zip(parts).map(|(number, part)| {
                let number = if number == 1 { String::new() } else { format!("part{number}.") };
                self.policy(&format!("{number}{stage}{prefix}"), paths, action, part)
            }));
        }
        policies
    }

    /// What the API server would fill in is written out, so that no tool sees drift.
    #[allow(
        clippy::useless_conversion,
        reason = "whether a field is an `Option` depends on k8s-openapi's feature"
    )]
    fn policy(
        &self,
        prefix: &str,
        paths: &[&str],
        action: &str,
        validations: Vec<Validation>,
    ) -> Policy {
        let (group, plural, version) =
            (&self.crd.group, &self.crd.names.plural, &self.version.name);
        let name = format!("{prefix}{version}.{plural}.{group}");
        let metadata = ObjectMeta { name: Some(name.clone()), ..Default::default() };
        let resources = NamedRuleWithOperations {
            api_groups: Some(vec![group.clone()]),
            api_versions: Some(vec![version.clone()]),
            operations: Some(vec!["CREATE".to_owned(), "UPDATE".to_owned()]),
            resources: Some(paths.iter().map(|path| format!("{plural}{path}")).collect()),
            scope: Some("*".to_owned()),
            ..Default::default()
        };
        // Each version has its own rules, so a request must not be converted to match another's.
        let matching = MatchResources {
            match_policy: Some("Exact".to_owned()),
            resource_rules: Some(vec![resources]),
            namespace_selector: Some(LabelSelector::default()),
            object_selector: Some(LabelSelector::default()),
            ..Default::default()
        };
        let policy = ValidatingAdmissionPolicySpec {
            failure_policy: Some("Fail".to_owned()),
            match_constraints: Some(matching),
            validations: Some(validations),
            ..Default::default()
        };
        let binding = ValidatingAdmissionPolicyBindingSpec {
            policy_name: name.into(),
            validation_actions: vec![action.to_owned()].into(),
            ..Default::default()
        };
        Policy {
            policy: ValidatingAdmissionPolicy {
                metadata: metadata.clone(),
                spec: Some(policy),
                status: None,
            },
            binding: ValidatingAdmissionPolicyBinding { metadata, spec: binding.into() },
        }
    }
}

fn is_update() -> Expr {
    !word("oldObject").equals(NULL)
}

/// The schema with the sizes that tags allow.
fn with_bounds(schema: Schema, constraints: &[Constraint]) -> Json {
    let mut schema = schema.0.clone();
    let always = constraints.iter().filter(|it| {
        it.stage == Stage::Enforced && it.conditions.is_empty() && it.test.is_size_bound()
    });
    for Constraint { test, subject, .. } in
        always.filter(|it| it.subject.steps().all(|step| !step.picks()))
    {
        if let (Test::Value(tag, Argument::Size(size)), Some(node)) =
            (test, node_at(&mut schema, subject))
        {
            let keyword = tag.spec().origin.replace("Bytes", "Length");
            node[&keyword] = node[&keyword].as_u64().map_or(*size, |other| other.min(*size)).into();
        }
    }
    schema
}

fn validation(constraint: &Constraint, site: &Site, steps: f64) -> Written {
    match constraint.stage {
        Stage::Shadowed => return Err(Obstacle::Shadowed),
        _ if constraint.source.is_native() => return Err(Obstacle::BuiltIn),
        _ if site.render(constraint, Ratchet::Off) == TRUE => return Ok((None, None)),
        _ => {}
    }
    let cap = site.cap(constraint, steps)?;
    let print = |ratchet| site.print(constraint, &site.on_update(constraint, ratchet, &cap), false);
    let (_, expression) = print(Ratchet::Semantic).or_else(|_| print(Ratchet::Verbatim))?;
    let path = constraint.at.to_string();
    let prefix =
        format!("{path}{}{}: ", if path.is_empty() { "" } else { ": " }, constraint.reason.label());
    let message = Some(printable(format!("{prefix}{}", constraint.message).trim()));
    let message_expression = site.message(constraint, &prefix, true).map(|(_, text)| text);
    Ok((
        Some(Validation { expression, message, message_expression, ..Default::default() }),
        cap.loss(site.new.place()),
    ))
}

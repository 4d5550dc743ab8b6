//! How much of the rules is declared, and how much is code.

use std::collections::BTreeSet;

use k8s_openapi::api::{apps, autoscaling, batch, core, networking, policy, rbac};
use validation_builtin::Builtin;
use validation_runtime::describe::{Body, Description, Rule, Tag};
use validation_runtime::{RuleId, Validate};

#[derive(Validate)]
struct Kinds(
    #[k8s(with = Builtin)] apps::v1::DaemonSet,
    #[k8s(with = Builtin)] apps::v1::Deployment,
    #[k8s(with = Builtin)] apps::v1::StatefulSet,
    #[k8s(with = Builtin)] autoscaling::v2::HorizontalPodAutoscaler,
    #[k8s(with = Builtin)] batch::v1::CronJob,
    #[k8s(with = Builtin)] batch::v1::Job,
    #[k8s(with = Builtin)] core::v1::ConfigMap,
    #[k8s(with = Builtin)] core::v1::PersistentVolumeClaim,
    #[k8s(with = Builtin)] core::v1::Pod,
    #[k8s(with = Builtin)] core::v1::Secret,
    #[k8s(with = Builtin)] core::v1::Service,
    #[k8s(with = Builtin)] core::v1::ServiceAccount,
    #[k8s(with = Builtin)] networking::v1::Ingress,
    #[k8s(with = Builtin)] networking::v1::NetworkPolicy,
    #[k8s(with = Builtin)] policy::v1::PodDisruptionBudget,
    #[k8s(with = Builtin)] rbac::v1::Role,
    #[k8s(with = Builtin)] rbac::v1::RoleBinding,
);

/// Collects the tags that can refuse something themselves, each with whether it is `custom`.
fn collect(tag: &Tag, rules: &mut BTreeSet<(RuleId, bool)>) {
    let only_steers = tag.rule.tags().next().is_some()
        || matches!(
            tag.rule,
            Rule::Optional
                | Rule::Opaque
                | Rule::Sensitive
                | Rule::ZeroIsNone
                | Rule::With(_)
                | Rule::ListMapKey(_)
                | Rule::CustomUnique
                | Rule::ModeDiscriminator { .. }
        );
    if !only_steers && tag.id.0.owner.starts_with("validation_builtin::") {
        rules.insert((tag.id.0, matches!(tag.rule, Rule::Custom { .. })));
    }
    tag.rule.tags().for_each(|inner| collect(inner, rules));
}

#[test]
fn four_rules_in_five_are_tags() {
    let mut rules = BTreeSet::new();
    for definition in Description::of::<Kinds>().definitions.values() {
        let fields = if let Body::Struct(fields) = &definition.body { &fields[..] } else { &[] };
        let tags = definition.tags.iter().chain(fields.iter().flat_map(|it| &it.tags));
        tags.for_each(|tag| collect(tag, &mut rules));
    }
    let custom = rules.iter().filter(|(_, is_custom)| *is_custom).count();
    println!("{custom} of {} rules are functions", rules.len());
    assert!(custom > 0 && custom * 5 <= rules.len());
}

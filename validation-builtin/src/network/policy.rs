//! NetworkPolicies.

use k8s_openapi::api::networking::v1 as networking;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use validation_runtime::{Error, Validate};

use crate::Builtin;
use crate::metadata::LongNamed;
use crate::support::addresses::{Network, cidr};
use crate::support::{Faults, items, ratcheted};

#[derive(Validate)]
#[k8s(remote = networking::NetworkPolicy, family = Builtin)]
struct NetworkPolicy {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[k8s(with = Builtin)]
    spec: Option<networking::NetworkPolicySpec>,
}

#[derive(Validate)]
#[k8s(remote = networking::NetworkPolicySpec, family = Builtin)]
struct NetworkPolicySpec {
    #[k8s(max_items = 2, each_val(enum_values("Ingress", "Egress")))]
    policy_types: Option<Vec<String>>,
    #[k8s(with = Builtin)]
    ingress: Option<Vec<networking::NetworkPolicyIngressRule>>,
    #[k8s(with = Builtin)]
    egress: Option<Vec<networking::NetworkPolicyEgressRule>>,
}

#[derive(Validate)]
#[k8s(remote = networking::NetworkPolicyIngressRule, family = Builtin)]
struct NetworkPolicyIngressRule {
    #[k8s(with = Builtin)]
    from: Option<Vec<networking::NetworkPolicyPeer>>,
    #[k8s(with = Builtin)]
    ports: Option<Vec<networking::NetworkPolicyPort>>,
}

#[derive(Validate)]
#[k8s(remote = networking::NetworkPolicyEgressRule, family = Builtin)]
struct NetworkPolicyEgressRule {
    #[k8s(with = Builtin)]
    to: Option<Vec<networking::NetworkPolicyPeer>>,
    #[k8s(with = Builtin)]
    ports: Option<Vec<networking::NetworkPolicyPort>>,
}

#[derive(Validate)]
#[k8s(remote = networking::NetworkPolicyPeer, family = Builtin)]
struct NetworkPolicyPeer {
    #[k8s(at_least_one_of_member)]
    pod_selector: Option<LabelSelector>,
    #[k8s(at_least_one_of_member)]
    namespace_selector: Option<LabelSelector>,
    #[k8s(with = Builtin, at_least_one_of_member)]
    #[k8s(when(any(set(pod_selector), set(namespace_selector)), forbidden))]
    ip_block: Option<networking::IPBlock>,
}

#[derive(Validate)]
#[k8s(remote = networking::IPBlock, family = Builtin)]
#[k8s(custom = ratcheted(exceptions_are_inside))]
struct IPBlock {
    #[k8s(required, custom = cidr)]
    cidr: String,
    #[k8s(each_val(custom = cidr))]
    except: Option<Vec<String>>,
}

#[derive(Validate)]
#[k8s(remote = networking::NetworkPolicyPort, family = Builtin)]
struct NetworkPolicyPort {
    #[k8s(enum_values("TCP", "UDP", "SCTP"))]
    protocol: Option<String>,
    #[k8s(if_int(minimum = 1, maximum = 65535, maximum = field(end_port)), if_string(format = "k8s-port-name"))]
    #[k8s(when(
        set(end_port),
        required,
        if_string(message("must be a number when endPort is set", forbidden))
    ))]
    port: Option<IntOrString>,
    #[k8s(minimum = 1, maximum = 65535)]
    end_port: Option<i32>,
}

fn exceptions_are_inside(block: &networking::IPBlock, faults: &mut Faults) {
    let Some(whole) = Network::parse(&block.cidr) else { return };
    for (index, exception) in items(&block.except).iter().enumerate() {
        if Network::parse(exception).is_some_and(|it| !whole.surrounds(it)) {
            faults.add(
                Error::invalid(format!("except[{index}]"), "must be a smaller network inside cidr")
                    .with_value(exception),
            );
        }
    }
}

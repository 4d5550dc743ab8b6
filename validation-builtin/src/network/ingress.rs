//! Ingresses.

use k8s_openapi::api::core::v1::TypedLocalObjectReference;
use k8s_openapi::api::networking::v1 as networking;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use validation_runtime::{Context, Error, FieldPath, Validate};

use crate::Builtin;
use crate::metadata::LongNamed;
use crate::support::addresses::parse_ip;
use crate::support::text::{checked_by, long_name};
use crate::support::{entries, require};

#[derive(Validate)]
#[k8s(remote = networking::Ingress, family = Builtin)]
#[k8s(custom = starts_with_one_class)]
struct Ingress {
    #[k8s(with = LongNamed)]
    metadata: ObjectMeta,
    #[k8s(with = Builtin, required)]
    spec: Option<networking::IngressSpec>,
}

#[derive(Validate)]
#[k8s(remote = networking::IngressSpec, family = Builtin)]
struct IngressSpec {
    #[k8s(format = "k8s-long-name")]
    ingress_class_name: Option<String>,
    #[k8s(with = Builtin, at_least_one_of_member)]
    default_backend: Option<networking::IngressBackend>,
    #[k8s(with = Builtin, at_least_one_of_member)]
    rules: Option<Vec<networking::IngressRule>>,
    #[k8s(with = Builtin)]
    tls: Option<Vec<networking::IngressTLS>>,
}

#[derive(Validate)]
#[k8s(remote = networking::IngressRule, family = Builtin)]
struct IngressRule {
    #[k8s(zero_is_none, custom = host, custom = not_an_address)]
    host: Option<String>,
    #[k8s(subfield(paths, required), subfield(paths, with = Builtin))]
    http: Option<networking::HTTPIngressRuleValue>,
}

#[derive(Validate)]
#[k8s(remote = networking::HTTPIngressPath, family = Builtin)]
struct HTTPIngressPath {
    #[k8s(required, enum_values("Exact", "Prefix", "ImplementationSpecific"))]
    path_type: String,
    #[k8s(zero_is_none, message("must start with '/'", pattern = "^/"))]
    #[k8s(when(
        is(path_type, "Exact", "Prefix"),
        required,
        message(
            "may not have '//', '%2F', or a step '.' or '..'",
            not_pattern = r"//|%2[fF]|/\.\.?(/|$)"
        )
    ))]
    path: Option<String>,
    #[k8s(with = Builtin)]
    backend: networking::IngressBackend,
}

#[derive(Validate)]
#[k8s(remote = networking::IngressBackend, family = Builtin)]
struct IngressBackend {
    #[k8s(with = Builtin, union_member)]
    service: Option<networking::IngressServiceBackend>,
    #[k8s(union_member, subfield(api_group, format = "k8s-long-name"))]
    #[k8s(subfield(kind, required, format = "k8s-path-segment-name"))]
    #[k8s(subfield(name, required, format = "k8s-path-segment-name"))]
    resource: Option<TypedLocalObjectReference>,
}

#[derive(Validate)]
#[k8s(remote = networking::IngressServiceBackend, family = Builtin)]
struct IngressServiceBackend {
    #[k8s(required, format = "k8s-short-name")]
    #[cfg_attr(
        not(k8s_since = "1.36"),
        k8s(if_disabled(
            "RelaxedServiceNameValidation",
            message("must start with a letter", not_pattern = "^[0-9]")
        ))
    )]
    name: String,
    #[k8s(with = Builtin, required)]
    port: Option<networking::ServiceBackendPort>,
}

#[derive(Validate)]
#[k8s(remote = networking::ServiceBackendPort, family = Builtin)]
struct ServiceBackendPort {
    #[k8s(zero_is_none, union_member, format = "k8s-port-name")]
    name: Option<String>,
    #[k8s(zero_is_none, union_member, minimum = 1, maximum = 65535)]
    number: Option<i32>,
}

#[derive(Validate)]
#[k8s(remote = networking::IngressTLS, family = Builtin)]
struct IngressTLS {
    #[k8s(each_val(custom = host))]
    hosts: Option<Vec<String>>,
    #[k8s(zero_is_none, format = "k8s-long-name")]
    secret_name: Option<String>,
}

/// Its first part may be `*`.
fn host(name: &str, _: Option<&str>, context: &Context) {
    let check = |name: &str| match name.strip_prefix("*.") {
        Some(domain) => long_name(&format!("a.{domain}")),
        None => long_name(name),
    };
    checked_by(check)(name, None, context);
}

fn not_an_address(name: &str, _: Option<&str>, context: &Context) {
    require(parse_ip(name).is_none(), &name, "must be a name, not an IP address", context);
}

/// Only a new Ingress must have the same class in the field and in the older annotation.
fn starts_with_one_class(
    new: &networking::Ingress,
    old: Option<&networking::Ingress>,
    context: &Context,
) {
    const CLASS: &str = "kubernetes.io/ingress.class";
    if old.is_none()
        && let Some(class) = new.spec.as_ref().and_then(|it| it.ingress_class_name.as_ref())
        && let Some(annotated) =
            entries(&new.metadata.annotations).get(CLASS).filter(|it| *it != class)
    {
        let error = Error::invalid(
            FieldPath::from("metadata.annotations").key(CLASS),
            "must equal spec.ingressClassName",
        );
        context.report(error.with_value(annotated).under(&context.path()));
    }
}

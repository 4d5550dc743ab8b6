//! Names, labels, annotations, owners and finalizers.

use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use validation_runtime::{Context, Error, Validate};

use crate::Builtin;
use crate::support::text::{
    Format, annotation_key, checked_by, long_name, name_prefix, short_name,
};
use crate::support::{Faults, Strings, ratcheted, require, text};

const MAX_ANNOTATION_BYTES: usize = 256 << 10;

/// The metadata of an object is the same for all kinds, but for the tags given here.
macro_rules! metadata {
    ($($(#[$attribute:meta])* $stand_in:ident {
        name($($name:tt)*), generate_name($($prefix:tt)*), finalizers($($finalizer:tt)*),
    })*) => {$(
        #[derive(Validate)]
        #[k8s(remote = meta::ObjectMeta)]
        $(#[$attribute])*
        pub struct $stand_in {
            #[k8s(zero_is_none, $($name)*)]
            name: Option<String>,
            #[k8s(zero_is_none, $($prefix)*)]
            generate_name: Option<String>,
            #[k8s(zero_is_none, format = "k8s-short-name")]
            namespace: Option<String>,
            #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
            labels: Option<Strings>,
            #[k8s(each_key(custom = checked_by(annotation_key)), custom = ratcheted(annotations_fit))]
            annotations: Option<Strings>,
            #[k8s(with = Builtin, unique = "map", list_map_key = uid, custom_unique)]
            #[k8s(custom = ratcheted(one_controller))]
            owner_references: Option<Vec<meta::OwnerReference>>,
            #[k8s(each_val(format = "k8s-label-key", $($finalizer)*))]
            #[k8s(when(contains(finalizers, "orphan"), each_val(neq = "foregroundDeletion")))]
            finalizers: Option<Vec<String>>,
        }
    )*};
}

metadata! {
    /// For an object of any kind.
    #[k8s(family = Builtin)]
    ObjectMeta {
        name(format = "k8s-path-segment-name"),
        generate_name(message("may not contain '/' or '%'", not_pattern = "[/%]")),
        finalizers(),
    }
    /// For most of Kubernetes' own kinds.
    #[k8s(custom(generated_long_name, fields(name, generate_name)))]
    LongNamed {
        name(format = "k8s-long-name"),
        generate_name(),
        finalizers(custom = standard_finalizer),
    }
    /// For a kind whose name becomes part of a host's.
    #[k8s(custom(generated_short_name, fields(name, generate_name)))]
    ShortNamed {
        name(format = "k8s-short-name"),
        generate_name(),
        finalizers(custom = standard_finalizer),
    }
}

/// What a request needs, and a copy inside another object does not.
#[derive(Validate)]
#[k8s(remote = meta::ObjectMeta)]
pub struct Identity {
    #[k8s(zero_is_none, update(no_modify), when(not(set(generate_name)), required))]
    name: Option<String>,
    #[k8s(zero_is_none)]
    generate_name: Option<String>,
    #[k8s(zero_is_none, update(no_modify))]
    namespace: Option<String>,
    #[k8s(zero_is_none, update(no_modify))]
    uid: Option<String>,
}

/// All that is read of a template's metadata.
#[derive(Validate)]
#[k8s(remote = meta::ObjectMeta)]
pub struct TemplateMeta {
    #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
    labels: Option<Strings>,
    #[k8s(each_key(custom = checked_by(annotation_key)), custom = ratcheted(annotations_fit))]
    annotations: Option<Strings>,
}

#[derive(Validate)]
#[k8s(remote = meta::OwnerReference, family = Builtin)]
struct OwnerReference {
    #[k8s(
        required,
        message(
            "must be a version, after an optional group and '/'",
            pattern = "^([^/]*/)?[^/]+$"
        )
    )]
    api_version: String,
    #[k8s(required, when(is(api_version, "v1"), neq = "Event"))]
    kind: String,
    #[k8s(required)]
    name: String,
    #[k8s(required)]
    uid: String,
}

#[derive(Validate)]
#[k8s(remote = meta::LabelSelector, family = Builtin)]
struct LabelSelector {
    #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
    match_labels: Option<Strings>,
}

fn annotations_fit(annotations: &Strings, faults: &mut Faults) {
    let size: usize = annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
    if size > MAX_ANNOTATION_BYTES {
        faults.add(Error::too_long(
            "",
            format!("must have at most {MAX_ANNOTATION_BYTES} bytes in all"),
        ));
    }
}

/// The API server drops exact copies first.
fn one_controller(owners: &[meta::OwnerReference], faults: &mut Faults) {
    let mut controllers = owners.iter().enumerate().filter(|(_, it)| it.controller == Some(true));
    let Some((_, first)) = controllers.next() else { return };
    for (index, _) in controllers.filter(|(_, it)| *it != first) {
        faults.add(Error::invalid(
            format!("[{index}].controller"),
            "only one owner may be the controller",
        ));
    }
}

pub fn standard_finalizer(name: &str, _: Option<&str>, context: &Context) {
    let is_standard = matches!(name, "kubernetes" | "orphan" | "foregroundDeletion");
    let demand = "must start with a domain and '/', as in example.com/cleanup";
    require(is_standard || name.contains('/'), &name, demand, context);
}

fn generated_long_name(new: &meta::ObjectMeta, _: Option<&meta::ObjectMeta>, context: &Context) {
    generated_name(new, long_name, context);
}

fn generated_short_name(new: &meta::ObjectMeta, _: Option<&meta::ObjectMeta>, context: &Context) {
    generated_name(new, short_name, context);
}

fn generated_name(metadata: &meta::ObjectMeta, format: Format, context: &Context) {
    let prefix = text(&metadata.generate_name);
    if prefix.is_empty() {
        return;
    }
    let verdict = name_prefix(prefix, format).and_then(|()| match text(&metadata.name) {
        "" => format(&format!("{prefix:.58}a")),
        _ => Ok(()),
    });
    for error in verdict.err().unwrap_or_default() {
        context.report(error.under(&context.path().child("generateName")).with_value(prefix));
    }
}

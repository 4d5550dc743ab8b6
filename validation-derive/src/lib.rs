//! The derive macro of [`validation-runtime`](https://docs.rs/validation-runtime). Depend on that
//! crate, which re-exports it.
//!
//! The page of [`Validate`] lists every tag.
//!
//! ```
//! use validation_runtime::Validate;
//!
//! #[derive(Validate)]
//! struct Spec {
//!     #[k8s(minimum = 1)]
//!     replicas: i32,
//! }
//!
//! assert!(Spec { replicas: 0 }.validate().is_err());
//! ```
//!
//! Its modules are private. `expand` runs four of them in turn:
//!
//! | Module | Job |
//! |---|---|
//! | `parse` | Reads the type and its tags into the `model` |
//! | `check` | Refuses the tags that cannot work, and collects why in `errors` |
//! | `hoist` | Makes a plan, moving rules over several fields up to the struct that holds them |
//! | `emit` | Writes the plan as calls into the runtime |
//!
//! A refused tag is dropped and the rest goes on, so one compile reports every mistake and the
//! type's parents still find its impls.

mod check;
mod emit;
mod errors;
mod expand;
mod hoist;
mod model;
mod parse;

/// Implements `Validate` from `#[k8s(...)]` tags.
///
/// Tags go on fields, newtypes, structs, enums and variants, and nest to any depth. They name fields
/// by their Rust names, and errors name them as serde does. A tag that cannot work is a compile error.
///
/// ```
/// use validation_runtime::Validate;
///
/// #[derive(Validate)]
/// struct Spec {
///     #[k8s(required, immutable, format = "k8s-short-name")]
///     engine: String,
///     #[k8s(list_type = "set", max_items = 8, each_val(minimum = 1024))]
///     ports: Vec<u16>,
/// }
///
/// let errors = Spec { engine: "pg".into(), ports: vec![80] }.validate().unwrap_err();
/// assert_eq!(errors.to_string(), "ports[0]: Invalid value: 80: must be at least 1024");
/// ```
///
/// # Tags on one value
///
/// Rules look through `Option`, pointers and newtypes. They skip `None`, except that a `None` list
/// or map is an empty one. A value is *unset* if it is `None`, an empty list or map, or a bare `""`,
/// `0` or `false`.
///
/// | Tag | Meaning |
/// |---|---|
/// | `required`, `forbidden` | The value must be set, or must not be |
/// | `optional` | An unset value skips its other tags, except those on updates |
/// | `zero_is_none` | `Some` of `""`, `0` or `false` counts as `None` |
/// | `partial` | Nothing inside the field is demanded, as in an override |
/// | `minimum = 1`, `maximum`, `exclusive_minimum`, `exclusive_maximum`, `multiple_of`, `neq` | Compare with a constant, such as `"1Gi"`, or with `field(a.b)` or `field(a.b, or = 3)` |
/// | `enum_values("A", "B")`, `enum_exclude` | Allow only these values, or refuse this variant |
/// | `min_length = 1`, `max_length`, `max_bytes` | Limit the characters or bytes of a string |
/// | `min_items = 1`, `max_items`, `min_properties`, `max_properties` | Limit the size of a list or map. A minimum alone on an `Option` lets `None` pass. |
/// | `format = "…"` | The string has one of the [formats](#formats) |
/// | `pattern = "…"`, `not_pattern` | The string matches an unanchored RE2 expression, or does not |
/// | `custom = function`, `custom(function, fields(a, b))` | Calls `fn(&value, Option<&stored>, &Context)`, which must be pure |
/// | `cel(rule = "…")` | A CEL rule, under the feature `cel`. It also takes `message`, `message_expression`, `field_path`, `reason` and `optional_old_self`. |
/// | `message("text", tags)` | The errors of these tags get this text |
/// | `sensitive` | No error shows the value |
///
/// `required`, `optional`, `forbidden`, `max_items`, `max_properties`, `immutable` and `update` run
/// first. If one of them fails, the other tags in its list are skipped.
///
/// # Lists, maps and structs
///
/// | Tag | Meaning |
/// |---|---|
/// | `list_type = "set"`, `list_type = "map", list_map_key = name` | Items are unique and known by their value or keys, and their order does not count |
/// | `list_type = "atomic"` | The default: a changed item is a new one |
/// | `unique = "set"`, `unique = "map"` | As `list_type`, but the order counts |
/// | `custom_unique` | Beside one of those, drops the check for duplicates |
/// | `unique_by(a, caseless(b))` | No two items agree in all of these fields |
/// | `total(a, bounds)` | Limits the sum of a field over the items |
/// | `matching(condition, tags)` | The tags see only the items that meet the condition |
/// | `each_val(tags)`, `each_key(tags)` | Apply to each item or value, or to each key |
/// | `subfield(a, tags)`, `item(key(name = "x"), tags)`, `entry("key", tags)` | Apply to one field, list item or map entry |
/// | `if_int(tags)`, `if_string(tags)` | Apply to that side of an `IntOrString` |
///
/// # Updates
///
/// These compare a value with the stored one. They do not run inside a new item or a newly set
/// parent, so put `update(no_unset)` on an optional parent to keep it from being removed and set anew.
///
/// | Tag | Refuses |
/// |---|---|
/// | `immutable` | Any change |
/// | `monotonic` | A decrease |
/// | `update(no_set, no_unset, no_modify, no_add_item, no_remove_item)` | Each change that you list |
///
/// # Several fields
///
/// | Tag | Meaning |
/// |---|---|
/// | `key_of = field(a)`, `not_key_of = field(a)` | The value names an item of that list or map, or does not |
/// | `union_member`, `zero_or_one_of_member`, `at_least_one_of_member` | Exactly, at most or at least one of these fields is set. `(union = "name")` tells groups apart. |
/// | `union_discriminator` | This field names the `union_member` that is set |
/// | `dependent_required(a)`, `dependent_forbidden(a)` | When this field is set, `a` must be, or must not be |
/// | `mode_discriminator`, `if_mode("A", tags)` | The tags apply when the first field is `"A"`. In modes that are not listed, the second is forbidden. |
/// | `when(condition, tags)` | The tags apply under the condition |
///
/// A condition is `set(a.b)`, `is(a.b, value, …)`, `contains(list, value)`, `some(list, condition)`,
/// `not(condition)`, `all(condition, …)` or `any(condition, …)`.
///
/// # Changing rules between releases
///
/// | Tag | Its tags |
/// |---|---|
/// | `if_enabled("Gate", tags)`, `if_disabled(…)` | Apply while that feature gate is on, or off |
/// | `if_subresource("/status", tags)`, `if_not_subresource(…)` | Apply to that subresource, or to all others |
/// | `warn(tags)` | Only warn |
/// | `alpha(tags)`, `beta(tags)` | Report to `Report::shadowed` and refuse nothing: `alpha` always, and `beta` under `Operation::shadow_beta` |
/// | `tightened(tags)` | Only warn if the stored value failed them too |
/// | `relaxed("Gate", from(a), to(b))` | Are `b` if the feature gate is on or the stored value needs it, and otherwise `a` |
///
/// # Other crates' types, and options
///
/// | Tag | Meaning |
/// |---|---|
/// | `opaque` | The field's type is not checked, and needs only `PartialEq` |
/// | `remote = other::Type` | This type repeats some fields of that one, to hold their tags |
/// | `with = Rules` | The field is checked by such a type |
/// | `family = Name` | Beside `remote`, makes `with = Name` apply these rules. `Name` implements `Lens`. |
/// | `crate = path` | Where `validation_runtime` is, if it is renamed |
/// | `bound = "T: Validate"` | Replaces the bounds of the generated impls |
///
/// # Formats
///
/// | For | Formats |
/// |---|---|
/// | Names | `k8s-short-name`, `k8s-long-name`, `k8s-long-name-caseless`, `k8s-path-segment-name`, `k8s-port-name`, `k8s-uuid` |
/// | Labels | `k8s-label-key`, `k8s-prefixed-label-key`, `k8s-label-value` |
/// | Resources | `k8s-extended-resource-name`, `k8s-resource-pool-name`, `k8s-resource-fully-qualified-name` |
/// | Containers | `k8s-env-var-name`, `k8s-env-var-name-relaxed`, `k8s-config-key`, `k8s-relative-path`, `image-reference` |
/// | Addresses | `k8s-ip`, `ipv4`, `ipv6`, `k8s-cidr`, `uri`, `hostname`, `host-port`, `email`, `mac` |
/// | Other text | `k8s-percent`, `k8s-cron`, `semver` |
/// | Values, so that `1Gi` equals `1024Mi` | `k8s-quantity`, `duration`, `date`, `date-time`, `byte` |
#[proc_macro_derive(Validate, attributes(k8s, serde))]
pub fn derive_validate(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand::expand(&syn::parse_macro_input!(input)).into()
}

//! One type with every tag in every wrapper, and what must hold for any value of it.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use k8s_openapi::api::core::v1::ResourceRequirements;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use validation_runtime::describe::{Body, Description, Type};
use validation_runtime::{Context, Error, Operation, Validate};
use validation_tests::keys;

/// `$wrap(tags)` stands around the second half of each field's tags.
macro_rules! everything {
    ($($module:ident: $($wrap:ident($($lead:tt)*))?;)*) => {$(
        mod $module {
            use super::*;
            everything!(@types $($wrap($($lead)*))?);
        }
    )*};
    (@types $($wrap:ident($($lead:tt)*))?) => {
        everything!(@struct Spec [$($wrap($($lead)*))?] {
            limit: Option<i32> = [] [required],
            number: i32 = [neq = 3] [optional, minimum = 1, maximum = field(limit), multiple_of = 1, monotonic],
            ratio: Option<f64> = [exclusive_maximum = 2.5] [exclusive_minimum = field(limit, or = 0), update(no_unset)],
            name: String = [max_bytes = 6] [optional, min_length = 2, max_length = 3, format = "k8s-short-name", not_pattern = "^b"],
            size: Option<String> = [format = "k8s-quantity"] [minimum = "1Mi", immutable],
            timeout: Option<String> = [format = "duration", monotonic] [maximum = "1h", cel(rule = "self != duration('1s')")],
            owner: Option<String> = [pattern = "."] [key_of = field(items), update(no_set), enum_values("a", "ab")],
            tags: Vec<String> = [list_type = "set", each_val(max_length = 3)] [max_items = 2, each_val(required), update(no_add_item)],
            order: Vec<i32> = [] [unique = "set", each_val(maximum = field(number)), custom = sums_to_less_than_five],
            items: Option<Vec<Item>> = [optional, list_type = "map", list_map_key = name] [
                update(no_remove_item),
                item(key(name = "a"), at_least_one_of_member, subfield(weight, required)),
                item(key(name = "ab"), at_least_one_of_member, update(no_modify)),
                each_val(subfield(weight, when(set(flag), neq = 1)))
            ],
            labels: HashMap<String, String> = [each_key(max_length = 3)] [optional, min_properties = 2, max_properties = 2, entry("a", immutable)],
            port: Option<IntOrString> = [if_int(minimum = 1)] [if_string(format = "k8s-port-name")],
            flag: bool = [] [zero_or_one_of_member, dependent_required(name)],
            legacy: Option<bool> = [] [zero_or_one_of_member, when(is(kind, Kind::Git), forbidden), dependent_forbidden(owner)],
            kind: Option<Kind> = [mode_discriminator] [neq = "None"],
            branch: Option<String> = [if_mode("Git", optional)] [if_mode("Image", required, immutable)],
            source: Option<Source> = [] [immutable],
            choice: Option<Choice> = [] [subfield(git, max_length = 2)],
            resources: Option<ResourceRequirements> = [] [subfield(limits, each_val(maximum = "1Gi"))],
            nested: BTreeMap<String, Vec<Share>> = [each_val(list_type = "set")] [each_val(min_items = 1)],
            spelled: Option<String> = [format = "k8s-quantity"] [cel(rule = "self.endsWith('Gi')")],
            sorted: Option<Vec<i32>> = [list_type = "set"] [cel(rule = "self.isSorted()"), min_items = 1],
            held: Option<Held> = [] [cel(rule = "has(self.list) != has(self.count)")],
            shares: Vec<Share> = [] [
                unique_by(caseless(name)),
                total(weight, maximum = field(limit)),
                matching(set(weight), max_items = 2, each_val(subfield(name, required))),
                matching(is(name, "a"), zero_or_one_of_member),
                matching(is(name, "ab"), zero_or_one_of_member)
            ],
            alias: Option<String> = [] [
                not_key_of = field(items),
                when(any(contains(tags, "a"), some(shares, set(weight))), message("no", max_length = 1))
            ],
            nick: Option<String> = [zero_is_none] [min_length = 2, update(no_unset), dependent_required(name)],
            slot: Option<i32> = [zero_is_none, minimum = 2] [when(set(nick), required), neq = field(limit)],
            patch: Option<Choice> = [partial] [subfield(git, max_length = 2)],
        });
    };
    (@struct $name:ident [] { $($field:ident: $type:ty = [$($own:tt)*] [$($wrapped:tt)*],)* }) => {
        #[derive(Default, Deserialize, Validate)]
        #[serde(default)]
        pub struct $name { $(#[k8s($($own)*)] $field: $type,)* }
    };
    (@struct $name:ident [$wrap:ident $lead:tt] { $($field:ident: $type:ty = [$($own:tt)*] [$($wrapped:tt)*],)* }) => {
        everything!(@wrapped $name $($field: $type = [$($own)*] $wrap $lead [$($wrapped)*],)*);
    };
    (@wrapped $name:ident $($field:ident: $type:ty = [$($own:tt)*] relaxed() [$($wrapped:tt)*],)*) => {
        everything!(@struct $name [] { $($field: $type = [relaxed("Gate", from($($wrapped)*), to()), $($own)*] [],)* });
    };
    (@wrapped $name:ident $($field:ident: $type:ty = [$($own:tt)*] $wrap:ident($($lead:tt)*) [$($wrapped:tt)*],)*) => {
        everything!(@struct $name [] { $($field: $type = [$wrap($($lead)* $($wrapped)*), $($own)*] [],)* });
    };
}

everything! {
    deleted: ;
    enabled: if_enabled("Gate",);
    status: if_not_subresource("/status",);
    warn: warn();
    alpha: alpha();
    beta: beta();
    tightened: tightened();
    relaxed: relaxed();
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
pub struct Item {
    name: String,
    #[k8s(maximum = 2, monotonic)]
    weight: Option<i32>,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
pub struct Share {
    name: String,
    #[k8s(maximum = 2)]
    weight: Option<i32>,
}

#[derive(Deserialize, Validate)]
pub struct Held {
    list: Option<Vec<i32>>,
    count: Option<i32>,
}

#[derive(Deserialize, Validate)]
pub enum Kind {
    Git,
    Image,
    #[k8s(if_disabled("Gate", enum_exclude))]
    None,
}

#[derive(Deserialize, Validate)]
pub enum Source {
    Empty,
    Url(#[k8s(max_length = 2)] String),
    Range {
        low: i32,
        #[k8s(minimum = field(low))]
        high: i32,
    },
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
pub struct Choice {
    #[k8s(union_discriminator)]
    kind: Option<Kind>,
    #[k8s(union_member)]
    git: String,
    #[k8s(union_member)]
    image: Option<i32>,
}

fn sums_to_less_than_five(numbers: &[i32], _: Option<&[i32]>, context: &Context) {
    if numbers.iter().sum::<i32>() >= 5 {
        context.report(Error::invalid(context.path(), "sums to too much"));
    }
}

/// Makes JSON for any described type, from so few values that they often meet.
struct Generator {
    description: Description,
    random: Rng,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self { description: Description::of::<deleted::Spec>(), random: Rng::with_seed(seed) }
    }

    fn pick<T: Into<Value>, const N: usize>(&mut self, values: [T; N]) -> Value {
        self.random.choice(values).unwrap().into()
    }

    fn value(&mut self, ty: &Type, field: &str) -> Value {
        let count = self.random.usize(..4);
        match ty {
            Type::Bool => self.random.bool().into(),
            Type::Integer => self.random.i32(0..4).into(),
            Type::Float => self.pick([-0.0, 0.0, 1.5, 3.0]),
            Type::IntOrString => self.pick([json!(0), json!(80), json!("http"), json!("80")]),
            Type::Quantity => self.pick(["1Gi", "1024Mi", "2Gi", "1Ki", "junk"]),
            Type::String if field == "size" || field == "spelled" => {
                self.value(&Type::Quantity, field)
            }
            Type::String if field == "timeout" => {
                self.pick(["1h", "60m", "2h", "1s", "1000ms", "junk"])
            }
            Type::Optional(inner) => self.value(inner, field),
            Type::List(item) => (0..count).map(|_| self.value(item, "")).collect(),
            Type::Map { value, .. } => (0..count)
                .map(|_| {
                    (
                        self.pick(["a", "b", "long"]).as_str().unwrap().to_owned(),
                        self.value(value, ""),
                    )
                })
                .collect(),
            Type::Named(name) => self.body(&self.description.definitions[name].body.clone(), true),
            _ => self.pick(["", "a", "ab", "b_", "long"]),
        }
    }

    fn body(&mut self, body: &Body, sparse: bool) -> Value {
        match body {
            Body::Newtype(ty) => self.value(ty, ""),
            Body::Struct(fields) => {
                let kept: Vec<_> = fields
                    .iter()
                    .filter(|it| !sparse || (it.name != "claims" && self.random.bool()))
                    .collect();
                kept.iter()
                    .map(|field| (field.name.clone(), self.value(&field.ty, &field.name)))
                    .collect()
            }
            Body::Enum(variants) => match self.random.choice(variants).unwrap() {
                unit if unit.body == Body::Unit => unit.name.clone().into(),
                variant => json!({ &variant.name: self.body(&variant.body, false) }),
            },
            _ => unreachable!("the types have none"),
        }
    }

    /// `from`, with a few fields replaced or removed.
    fn edit(&mut self, from: &Value) -> Value {
        let Body::Struct(fields) = self.description.definitions["Spec"].body.clone() else {
            unreachable!()
        };
        let mut edited = from.as_object().cloned().unwrap_or_default();
        for _ in 0..self.random.usize(1..3) {
            let field = self.random.choice(&fields).unwrap();
            match self.random.u8(..5) {
                0 => edited.remove(&field.name),
                _ => edited.insert(field.name.clone(), self.value(&field.ty, &field.name)),
            };
        }
        edited.into()
    }

    fn operation(&mut self) -> Operation {
        let steps: [fn(Operation) -> Operation; 3] =
            [|it| it.enable("Gate"), |it| it.subresource("status"), Operation::shadow_beta];
        steps.iter().fold(Operation::new(), |operation, step| {
            if self.random.u8(..4) == 0 { step(operation) } else { operation }
        })
    }

    /// Pairs of a stored and a new object, along a walk that also passes through invalid ones.
    fn pairs(&mut self, count: usize) -> Vec<(Value, Value)> {
        let mut stored = Value::Null;
        let pair = |step| {
            let old = if step % 12 == 0 { json!({}) } else { stored.take() };
            stored = self.edit(&old);
            (old, stored.clone())
        };
        (0..count).map(pair).collect()
    }
}

fn errors<T: DeserializeOwned + Validate>(
    old: Option<&Value>,
    new: &Value,
    operation: &Operation,
) -> Vec<String> {
    let read = |json| T::deserialize(json).unwrap();
    keys(read(new).validate_with(old.map(read).as_ref(), operation).errors())
}

fn laws_hold<T: DeserializeOwned + Validate>() {
    let (mut generator, mut accepted) = (Generator::new(1), 0);
    for _ in 0..150 {
        let operation = generator.operation();
        let mut stored = json!({"limit": 3});
        assert_eq!(errors::<T>(None, &stored, &operation), [""; 0]);
        for _ in 0..40 {
            let new = generator.edit(&stored);
            assert_eq!(errors::<T>(Some(&new), &new, &operation), [""; 0], "unchanged: {new}");
            // A create may set what an update may not, so the walk takes either way forward.
            let as_create = errors::<T>(None, &new, &operation);
            if errors::<T>(Some(&stored), &new, &operation).is_empty() {
                assert_eq!(as_create, [""; 0], "{stored} became {new} under {operation:?}");
                accepted += 1;
            }
            if as_create.is_empty() {
                stored = new;
            }
        }
    }
    assert!((1000..5000).contains(&accepted), "{accepted} of 6000 updates passed");
}

macro_rules! laws {
    ($($test:ident: $module:ident),*) => {$(
        #[test]
        fn $test() {
            laws_hold::<$module::Spec>();
        }
    )*};
}

laws!(
    laws_hold_without_wrappers: deleted, laws_hold_under_if_enabled: enabled, laws_hold_under_a_subresource: status,
    laws_hold_under_warn: warn, laws_hold_under_alpha: alpha, laws_hold_under_beta: beta,
    laws_hold_under_tightened: tightened, laws_hold_under_relaxed: relaxed
);

#[test]
fn deleting_a_tag_that_is_not_enforced_never_changes_the_errors() {
    let (operation, mut reported) = (Operation::new().shadow_beta(), 0);
    for (old, new) in Generator::new(2).pairs(2000) {
        for old in [None, Some(&old)] {
            let expected = errors::<deleted::Spec>(old, &new, &operation);
            assert_eq!(errors::<warn::Spec>(old, &new, &operation), expected, "{old:?} to {new}");
            assert_eq!(errors::<alpha::Spec>(old, &new, &operation), expected, "{old:?} to {new}");
            assert_eq!(errors::<beta::Spec>(old, &new, &operation), expected, "{old:?} to {new}");
            assert_eq!(
                errors::<enabled::Spec>(old, &new, &operation),
                expected,
                "{old:?} to {new}"
            );
            reported += usize::from(!expected.is_empty());
        }
    }
    assert!(reported > 1000);
}

#[test]
fn a_tag_that_is_not_enforced_reports_what_it_would_if_it_were() {
    let operation = Operation::new();
    for (old, new) in Generator::new(3).pairs(2000) {
        let [stored, edited] = [&old, &new].map(|json| warn::Spec::deserialize(json).unwrap());
        let report = edited.validate_with(Some(&stored), &operation);
        let (warned, refused) = (keys(report.warnings()), keys(report.errors()));
        let enforced = errors::<beta::Spec>(Some(&old), &new, &operation);
        assert!(
            warned.iter().all(|it| enforced.contains(it)),
            "{old} to {new}: {warned:?}, {enforced:?}"
        );
        assert!(
            enforced.iter().all(|it| warned.contains(it) || refused.contains(it)),
            "{old} to {new}: {warned:?}, {enforced:?}"
        );
    }
}

#[test]
fn shuffling_a_set_or_map_list_never_changes_a_verdict() {
    let (mut generator, operation) = (Generator::new(4), Operation::new());
    // Of two items with one key only the first is paired, so their order does count.
    let has_repeats = |spec: &Value| {
        errors::<deleted::Spec>(None, spec, &operation)
            .iter()
            .any(|it| it.contains("Duplicate|items"))
    };
    for (old, new) in
        generator.pairs(3000).iter().filter(|(old, new)| !has_repeats(old) && !has_repeats(new))
    {
        let [old_shuffled, new_shuffled] = [old, new].map(|spec| {
            let mut spec = spec.clone();
            for list in ["tags", "items"] {
                spec.get_mut(list)
                    .and_then(Value::as_array_mut)
                    .into_iter()
                    .for_each(|list| generator.random.shuffle(list));
            }
            spec
        });
        let verdict = |old, new| errors::<beta::Spec>(Some(old), new, &operation).is_empty();
        assert_eq!(verdict(&old_shuffled, &new_shuffled), verdict(old, new), "{old} to {new}");
        assert!(verdict(new, &new_shuffled), "{new}");
    }
}

/// `immutable` shows equality, and the duplicates of a long set show the hash.
#[test]
fn equality_is_an_equivalence_that_agrees_with_its_hash() {
    #[derive(Deserialize, Validate)]
    struct Frozen(#[k8s(opaque, immutable)] deleted::Spec);
    #[derive(Deserialize, Validate)]
    struct Set(#[k8s(list_type = "set", each_val(opaque))] Vec<deleted::Spec>);
    let mut generator = Generator::new(5);
    let specs: Vec<Value> = (0..400).map(|_| generator.edit(&Value::Null)).collect();
    let frozen: Vec<Frozen> = specs.iter().map(|spec| Frozen::deserialize(spec).unwrap()).collect();
    // A malformed value may be repaired, but not brought back.
    let may_become = |a: usize, b: usize| frozen[b].validate_update(&frozen[a]).is_ok();
    let same = |a, b| may_become(a, b) && may_become(b, a);
    let first: Vec<usize> =
        (0..specs.len()).map(|a| (0..=a).find(|&b| same(a, b)).unwrap()).collect();
    for (a, b) in (0..specs.len()).flat_map(|a| (0..specs.len()).map(move |b| (a, b))) {
        assert_eq!(same(a, b), first[a] == first[b], "{} and {}", specs[a], specs[b]);
    }
    let repeats: Vec<usize> = (0..specs.len()).filter(|&at| first[at] != at).collect();
    assert!(
        repeats.iter().filter(|&&at| specs[at] != specs[first[at]]).count() > 20,
        "too few differ only in spelling"
    );
    let expected: Vec<String> =
        repeats.iter().map(|at| format!("FieldValueDuplicate|[{at}]|")).collect();
    assert_eq!(errors::<Set>(None, &specs.into(), &Operation::new()), expected);
}

//! The two laws of ratcheting, and what else must hold for every type, on seeded random objects.

use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde_json::Value;
use validation_runtime::{Operation, Validate};
use validation_tests::{Case, cases, fixtures};

/// A blend of two objects, so that a sample's parts meet in new ways.
fn cross(a: &Value, b: &Value, random: &mut Rng) -> Value {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            let keys: Vec<_> =
                a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))).collect();
            let field = |key: &String| match (a.get(key), b.get(key), random.u8(..4)) {
                (Some(a), Some(b), 0) => Some((key.clone(), cross(a, b, random))),
                (_, b, 1) => Some((key.clone(), b?.clone())),
                (a, ..) => Some((key.clone(), a?.clone())),
            };
            keys.into_iter().filter_map(field).collect()
        }
        (Value::Array(a), Value::Array(b)) => {
            let mut items = a.clone();
            match (random.choice(b), random.u8(..4)) {
                (Some(other), 0) => items.push(other.clone()),
                (Some(other), 1) if !items.is_empty() => items[0] = cross(&items[0], other, random),
                (_, 2) => _ = items.pop(),
                _ => random.shuffle(&mut items),
            }
            items.into()
        }
        _ => b.clone(),
    }
}

fn laws_hold<T: DeserializeOwned + Validate>(name: &str) {
    let (cases, mut random) = (cases::<Case>(name), Rng::with_seed(5073));
    let (mut invalid, mut accepted, mut refused) = (0, 0, 0);
    for _ in 0..4000 {
        let [case, other] = [(); 2].map(|()| &cases[random.usize(..cases.len())]);
        let (stored, operation): (_, Operation) =
            (case.old.as_ref().unwrap_or(&case.new), case.operation());
        let changed = cross(stored, &other.new, &mut random);
        let [old, new, copy] =
            [stored, &changed, &changed].map(|json| T::deserialize(json).unwrap());
        let passes = |new: &T, old| new.validate_with(old, &operation).errors().is_empty();

        assert!(passes(&new, Some(&copy)), "unchanged, yet refused: {changed}");
        invalid += usize::from(!passes(&new, None));
        if passes(&old, None) && passes(&new, Some(&old)) {
            assert!(passes(&new, None), "valid {stored} became invalid {changed}");
            accepted += 1;
        } else {
            refused += 1;
        }
    }
    assert!(
        invalid.min(accepted).min(refused) > 200,
        "too few of one kind: {invalid}, {accepted}, {refused}"
    );
}

macro_rules! fixtures {
    ($($name:ident: $type:ident),*) => {$(
        #[test]
        fn $name() {
            laws_hold::<fixtures::$name::$type>(stringify!($name));
        }
    )*};
}

fixtures!(
    evolution: Evolution, formats: Formats, limits: Limits, lists: Lists, options: Options,
    references: References, transitions: Transitions, unions: Unions
);

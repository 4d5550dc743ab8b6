//! No rule runs out of steps on a valid write, however long its lists are.

use cluster_tests::{Resource, Route};
use serde_json::{Value, json};
use validation_kube::export::Unexported;
use validation_runtime::Validate;

use crate::updates;

fn names(count: usize, length: usize) -> Vec<String> {
    (0..count).map(|number| format!("{number:a>length$}")).collect()
}

fn users(count: usize) -> Value {
    names(count, 20).iter().map(|name| json!({"name": name, "quota": 1})).collect()
}

/// The same rules, with these bounds on each list.
macro_rules! crowd {
    ($module:ident: $($bound:tt)*) => {
        mod $module {
            use super::*;
            resource! { "Crowd":
                pub struct CrowdSpec {
                    #[k8s(unique = "set", each_val(max_length = 63), $($bound)*)]
                    hosts: Vec<String>,
                    #[k8s(list_type = "map", list_map_key = name, update(no_remove_item), $($bound)*)]
                    #[k8s(unique_by(caseless(name)), total(quota, maximum = 100_000))]
                    #[k8s(matching(is(quota, 2), max_items = 1), cel(rule = "self.all(user, user.name != 'root')"))]
                    users: Vec<User>,
                    #[k8s(each_val(max_length = 63, key_of = field(users)), $($bound)*)]
                    admins: Vec<String>,
                    #[k8s(list_type = "set", immutable, each_val(minimum = 0), $($bound)*)]
                    ids: Vec<i32>,
                    #[k8s(minimum = 0)]
                    size: i32,
                }
                struct User {
                    #[k8s(format = "k8s-short-name")]
                    name: String,
                    #[k8s(maximum = 5, monotonic)]
                    quota: i32,
                    #[k8s(dependent_required(shell))]
                    home: Option<bool>,
                    shell: Option<bool>,
                }
            }
        }
    };
}

crowd!(unbounded:);
crowd!(roomy: max_items = 5000);
crowd!(narrow: max_items = 200);

fn crowd(count: usize) -> Value {
    let names = names(count, 20);
    json!({"hosts": names, "users": users(count), "admins": names, "ids": [], "size": 0})
}

fn invalid() -> Value {
    json!({"hosts": [], "users": [], "admins": [], "ids": [], "size": -1})
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn lists_can_grow_to_five_thousand_items() {
    for resource in
        [Resource::of::<unbounded::Crowd>("unbounded"), Resource::of::<roomy::Crowd>("roomy")]
    {
        let mut cases = Vec::from(
            [64, 100, 150, 200, 256, 300, 400, 500, 1000, 5000].map(|count| (crowd(count), true)),
        );
        cases.push((json!({"users": []}), false));
        updates(resource, crowd(50), &cases, invalid()).await;
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn long_lists_can_be_edited() {
    for (name, count) in [("long", 256), ("longer", 4999)] {
        let (mut stored, mut reversed) = (crowd(count), crowd(count));
        (stored["ids"], reversed["ids"]) =
            (Value::from_iter(0..count), Value::from_iter((0..count).rev()));
        for list in ["hosts", "users", "admins"] {
            reversed[list].as_array_mut().unwrap().reverse();
        }
        let cases = [
            (reversed, true),
            (json!({"users": users(count + 1)}), true),
            (json!({"size": -1}), false),
        ];
        updates(Resource::of::<roomy::Crowd>(name), stored, &cases, invalid()).await;
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_stored_list_over_its_bound_stops_no_other_edit() {
    for count in [700, 5000] {
        let cases = [(json!({}), true), (json!({"size": 1}), true), (json!({"size": -1}), false)];
        let resource = Resource::of::<narrow::Crowd>(&format!("over{count}"));
        updates(resource, crowd(count), &cases, invalid()).await;
    }
}

#[test]
fn a_rule_that_is_checked_only_up_to_a_size_is_listed() {
    let exporter = Resource::of::<roomy::Crowd>("roomy").exporter(Route::Policy);
    let is_unique = |it: &Unexported| it.rule.tag == "unique";
    let said =
        exporter.policies().unwrap().limited.into_iter().find(is_unique).unwrap().to_string();
    let advice =
        "in spec.hosts: set max_items or max_properties to that or less, or run the webhook";
    assert!(said.ends_with(advice), "{said}");
}

resource! { "Ledger":
    pub struct LedgerSpec {
        #[k8s(list_type = "set", max_items = 300, each_val(max_length = 253), update(no_remove_item))]
        lines: Vec<String>,
        #[k8s(unique = "set", max_items = 300, each_val(max_length = 253), update(no_remove_item))]
        ordered: Vec<String>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_list_of_long_strings_can_grow() {
    let ledger = |count| json!({"lines": names(count, 250), "ordered": names(count, 250)});
    let cases = [(ledger(257), true), (json!({"lines": names(255, 250)}), false)];
    updates(Resource::of::<Ledger>("ledger"), ledger(256), &cases, ledger(301)).await;
}

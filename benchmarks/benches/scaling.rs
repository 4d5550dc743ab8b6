//! Awkward inputs at 1x, 10x and 100x. Time is linear where the items per second stay level.

use std::collections::BTreeMap;

use divan::{Bencher, black_box};
use validation_runtime::Validate;

fn main() {
    divan::main();
}

const SIZES: [usize; 3] = [500, 5000, 50_000];

#[derive(Clone, Validate)]
struct Item {
    name: String,
    #[k8s(maximum = 9)]
    value: u8,
}

fn items(size: usize) -> Vec<Item> {
    (0..size).map(|index| Item { name: format!("item-{index}"), value: 1 }).collect()
}

fn shuffled(size: usize) -> Vec<Item> {
    let mut items = items(size);
    fastrand::Rng::with_seed(1).shuffle(&mut items);
    items
}

fn time<T: Validate + Sync>(bencher: Bencher, size: usize, new: &T, old: Option<&T>, valid: bool) {
    let run =
        || old.map_or_else(|| black_box(new).validate(), |old| black_box(new).validate_update(old));
    assert_eq!(run().is_ok(), valid);
    bencher.counter(size).bench(run);
}

#[derive(Validate)]
struct Keyed(#[k8s(list_type = "map", list_map_key = name)] Vec<Item>);

#[derive(Validate)]
struct Set(#[k8s(list_type = "set", immutable)] Vec<Item>);

#[divan::bench(args = [2, 20, 200])]
fn change_at_the_bottom_of_a_tree(bencher: Bencher, depth: usize) {
    #[derive(Validate)]
    struct Node {
        item: Item,
        #[k8s(list_type = "map", list_map_key = item)]
        children: Vec<Node>,
    }
    let tree = |value| {
        let leaves = || items(10).into_iter().map(|item| Node { item, children: Vec::new() });
        let bottom = Node { item: Item { name: String::new(), value }, children: Vec::new() };
        (1..depth).fold(bottom, |below, _| Node {
            item: Item { name: String::new(), value: 0 },
            children: leaves().chain([below]).collect(),
        })
    };
    time(bencher, depth, &tree(2), Some(&tree(1)), true);
}

#[divan::bench(args = SIZES)]
fn shuffled_list(bencher: Bencher, size: usize) {
    time(bencher, size, &Keyed(shuffled(size)), Some(&Keyed(items(size))), true);
}

#[divan::bench(args = SIZES)]
fn all_duplicates(bencher: Bencher, size: usize) {
    let copies = |value| Keyed(vec![Item { name: "same".into(), value }; size]);
    time(bencher, size, &copies(2), Some(&copies(1)), true);
}

#[divan::bench(args = SIZES)]
fn set_of_structs(bencher: Bencher, size: usize) {
    time(bencher, size, &Set(items(size)), None, true);
}

#[divan::bench(args = SIZES)]
fn shuffled_immutable_set(bencher: Bencher, size: usize) {
    time(bencher, size, &Set(shuffled(size)), Some(&Set(items(size))), true);
}

#[divan::bench(args = SIZES)]
fn many_item_tags(bencher: Bencher, size: usize) {
    macro_rules! list {
        ($($name:literal)*) => {
            #[derive(Validate)]
            struct List(#[k8s(list_type = "map", list_map_key = name, $(item(key(name = $name), immutable)),*)] Vec<Item>);
        };
    }
    list!("a" "b" "c" "d" "e" "f" "g" "h" "item-1" "item-22" "item-333" "item-444");
    time(bencher, size, &List(shuffled(size)), Some(&List(items(size))), true);
}

#[divan::bench(args = SIZES)]
fn key_of(bencher: Bencher, size: usize) {
    #[derive(Validate)]
    struct Pod {
        volumes: Keyed,
        #[k8s(each_val(subfield(name, key_of = field(volumes))))]
        mounts: Vec<Item>,
    }
    time(bencher, size, &Pod { volumes: Keyed(items(size)), mounts: shuffled(size) }, None, true);
}

/// A benchmark for each list of tags, on valid items, with the number of reserved names for each.
macro_rules! on_items {
    ($($name:ident($($tags:tt)*) $reserved:expr;)*) => {$(
        #[divan::bench(args = SIZES)]
        fn $name(bencher: Bencher, size: usize) {
            #[derive(Validate)]
            struct Holder {
                #[k8s($($tags)*)]
                items: Vec<Item>,
                reserved: Keyed,
            }
            let other = |it: Item| Item { name: it.name + "x", ..it };
            let reserved = Keyed(items(size.saturating_mul($reserved)));
            let items = shuffled(size).into_iter().map(other).collect();
            time(bencher, size, &Holder { items, reserved }, None, true);
        }
    )*};
}

on_items! {
    unique_by(unique_by(caseless(name), value)) 0;
    total(total(value, maximum = 100_000)) 0;
    matching(matching(is(value, 1), min_items = 1, each_val(subfield(name, max_length = 63)))) 0;
    some(when(some(items, is(value, 2)), max_items = 1)) 0;
    not_key_of(each_val(subfield(name, not_key_of = field(reserved)))) 1;
}

#[divan::bench(args = SIZES)]
fn new_first_map_entry(bencher: Bencher, size: usize) {
    let map = |skip| {
        items(size)
            .into_iter()
            .skip(skip)
            .map(|item| (item.name.clone(), item))
            .collect::<BTreeMap<_, _>>()
    };
    time(bencher, size, &map(0), Some(&map(1)), true);
}

#[divan::bench(args = SIZES)]
fn every_item_invalid(bencher: Bencher, size: usize) {
    let items = items(size).into_iter().map(|item| Item { value: 10, ..item });
    time(bencher, size, &Keyed(items.collect()), None, false);
}

//! The stated limits: depth, and errors kept.

use std::cell::Cell;
use std::collections::BTreeMap;

use validation_runtime::{Error, Reason, Validate};
use validation_tests::brief;

#[derive(Default, Validate)]
struct Node {
    name: u8,
    #[k8s(maximum = 9)]
    value: u8,
    #[k8s(list_type = "map", list_map_key = name)]
    keyed: Vec<Node>,
    #[k8s(list_type = "set")]
    set: Vec<Node>,
    #[k8s(opaque)]
    probe: Counted,
}

thread_local!(static COMPARISONS: Cell<usize> = const { Cell::new(0) });

#[derive(Default)]
struct Counted;

impl PartialEq for Counted {
    fn eq(&self, _: &Self) -> bool {
        COMPARISONS.set(COMPARISONS.get() + 1);
        true
    }
}

/// A tree of `levels`, with a leaf beside the deep branch at each.
fn tree(levels: usize, value: u8, nest: fn(Vec<Node>) -> Node) -> Node {
    (1..levels).fold(Node { value, ..Node::default() }, |below, _| {
        nest(vec![Node { name: 1, ..Node::default() }, below])
    })
}

fn keyed(keyed: Vec<Node>) -> Node {
    Node { keyed, ..Node::default() }
}

#[test]
fn nesting_past_256_levels_is_one_internal_error() {
    assert_eq!(tree(256, 10, keyed).validate().unwrap_err()[0].reason(), Reason::Invalid);
    let deep = tree(257, 0, keyed);
    assert_eq!(brief(&deep.validate().unwrap_err()), [": InternalError"]);
    assert_eq!(
        brief(&deep.validate_update(&tree(257, 1, keyed)).unwrap_err()),
        [": InternalError"]
    );
}

#[test]
fn recursive_newtypes_and_json_count_towards_the_depth() {
    #[derive(Validate)]
    struct Nest(Vec<Nest>);
    #[derive(Validate)]
    struct Frozen(#[k8s(immutable)] serde_json::Value);
    let nest = |levels| (0..levels).fold(Nest(Vec::new()), |below, _| Nest(vec![below]));
    let json = |levels| {
        Frozen((0..levels).fold(0.into(), |below, _| serde_json::Value::Array(vec![below])))
    };
    assert!(nest(200).validate().is_ok() && json(200).validate_update(&json(200)).is_ok());
    assert_eq!(brief(&nest(300).validate().unwrap_err()), [": InternalError"]);
    assert_eq!(brief(&json(300).validate_update(&json(300)).unwrap_err()), [": InternalError"]);
}

#[test]
fn a_change_at_the_bottom_reads_each_level_a_bounded_number_of_times() {
    for nest in [keyed, |set| Node { set, ..Node::default() }] {
        let comparisons = |levels| {
            COMPARISONS.set(0);
            let errors =
                tree(levels, 10, nest).validate_update(&tree(levels, 0, nest)).unwrap_err();
            assert_eq!(errors.iter().map(Error::reason).collect::<Vec<_>>(), [Reason::Invalid]);
            COMPARISONS.get()
        };
        assert!(comparisons(256) < 20 * comparisons(20));
    }
}

#[test]
fn a_result_cut_short_says_so_and_still_refuses() {
    #[derive(Validate)]
    struct Bytes(#[k8s(each_val(maximum = 0))] Vec<u8>);
    assert_eq!(Bytes(vec![1; 1000]).validate().unwrap_err().len(), 1000);
    let errors = Bytes(vec![1; 100_000]).validate().unwrap_err();
    assert_eq!(errors.len(), 1001);
    assert_eq!(
        errors[1000].to_string(),
        "Too many: only the first 1000 of 100000 problems are listed"
    );
}

#[test]
fn large_recursive_types_do_not_overflow_the_stack() {
    macro_rules! wide {
        ($name:ident holds $next:ident: $($field:ident)*) => {
            #[derive(Default, Validate)]
            struct $name {
                $(#[k8s(optional, max_length = 9, format = "k8s-short-name")] $field: Option<String>,)*
                next: Option<Box<$next>>,
            }
        };
        ($($name:ident holds $next:ident),*) => {$(wide!($name holds $next: a b c d e f g h i j k l m n o p q r s t);)*};
    }
    wide!(Own holds Own, Ping holds Pong, Pong holds Ping);
    let own = || {
        (1..256).fold(Own::default(), |next, _| Own { next: Some(next.into()), ..Own::default() })
    };
    assert_eq!((own().validate(), own().validate_update(&own())), (Ok(()), Ok(())));

    let pong = |ping: Ping| Pong { next: Some(ping.into()), ..Pong::default() };
    let ping = (0..200)
        .fold(Ping::default(), |next, _| Ping { next: Some(pong(next).into()), ..Ping::default() });
    assert_eq!(brief(&ping.validate().unwrap_err()), [": InternalError"]);
}

#[test]
fn long_collections_are_hashed_and_not_searched() {
    #[derive(Default, Validate)]
    struct Item {
        #[k8s(opaque)]
        probe: Counted,
        list: Vec<u16>,
        #[k8s(list_type = "set")]
        set: Vec<u16>,
        map: BTreeMap<u16, u16>,
    }
    #[derive(Validate)]
    struct Keyed(
        #[k8s(list_type = "map", list_map_key = probe, list_map_key = list, update(no_add_item))]
        Vec<Item>,
    );
    #[derive(Validate)]
    struct Set(#[k8s(list_type = "set", immutable)] Vec<Item>);
    fn is_linear<T: Validate>(hold: fn(Vec<Item>) -> T, item: fn(u16) -> Item) -> bool {
        let (old, new) =
            (hold((0..1000).map(item).collect()), hold((0..1000).rev().map(item).collect()));
        COMPARISONS.set(0);
        new.validate().is_ok() && new.validate_update(&old).is_ok() && COMPARISONS.get() < 30_000
    }
    assert!(is_linear(Keyed, |id| Item { list: vec![id], ..Item::default() }));
    assert!(is_linear(Set, |id| Item { set: vec![id], ..Item::default() }));
    assert!(is_linear(Set, |id| Item { map: [(id, 0)].into(), ..Item::default() }));
    assert!(is_linear(Set, |id| Item { map: [(0, id)].into(), ..Item::default() }));
}
